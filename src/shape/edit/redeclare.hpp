// Bringing the declared shapes up to date after an input or a constant has changed.
#pragma once

#include <set>

#include "onnxwire/graph_index.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// Calls `visit(value, declaration)` for every declaration of a value, in whichever scope.
template <class Visit>
void for_each_declaration(const GraphIndex& graph, Visit visit) {
  for (const GraphScope& scope : graph.scopes()) {
    const auto visit_all = [&](const Repeated<ValueInfoProto>& declarations) {
      for (const ValueInfoProto& declaration : declarations) {
        if (const GraphValue* value = graph.find(declaration.name(), scope))
          visit(*value, declaration);
      }
    };
    if (scope.graph != nullptr) {
      visit_all(scope.graph->input());
      visit_all(scope.graph->output());
    }
    visit_all(scope.graph != nullptr ? scope.graph->value_info() : scope.function->value_info());
  }
}

/// Gives each declaration the numbers that inference finds for it, and fills in what it leaves
/// open. Its names stay. Unlike `write_shapes`, this adds no declaration.
Result<void> redeclare_shapes(ModelProto& model, const GraphIndex& graph);

/// The same, after forgetting the shapes of all that is computed from `changed`. With
/// `keeps_ranks`, an output of which inference knows nothing keeps its rank.
Result<void> redeclare_dependents(ModelProto& model, const GraphIndex& graph,
                                  const std::set<const GraphValue*>& changed, bool keeps_ranks);

}  // namespace onnxwire::detail
