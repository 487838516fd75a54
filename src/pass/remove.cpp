// Removing nodes, so that what read the first output of each reads its first input.
#include <unordered_set>
#include <utility>

#include "onnxwire/describe_node.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace {

/// The value that is to be read in place of an output of the node. Null if there is none.
const GraphValue* stand_in_for(const GraphValue& output, const GraphNode& node) {
  const bool can_bypass =
      node.outputs[0] == &output && !node.inputs.empty() && node.inputs[0] != &output;
  return can_bypass ? node.inputs[0] : nullptr;
}

Error still_used(const GraphValue& output, const GraphNode& node) {
  return failure(
      ErrorCode::invalid_argument,
      {"cannot remove ", describe_node(*node.proto), ": its output ", quoted_name(output.name),
       " is still used, and only a first input can stand in for a first output"});
}

/// All are erased first, so their order does not matter, and each use moves only once.
Result<void> remove_together(GraphEditor& graph, const std::vector<const GraphNode*>& nodes) {
  std::vector<const GraphNode*> old_makers(graph.value_count());
  std::vector<const GraphValue*> stand_ins(graph.value_count()), outputs;
  for (const GraphNode* node : nodes) {
    for (const GraphValue* output : node->outputs) {
      if (output == nullptr) continue;
      outputs.push_back(output);
      old_makers[output->id] = node;
      stand_ins[output->id] = stand_in_for(*output, *node);
    }
    graph.erase(*node);
  }
  for (const GraphValue* output : outputs) {
    if (output->scope->is_erased) continue;
    const GraphValue* last = output;
    for (std::size_t steps = 0; stand_ins[last->id] != nullptr; last = stand_ins[last->id]) {
      if (++steps > nodes.size()) stand_ins[last->id] = nullptr;  // They form a cycle.
      if (stand_ins[last->id] == nullptr) break;
    }
    for (const GraphValue* link = output; link != last;)
      link = std::exchange(stand_ins[link->id], last);
    if (old_makers[last->id] == nullptr) {
      ONNXWIRE_TRY(graph.replace_uses(*output, *last));
    } else if (output->is_used()) {
      return still_used(*last, *old_makers[last->id]);
    }
  }
  return {};
}

Result<void> remove_by_message(GraphEditor& graph, const std::vector<const NodeProto*>& protos) {
  std::unordered_set<const NodeProto*> unfound(protos.begin(), protos.end());
  std::vector<const GraphNode*> nodes;
  for (const GraphNode& node : graph.nodes()) {
    if (unfound.erase(node.proto) > 0) nodes.push_back(&node);
  }
  for (const NodeProto* proto : protos) {
    if (!unfound.contains(proto)) continue;
    return failure(ErrorCode::not_found,
                   {proto != nullptr ? describe_node(*proto) : "a null node",
                    " is not one of the model's own: it may be a copy, or removed already"});
  }
  return remove_together(graph, nodes);
}

}  // namespace

Result<void> pass::remove_node(GraphEditor& graph, const GraphNode& node) {
  if (node.is_erased)
    return failure(ErrorCode::not_found, {describe_node(*node.proto), " is removed already"});
  for (const GraphValue* output : node.outputs) {
    if (output != nullptr && output->is_used() && stand_in_for(*output, node) == nullptr)
      return still_used(*output, node);
  }
  graph.erase(node);
  const GraphValue* first = node.outputs.empty() ? nullptr : node.outputs[0];
  const GraphValue* stand_in = first != nullptr ? stand_in_for(*first, node) : nullptr;
  return stand_in != nullptr ? graph.replace_uses(*first, *stand_in) : Result<void>();
}

Result<void> remove_node(ModelProto& model, const NodeProto& node) {
  return edit_graph(model, [&](GraphEditor& graph) { return remove_by_message(graph, {&node}); });
}

Result<void> remove_nodes(ModelProto& model, const std::vector<const NodeProto*>& nodes) {
  return edit_graph(model, [&](GraphEditor& graph) { return remove_by_message(graph, nodes); });
}

}  // namespace onnxwire
