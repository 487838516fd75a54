// Finding the structural faults of a model. There are no operator schemas here: whether an operator
// exists, and whether its inputs and attributes suit it, is for the runtime to say.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/advice.hpp"
#include "onnxwire/limits.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

enum class Severity {
  warning,  ///< Against the specification, but some runtimes accept it.
  error,
};

struct Finding {
  Severity severity = Severity::error;
  std::string field_path;  ///< Such as `graph.node[3].input[0]`. Empty for the model itself.
  std::string message;  ///< One line, which ends with any advice. Text from the model is escaped.
  Advice advice = Advice::none;

  /// The message with your own words for the advice, which may be empty.
  ONNXWIRE_API std::string message_with(std::string_view words) const;
};

struct CheckOptions {
  /// Leaves data files unopened, so that neither their presence nor the ranges in them are checked.
  bool skip_data_files = false;

  /// Whether to read each data file that has a checksum, and compare.
  bool verify_checksums = false;

  /// Findings of each severity beyond this many are only counted, so that a hostile file cannot
  /// make the report hundreds of times its own size.
  std::size_t max_findings = 10'000;

  /// Levels of nesting below the model, at most `highest_max_depth`. Going deeper is an error.
  int max_depth = default_max_depth;
};

struct CheckReport {
  std::vector<Finding> findings;
  std::size_t error_count = 0;
  std::size_t warning_count = 0;

  bool passed() const noexcept { return error_count == 0; }
};

/// One cause gives one finding, which says in how many more places it shows. Running out of memory
/// is an error in the report.
ONNXWIRE_API CheckReport check(const ModelProto& model, const CheckOptions& options = {});

}  // namespace onnxwire
