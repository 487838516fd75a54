// What a run of inference leaves behind.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "onnxwire/graph_index.hpp"
#include "onnxwire/shapes.hpp"
#include "shape/inference/declarations.hpp"
#include "shape/inference/size_log.hpp"

namespace onnxwire::detail::inference {

/// A graph whose values have results. Those in functions have none, as they differ between calls.
struct InferredGraph {
  const GraphScope* scope;
  bool can_run;
};

struct Outcome {
  const ModelProto* model = nullptr;
  std::unique_ptr<const GraphIndex> index;
  ShapeOptions options;
  Store store;
  SizePool pool{store};

  /// By the `id` of a GraphValue. During a call, an input that the call leaves out is null.
  std::vector<const Value*> values;
  std::vector<InferredGraph> graphs;                  ///< Each comes after its subgraphs.
  std::vector<const GraphNode*> failing_in_branches;  ///< In subgraphs that need not run.
  DeclarationWriter writer;
  CheckReport report;
  std::optional<ShapeTotals> totals;
  std::optional<SizeLog> log;
};

/// `log` is empty, and asks for one to be kept.
std::unique_ptr<Outcome> run_inference(const ModelProto& model, const ShapeOptions& options,
                                       const std::optional<SizeLog>& log = {});

/// Fills in the activations.
void find_largest_activations(Outcome& outcome, ShapeTotals& totals);

}  // namespace onnxwire::detail::inference
