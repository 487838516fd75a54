// Cutting a model down to a part of its main graph.
#include <set>

#include "onnxwire/edit/models.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace {

struct CutValue {
  const GraphValue* value;
  Document<ValueInfoProto> declaration;
};

/// A name that is given twice counts once.
Result<std::vector<CutValue>> find_cut(GraphEditor& graph, const std::vector<std::string>& names,
                                       ValueTypes& types) {
  std::vector<CutValue> cut;
  std::set<const GraphValue*> seen;
  for (const std::string& name : names) {
    ONNXWIRE_TRY_VALUE(const GraphValue* value, graph.find_in(graph.main_scope(), name));
    if (!seen.insert(value).second) continue;
    ONNXWIRE_TRY_VALUE(auto declaration, types.declaration_of(*value));
    cut.push_back({value, std::move(declaration)});
  }
  return cut;
}

/// Makes the given values the first inputs. Of the old ones, only those with a default may be left.
Result<void> set_cut_inputs(GraphEditor& graph, const std::vector<CutValue>& inputs) {
  constexpr std::size_t most_listed = 8;
  std::string listed;
  std::size_t count = 0;
  std::set<const GraphValue*> seen;
  for (const auto& [value, declaration] : inputs) {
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
  ONNXWIRE_TRY_VALUE(const auto& inputs, find_cut(graph, options.inputs, types));
  ONNXWIRE_TRY_VALUE(const auto& outputs, find_cut(graph, options.outputs, types));
  for (const GraphScope& scope : graph.scopes()) {
    if (scope.kind == GraphScope::Kind::algorithm) graph.erase(scope);
  }
  for (const GraphValue* old : outputs.empty() ? GraphValues() : graph.main_scope().outputs) {
    if (old != nullptr) ONNXWIRE_TRY(graph.remove_output(*old));
  }
  for (const auto& [value, declaration] : outputs) graph.add_output(*value, declaration);

  // A new input stays even if nothing reads it, so it is an output for as long as the pruning
  // takes.
  std::vector<const GraphValue*> held;
  for (const auto& [value, declaration] : inputs) {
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
  return edit_graph(model, [&](GraphEditor& graph) { return cut_out(graph, options); });
}

}  // namespace onnxwire
