// Nodes that give one of their inputs back as it is.
#include <algorithm>

#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/operator_facts.hpp"
#include "pass/simplify/round.hpp"

namespace onnxwire::simplification {
namespace {

bool is_filled_with(Round& round, const GraphValue* value, double number) {
  const auto reals = round.reals_of(value, small_tensor * 16);
  return reals && std::all_of(reals->begin(), reals->end(), [&](double x) { return x == number; });
}

bool has_only(const std::optional<Integers>& list, bool (*holds)(std::int64_t)) {
  return list && std::all_of(list->begin(), list->end(), holds);
}

/// The operand that the other leaves as it is, as 0 does in a sum.
const GraphValue* unchanged_operand(Round& round, const GraphNode& node) {
  const double neutral = node.is_any("Add Sub Or Xor") ? 0 : 1;
  if (is_filled_with(round, node.inputs[1], neutral)) return node.inputs[0];
  const bool commutes = node.is_any("Add And Mul Or Xor");
  return commutes && is_filled_with(round, node.inputs[0], neutral) ? node.inputs[1] : nullptr;
}

bool is_in_order(Round& round, const GraphNode& transpose) {
  const auto order = round.facts.list_of(transpose, "perm");
  if (order && order->empty()) return round.facts.of(transpose.inputs[0]).rank().value_or(2) < 2;
  return order && std::is_sorted(order->begin(), order->end());
}

bool drops_nothing(Round& round, const GraphNode& dropout) {
  const GraphValue* mask = output_of(dropout, 1);
  const GraphValue* is_training = input_of(dropout, 2);
  return (mask == nullptr || !mask->is_used()) &&
         (opset_of(dropout) >= 7 || int_attribute(dropout, "is_test") != 0) &&
         (is_training == nullptr || is_filled_with(round, is_training, 0));
}

/// The only part that may have a length along the axis.
const GraphValue* only_part_of(Round& round, const GraphNode& concat) {
  const GraphValue* only = nullptr;
  for (const GraphValue* part : concat.inputs) {
    const auto axis = round.facts.axis_of(part, int_attribute(concat, "axis", 1));
    if (axis && (*round.facts.of(part).shape)[*axis].is(0)) continue;
    if (only != nullptr) return nullptr;
    only = part;
  }
  return only;
}

/// The input that is the node's result if it has the result's shape, or null.
const GraphValue* result_if_same_shape(Round& round, const GraphNode& node) {
  const GraphValue* first = node.inputs[0];
  if (node.is_any(reshaping_operators) || node.is_any("Expand Tile")) return first;
  if (node.is_any("Add And Div Mul Or Pow Sub Xor")) return unchanged_operand(round, node);
  if (node.is("Concat")) return only_part_of(round, node);
  if (node.is("Slice")) {
    const auto steps = round.facts.list_of(node, "steps", 4);
    return has_only(steps, [](std::int64_t step) { return step > 0; }) ? first : nullptr;
  }
  if (!node.is("Where")) return nullptr;
  if (node.inputs[1] == node.inputs[2] || is_filled_with(round, first, 1)) return node.inputs[1];
  return is_filled_with(round, first, 0) ? node.inputs[2] : nullptr;
}

/// Whether it gives its first input back at any shape.
bool passes_on(Round& round, const GraphNode& node) {
  const GraphValue* first = node.inputs[0];
  if (node.is("Dropout")) return drops_nothing(round, node);
  if (node.outputs.size() != 1) return false;
  if (node.is_any("Identity Split")) return true;
  if (node.is_any("Concat Max Mean Min Sum")) return node.inputs.size() == 1;
  if (node.is("Transpose")) return is_in_order(round, node);
  if (node.is_any("Abs Ceil Floor Relu Round"))
    return round.free_producer(first, node.proto->op_type()) != nullptr;
  if (node.is("Pad") && opset_of(node) >= 2) {
    return has_only(round.facts.list_of(node, "pads", 1),
                    [](std::int64_t pad) { return pad == 0; });
  }
  // A Cast to a type of 8 bits or fewer may saturate what is already of that type.
  const std::int32_t type = round.facts.of(first).element_type;
  return node.is_any("Cast CastLike") && type == round.facts.of(node.outputs[0]).element_type &&
         type != 0 && (element_kind(type) != ElementKind::floating || element_bits(type) > 8);
}

const GraphValue* same_as_result(Round& round, const GraphNode& node) {
  if (input_of(node, 0) == nullptr) return nullptr;
  if (passes_on(round, node)) return node.inputs[0];
  if (node.is_any("Neg Not")) {
    const GraphNode* twin = round.free_producer(node.inputs[0], node.proto->op_type());
    return twin != nullptr ? twin->inputs[0] : nullptr;
  }
  const GraphValue* candidate = result_if_same_shape(round, node);
  if (candidate == nullptr) return nullptr;
  // Broadcasting with a scalar changes no shape, known or not.
  const auto is_spare = [&](const GraphValue* input) {
    return input == candidate || round.facts.of(input).rank() == 0U;
  };
  const bool keeps_shape =
      are_same_shape(round.facts.of(candidate), round.facts.of(node.outputs[0])) ||
      (node.is_any(broadcasting_operators) &&
       std::all_of(node.inputs.begin(), node.inputs.end(), is_spare));
  return keeps_shape ? candidate : nullptr;
}

}  // namespace

Result<bool> remove_if_idle(Round& round, const GraphNode& node) {
  const GraphValue* same = same_as_result(round, node);
  return same != nullptr ? round.bypass(node, *same, "removed as they do nothing") : false;
}

}  // namespace onnxwire::simplification
