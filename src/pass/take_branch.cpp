// Putting one branch of an If in its place.
#include <algorithm>
#include <map>

#include "onnxwire/describe_node.hpp"
#include "onnxwire/node_rewriter.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/value_names.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire {

bool pass::can_take_branch(const GraphScope& branch) {
  const auto is_named = [](const GraphValue* value) { return value != nullptr; };
  return branch.owner != nullptr && branch.owner->is("If") && branch.inputs.empty() &&
         branch.outputs.size() == branch.owner->outputs.size() &&
         std::all_of(branch.outputs.begin(), branch.outputs.end(), is_named) &&
         branch.graph->sparse_initializer().empty() &&
         branch.graph->quantization_annotation().empty();
}

Result<void> pass::take_branch(GraphEditor& graph, const GraphScope& branch) {
  if (!can_take_branch(branch))
    return failure(ErrorCode::invalid_argument, {"the graph cannot take the place of its node"});
  const GraphNode& owner = *branch.owner;
  const GraphScope& around = *owner.scope;
  std::map<std::string_view, std::string> new_names;
  for (const GraphValue& value : branch.values) {
    const bool is_taken = graph.find(value.name, around) != nullptr;
    new_names[value.name] = is_taken ? graph.fresh_name(value.name) : std::string(value.name);
  }
  const auto new_name = [&](std::string_view name) {
    const auto found = new_names.find(name);
    return found != new_names.end() ? found->second : std::string(name);
  };

  graph.erase(owner);
  for (const TensorProto& tensor : branch.graph->initializer()) {
    const GraphValue& weight = graph.add_constant(around, tensor.name(), tensor);
    ONNXWIRE_TRY(graph.rename(weight, new_name(tensor.name())));
  }
  for (const NodeProto& original : branch.graph->node()) {
    Document<NodeProto> node = original.clone();
    change_value_names(node, new_name);
    ONNXWIRE_TRY(graph.add_node_before(owner, node));
  }
  // Declarations may be all that is known of what an unknown operator makes. Those of a branch's
  // outputs often have stale sizes, which a runtime would believe in the graph around it.
  for (const GraphValue& value : branch.values) {
    const GraphValue* moved = graph.find(new_name(value.name), around);
    if (value.declaration == nullptr || moved == nullptr || moved->producer_node == nullptr)
      continue;
    Document<ValueInfoProto> declaration = value.declaration->clone();
    if (value.is_output)
      walk_mutable<TypeProto::Tensor>(declaration, [](auto& tensor) { tensor.clear_shape(); });
    graph.declare(*moved, declaration);
  }

  NodeRewriter rewriter(graph, owner);
  for (std::size_t i = 0; i < owner.outputs.size(); ++i) {
    const GraphValue* output = owner.outputs[i];
    const GraphValue* result = graph.find(new_name(branch.graph->output(i).name()), around);
    if (output == nullptr) continue;
    if (result == nullptr) {
      return failure(ErrorCode::invalid_model,
                     {"a branch of ", describe_node(*owner.proto), " does not make its output"});
    }
    // No value is renamed, as other branches may be about to move and know it by its name.
    if (output->is_output) {
      ONNXWIRE_TRY(rewriter.define(*output, "Identity", {result}));
    } else {
      ONNXWIRE_TRY(graph.replace_uses(*output, *result));
    }
  }
  return {};
}

Result<bool> pass::take_only_branches(GraphEditor& graph, const ProvenFacts& facts,
                                      PassReport& report) {
  const auto must_stay = [&](const GraphValue* output) {
    return output != nullptr &&
           (facts.must_stay_vague(*output) || output->is_input || output->has_initializer ||
            (output->is_output && !facts.can_pass_identity(*output)));
  };
  bool has_taken = false;
  for (const GraphNode& node : graph.nodes()) {
    const GraphScope* branch = facts.only_branch_of(node);
    if (branch == nullptr || !facts.is_understood(node) || !can_take_branch(*branch) ||
        std::any_of(node.outputs.begin(), node.outputs.end(), must_stay))
      continue;
    report.note_changed("replaced by the only branch that they can take", label_of(node));
    ONNXWIRE_TRY(take_branch(graph, *branch));
    has_taken = true;
  }
  return has_taken;
}

}  // namespace onnxwire
