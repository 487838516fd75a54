// The half of a commit that changes the model's messages.
#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <unordered_set>

#include "graph/commit.hpp"
#include "graph/in_place.hpp"
#include "onnxwire/fresh_names.hpp"
#include "onnxwire/type_checks.hpp"

namespace onnxwire::detail {
namespace {

class EditWriter {
 public:
  explicit EditWriter(EditorState& state)
      : state_(state), tables_(state.tables), model_(state.model) {}

  void write(const NodeLists& node_lists) {
    overwrite_constants();
    mark_nodes_of_renamed_values();
    for (std::size_t id = 0; id < tables_.nodes.size(); ++id) write_names(tables_.nodes[id]);
    for (const ResolvedMention& resolved : state_.mentions) write_mention(resolved);
    write_main_outputs();
    for (std::size_t id = 0; id < tables_.scopes.size(); ++id) {
      const GraphScope& scope = tables_.scopes[id];
      if (scope.is_erased) continue;
      if (state_.of(scope).has_new_nodes) write_nodes(scope, node_lists[id]);
      if (id != 0) write_outputs(scope);
      if (scopes_with_drops_.contains(&scope)) drop_entries(scope);
    }
    for (const EditorState::Entry& entry : state_.new_entries) add_entry(entry);
    write_imports();
    drop_erased_scopes();
  }

 private:
  /// The model and a step of training may lack their graphs until something is added.
  const Message& present_body_of(const GraphScope& scope) {
    if (scope.kind == GraphScope::Kind::main) return *model_.mutable_graph();
    if (scope.kind == GraphScope::Kind::subgraph || scope.kind == GraphScope::Kind::function)
      return body_of(scope);
    TrainingInfoProto& step =
        editable(model_.training_info((scope.id - 1 - model_.functions().size()) / 2));
    return scope.kind == GraphScope::Kind::algorithm ? *step.mutable_algorithm()
                                                     : *step.mutable_initialization();
  }

  /// A weight that was overwritten twice passes the last contents back through the first.
  void overwrite_constants() {
    for (auto next = state_.overwrites.rbegin(); next != state_.overwrites.rend(); ++next) {
      TensorProto& tensor = editable(*next->first);
      const std::optional name = tensor.has_name() ? std::optional(tensor.name()) : std::nullopt;
      tensor.copy_from(*next->second);
      name ? tensor.set_name(*name) : tensor.clear_name();
    }
  }

  void mark_nodes_of_renamed_values() {
    for (std::size_t id = 0; id < tables_.values.size(); ++id) {
      if (!state_.values[id].is_renamed) continue;
      const GraphValue& value = tables_.values[id];
      if (value.producer_node != nullptr) state_.of(*value.producer_node).has_new_names = true;
      for (const GraphUse& use : value.uses) state_.of(*use.user).has_new_names = true;
    }
  }

  void write_names(const GraphNode& node) {
    if (node.is_erased || !state_.of(node).has_new_names) return;
    NodeProto& proto = editable(*node.proto);
    if (!proto.device_configurations().empty()) rename_shardings(node);
    write_list(proto, "input", proto.input(), node.inputs);
    write_list(proto, "output", proto.output(), node.outputs);
  }

  /// All the places that name a value share one text.
  void write_list(Message& holder, std::string_view field, Repeated<std::string_view> names,
                  GraphValues values) {
    Slot* texts = nullptr;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (names[i] == (values[i] != nullptr ? values[i]->name : "")) continue;
      if (texts == nullptr)
        texts = static_cast<Slot*>(
            Storage::mutable_elements(holder, field_named(holder, field).number));
      texts[i] = values[i] != nullptr ? stored_name(*values[i]) : Storage::store_text(model_, "");
    }
  }

  Slot stored_name(const GraphValue& value) {
    Slot& text = state_.of(value).stored_name;
    if (text == 0) text = Storage::store_text(model_, value.name);
    return text;
  }

