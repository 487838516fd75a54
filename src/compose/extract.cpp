// Cutting a model down to a part of its main graph, or of one branch in it.
#include <algorithm>
#include <set>

#include "compose/wildcards.hpp"
#include "onnxwire/edit/models.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace {

struct CutValue {
  const GraphValue* value;
  Document<ValueInfoProto> declaration;
  bool is_optional;  ///< Only a wildcard has named it.
};

/// The values of the scope that the pattern matches, in their order. A weight is never meant.
std::vector<const GraphValue*> find_matches(const GraphScope& scope, std::string_view pattern) {
  std::vector<const GraphValue*> matches;
  for (const GraphValue& value : scope.values) {
    if (value.constant == nullptr && value.sparse_constant == nullptr &&
        detail::matches_pattern(pattern, value.name))
      matches.push_back(&value);
  }
  return matches;
}

/// A name that is given twice counts once.
Result<std::vector<CutValue>> find_cut(GraphEditor& graph, const std::vector<std::string>& names,
                                       ValueTypes& types, bool are_outputs) {
  std::vector<CutValue> cut;
  std::set<const GraphValue*> seen;
  for (const std::string& name : names) {
    const bool is_pattern = detail::has_wildcards(name) && graph.find(name) == nullptr;
    std::vector<const GraphValue*> values;
    if (is_pattern) {
      values = find_matches(graph.main_scope(), name);
      std::erase_if(values, [&](const GraphValue* one) { return are_outputs && one->is_input; });
    } else {
      ONNXWIRE_TRY_VALUE(values.emplace_back(), graph.find_in(graph.main_scope(), name));
    }
    if (values.empty())
      return failure(ErrorCode::not_found, {"no value's name matches ", quoted_name(name)});
    for (const GraphValue* value : values) {
      if (!seen.insert(value).second) continue;
      ONNXWIRE_TRY_VALUE(auto declaration, types.declaration_of(*value));
      const bool is_optional =
          is_pattern && std::count(names.begin(), names.end(), value->name) == 0;
      cut.push_back({value, std::move(declaration), is_optional});
    }
  }
  return cut;
}

/// The branch of an If of the main graph within which the name is, or null if it needs none.
Result<const GraphScope*> branch_around(GraphEditor& graph, const std::string& name) {
  const GraphScope& main = graph.main_scope();
  std::vector<const GraphValue*> values;
  if (graph.find(name) != nullptr) return nullptr;
  if (detail::has_wildcards(name) && !find_matches(main, name).empty()) return nullptr;
  for (const GraphScope& scope : graph.scopes()) {
    if (scope.kind != GraphScope::Kind::subgraph || !main.encloses(scope)) continue;
    const std::vector<const GraphValue*> matches = find_matches(scope, name);
    values.insert(values.end(), matches.begin(), matches.end());
  }
  const GraphScope* branch = nullptr;
  for (const GraphValue* value : values) {
    const GraphScope* outermost = value->scope;
    while (outermost->parent != &main) outermost = outermost->parent;
    const char* fault = !pass::can_take_branch(*outermost)
                            ? " is in a subgraph that is no plain branch of an If"
                        : branch != nullptr && branch != outermost ? " is in more than one branch"
                                                                   : nullptr;
    if (fault != nullptr) return failure(ErrorCode::invalid_argument, {quoted_name(name), fault});
    branch = outermost;
  }
  return branch;
}

/// One branch that the cut lies in, or null. A name that both branches have is settled by another
/// that only one has.
Result<const GraphScope*> find_named_branch(GraphEditor& graph, const ExtractOptions& options) {
  Result<const GraphScope*> outcome = nullptr;
  for (const auto* names : {&options.outputs, &options.inputs}) {
    for (const std::string& name : *names) {
      Result<const GraphScope*> branch = branch_around(graph, name);
      if (branch && *branch != nullptr) return branch;
      if (outcome) outcome = std::move(branch);
    }
  }
  return outcome;
}

/// Makes the given values the first inputs. Of the old ones, only those with a default may be left.
Result<void> set_cut_inputs(GraphEditor& graph, const std::vector<CutValue>& inputs) {
  constexpr std::size_t most_listed = 8;
  std::string listed;
  std::size_t count = 0;
  std::set<const GraphValue*> seen;
  for (const auto& [value, declaration, is_optional] : inputs) {
    if (is_optional && !value->is_used()) continue;
    graph.add_input(*value, declaration);
    seen.insert(value);
  }
  const GraphScope& main = graph.main_scope();
  for (std::size_t i = 0; i < main.inputs.size(); ++i) {
    const GraphValue* old = main.inputs[i];
    if (old == nullptr || !old->is_input || !seen.insert(old).second) continue;
    if (old->has_initializer || old->producer_node != nullptr) {
      graph.add_input(*old, main.graph->input(i));
    } else if (++count <= most_listed) {
      listed += concat({count > 1 ? ", " : "", quoted_name(old->name)});
    }
  }
  if (count == 0) return {};
  return failure(ErrorCode::invalid_argument,
                 {"the cut leaves the input", count > 1 ? "s " : " ", listed,
                  count > most_listed ? " and more" : "", " unbound: the outputs need ",
                  count > 1 ? "them" : "it", " by a way that passes none of the given inputs"});
}

Result<void> cut_out(GraphEditor& graph, const ExtractOptions& options) {
  ValueTypes types(graph.model());
  ONNXWIRE_TRY_VALUE(const auto& inputs, find_cut(graph, options.inputs, types, false));
  ONNXWIRE_TRY_VALUE(const auto& outputs, find_cut(graph, options.outputs, types, true));
  for (const GraphScope& scope : graph.scopes()) {
    if (scope.kind == GraphScope::Kind::algorithm) graph.erase(scope);
  }
  for (const GraphValue* old : outputs.empty() ? GraphValues() : graph.main_scope().outputs) {
    if (old != nullptr) ONNXWIRE_TRY(graph.remove_output(*old));
  }
  for (const CutValue& output : outputs) graph.add_output(*output.value, output.declaration);

  // A new input stays even if nothing reads it, so it is an output for as long as the pruning
  // takes.
  std::vector<const GraphValue*> held;
  for (const auto& [value, declaration, is_optional] : inputs) {
    graph.erase(*value);
    if (value->is_output) continue;
    graph.add_output(*value, declaration);
    held.push_back(value);
  }
  pass::prune(graph, {.remove_inputs = true});
  for (const GraphValue* value : held) ONNXWIRE_TRY(graph.remove_output(*value));
  return inputs.empty() ? Result<void>() : set_cut_inputs(graph, inputs);
}

}  // namespace

Result<void> extract(ModelProto& model, const ExtractOptions& options) {
  // It cuts, or else gives that the cut lies in a branch.
  const auto advance = [&](bool may_take) {
    return edit_graph(model, [&](GraphEditor& graph) -> Result<bool> {
      ONNXWIRE_TRY_VALUE(const GraphScope* branch, find_named_branch(graph, options));
      if (branch == nullptr) ONNXWIRE_TRY(cut_out(graph, options));
      if (branch != nullptr && may_take) ONNXWIRE_TRY(pass::take_branch(graph, *branch));
      return branch != nullptr;
    });
  };
  ONNXWIRE_TRY_VALUE(bool is_in_branch, advance(false));
  if (!is_in_branch) return {};
  ONNXWIRE_TRY(run_or_undo(model, [&](PassReport& /*report*/) -> Result<void> {
    while (is_in_branch) {
      ONNXWIRE_TRY_VALUE(is_in_branch, advance(true));
    }
    return {};
  }));
  return {};
}

}  // namespace onnxwire
