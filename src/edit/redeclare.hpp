// Bringing the declared shapes up to date after an input or a constant has changed.
#pragma once

#include "graph/wiring.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::detail {

/// Calls `visit(value, declaration)` for every declaration of a value, in whichever scope.
template <class Visit>
void for_each_declaration_anywhere(const Wiring& wiring, Visit visit) {
  for (Wiring::Id id = 0; id < wiring.scope_count(); ++id) {
    const auto visit_all = [&](const Repeated<ValueInfoProto>& declarations) {
      for (const ValueInfoProto& declaration : declarations) {
        const Wiring::Id value = wiring.find(id, declaration.name());
        if (value != Wiring::none) visit(value, declaration);
      }
    };
    if (const GraphProto* graph = wiring.scope(id).graph) {
      visit_all(graph->input());
      visit_all(graph->output());
    }
    visit_all(wiring.scope(id).value_info());
  }
}

/// Gives each declaration the numbers that inference finds for it, and fills in what it leaves
/// open. Its names stay. Unlike `write_shapes`, this adds no declaration.
void redeclare_shapes(ModelProto& model);

/// The same, after forgetting the shapes of all that is computed from the value `changed`. With
/// `keeps_ranks`, an output of which inference knows nothing keeps its rank.
void redeclare_dependents(ModelProto& model, const Wiring& wiring, Wiring::Id changed,
                          bool keeps_ranks);

}  // namespace onnxwire::detail
