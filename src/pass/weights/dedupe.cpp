// Sharing equal weights.
#include <map>
#include <set>

#include "onnxwire/equal_tensors.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace {

using Weights = std::vector<const GraphValue*>;

/// By the number of the outermost scope around them, as a function cannot see the main graph.
std::map<std::uint32_t, Weights> find_shareable_weights(const GraphEditor& graph) {
  std::set<const GraphValue*> annotated;
  for (const auto& link : graph.quantization_links()) annotated.insert(link.tensor);
  std::map<std::uint32_t, Weights> found;
  for (std::size_t id = 0; id < graph.value_count(); ++id) {
    const GraphValue& value = graph.value(id);
    if (graph.fixed_constant(value) == nullptr || value.is_output || value.scope->is_erased ||
        annotated.contains(&value))
      continue;
    const GraphScope* outermost = value.scope;
    while (outermost->owner != nullptr) outermost = outermost->parent;
    // A function's default graph runs wherever it is used, and a training algorithm apart from the
    // model.
    if (outermost->parent == nullptr) found[outermost->id].push_back(&value);
  }
  return found;
}

Result<void> share_one_weight(GraphEditor& graph, const Weights& equals) {
  const GraphValue* first = equals[0];
  const GraphScope* common = first->scope;
  for (const GraphValue* weight : equals) {
    while (!common->encloses(*weight->scope)) common = common->parent;
  }
  // Branches cannot see each other's weights, so the one that they share goes in a graph around
  // them.
  std::map<const GraphScope*, const GraphValue*> kept;
  for (const GraphValue* weight : equals) {
    if (weight->scope == common) kept.emplace(common, weight);
  }
  if (kept.empty() && graph.model().ir_version() >= 4 && common->graph != nullptr)
    kept[common] = &graph.add_constant(*common, first->name, *first->constant);

  for (const GraphValue* weight : equals) {
    const GraphScope* scope = weight->scope;
    while (scope != nullptr && !kept.contains(scope)) scope = scope->parent;
    const GraphValue* shared = scope != nullptr ? kept[scope] : kept[weight->scope] = weight;
    if (shared == weight) continue;
    weight->producer_node != nullptr ? graph.erase(*weight->producer_node) : graph.erase(*weight);
    ONNXWIRE_TRY(graph.replace_uses(*weight, *shared));
  }
  return {};
}

}  // namespace

Result<void> pass::dedupe_weights(GraphEditor& graph) {
  for (const auto& [outermost, weights] : find_shareable_weights(graph)) {
    std::vector<const TensorProto*> tensors;
    for (const GraphValue* weight : weights) tensors.push_back(weight->constant);
    ONNXWIRE_TRY_VALUE(const auto& groups, find_equal_tensors(tensors));
    for (const std::vector<std::size_t>& group : groups) {
      Weights equals;
      for (const std::size_t position : group) equals.push_back(weights[position]);
      ONNXWIRE_TRY(share_one_weight(graph, equals));
    }
  }
  return {};
}

Result<void> dedupe_weights(ModelProto& model) { return edit_graph(model, pass::dedupe_weights); }

}  // namespace onnxwire
