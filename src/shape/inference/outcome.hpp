// What a run of inference leaves behind.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxwire/shapes.hpp"
#include "shape/inference/declarations.hpp"
#include "shape/inference/size_log.hpp"
#include "shape/inference/value_names.hpp"

namespace onnxwire::detail::inference {

/// The values that one graph defines, in order. The graphs in functions have no record, as theirs
/// differ from call to call.
struct GraphRecord {
  enum class Role { input, initializer, result };
  struct Entry {
    std::string_view name;
    const Value* value;
    Role role;
    bool is_declared;  ///< As an output, or in `value_info`.
  };

  const GraphProto* graph;
  bool can_run;
  std::vector<Entry> entries;
};

struct Outcome {
  const ModelProto* model = nullptr;
  ShapeOptions options;
  Store store;
  SizePool pool{store};
  std::vector<GraphRecord> records;  ///< The main graph's is the last.
  ValueNames main_values;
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
