// Operators that run subgraphs.
#include <algorithm>

#include "shape/inference/engine.hpp"
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

using Visit = Engine::Visit;

/// False, with a fault, unless the graph has so many inputs and outputs.
bool expect_graph(Call& call, std::string_view name, std::size_t inputs, std::size_t outputs) {
  const GraphProto& graph = call.attribute(name)->g();
  // Before IR version 4, its initializers had to be listed as inputs too.
  const std::size_t listed = graph.input().size();
  if (listed < inputs || listed > inputs + graph.initializer().size())
    call.fail({"the graph '", name, "' has ", listed, " inputs, but needs ", inputs});
  if (graph.output().size() != outputs)
    call.fail(
        {"the graph '", name, "' has ", graph.output().size(), " outputs, but needs ", outputs});
  return !call.fault;
}

/// `outputs` has `count` values, even if the graph was passed over.
Engine::Body run_graph(Call& call, std::string_view name, const Values& inputs, std::size_t count,
                       Visit visit = Visit::normal) {
  Engine::Body body = call.engine.enter(call, name, inputs, visit);
  body.outputs.resize(count);
  return body;
}

void infer_if(Call& call) {
  const std::size_t count = call.outputs.size();
  if (!expect_graph(call, "then_branch", 0, count) || !expect_graph(call, "else_branch", 0, count))
    return;
  std::optional<std::int64_t> condition = call.integer(0).number();
  const auto branch = [&](std::string_view name, bool runs_if) {
    const Visit if_known =
        (condition.value_or(0) != 0) == runs_if ? Visit::certain : Visit::unreachable;
    return run_graph(call, name, {}, count, condition ? if_known : Visit::normal);
  };
  const Engine::Body yes = branch("then_branch", true);
  const Engine::Body no = branch("else_branch", false);
  // PyTorch squeezes an axis only if its size is 1, though later nodes take just one of the ranks.
  const auto differ_in_rank = [](const Value& a, const Value& b) {
    return a.shape && b.shape && a.shape->size() != b.shape->size();
  };
  if (!condition && !std::equal(yes.outputs.begin(), yes.outputs.end(), no.outputs.begin(),
                                std::not_fn(differ_in_rank))) {
    for (std::size_t nodes = 4; nodes <= 256 && !condition; nodes *= 4) {
      const bool yes_fails = call.engine.leads_to_failure(call, yes.outputs, nodes);
      if (yes_fails != call.engine.leads_to_failure(call, no.outputs, nodes))
        condition = yes_fails ? 0 : 1;
    }
  }
  if (condition)
    call.engine.note_only_branch(call, *condition != 0 ? "then_branch" : "else_branch");
  for (std::size_t i = 0; i < count; ++i) {
    if (types_differ(yes.outputs[i], no.outputs[i])) {
      return call.fail({"the branches give output ", i, " as ", value_words(yes.outputs[i]),
                        " and as ", value_words(no.outputs[i])});
    }
    call.output(i) = condition ? (*condition != 0 ? yes : no).outputs[i]
                               : either_of(yes.outputs[i], no.outputs[i], call.store());
  }
  const Work either = {larger_of(yes.work.multiply_adds, no.work.multiply_adds),
                       yes.work.uncounted_nodes + no.work.uncounted_nodes};
  call.engine.count(condition ? (*condition != 0 ? yes : no).work : either, 1);
}

/// What a body gives in each iteration, stacked along a new axis.
void set_stacked(Call& call, std::size_t i, const Value& each, const Size& iterations,
                 std::int64_t position) {
  call.set_type(i, each.is_tensor() ? each.element_type : 0);
  if (call.assumes_nothing() && !is_above(iterations, 0)) return;
  const auto axis = each.shape ? call.axis(position, each.shape->size() + 1) : std::nullopt;
  if (!axis) return;
  Sizes shape = joined({*each.shape});
  shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(*axis), iterations);
  call.set_shape(i, shape);
}

const Value& without_optional(const Value& value) {
  return value.kind == TypeKind::optional ? *value.inner : value;
}

