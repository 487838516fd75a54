// The half of a commit that checks the edits, and settles the order of nodes and the names.
#include "graph/commit.hpp"

#include <algorithm>

#include "graph/in_place.hpp"
#include "onnxwire/dependencies.hpp"
#include "onnxwire/describe_node.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::detail {
namespace {

Error undefined_error(const GraphValue& value) {
  std::string reader = value.is_output ? "it is an output" : "an annotation or training needs it";
  if (!value.uses.empty()) reader = describe_node(*value.uses[0].node) + " reads it";
  return failure(ErrorCode::not_found,
                 {"no value is called ", quoted_name(value.name), ", but ", reader});
}

Result<void> require_definitions(EditorState& state) {
  const auto is_missing = [&](const GraphValue& value) {
    return state.of(value).needs_definition && !value.is_defined() && !value.scope->is_erased;
  };
  for (std::size_t id = 0; id < state.tables.values.size(); ++id) {
    const GraphValue& value = state.tables.values[id];
    if (is_missing(value) && value.is_used()) return undefined_error(value);
  }
  bool is_kept = false;  // Each parameter of an annotation follows the name of its tensor.
  for (const ResolvedMention& resolved : state.mentions) {
    const Mention::Role role = resolved.mention.role;
    if (role == Mention::Role::description) is_kept = state.described_by(resolved) != nullptr;
    if (resolved.value == nullptr || resolved.scope->is_erased) continue;
    const GraphValue& value =
        role == Mention::Role::definition ? *resolved.value : *state.latest(resolved.value, false);
    if (!is_missing(value)) continue;
    const bool is_binding = if_is<StringStringEntryProto>(*resolved.mention.holder) != nullptr;
    if (role == Mention::Role::use ? is_kept : is_binding) return undefined_error(value);
  }
  return {};
}

/// Scope by scope, those that are not erased.
std::vector<const GraphNode*> list_nodes(EditorState& state) {
  std::vector<const GraphNode*> nodes;
  nodes.reserve(state.tables.nodes.size());
  for (std::size_t scope = state.scopes.size(); scope-- > 0;) {
    for (const GraphNode* node = state.scopes[scope].last_node; node != nullptr;
         node = state.of(*node).previous) {
      if (!node->is_erased) nodes.push_back(node);
    }
  }
  std::reverse(nodes.begin(), nodes.end());
  return nodes;
}

Result<void> require_callees(const std::vector<const GraphNode*>& nodes) {
  for (const GraphNode* node : nodes) {
    if (node->callee == nullptr || !node->callee->is_erased) continue;
    return failure(ErrorCode::not_found,
                   {"the function ", quoted_name(node->callee->function->name()),
                    " is erased, but ", describe_node(*node->proto), " calls it"});
  }
  return {};
}

/// For each node by its id, its position in `nodes`.
std::vector<std::uint32_t> positions_in(const std::vector<const GraphNode*>& nodes,
                                        std::size_t node_count) {
  std::vector<std::uint32_t> positions(node_count);
  for (std::uint32_t i = 0; i < nodes.size(); ++i) positions[nodes[i]->id] = i;
  return positions;
}

Error cycle_error(const std::vector<const GraphNode*>& nodes,
                  const std::vector<std::size_t>& cycle) {
  constexpr std::size_t most_shown = 6;
  const auto described = [&](std::size_t i) { return describe_node(*nodes[cycle[i]]->proto); };
  std::string text = concat({"the nodes would form a cycle: ", described(0), " needs "});
  for (std::size_t i = 1; i < cycle.size() && i < most_shown; ++i)
    text += concat({described(i), ", which needs "});
  if (cycle.size() > most_shown)
    text += concat({cycle.size() - most_shown, " more in turn, the last of which needs "});
  return failure(ErrorCode::invalid_argument, {text, cycle.size() == 1 ? "itself" : "the first"});
}

/// Moves a node only to come before one that needs it.
Result<void> put_in_order(EditorState& state, std::vector<const GraphNode*>& nodes) {
  const std::vector<std::uint32_t> positions = positions_in(nodes, state.tables.nodes.size());
  const auto for_each_dependency = [&](auto visit) {
    for (const GraphNode* node : nodes) {
      GraphTables::for_each_use(*node, [&](const GraphUse& use) {
        const GraphValue& value = **use.entry;
        const GraphNode* user =
            value.producer_node != nullptr ? value.scope->node_around(*node) : nullptr;
        if (user != nullptr)
          visit(Dependency{positions[user->id], positions[value.producer_node->id]});
      });
    }
  };
  bool is_sorted = true;
  for_each_dependency([&](Dependency link) { is_sorted = is_sorted && link.used < link.user; });
  if (is_sorted) return {};

  std::vector<Dependency> links;
  links.reserve(nodes.size());
  for_each_dependency([&](Dependency link) { links.push_back(link); });
  const std::vector<std::size_t> order = find_order(nodes.size(), links);
  if (const auto cycle = trace_cycle(order, links); !cycle.empty())
    return cycle_error(nodes, cycle);
  // No dependency leaves a scope, so each scope's nodes keep their range of positions.
  std::vector<const GraphNode*> sorted(nodes.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    sorted[i] = nodes[order[i]];
    if (order[i] != i) state.of(*sorted[i]->scope).has_new_nodes = true;
  }
  nodes = std::move(sorted);
  return {};
}

/// Gives a fresh name to each value of a subgraph that has come to hide one around it.
void rename_hiding_values(EditorState& state, const std::vector<const GraphNode*>& nodes) {
  GraphTables& tables = state.tables;
  if (tables.scopes.size() == 1) return;
  const std::vector<std::uint32_t> positions = positions_in(nodes, tables.nodes.size());
  const auto is_hidden_by = [&](const GraphValue& outer, const GraphValue& inner) {
    if (state.of(outer).is_exposed || state.of(inner).is_exposed) return true;
    // A node may reuse the name of a value that is made only later, but not once that has moved up.
    const GraphNode* user =
        inner.producer_node != nullptr ? outer.scope->node_around(*inner.producer_node) : nullptr;
    return state.needs_order && user != nullptr && outer.producer_node != nullptr &&
           positions[outer.producer_node->id] < positions[user->id];
  };
  for (std::size_t id = 0; id < tables.values.size(); ++id) {
    const GraphValue& inner = tables.values[id];
    if (inner.scope->parent == nullptr || !is_alive(inner)) continue;
    const NameTable::Key key = tables.names.key_for(inner.name);
    for (const GraphScope* around = inner.scope->parent; around != nullptr;
         around = around->parent) {
      const GraphValue* outer = tables.names.find(*around, key);
      if (outer == nullptr || !is_alive(*outer) || !is_hidden_by(*outer, inner)) continue;
      state.set_name(inner, state.fresh_name(inner.name));
      break;
    }
  }
}

}  // namespace

Result<void> commit_edits(EditorState& state) {
  if (const GraphValue* value = state.tables.made_twice) {
    return failure(ErrorCode::invalid_model,
                   {"the value ", quoted_name(value->name),
                    " is made twice, so an edit cannot tell which one its name means"});
  }
  ONNXWIRE_TRY(require_definitions(state));
  std::vector<const GraphNode*> nodes = list_nodes(state);
  if (!state.model.functions().empty()) ONNXWIRE_TRY(require_callees(nodes));
  if (state.needs_order) ONNXWIRE_TRY(put_in_order(state, nodes));
  rename_hiding_values(state, nodes);

  NodeLists lists(state.scopes.size());
  for (const GraphNode* node : nodes) {
    if (state.of(*node->scope).has_new_nodes) lists[node->scope->id].push_back(node);
  }
  write_edits(state, lists);
  return {};
}

}  // namespace onnxwire::detail
