#include "edit/needs.hpp"

#include "graph/mentions.hpp"
#include "onnxwire/detail/try.hpp"

namespace onnxwire::detail {

std::multimap<Wiring::Id, Wiring::Id> quantization_parameters(const Wiring& wiring) {
  std::multimap<Wiring::Id, Wiring::Id> parameters;
  for (Wiring::Id scope = 0; scope < wiring.scope_count(); ++scope) {
    const GraphProto* graph = wiring.scope(scope).graph;
    if (graph == nullptr) continue;
    for (const TensorAnnotation& annotation : graph->quantization_annotation()) {
      const Wiring::Id tensor = wiring.find(scope, annotation.tensor_name());
      for (const StringStringEntryProto& entry : annotation.quant_parameter_tensor_names()) {
        const Wiring::Id parameter = wiring.find(scope, entry.value());
        if (tensor != Wiring::none && parameter != Wiring::none)
          parameters.emplace(tensor, parameter);
      }
    }
  }
  return parameters;
}

std::vector<Wiring::Id> trained_values(const ModelProto& model, const Wiring& wiring) {
  std::vector<Wiring::Id> trained;
  for (std::size_t step = 0; step < model.training_info().size(); ++step) {
    const auto note_key = [&](const Mention& mention) {
      if (mention.role != Mention::Role::definition) return;
      const Wiring::Id value = wiring.find(wiring.algorithm_scope(step), mention.name);
      if (value != Wiring::none) trained.push_back(value);
    };
    for_each_binding(model.training_info(step), note_key, note_key);
  }
  return trained;
}

Needs::Needs(ModelProto& model, const Wiring& wiring)
    : model_(model),
      wiring_(wiring),
      functions_(model),
      parameters_(quantization_parameters(wiring)),
      values_(wiring.value_count()),
      is_cut_(wiring.value_count()),
      nodes_(wiring.node_count()),
      scopes_(wiring.scope_count()) {
  for (Id id = 0; id < wiring.scope_count(); ++id) {
    const Wiring::Scope& scope = wiring.scope(id);
    if (scope.kind == Wiring::ScopeKind::subgraph && scope.owner == Wiring::none) {
      default_graphs_.emplace(scope.parent, id);
    }
  }
}

void Needs::add(Id value) {
  scopes_[wiring_.value(value).scope] = true;
  note(value);
  follow();
}

void Needs::add_results(Id scope) {
  note_scope(scope);
  follow();
}

void Needs::add_training() {
  for (std::size_t step = 0; step < model_.training_info().size(); ++step) {
    note_scope(wiring_.initialization_scope(step));
    note_scope(wiring_.algorithm_scope(step));
  }
  for (const Id value : trained_values(model_, wiring_)) note(value);
  follow();
}

void Needs::note(Id value) {
  if (value == Wiring::none || values_[value]) return;
  values_[value] = true;
  unfollowed_.push_back(value);
}

void Needs::note_scope(Id scope) {
  scopes_[scope] = true;
  for (const Id result : wiring_.results_of(scope)) note(result);
  // A subgraph's inputs stay whether they are read or not, and so do their annotations.
  const Wiring::Scope& own = wiring_.scope(scope);
  if (own.kind == Wiring::ScopeKind::root) return;
  for (Id id = own.first_value; id < own.end_value && wiring_.value(id).is_input; ++id) note(id);
}

void Needs::note_node(Id node) {
  nodes_[node] = true;
  for (const Id input : wiring_.inputs_of(node)) note(input);
  for (const Id output : wiring_.outputs_of(node)) {
    if (output != Wiring::none && !is_cut_[output]) note(output);
  }
  wiring_.for_each_subgraph(node, [&](Id subgraph) { note_scope(subgraph); });
  if (model_.functions().empty()) return;
  const auto callee = functions_.callee_of(*wiring_.node(node).proto);
  if (!callee || scopes_[Wiring::function_scope(*callee)]) return;
  note_scope(Wiring::function_scope(*callee));
  const auto [first, end] = default_graphs_.equal_range(Wiring::function_scope(*callee));
  for (auto graph = first; graph != end; ++graph) note_scope(graph->second);
}

void Needs::follow() {
  while (!unfollowed_.empty()) {
    const Id value = unfollowed_.back();
    unfollowed_.pop_back();
    const auto [first, end] = parameters_.equal_range(value);
    for (auto parameter = first; parameter != end; ++parameter) note(parameter->second);
    const Id maker = wiring_.value(value).producer;
    if (maker != Wiring::none && !nodes_[maker] && !is_cut_[value]) note_node(maker);
  }
}

Result<void> Needs::drop_the_rest(Changes& changes, bool drops_inputs) {
  const Wiring::Scope& main = wiring_.scope(Wiring::root_scope);
  for (Id id = main.first_value; id < main.end_value && !drops_inputs; ++id) {
    const Wiring::Value& value = wiring_.value(id);
    if (value.is_input && value.initializer == nullptr) add(id);
  }
  for (Id node = 0; node < wiring_.node_count(); ++node) {
    if (!nodes_[node] && scopes_[wiring_.node(node).scope]) changes.drop_node_alone(node);
  }
  for (Id id = 0; id < wiring_.value_count(); ++id) {
    if (!values_[id] && scopes_[wiring_.value(id).scope]) changes.drop_value(id);
  }
  changes.drop_stray_descriptions();
  ONNXWIRE_TRY(changes.apply());

  std::size_t position = 0;
  if (model_.functions().empty()) return {};
  model_.mutable_functions()->erase_if([&](const FunctionProto& /*function*/) {
    return !scopes_[Wiring::function_scope(position++)];
  });
  return {};
}

}  // namespace onnxwire::detail
