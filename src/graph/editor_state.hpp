// What a GraphEditor knows beyond its index: what has changed, and where the model names each
// value.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include "graph/mentions.hpp"
#include "graph/tables.hpp"
#include "message/slots.hpp"
#include "onnxwire/graph_editor.hpp"

namespace onnxwire::detail {

/// The lists of a graph that an editor adds entries to, other than its nodes and outputs.
enum GraphList : std::uint8_t { input_list, initializer_list, value_info_list, graph_list_count };

struct ValueState {
  std::uint32_t use_capacity = 0;
  bool is_renamed = false;
  bool is_exposed = false;  ///< Renamed or moved, so that a subgraph may now shadow it.
  bool needs_definition =
      false;                    ///< It is new or was erased, so it must not stay undefined in use.
  bool was_output = false;      ///< It has passed its name and that role to `replacement`.
  bool updates_weight = false;  ///< Training assigns it to one.

  /// For each list, whether the entries that the model has for the value go, and the one to add.
  bool leaves[graph_list_count] = {};
  const Message* joins[graph_list_count] = {};

  const GraphValue* replacement = nullptr;  ///< What its uses were last moved to.
  Slot stored_name = 0;  ///< Its name as a text of the model, once that is needed.
};

struct NodeState {
  const GraphNode* previous = nullptr;  ///< In the order of its scope, erased nodes included.
  std::uint32_t first_input = 0;        ///< In the editor's list of the positions of uses.
  bool has_new_names = false;
};

struct ScopeState {
  const GraphNode* last_node = nullptr;
  bool has_new_nodes = false;  ///< Its list of nodes has to be written again.
};

/// A place outside the nodes and outputs where the model names a value.
struct ResolvedMention {
  Mention mention;
  const GraphScope* scope;
  const GraphValue* value;  ///< Null for a description of nothing.
};

class EditorState {
 public:
  EditorState(ModelProto& its_model, GraphTables& its_tables);

  ValueState& of(const GraphValue& value) { return values[value.id]; }
  NodeState& of(const GraphNode& node) { return nodes[node.id]; }
  ScopeState& of(const GraphScope& scope) { return scopes[scope.id]; }

  /// Makes states for the values, nodes and scopes that the tables have gained.
  void take_in_new_items();

  /// Each adds or removes an entry of the value's `uses`, in constant time.
  void add_use(const GraphUse& use);
  void remove_use(const GraphUse& use);

  /// Makes the use read another value, or none.
  void move_use(GraphUse use, const GraphValue* to);

  /// Follows replacements, or with `only_if_undefined` only those of values that are gone.
  const GraphValue* latest(const GraphValue* value, bool only_if_undefined);

  /// The value that a `value_info` or an annotation now describes. Null if that is gone, or if
  /// there never was one.
  const GraphValue* described_by(const ResolvedMention& description);

  /// An empty name takes the value out of the table of names.
  void set_name(const GraphValue& value, std::string_view name);
  std::string fresh_name(std::string_view base);
  const GraphValue& add_value(const GraphScope& scope, std::string_view base_name);

  /// The values outside the main graph that have had the name. The index is made when first needed.
  const std::vector<const GraphValue*>& inner_values_named(std::string_view name);

  /// A copy in the model's document, and in no list yet.
  template <class M>
  M& store(const M& message) {
    return *address_in<M>(Storage::store_copy(model, message));
  }
  void add_entry(const GraphValue& value, GraphList list, const Message& entry);

  /// `proto` is from `store`. With a null `next`, the node comes last.
  const GraphNode& add_node(const GraphScope& scope, const GraphNode* next, const NodeProto& proto);

  ModelProto& model;
  GraphTables& tables;
  const std::size_t first_new_node, first_new_scope, first_use_count;
  const std::uint64_t first_document_size;

  os::BlockVector<ValueState> values;
  os::BlockVector<NodeState> nodes;
  std::vector<ScopeState> scopes;
  std::vector<ResolvedMention> mentions;

  /// Where each output of a scope is among its `outputs`.
  std::unordered_multimap<const GraphValue*, std::size_t> output_positions;
  std::vector<const GraphValue*> main_outputs;
  std::vector<const ValueInfoProto*> main_output_declarations;

  struct Entry {
    const GraphValue* value;
    GraphList list;
    const Message* message;  ///< It is added only if the value's `joins` still has it.
  };
  std::vector<Entry> new_entries;
  /// Tensors of the model, each with what it is to hold.
  std::vector<std::pair<const TensorProto*, const TensorProto*>> overwrites;

  std::int64_t default_opset;  ///< The model's, or the one to import if it has none.
  bool has_new_opsets = false;
  bool needs_order = false;
  bool drops_strays = false;
  bool is_committed = false;

 private:
  void take_in_scope(const GraphScope& scope);
  std::uint32_t& position_of(const GraphUse& use);
  void note_name(const GraphValue& value);

  // Where each use is among its value's `uses`: for nodes' inputs, and for subgraphs' outputs.
  os::BlockVector<std::uint32_t> input_positions_;
  std::unordered_map<const GraphValue* const*, std::uint32_t> returned_positions_;

  std::optional<NameMap<std::vector<const GraphValue*>>> inner_values_;
  NameMap<std::size_t> last_suffixes_;  // Of each name that `fresh_name` has given or numbered.
  std::deque<std::string> kept_names_;
};

/// Whether it still counts: it is defined, or something reads it.
inline bool is_alive(const GraphValue& value) {
  return !value.scope->is_erased && (value.is_defined() || value.is_used());
}

inline const Message& body_of(const GraphScope& scope) {
  if (scope.graph != nullptr) return *scope.graph;
  return *scope.function;
}

Result<void> commit_edits(EditorState& state);

}  // namespace onnxwire::detail
