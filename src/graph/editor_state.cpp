#include "graph/editor_state.hpp"

#include <algorithm>

#include "onnxwire/error_text.hpp"

namespace onnxwire::detail {
namespace {

std::int64_t default_opset_of(const ModelProto& model, const GraphTables& tables) {
  if (model.ir_version() < 3 && !tables.opsets.front().contains(""))
    return 1;  // It has no imports.
  for (const OpsetVersions& versions : tables.opsets) {
    if (const auto found = versions.find(""); found != versions.end()) return found->second;
  }
  return 16;  // The first whose Identity takes every kind of value.
}

}  // namespace

EditorState::EditorState(ModelProto& its_model, GraphTables& its_tables)
    : model(its_model),
      tables(its_tables),
      first_new_node(tables.nodes.size()),
      first_new_scope(tables.scopes.size()),
      first_use_count(tables.uses.size()),
      first_document_size(document_size(model)),
      default_opset(default_opset_of(model, tables)) {
  GraphScope& main = tables.scopes[0];
  main_outputs.assign(main.outputs.begin(), main.outputs.end());
  main.outputs = main_outputs;
  for (const ValueInfoProto& output : model.graph().output())
    main_output_declarations.push_back(&output);

  values.reserve(2 * tables.values.size());
  values.resize(tables.values.size());
  nodes.reserve(2 * tables.nodes.size());
  mentions.reserve(tables.values.size());
  take_in_new_items();
  for (const GraphValue& value : tables.first_values) {
    for (const GraphUse& use : value.uses) position_of(use) = of(value).use_capacity++;
  }

  std::size_t initialization = 1 + model.functions().size();
  for (const TrainingInfoProto& step : model.training_info()) {
    const auto note_in = [&](const GraphScope& scope) {
      return [this, scope = &scope](const Mention& mention) {
        const GraphValue* value = tables.find(mention.name, *scope);
        mentions.push_back({mention, scope, value});
        if (value != nullptr && mention.role == Mention::Role::result)
          of(*value).updates_weight = true;
      };
    };
    for_each_binding(step, note_in(tables.scopes[initialization]),
                     note_in(tables.scopes[initialization + 1]));
    initialization += 2;
  }
}

void EditorState::take_in_new_items() {
  while (values.size() < tables.values.size()) {
    values.push_back({.is_exposed = true, .needs_definition = true});
    note_name(tables.values[values.size() - 1]);
  }
  std::size_t input_count = input_positions_.size();
  while (nodes.size() < tables.nodes.size()) {
    nodes.push_back({.first_input = static_cast<std::uint32_t>(input_count)});
    input_count += tables.nodes[nodes.size() - 1].inputs.size();
  }
  input_positions_.resize(input_count);
  while (scopes.size() < tables.scopes.size()) take_in_scope(tables.scopes[scopes.size()]);
}

void EditorState::take_in_scope(const GraphScope& scope) {
  ScopeState& state = scopes.emplace_back();
  for (const GraphNode& node : scope.nodes)
    of(node).previous = std::exchange(state.last_node, &node);
  for (std::size_t i = 0; i < scope.outputs.size(); ++i) {
    if (scope.outputs[i] != nullptr && scope.outputs[i]->scope == &scope)
      output_positions.emplace(scope.outputs[i], i);
  }
  const GraphValue* last = nullptr;
  for_each_mention_outside_nodes(body_of(scope), [&](const Mention& mention) {
    if (mention.role == Mention::Role::result) return;
    last = tables.find(mention.name, scope, tables.after(last));
    mentions.push_back({mention, &scope, last});
  });
}

std::uint32_t& EditorState::position_of(const GraphUse& use) {
  if (use.input == GraphUse::subgraph_output) return returned_positions_[use.entry];
  return input_positions_[of(*use.user).first_input + use.input];
}

void EditorState::add_use(const GraphUse& use) {
  GraphValue& value = writable(**use.entry);
  const std::size_t count = value.uses.size();
  const GraphUse* first = value.uses.data();
  if (count == of(value).use_capacity) {
    const std::span<GraphUse> larger = tables.uses.add(2 * count + 1);
    std::copy(value.uses.begin(), value.uses.end(), larger.begin());
    of(value).use_capacity = static_cast<std::uint32_t>(larger.size());
    first = larger.data();
  }
  value.uses = {first, count + 1};
  GraphUse& added = writable(value.uses.back()) = use;
  const GraphNode* outer = value.scope->node_around(*use.user);
  added.outer_node = outer != nullptr ? outer->proto : nullptr;
  position_of(use) = static_cast<std::uint32_t>(count);
}

void EditorState::remove_use(const GraphUse& use) {
  GraphValue& value = writable(**use.entry);
  const std::uint32_t position = position_of(use);
  position_of(value.uses.back()) = position;
  writable(value.uses[position]) = value.uses.back();
  value.uses = value.uses.first(value.uses.size() - 1);
}

void EditorState::move_use(GraphUse use, const GraphValue* to) {
  if (*use.entry != nullptr) remove_use(use);
  writable(*use.entry) = to;
  of(*use.user).has_new_names = true;
  if (to == nullptr) return;
  add_use(use);
  of(*to).is_exposed = true;
  needs_order = needs_order || to->producer_node != nullptr;
}

const GraphValue* EditorState::latest(const GraphValue* value, bool only_if_undefined) {
  const auto is_replaced = [&](const GraphValue* one) {
    return one != nullptr && of(*one).replacement != nullptr &&
           !(only_if_undefined && one->is_defined());
  };
  const GraphValue* last = value;
  while (is_replaced(last)) last = of(*last).replacement;
  while (value != last) value = std::exchange(of(*value).replacement, last);  // For next time.
  return last;
}

const GraphValue* EditorState::described_by(const ResolvedMention& description) {
  const GraphValue* value = description.value;
  if (value == nullptr || value->is_defined() || !of(*value).needs_definition) return value;
  // An output keeps its annotation along with its name.
  const bool is_annotation =
      &description.mention.holder->descriptor() == &TensorAnnotation::descriptor();
  value = is_annotation && of(*value).was_output ? latest(value, true) : nullptr;
  return value != nullptr && value->is_defined() ? value : nullptr;
}

void EditorState::set_name(const GraphValue& value, std::string_view name) {
  tables.names.erase(value);
  ValueState& state = of(value);
  state.is_renamed = state.is_exposed = true;
  state.stored_name = name.empty() ? 0 : Storage::store_text(model, name);
  writable(value).name = name.empty() ? std::string_view() : text_in(state.stored_name);
  state.needs_definition = state.needs_definition || name.empty();
  if (name.empty()) return;
  tables.names.insert(value, tables.names.key_for(value.name));
  note_name(value);
}

void EditorState::note_name(const GraphValue& value) {
  if (inner_values_ && value.scope->id != 0) (*inner_values_)[value.name].push_back(&value);
}

const std::vector<const GraphValue*>& EditorState::inner_values_named(std::string_view name) {
  if (!inner_values_) {
    inner_values_.emplace();
    for (std::size_t id = 0; id < tables.values.size(); ++id) note_name(tables.values[id]);
    (*inner_values_)[""].clear();
  }
  const auto found = inner_values_->size() > 1 ? inner_values_->find(name) : inner_values_->end();
  return found != inner_values_->end() ? found->second : (*inner_values_)[""];
}

std::string EditorState::fresh_name(std::string_view base) {
  if (base.empty()) base = "value";
  const auto is_taken = [&](std::string_view name) {
    return tables.find(name, tables.scopes[0]) != nullptr || !inner_values_named(name).empty() ||
           last_suffixes_.contains(name);
  };
  const auto last_suffix_of = [&](std::string_view name) -> std::size_t& {
    const auto known = last_suffixes_.find(name);
    return known != last_suffixes_.end() ? known->second
                                         : last_suffixes_[kept_names_.emplace_back(name)];
  };
  std::string name(base);
  while (is_taken(name)) name = concat({base, "_", ++last_suffix_of(base)});
  last_suffix_of(name);
  return name;
}

const GraphValue& EditorState::add_value(const GraphScope& scope, std::string_view base_name) {
  const Slot name = Storage::store_text(model, fresh_name(base_name));
  const GraphValue& value = *tables.define(scope, text_in(name));
  take_in_new_items();
  of(value).stored_name = name;
  return value;
}

void EditorState::add_entry(const GraphValue& value, GraphList list, const Message& entry) {
  of(value).leaves[list] = true;
  of(value).joins[list] = &entry;
  new_entries.push_back({&value, list, &entry});
}

const GraphNode& EditorState::add_node(const GraphScope& scope, const GraphNode* next,
                                       const NodeProto& proto) {
  const GraphNode& node = tables.add_node(scope, proto);
  take_in_new_items();
  of(node).previous =
      std::exchange(next != nullptr ? of(*next).previous : of(scope).last_node, &node);
  of(scope).has_new_nodes = needs_order = true;
  for (const GraphValue* output : node.outputs) {
    if (output == nullptr) continue;
    of(*output).replacement = nullptr;
    of(*output).is_exposed = true;
  }
  // The nodes of its subgraphs come after it.
  for (std::size_t id = node.id; id < tables.nodes.size(); ++id) {
    GraphTables::for_each_use(tables.nodes[id], [&](const GraphUse& use) {
      add_use(use);
      const GraphValue* meant = latest(*use.entry, true);
      if (meant != *use.entry) move_use(use, meant);
    });
  }
  return node;
}

}  // namespace onnxwire::detail
