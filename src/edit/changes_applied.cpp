// The half of Changes that edits the model. Nothing here can be refused.
#include "edit/changes.hpp"
#include "edit/opsets.hpp"
#include "graph/in_place.hpp"

namespace onnxwire::detail {
namespace {

/// `erase_if` that leaves an empty field alone, which may belong to a message that is absent.
template <class T, class Editor, class Predicate>
void erase_among(const Repeated<T>& field, Editor editor, Predicate unwanted) {
  if (!field.empty()) editor()->erase_if(unwanted);
}

}  // namespace

void Changes::edit_scope(Id id) {
  const Wiring::Scope& scope = wiring_.scope(id);
  if (drops_values_ || !names_.empty()) drop_from_lists(id);

  const bool respells = !names_.empty() || !targets_.empty();
  if (respells) {
    for_each_mention_outside_nodes(
        scope.body(), [&](const Mention& mention) { respell(mention, id, spared_scopes_[id]); });
  }

  std::vector<const NodeProto*> nodes(scope.end_node - scope.first_node);
  for (Id node = scope.first_node; node < scope.end_node; ++node) {
    if (dropped_[node]) continue;
    const NodeProto& proto = *wiring_.node(node).proto;
    nodes[rank_of(node) - scope.first_node] = &proto;
    if (!respells) continue;
    for_each_mention(proto, [&](const Mention& mention) { respell(mention, id, is_spared(node)); });
  }
  const bool has_lost_nodes = std::erase(nodes, nullptr) > 0;

  const auto [first, end] = forwards_.equal_range(id);
  for (auto forward = first; forward != end; ++forward) {
    NodeProto& identity = new_node(scope);
    make_identity(identity, name_of(forward->second.from), forward->second.name);
    nodes.push_back(&identity);
  }
  if (first != end) default_domain_.import_into(wiring_.function_around(id));
  if (has_lost_nodes || first != end || (!ranks_.empty() && !nodes.empty()))
    set_nodes(scope, nodes);
}

void Changes::drop_from_lists(Id id) {
  const Wiring::Scope& scope = wiring_.scope(id);
  Id last = none;
  const auto meets = [&](std::string_view name, Fate fate) {
    last = wiring_.find(id, name, last + 1);
    if (last != none) return fates_[last] >= fate;
    // A stray description must not come to describe a value that takes its name.
    for (Id around = id; around != none; around = wiring_.scope(around).parent) {
      if (new_holders_.contains({around, name})) return true;
    }
    return drops_strays_;
  };
  const auto is_undeclared = [&](const auto& item) { return meets(item.name(), Fate::undeclared); };
  const auto is_dropped = [&](const auto& item) { return meets(item.name(), Fate::dropped); };

  if (scope.function != nullptr) {
    FunctionProto& function = editable(*scope.function);
    erase_among(
        function.value_info(), [&] { return function.mutable_value_info(); }, is_undeclared);
    return;
  }
  GraphProto& graph = editable(*scope.graph);
  erase_among(
      graph.value_info(), [&] { return graph.mutable_value_info(); }, is_undeclared);
  erase_among(
      graph.initializer(), [&] { return graph.mutable_initializer(); }, is_dropped);
  erase_among(
      graph.sparse_initializer(), [&] { return graph.mutable_sparse_initializer(); },
      [&](const SparseTensorProto& sparse) { return is_dropped(sparse.values()); });
  erase_among(
      graph.input(), [&] { return graph.mutable_input(); },
      [&](const ValueInfoProto& input) { return !input.name().empty() && is_dropped(input); });
  erase_among(
      graph.quantization_annotation(), [&] { return graph.mutable_quantization_annotation(); },
      [&](const TensorAnnotation& annotation) {
        // An output that keeps its name keeps its annotation.
        return meets(annotation.tensor_name(), Fate::dropped) && !result_names_.contains(last);
      });
}

void Changes::respell(const Mention& mention, Id scope, bool is_spared) const {
  Id value = wiring_.find(scope, mention.name);
  if (value == none) return;
  if (mention.role == Mention::Role::result) {
    const auto kept = result_names_.find(value);
    // A subgraph that returns an outer value only uses it, and may run before its Identity does.
    const bool only_uses =
        wiring_.value(value).scope != scope && wiring_.scope(scope).owner != none;
    if (kept != result_names_.end() && !only_uses) return mention.respell(kept->second);
  }
  const bool reads = mention.role == Mention::Role::use || mention.role == Mention::Role::result;
  if (reads && !is_spared) value = target_of(value);
  mention.respell(name_of(value));
}

void Changes::respell_bindings() {
  for (std::size_t step = 0; step < model_.training_info().size(); ++step) {
    for_each_binding(
        model_.training_info(step),
        [&](const Mention& mention) {
          respell(mention, wiring_.initialization_scope(step), false);
        },
        [&](const Mention& mention) { respell(mention, wiring_.algorithm_scope(step), false); });
  }
}

}  // namespace onnxwire::detail