/// The iteration's number and the condition, which a body may declare with rank 0 or 1.
Values loop_counters(Call& call) {
  const GraphProto& body = call.attribute("body")->g();
  const auto counter = [&](std::size_t i, TensorProto::DataType type) {
    const bool is_list = body.input(i).type().tensor_type().shape().dim().size() == 1;
    return tensor_value(type, keep_shape(Sizes(is_list ? 1 : 0, 1), call.store()));
  };
  Values counters = {counter(0, TensorProto::INT64), counter(1, TensorProto::BOOL)};
  // An iteration only runs while the condition holds.
  counters[1].elements = call.store().keep_all<Size>(Sizes{1});
  return counters;
}

/// Forgets what the body changes of the carried values in `inputs`, until the rest holds in every
/// iteration.
void find_carried_shapes(Call& call, Values& inputs, std::uint32_t last_atom) {
  constexpr int most_passes = 8;
  Store& store = call.store();
  for (int pass = 0; inputs.size() > 2; ++pass) {
    if (pass == most_passes || !call.engine.can_expand(call.place)) {
      for (std::size_t i = 2; i < inputs.size(); ++i) inputs[i] = type_alone(inputs[i], store);
      return;
    }
    const Values next = run_graph(call, "body", inputs, inputs.size() - 1, Visit::trial).outputs;
    bool is_settled = true;
    for (std::size_t i = 2; i < inputs.size(); ++i) {
      const Value after = outside_loop(without_optional(next[i - 1]), last_atom, store);
      if (types_differ(without_optional(inputs[i]), after)) continue;
      Value both = either_of(without_optional(inputs[i]), after, store);
      if (inputs[i].kind == TypeKind::optional)
        both = container_value(TypeKind::optional, both, store);
      is_settled = is_settled && are_equivalent(both, inputs[i]);
      inputs[i] = both;
    }
    if (is_settled) return;
  }
}

void infer_loop(Call& call) {
  const std::size_t carried = std::max<std::size_t>(call.inputs.size(), 2) - 2;
  if (call.outputs.size() < carried)
    return call.fail(
        {"it carries ", carried, " values, but has ", call.outputs.size(), " outputs"});
  if (!expect_graph(call, "body", carried + 2, call.outputs.size() + 1)) return;
  Store& store = call.store();
  const std::uint32_t last_atom = call.engine.pool.newest_atom();
  Values inputs = loop_counters(call);
  for (std::size_t i = 0; i < carried; ++i)
    inputs.push_back(outside_loop(call.input(i + 2), last_atom, store));
  find_carried_shapes(call, inputs, last_atom);
  const bool starts = !call.has(1) || call.integer(1).is(1);
  const bool takes_a_turn = starts && (!call.has(0) || is_above(call.integer(0), 0));
  const Engine::Body body = run_graph(call, "body", inputs, call.outputs.size() + 1,
                                      takes_a_turn ? Visit::certain : Visit::normal);

  const SizeSpan goes_on = call.engine.constants.elements_of(body.outputs[0]);
  const bool runs_to_the_end = starts && goes_on.size() == 1 && goes_on[0].is(1);
  Size iterations = runs_to_the_end ? larger_of(call.integer(0), 0) : Size();
  call.engine.count(body.work, iterations);
  if (!iterations.is_known()) iterations = call.fresh_size();

  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    const Value last = outside_loop(body.outputs[i + 1], last_atom, store);
    if (i >= carried) {
      set_stacked(call, i, last, iterations, 0);
      continue;
    }
    const Value& first = without_optional(call.input(i + 2));
    if (types_differ(first, without_optional(last))) {
      return call.fail({"the body turns the carried value ", i, " from ", value_words(first),
                        " into ", value_words(last)});
    }
    Value& result = call.output(i) = without_optional(last);
    if (!is_above(iterations, 0) || result.kind == TypeKind::unknown)
      result = either_of(first, result, store);
    if (last.kind == TypeKind::optional)
      result = container_value(TypeKind::optional, result, store);
  }
}