  static void rename_shardings(const GraphNode& node) {
    std::map<std::string_view, const GraphValue*> by_old_name;
    for (std::size_t i = 0; i < node.inputs.size(); ++i)
      by_old_name[node.proto->input(i)] = node.inputs[i];
    for (std::size_t i = 0; i < node.outputs.size(); ++i)
      by_old_name[node.proto->output(i)] = node.outputs[i];
    for (const NodeDeviceConfigurationProto& configuration : node.proto->device_configurations()) {
      for (const ShardingSpecProto& sharding : configuration.sharding_spec()) {
        const GraphValue* value = by_old_name[sharding.tensor_name()];
        if (value != nullptr && value->name != sharding.tensor_name())
          editable(sharding).set_tensor_name(value->name);
      }
    }
  }

  bool is_untouched(const GraphValue& value) {
    const auto& edits = state_.of(value);
    return value.is_defined() && !edits.is_renamed && edits.replacement == nullptr &&
           edits.joins[initializer_list] == nullptr &&
           std::none_of(std::begin(edits.leaves), std::end(edits.leaves), std::identity());
  }

  void write_mention(const ResolvedMention& resolved) {
    const auto& [mention, scope, first_value] = resolved;
    if (scope->is_erased || (first_value != nullptr && is_untouched(*first_value))) return;
    const GraphValue* value = first_value;
    const ValueInfoProto* declaration = if_is<ValueInfoProto>(*mention.holder);
    bool is_dropped = false;
    if (mention.role == Mention::Role::description) {
      value = state_.described_by(resolved);
      is_dropped = value == nullptr
                       ? first_value != nullptr || is_unwanted_stray(resolved)
                       : declaration != nullptr && state_.of(*value).leaves[value_info_list];
    } else if (mention.role != Mention::Role::definition) {
      value = state_.latest(value, false);
    } else if (value != nullptr && declaration != nullptr) {
      is_dropped = state_.of(*value).leaves[input_list];
    } else if (value != nullptr && if_is<TensorProto>(*mention.holder) != nullptr) {
      is_dropped = state_.of(*value).leaves[initializer_list];
    }
    if (is_dropped) {
      dropped_.insert(mention.holder);
      scopes_with_drops_.insert(scope);
    } else if (value != nullptr) {
      if (value != first_value || state_.of(*value).is_renamed) mention.rename(value->name);
      if (declaration != nullptr) declare_as_dense(*declaration, *value);
    }
  }

  /// A description of nothing must not come to describe a value that has taken its name.
  bool is_unwanted_stray(const ResolvedMention& resolved) const {
    return state_.drops_strays || tables_.find(resolved.mention.name, *resolved.scope) != nullptr;
  }

  /// For a sparse weight that has been given dense elements.
  void declare_as_dense(const ValueInfoProto& declaration, const GraphValue& value) {
    const Message* initializer = state_.of(value).joins[initializer_list];
    if (initializer == nullptr || !declaration.type().has_sparse_tensor_type()) return;
    editable(declaration).clear_type();
    describe_initializer(*editable(declaration).mutable_type(), *initializer);
  }

  void write_output(const ValueInfoProto& declaration, const GraphValue* value) {
    if (value == nullptr) return;
    if (declaration.name() != value->name) editable(declaration).set_name(value->name);
    declare_as_dense(declaration, *value);
  }

  void write_main_outputs() {
    std::vector<const Message*> outputs;
    for (std::size_t i = 0; i < state_.main_outputs.size(); ++i) {
      const ValueInfoProto* declaration = state_.main_output_declarations[i];
      if (declaration == nullptr) continue;
      write_output(*declaration, state_.main_outputs[i]);
      outputs.push_back(declaration);
    }
    if (!state_.main_outputs.empty()) set_messages(*model_.mutable_graph(), "output", outputs);
  }

  void write_outputs(const GraphScope& scope) {
    if (scope.graph == nullptr)
      return write_list(editable(*scope.function), "output", scope.function->output(),
                        scope.outputs);
    for (std::size_t i = 0; i < scope.outputs.size(); ++i) {
      // Without a node around it, a graph's output that is a value from outside is no use.
      const bool is_outer = scope.owner == nullptr && scope.outputs[i] != nullptr &&
                            scope.outputs[i]->scope != &scope;
      write_output(scope.graph->output(i),
                   is_outer ? state_.latest(scope.outputs[i], false) : scope.outputs[i]);
    }
  }

