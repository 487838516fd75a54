// Finding the value that a person means by a name.
#include <algorithm>

#include "graph/editor_state.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/near_misses.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace {

Error no_value_called(const GraphIndex& graph, std::string_view name) {
  for (const GraphNode& node : graph.nodes()) {
    if (name.empty() || node.proto->name() != name || node.outputs.empty() ||
        node.outputs[0] == nullptr)
      continue;
    return failure(ErrorCode::not_found, {quoted_name(name), " is a node, not a value; it makes ",
                                          quoted_name(node.outputs[0]->name)});
  }
  NearMisses misses(name);
  for (std::size_t id = 0; id < graph.value_count(); ++id) {
    if (graph.value(id).is_defined()) misses.consider(graph.value(id).name);
  }
  return failure(ErrorCode::not_found, {"no value is called ", quoted_name(name), misses.advice()});
}

}  // namespace

Result<std::vector<const GraphValue*>> GraphEditor::find_all(std::string_view name) {
  const GraphValue* main = find(name);
  if (main != nullptr && main->is_defined()) return std::vector{main};

  std::vector<const GraphValue*> in_graphs, in_functions;
  for (const GraphValue* value : state().inner_values_named(name)) {
    if (value->name == name && value->is_defined() && !value->scope->is_erased)
      (value->scope->function != nullptr ? in_functions : in_graphs).push_back(value);
  }
  std::vector<const GraphValue*>& found = in_graphs.empty() ? in_functions : in_graphs;
  if (found.empty()) return no_value_called(*this, name);
  // One that has got an old name back is listed twice.
  std::sort(found.begin(), found.end(), [](const auto* a, const auto* b) { return a->id < b->id; });
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return std::move(found);
}

Result<const GraphValue*> GraphEditor::find_one(std::string_view name) {
  if (const GraphValue* main = find(name); main != nullptr && main->is_defined()) return main;
  ONNXWIRE_TRY_VALUE(const auto& found, find_all(name));
  if (found.size() == 1) return found[0];
  return failure(ErrorCode::invalid_argument,
                 {found.size(), " subgraphs or functions each have a value called ",
                  quoted_name(name), ", so the name does not say which is meant"});
}

Result<const GraphValue*> GraphEditor::find_in(const GraphScope& scope, std::string_view name) {
  const GraphValue* found = find(name, scope);
  if (found != nullptr && found->is_defined()) return found;
  ONNXWIRE_TRY(find_all(name));
  return failure(
      ErrorCode::invalid_argument,
      {quoted_name(name), scope.id == 0 ? " exists only inside a subgraph, a function or the "
                                          "training info, not in the main graph"
                                        : " belongs to another subgraph or function, and cannot be "
                                          "seen from where it would be used"});
}

}  // namespace onnxwire