/// A list attribute with an axis for each of `count` values.
Numbers scan_axes(Call& call, std::string_view name, std::size_t count) {
  Numbers axes = numbers_in(call.ints_attribute(name)).value_or(Numbers(count));
  if (axes.size() != count)
    call.fail({"'", name, "' has ", axes.size(), " entries, but needs ", count});
  axes.resize(count);
  return axes;
}

/// Takes an axis out of the value. Its size must be `size`, which learns from it.
Value without_axis(Call& call, const Value& value, std::int64_t position, Size& size) {
  const auto axis = value.shape ? call.axis(position, value.shape->size()) : std::nullopt;
  if (!axis) return type_alone(value, call.store());
  size = call.agree(size, (*value.shape)[*axis], "the sizes that it scans along");
  const Sizes rest = joined({value.shape->first(*axis), value.shape->subspan(*axis + 1)});
  return tensor_value(value.element_type, keep_shape(rest, call.store()));
}

void infer_scan(Call& call) {
  // Version 8 starts with an input of lengths, and gives every value an axis for the batch.
  const bool has_batch = call.version() == 8;
  const std::size_t skipped = has_batch ? 1 : 0;
  const std::size_t count = call.inputs.size() - skipped;
  const std::int64_t scanned = call.int_attribute("num_scan_inputs");
  if (scanned < 1 || static_cast<std::uint64_t>(scanned) > count ||
      count - static_cast<std::size_t>(scanned) > call.outputs.size()) {
    return call.fail(
        {"'num_scan_inputs' is ", scanned, ", which does not fit its inputs and outputs"});
  }
  const std::size_t states = count - static_cast<std::size_t>(scanned);
  const Numbers input_axes = scan_axes(call, "scan_input_axes", count - states);
  const Numbers output_axes = scan_axes(call, "scan_output_axes", call.outputs.size() - states);
  if (!expect_graph(call, "body", count, call.outputs.size())) return;

  const std::uint32_t last_atom = call.engine.pool.newest_atom();
  Size batch = has_batch ? Size() : 1;
  Size iterations;
  Values inputs;
  for (std::size_t i = 0; i < count; ++i) {
    Value value = outside_loop(call.input(i + skipped), last_atom, call.store());
    if (has_batch) value = without_axis(call, value, 0, batch);
    inputs.push_back(i < states ? value
                                : without_axis(call, value, input_axes[i - states], iterations));
  }
  const Engine::Body body = run_graph(call, "body", inputs, call.outputs.size(),
                                      is_above(iterations, 0) ? Visit::certain : Visit::normal);
  call.engine.count(body.work, batch * iterations);
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    const Value each = outside_loop(body.outputs[i], last_atom, call.store());
    if (i < states) {
      call.output(i) = either_of(inputs[i], each.shape ? each : inputs[i], call.store());
    } else {
      set_stacked(call, i, each, iterations, output_axes[i - states]);
    }
    if (has_batch) set_stacked(call, i, std::exchange(call.output(i), {}), batch, 0);
  }
}

void infer_sequence_map(Call& call) {
  if (!expect_graph(call, "body", call.inputs.size(), call.outputs.size())) return;
  const std::uint32_t last_atom = call.engine.pool.newest_atom();
  Values inputs;
  bool has_loose_names = false;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    const Value& given = call.input(i);
    inputs.push_back(given.kind == TypeKind::sequence ? *given.inner : given);
    has_loose_names = std::exchange(inputs.back().has_loose_names, false) || has_loose_names;
  }
  const Engine::Body body = run_graph(call, "body", inputs, call.outputs.size());
  call.engine.count(body.work, call.input(0).length);
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    Value contents = outside_loop(body.outputs[i], last_atom, call.store());
    contents.has_loose_names = has_loose_names;
    call.output(i) = container_value(TypeKind::sequence, contents, call.store());
    call.output(i).length = call.input(0).length;
  }
}

constexpr RuleRow control_flow_table[] = {
    {"If", infer_if},
    {"Loop", infer_loop},
    {"Scan", infer_scan},
    {"SequenceMap", infer_sequence_map},
};

}  // namespace

std::span<const RuleRow> control_flow_rules() { return control_flow_table; }

}  // namespace onnxwire::detail::inference