  void write_nodes(const GraphScope& scope, const std::vector<const GraphNode*>& nodes) {
    std::vector<const Message*> protos;
    protos.reserve(nodes.size());
    for (const GraphNode* node : nodes) protos.push_back(node->proto);
    set_messages(present_body_of(scope), "node", protos);

    // ONNX Runtime refuses two nodes of one name.
    const auto is_new = [&](const GraphNode* node) { return node->id >= state_.first_new_node; };
    const auto has_new_name = [&](const GraphNode* node) {
      return is_new(node) && !node->proto->name().empty();
    };
    if (std::none_of(nodes.begin(), nodes.end(), has_new_name)) return;
    FreshNames names;
    for (const GraphNode* node : nodes) {
      if (!is_new(node)) names.reserve(node->proto->name());
    }
    for (const GraphNode* node : nodes) {
      if (!has_new_name(node)) continue;
      const std::string name = names.make(node->proto->name());
      if (name != node->proto->name()) editable(*node->proto).set_name(name);
    }
  }

  void drop_entries(const GraphScope& scope) {
    const auto is_dropped = [&](const Message& entry) { return dropped_.contains(&entry); };
    if (scope.graph == nullptr) {
      editable(*scope.function).mutable_value_info()->erase_if(is_dropped);
      return;
    }
    GraphProto& graph = editable(*scope.graph);
    graph.mutable_input()->erase_if(is_dropped);
    graph.mutable_initializer()->erase_if(is_dropped);
    graph.mutable_sparse_initializer()->erase_if(
        [&](const auto& sparse) { return is_dropped(sparse.values()); });
    graph.mutable_value_info()->erase_if(is_dropped);
    graph.mutable_quantization_annotation()->erase_if(is_dropped);
  }

  void add_entry(const EditorState::Entry& entry) {
    const auto& [value, list, message] = entry;
    if (state_.of(*value).joins[list] != message || !is_alive(*value)) return;
    Storage::set(editable(*message), field_named(*message, "name").number, stored_name(*value));
    constexpr std::string_view fields[graph_list_count] = {"input", "initializer", "value_info"};
    append_in_place(present_body_of(*value->scope), fields[list], *message);
  }

  void write_imports() {
    OpsetVersions& versions = tables_.opsets.front();
    std::set<const FunctionProto*> functions;
    for (std::size_t id = state_.first_new_node; id < tables_.nodes.size(); ++id) {
      const GraphNode& node = tables_.nodes[id];
      if (node.is_erased || !node.proto->domain().empty() ||
          !functions.insert(node.scope->function).second)
        continue;
      if (model_.ir_version() >= 3 && versions.emplace("", state_.default_opset).second)
        state_.has_new_opsets = true;
      if (node.scope->function != nullptr) import_default_domain(*node.scope);
    }
    if (state_.has_new_opsets) set_imports(model_, versions);
  }

  /// In a function, runtimes take the two spellings of the default domain for two domains.
  void import_default_domain(const GraphScope& scope) const {
    const auto imports = scope.function->opset_import();
    if (std::any_of(imports.begin(), imports.end(),
                    [](const auto& one) { return one.domain().empty(); }))
      return;
    const auto own = scope.opsets->find("");
    OperatorSetIdProto& opset = *editable(*scope.function).add_opset_import();
    opset.set_domain("");
    opset.set_version(own != scope.opsets->end() ? own->second : state_.default_opset);
  }

  void drop_erased_scopes() {
    std::size_t id = 1;
    if (!model_.functions().empty())
      model_.mutable_functions()->erase_if(
          [&](const FunctionProto& /*function*/) { return tables_.scopes[id++].is_erased; });
    if (!model_.training_info().empty()) {
      model_.mutable_training_info()->erase_if([&](const TrainingInfoProto& /*step*/) {
        return tables_.scopes[std::exchange(id, id + 2)].is_erased;
      });
    }
  }

  EditorState& state_;
  GraphTables& tables_;
  ModelProto& model_;
  std::unordered_set<const Message*> dropped_;
  std::unordered_set<const GraphScope*> scopes_with_drops_;
};

}  // namespace

void write_edits(EditorState& state, const NodeLists& node_lists) {
  EditWriter(state).write(node_lists);
}

}  // namespace onnxwire::detail
