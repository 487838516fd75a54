// What a run of inference leaves behind.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "onnxwire/graph_editor.hpp"
#include "onnxwire/shapes.hpp"
#include "shape/inference/declarations.hpp"
#include "shape/inference/size_log.hpp"

namespace onnxwire::detail::inference {

/// A graph whose values have results. Those in functions have none, as they differ between calls.
struct InferredGraph {
  const GraphScope* scope;
  bool can_run;
};

/// What a run without assumptions keeps. By `id`, and in a function only what holds for every call.
struct Proof {
  std::vector<const Value*> values;
  std::vector<bool> is_understood;
  std::map<std::uint32_t, const GraphScope*> only_branches;  ///< Of If nodes.
};

struct Outcome {
  const ModelProto* model = nullptr;
  const GraphIndex* index = nullptr;
  std::unique_ptr<const GraphIndex> own_index;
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
  std::optional<Proof> proof;
};

/// `log` is empty, and asks for one to be kept.
std::unique_ptr<Outcome> run_inference(const ModelProto& model, const ShapeOptions& options,
                                       const std::optional<SizeLog>& log = {});

/// A run that assumes nothing, on an editor that has made no edit.
std::unique_ptr<Outcome> run_proof(const GraphEditor& graph);

/// Runtimes check even a branch that is never taken, as far as they know its shapes. So nothing
/// more may be declared of the values from which they could work out that a node there would fail.
std::vector<bool> find_withheld_values(const Outcome& outcome);

/// Fills in the activations.
void find_largest_activations(Outcome& outcome, ShapeTotals& totals);

}  // namespace onnxwire::detail::inference
