// Attention and RotaryEmbedding, written as older operators.
#include <limits>

#include "pass/opset/step.hpp"

namespace onnxwire::conversion {
namespace {

Value joined(Step& step, const Values& parts, std::int64_t axis) {
  return step.add("Concat", parts, {{"axis", axis}});
}

/// Between [batch, heads, length, size] and [batch, length, heads, size].
Value swap_heads(Step& step, Value value) {
  return step.add("Transpose", {value}, {{"perm", {0, 2, 1, 3}}});
}

Value part_of_last_axis(Step& step, Value value, Value start, Value end, std::int64_t stride = 1) {
  return step.add("Slice", {value, start, end, step.list({-1}), step.list({stride})});
}

/// Each head of keys or values serves several of the queries' in a row.
Value repeat_heads(Step& step, Value value, Value queries) {
  const Value count = step.size_along(queries, 1);
  const Value times = step.add("Div", {count, step.size_along(value, 1)});
  const Value repeated = step.add("Expand", {step.add_with_axes("Unsqueeze", value, {2}),
                                             joined(step, {times, step.list({1, 1})}, 0)});
  const Value rest = step.add("Shape", {value}, {{"start", 2}});
  return step.add("Reshape", {repeated, joined(step, {step.list({0}), count, rest}, 0)});
}

bool have_as_many_heads(Step& step) {
  const ValueFacts queries = step.facts.of(step.input(0)), keys = step.facts.of(step.input(1));
  if (queries.rank() != 4U || keys.rank() != 4U)
    return step.integer("q_num_heads") == step.integer("kv_num_heads");
  return (*queries.shape)[1].is((*keys.shape)[1]);
}

Value positions_within(Step& step, Value value) {
  const Value length = step.add_with_axes("Squeeze", step.size_along(value, 2), {0});
  return step.add("Range", {step.out.integer(0), length, step.out.integer(1)});
}

Value masked(Step& step, Value scores, Value queries, Value keys) {
  const auto lowest = [&] {
    return step.number(step.input(0), -std::numeric_limits<double>::infinity());
  };
  if (const Value mask = step.input(3)) {
    scores = step.type_of(mask) == TensorProto::BOOL
                 ? step.add("Where", {mask, scores, lowest()})
                 : step.add("Add", {scores, step.cast(mask, step.type_of(step.input(0)))});
  }
  if (step.integer("is_causal") == 0) return scores;
  Value rows = step.add_with_axes("Unsqueeze", positions_within(step, queries), {1});
  if (step.input(4) != nullptr) rows = step.add("Add", {rows, step.size_along(step.input(4), 2)});
  return step.add("Where",
                  {step.add("Less", {rows, positions_within(step, keys)}), lowest(), scores});
}

}  // namespace

void expand_attention(Step& step) {
  if (step.is_used(3)) return step.refuse({"older opsets cannot give its scores"});
  const Value first = step.input(0);
  const bool is_flat = step.rank_of(first) == 3;
  const auto in_heads = [&](Value value, std::string_view heads) {
    return is_flat ? swap_heads(step, step.reshape(value, {0, 0, step.integer(heads), -1})) : value;
  };
  const Value queries = in_heads(first, "q_num_heads");
  Value cached[2];  // The keys and the values.
  for (const std::size_t i : {0U, 1U}) {
    cached[i] = in_heads(step.input(1 + i), "kv_num_heads");
    if (step.input(4 + i) != nullptr) cached[i] = joined(step, {step.input(4 + i), cached[i]}, 2);
    if (step.is_used(1 + i)) step.give(1 + i, step.add("Identity", {cached[i]}));
    if (!have_as_many_heads(step)) cached[i] = repeat_heads(step, cached[i], queries);
  }

  // Each factor takes the root of the scale, which keeps a narrow product from overflowing.
  Value scale = step.out.number(TensorProto::FLOAT, step.real("scale"));
  if (step.attribute("scale") == nullptr) {
    const Value size = step.cast(step.size_along(queries, 3), TensorProto::FLOAT);
    scale = step.add("Reciprocal", {step.add("Sqrt", {size})});
  }
  const Value root = step.cast(step.add("Sqrt", {scale}), step.type_of(first));
  const Value keys = step.add("Transpose", {cached[0]}, {{"perm", {0, 1, 3, 2}}});
  Value scores =
      step.add("MatMul", {step.add("Mul", {queries, root}), step.add("Mul", {keys, root})});
  if (step.real("softcap") != 0) {
    const Value cap = step.number(first, step.real("softcap"));
    scores = step.add("Mul", {step.add("Tanh", {step.add("Div", {scores, cap})}), cap});
  }
  scores = masked(step, scores, queries, cached[0]);
  const auto precision =
      static_cast<std::int32_t>(step.integer("softmax_precision", step.type_of(first)));
  const Value shares = step.add("Softmax", {step.cast(scores, precision)}, {{"axis", -1}});
  const Value result =
      step.add("MatMul", {step.cast(shares, step.type_of(step.input(2))), cached[1]});
  step.give(0, is_flat ? step.reshape(swap_heads(step, result), {0, 0, -1}) : result);
}

void expand_rotary_embedding(Step& step) {
  const bool is_flat = step.rank_of(step.input(0)) == 3;
  const Value data =
      is_flat ? step.reshape(step.input(0), {0, 0, step.integer("num_heads"), -1}) : step.input(0);
  const auto angles = [&](Value cache) {
    if (step.input(3) != nullptr) cache = step.add("Gather", {cache, step.input(3)});
    return step.add_with_axes("Unsqueeze", cache, {is_flat ? 2 : 1});
  };
  const Value cosines = angles(step.input(1)), sines = angles(step.input(2));

  const std::int64_t turned_size = step.integer("rotary_embedding_dim");
  const Value zero = step.list({0});
  const Value end = turned_size != 0 ? step.list({turned_size}) : step.size_along(data, 3);
  const bool alternates = step.integer("interleaved") != 0;
  const Value middle = alternates ? nullptr : step.add("Div", {end, step.list({2})});
  const Value reals = alternates ? part_of_last_axis(step, data, zero, end, 2)
                                 : part_of_last_axis(step, data, zero, middle);
  const Value imaginaries = alternates ? part_of_last_axis(step, data, step.list({1}), end, 2)
                                       : part_of_last_axis(step, data, middle, end);
  const auto product = [&](Value a, Value b) { return step.add("Mul", {a, b}); };
  Values parts = {step.add("Sub", {product(cosines, reals), product(sines, imaginaries)}),
                  step.add("Add", {product(sines, reals), product(cosines, imaginaries)})};
  if (alternates) {
    for (Value& part : parts) part = step.add_with_axes("Unsqueeze", part, {4});
    parts = {step.reshape(joined(step, parts, 4), {0, 0, 0, -1})};
  }
  if (turned_size != 0) parts.push_back(part_of_last_axis(step, data, end, step.list({INT64_MAX})));
  const Value result = parts.size() > 1 ? joined(step, parts, 3) : parts[0];
  step.give(0, is_flat ? step.reshape(result, {0, 0, -1}) : result);
}

}  // namespace onnxwire::conversion
