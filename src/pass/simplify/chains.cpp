// Joining a Transpose, a Cast or a Slice with one before it.
#include <algorithm>
#include <map>
#include <numeric>

#include "onnxwire/try.hpp"
#include "pass/simplify/round.hpp"

namespace onnxwire::simplification {
namespace {

constexpr std::string_view joined_words = "joined with the node before them";

Result<bool> join_transposes(Round& round, const GraphNode& node, const GraphNode& before) {
  const auto first = round.facts.permutation_of(before), second = round.facts.permutation_of(node);
  if (!first || !second || first->size() != second->size()) return false;
  Integers order;
  for (const std::size_t axis : *second) order.push_back(static_cast<std::int64_t>((*first)[axis]));
  if (std::is_sorted(order.begin(), order.end()))
    return round.bypass(node, *before.inputs[0], joined_words);
  ONNXWIRE_TRY(
      NodeRewriter(round.graph, node).replace("Transpose", {before.inputs[0]}, {{"perm", order}}));
  return round.changed(node, joined_words);
}

/// What a type can hold: the binary digits of a number, and the highest exponent.
struct Capacity {
  int digits, exponent;
  bool has_sign, has_fractions;
};

std::optional<Capacity> capacity_of(std::int32_t type) {
  const int bits = element_bits(type);
  if (type == TensorProto::BOOL) return Capacity{1, 1, false, false};
  if (type == TensorProto::FLOAT16) return Capacity{11, 16, true, true};
  if (type == TensorProto::BFLOAT16) return Capacity{8, 128, true, true};
  if (type == TensorProto::FLOAT) return Capacity{24, 128, true, true};
  if (type == TensorProto::DOUBLE) return Capacity{53, 1024, true, true};
  if (bits >= 8 && element_kind(type) == ElementKind::unsigned_integer)
    return Capacity{bits, bits, false, false};
  if (bits >= 8 && element_kind(type) == ElementKind::signed_integer)
    return Capacity{bits - 1, bits - 1, true, false};
  return std::nullopt;
}

Result<bool> join_casts(Round& round, const GraphNode& node, const GraphNode& before) {
  const GraphValue* source = before.inputs[0];
  const std::int32_t from = round.facts.of(source).element_type;
  const std::int32_t to = round.facts.of(node.outputs[0]).element_type;
  const auto start = capacity_of(from), end = capacity_of(to);
  const auto middle = capacity_of(round.facts.of(node.inputs[0]).element_type);
  if (!start || !middle || !end) return false;
  const bool loses_nothing =
      middle->digits >= start->digits && middle->exponent >= start->exponent &&
      middle->has_sign >= start->has_sign && middle->has_fractions >= start->has_fractions;
  // An integer that does not fit another wraps around, but does not by way of a float.
  const bool may_wrap = !start->has_fractions && middle->has_fractions && !end->has_fractions &&
                        (end->digits < start->digits || end->has_sign < start->has_sign);
  if (!loses_nothing || may_wrap) return false;
  if (from == to) return round.bypass(node, *source, joined_words);
  ONNXWIRE_TRY(round.graph.set_input(node, 0, source));
  return round.changed(node, joined_words);
}

/// The part of `outer` that lies within `inner`, if that can be said for any size of the axis.
std::optional<SliceRange> range_within(const SliceRange& inner, const SliceRange& outer) {
  constexpr std::int64_t far = std::int64_t{1} << 30;
  if (inner.step != 1 || outer.step < 1 || inner.start < 0 || outer.start < 0 ||
      inner.start > far || outer.start > far || inner.end < 0 || outer.end < 0)
    return std::nullopt;
  // Runtimes disagree on whether the highest INT32 means the end.
  const auto is_plain = [](std::int64_t end) { return end <= far || end >= std::int64_t{1} << 62; };
  if (!is_plain(inner.end) || !is_plain(outer.end)) return std::nullopt;
  const std::int64_t end = outer.end > far ? outer.end : inner.start + outer.end;
  return SliceRange{outer.axis, inner.start + outer.start, std::min(inner.end, end), outer.step};
}

Result<bool> join_slices(Round& round, const GraphNode& node, const GraphNode& before) {
  const auto first = round.facts.ranges_of(before), second = round.facts.ranges_of(node);
  if (only_user_of(*before.outputs[0]) != &node || !first || !second) return false;
  std::map<std::size_t, SliceRange> ranges;
  for (const SliceRange& range : *first) ranges.emplace(range.axis, range);
  for (const SliceRange& range : *second) {
    const auto [entry, is_new] = ranges.emplace(range.axis, range);
    const std::optional<SliceRange> both = is_new ? range : range_within(entry->second, range);
    if (!both) return false;
    entry->second = *both;
  }

  Integers starts, ends, axes, steps;
  for (const auto& [axis, range] : ranges) {
    starts.push_back(range.start);
    ends.push_back(range.end);
    axes.push_back(static_cast<std::int64_t>(axis));
    steps.push_back(range.step);
  }
  NodeRewriter out(round.graph, node);
  if (opset_of(node) < 10) {
    ONNXWIRE_TRY(out.replace("Slice", {before.inputs[0]},
                             {{"axes", axes}, {"ends", ends}, {"starts", starts}}));
  } else {
    ONNXWIRE_TRY(out.replace("Slice", {before.inputs[0], out.integers(starts), out.integers(ends),
                                       out.integers(axes), out.integers(steps)}));
  }
  return round.changed(node, joined_words);
}

/// The other input may then be needed no more.
Result<bool> make_plain_cast(Round& round, const GraphNode& cast_like) {
  const std::int32_t type = round.facts.of(cast_like.inputs[1]).element_type;
  if (type == 0) return false;
  Document<NodeProto> cast = cast_like.proto->clone();
  cast->set_op_type("Cast");
  cast->add_attribute(make_attribute("to", type));
  ONNXWIRE_TRY(NodeRewriter(round.graph, cast_like).replace(cast, {cast_like.inputs[0]}));
  return round.changed(cast_like, "made a plain Cast");
}

}  // namespace

Result<bool> join_chain(Round& round, const GraphNode& node) {
  if (node.is("CastLike")) return make_plain_cast(round, node);
  if (!node.is_any("Cast Slice Transpose")) return false;
  const GraphNode* before = round.free_producer(node.inputs[0], node.proto->op_type());
  if (before == nullptr) return false;
  const auto join = node.is("Cast") ? join_casts : node.is("Slice") ? join_slices : join_transposes;
  return join(round, node, *before);
}

}  // namespace onnxwire::simplification
