// Giving Reshape and Expand constant shapes, and joining the nodes that only change a shape.
#include <algorithm>

#include "onnxwire/operator_facts.hpp"
#include "onnxwire/try.hpp"
#include "pass/simplify/round.hpp"

namespace onnxwire::simplification {
namespace {

bool is_positive(const SymbolicSize& size) { return is_always_at_least(size, 1); }

/// A shape with which a Reshape of `data` gives the node's result at every size. A 0 in it copies a
/// size of `data`, and a -1 takes what is left.
std::optional<Integers> constant_shape_for(Round& round, const GraphNode& node,
                                           const GraphValue* data) {
  const ValueFacts given = round.facts.of(data), wanted = round.facts.of(node.outputs[0]);
  if (!wanted.shape) return std::nullopt;
  // A -1 has no solution beside a size of 0, so the sizes beside the node's own are positive.
  const ValueFacts::Sizes asked =
      node.is("Reshape") ? round.facts.of(node.inputs[1]).elements : ValueFacts::Sizes();
  const auto old_open = static_cast<std::size_t>(
      std::find_if(asked.begin(), asked.end(), [](const auto& size) { return size.is(-1); }) -
      asked.begin());

  Integers shape;
  bool may_be_empty = false;
  for (const SymbolicSize& size : *wanted.shape) {
    const std::size_t i = shape.size();
    const bool is_copied = i < given.rank().value_or(0) && size.is((*given.shape)[i]);
    shape.push_back(size.number().value_or(0) > 0 ? *size.number() : is_copied ? 0 : -1);
    const bool was_beside_open = old_open < asked.size() && old_open != i;
    may_be_empty = may_be_empty || (shape[i] == 0 && !was_beside_open && !is_positive(size));
  }
  const auto open = std::count(shape.begin(), shape.end(), -1);
  return open == 0 || (open == 1 && !may_be_empty) ? std::optional(shape) : std::nullopt;
}

Result<bool> become_reshape(Round& round, const GraphNode& node, const GraphValue* data,
                            std::string_view what) {
  const std::optional<Integers> shape = constant_shape_for(round, node, data);
  if (!shape) return false;
  NodeRewriter out(round.graph, node);
  ONNXWIRE_TRY(out.replace("Reshape", {data, out.integers(*shape)}));
  return round.changed(node, what);
}

/// Whether the node would do the same to its data's elements in any other shape.
bool ignores_given_shape(Round& round, const GraphNode& node) {
  if (!node.is("Reshape")) return false;
  const ValueFacts::Sizes asked = round.facts.of(node.inputs[1]).elements;
  const auto copies_nothing = [](const auto& size) { return size.is(-1) || is_positive(size); };
  return int_attribute(node, "allowzero") != 0 ||
         (!asked.empty() && std::all_of(asked.begin(), asked.end(), copies_nothing));
}

/// The axes of two Unsqueezes as one, or of two Squeezes. `wide` is the node that has the value of
/// the highest rank, which is `widest`.
std::optional<Integers> joined_axes(Round& round, const GraphNode& wide, const GraphNode& narrow,
                                    const GraphValue* widest) {
  const std::optional<std::size_t> rank = round.facts.of(widest).rank();
  const auto outer = round.facts.list_of(wide, "axes", 1);
  const auto inner = round.facts.list_of(narrow, "axes", 1);
  if (!rank || !outer || !inner || outer->empty() || inner->empty()) return std::nullopt;
  Integers axes, others(*rank);
  for (std::size_t i = 0; i < *rank; ++i) others[i] = static_cast<std::int64_t>(i);
  for (const Integers* listed : {&*outer, &*inner}) {
    const auto count = std::ssize(others);
    for (const std::int64_t axis : *listed) {
      if (axis < -count || axis >= count) return std::nullopt;
      axes.push_back(others[static_cast<std::size_t>(axis < 0 ? axis + count : axis)]);
    }
    std::erase_if(others, [&](auto axis) { return std::count(axes.begin(), axes.end(), axis); });
  }
  std::sort(axes.begin(), axes.end());
  return axes;
}

Result<bool> make_expansion_constant(Round& round, const GraphNode& expand) {
  const ValueFacts given = round.facts.of(expand.inputs[0]);
  const ValueFacts wanted = round.facts.of(expand.outputs[0]);
  if (!given.shape || !wanted.shape || given.rank() > wanted.rank()) return false;
  const std::size_t added = wanted.shape->size() - given.shape->size();
  Integers shape;
  for (const SymbolicSize& size : *wanted.shape) {
    const bool stays = shape.size() >= added && size.is((*given.shape)[shape.size() - added]);
    if (!stays && !size.number()) return false;
    shape.push_back(stays ? 1 : *size.number());
  }
  ONNXWIRE_TRY(round.graph.set_input(expand, 1, NodeRewriter(round.graph, expand).integers(shape)));
  return round.changed(expand, "given a constant shape");
}

}  // namespace

Result<bool> join_reshapes(Round& round, const GraphNode& node) {
  constexpr std::string_view what = "joined with the node before them";
  const GraphNode* before = node.is_any(reshaping_operators)
                                ? round.free_producer(node.inputs[0], reshaping_operators)
                                : nullptr;
  if (before == nullptr) return false;
  const GraphValue* data = before->inputs[0];
  if (are_same_shape(round.facts.of(data), round.facts.of(node.outputs[0])))
    return round.bypass(node, *data, what);
  if (ignores_given_shape(round, node)) {
    ONNXWIRE_TRY(round.graph.set_input(node, 0, data));
    return round.changed(node, what);
  }
  if (only_user_of(*node.inputs[0]) != &node) return false;

  const std::string_view op_type = node.proto->op_type();
  std::optional<Integers> axes;
  if (node.is("Unsqueeze") && before->is(op_type))
    axes = joined_axes(round, node, *before, node.outputs[0]);
  if (node.is("Squeeze") && before->is(op_type)) axes = joined_axes(round, *before, node, data);
  if (!axes) return become_reshape(round, node, data, what);
  NodeRewriter out(round.graph, node);
  ONNXWIRE_TRY(opset_of(node) < 13 ? out.replace(op_type, {data}, {{"axes", *axes}})
                                   : out.replace(op_type, {data, out.integers(*axes)}));
  return round.changed(node, what);
}

Result<bool> make_shape_constant(Round& round, const GraphNode& node) {
  if (!node.is_any("Expand Reshape") || node.inputs[1]->constant != nullptr) return false;
  return node.is("Expand") ? make_expansion_constant(round, node)
                           : become_reshape(round, node, node.inputs[0], "given a constant shape");
}

}  // namespace onnxwire::simplification
