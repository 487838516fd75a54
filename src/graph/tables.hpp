// What a GraphIndex holds, and how it is built. This is the one place where names are resolved.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "graph/function_table.hpp"
#include "graph/name_table.hpp"
#include "onnxwire/document.hpp"

namespace onnxwire::detail {

/// Handles are const to the public. The tables, which own them, may change them.
template <class T>
T& writable(const T& handle) {
  return const_cast<T&>(handle);
}

/// Building takes linear time, and no recursion.
class GraphTables {
 public:
  GraphTables(const ModelProto& model, const IndexOptions& options);
  GraphTables(const GraphProto* graph, const FunctionProto* function);

  /// What the name stands for in `scope`, or null. A right `guess` saves hashing the name.
  GraphValue* find(std::string_view name, const GraphScope& scope,
                   const GraphValue* guess = nullptr) const;

  /// The value that was numbered after this one, or null. Lists often name values in that order.
  const GraphValue* after(const GraphValue* value) const {
    return value != nullptr && value->id + 1 < values.size() ? &values[value->id + 1] : nullptr;
  }

  /// The scope's own value of that name, which is added if there is none. Null for an empty name.
  GraphValue* define(const GraphScope& scope, std::string_view name);

  /// Indexes one more node with its subgraphs, but not their uses. A name that they read and that
  /// nothing defines becomes a value of `scope`.
  GraphNode& add_node(const GraphScope& scope, const NodeProto& proto);

  /// Sets or clears the value's producer, with all that follows from that.
  void set_producer(GraphValue& value, const GraphNode* producer);

  /// Calls `visit(use)` for each input of the node, and for each value from around it that one of
  /// its subgraphs returns.
  template <class Visit>
  static void for_each_use(const GraphNode& node, Visit visit) {
    const auto use_at = [&](std::size_t input, const GraphValue* const& entry) {
      const GraphNode* outer = entry->scope->node_around(node);
      visit(GraphUse{node.proto, input, outer != nullptr ? outer->proto : nullptr, &node, &entry});
    };
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      if (node.inputs[i] != nullptr) use_at(i, node.inputs[i]);
    }
    for (const GraphScope& subgraph : node.subgraphs) {
      for (const GraphValue* const& output : subgraph.outputs) {
        if (output != nullptr && output->scope != &subgraph)
          use_at(GraphUse::subgraph_output, output);
      }
    }
  }

  const Message& plain_constants() const { return *plain_constants_; }

  NumberedChunks<GraphScope> scopes;
  NumberedChunks<GraphNode> nodes;
  NumberedChunks<GraphValue> values;
  Chunks<GraphUse> uses;
  NameTable names{values};
  std::unordered_map<const GraphProto*, const GraphScope*> scopes_by_graph;
  std::deque<OpsetVersions> opsets;  ///< The model's come first.

  std::span<const GraphValue> first_values;  ///< Those that there were before any edit.
  const GraphValue* made_twice = nullptr;
  bool lists_weights_as_inputs = false;  ///< As every model does before IR version 4.

 private:
  GraphScope& add_scope(GraphScope::Kind kind, const GraphProto* graph, const GraphScope* parent);
  void add_function(const FunctionProto& function);
  std::span<const GraphScope> add_subgraphs(const Repeated<AttributeProto>& attributes,
                                            const GraphScope& parent, const GraphNode* owner);
  GraphNode& place_node(const GraphScope& scope, const NodeProto& proto);

  /// Fills in the scopes from number `first` on. `home` gets the names that nothing defines; if it
  /// is null, the outermost scope around each use does.
  void build_scopes(std::size_t first, const GraphScope* home);
  std::size_t place_nodes(GraphScope& scope);
  void define_sources(GraphScope& scope);
  void define_outputs(std::span<const GraphNode> in_nodes);
  void resolve_inputs(std::span<const GraphNode> in_nodes, const GraphScope& home);
  void resolve_outputs(GraphScope& scope, const GraphScope& home);
  void read_declarations(const GraphScope& scope);
  GraphValue* define(const GraphScope& scope, NameTable::Key key);
  GraphValue* resolve(std::string_view name, const GraphScope& scope, const GraphScope& home,
                      const GraphValue* guess = nullptr);
  void find_uses();
  void mark_trained_values(const ModelProto& model);

  /// Call these once the names near the weights have been read.
  void skip_weight(const TensorProto& tensor);
  void skip_weights_of(const GraphNode& node);
  std::string_view name_to_keep(std::string_view name);

  Chunks<const GraphValue*> entries_;  // What the lists of inputs and outputs view.
  std::optional<FunctionTable> functions_;
  bool skips_weights_ = false;  // Only while the index is built.
  bool copies_names_ = false;   // From the first large weight on, as names are read again.
  Chunks<char> copied_names_;
  Document<GraphProto> plain_constants_;  // Tensors for Constants that hold none.
};

}  // namespace onnxwire::detail
