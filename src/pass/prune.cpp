// Removing what no output needs.
#include <map>

#include "onnxwire/passes.hpp"

namespace onnxwire {
namespace {

/// Follows inputs, subgraphs, calls and annotations, in linear time and without recursion.
class NeededItems {
 public:
  explicit NeededItems(const GraphEditor& graph)
      : values_(graph.value_count()), nodes_(graph.node_count()), scopes_(graph.scope_count()) {
    for (const auto& [tensor, parameter] : graph.quantization_links())
      parameters_.emplace(tensor, parameter);
  }

  bool has(const GraphValue& value) const { return values_[value.id]; }
  bool has(const GraphNode& node) const { return nodes_[node.id]; }
  bool has(const GraphScope& scope) const { return scopes_[scope.id]; }

  void add(const GraphValue* value) {
    if (value == nullptr || values_[value->id]) return;
    values_[value->id] = true;
    unfollowed_.push_back(value);
  }

  /// Only the main graph can lose an input: any other's are matched by position.
  void add(const GraphScope& scope) {
    if (scopes_[scope.id]) return;
    scopes_[scope.id] = true;
    for (const GraphValue* output : scope.outputs) add(output);
    for (const GraphValue* input : scope.id != 0 ? scope.inputs : GraphValues()) add(input);
    for (const GraphScope& fallback : scope.defaults) add(fallback);
  }

  /// Adds all that the values so far need.
  void follow() {
    while (!unfollowed_.empty()) {
      const GraphValue* value = unfollowed_.back();
      unfollowed_.pop_back();
      const auto [first, end] = parameters_.equal_range(value);
      for (auto parameter = first; parameter != end; ++parameter) add(parameter->second);
      if (value->producer_node != nullptr && !has(*value->producer_node))
        add(*value->producer_node);
    }
  }

 private:
  void add(const GraphNode& node) {
    nodes_[node.id] = true;
    for (const GraphValue* input : node.inputs) add(input);
    for (const GraphValue* output : node.outputs) add(output);
    for (const GraphScope& subgraph : node.subgraphs) add(subgraph);
    if (node.callee != nullptr) add(*node.callee);
  }

  std::vector<bool> values_, nodes_, scopes_;
  std::multimap<const GraphValue*, const GraphValue*> parameters_;
  std::vector<const GraphValue*> unfollowed_;
};

}  // namespace

void pass::prune(GraphEditor& graph, const PruneOptions& options) {
  NeededItems needs(graph);
  bool has_training = false;
  for (const GraphScope& scope : graph.scopes()) {
    if (scope.kind == GraphScope::Kind::function || scope.kind == GraphScope::Kind::subgraph)
      continue;
    needs.add(scope);
    has_training = scope.id != 0;
  }
  for (std::size_t id = 0; id < graph.value_count(); ++id) {
    const GraphValue& value = graph.value(id);
    const bool is_default = options.keep_defaults && graph.fixed_constant(value) == nullptr;
    const bool is_fed =
        value.is_input && (!value.has_initializer || is_default) && value.scope->id == 0;
    if ((is_fed && !options.remove_inputs) || (value.is_trained && has_training)) needs.add(&value);
  }
  needs.follow();

  for (const GraphScope& scope : graph.scopes()) {
    if (scope.kind == GraphScope::Kind::function && !needs.has(scope)) graph.erase(scope);
  }
  for (const GraphNode& node : graph.nodes()) {
    if (!needs.has(node)) graph.erase(node);
  }
  for (std::size_t id = 0; id < graph.value_count(); ++id) {
    const GraphValue& value = graph.value(id);
    if (value.is_defined() && !needs.has(value)) graph.erase(value);
  }
  graph.remove_dangling_value_info();
}

Result<void> prune(ModelProto& model, const PruneOptions& options) {
  return edit_graph(model, [&](GraphEditor& graph) {
    pass::prune(graph, options);
    return Result<void>();
  });
}

}  // namespace onnxwire
