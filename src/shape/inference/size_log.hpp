// What one run of inference finds out about sizes, to compare with a run after an edit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/schema/model.hpp"

namespace onnxwire::detail::inference {

struct SizeLog {
  struct Entry {
    const NodeProto* node;
    std::string field_path;
    bool always_runs;
  };

  /// A node that cannot take its inputs.
  struct Fault : Entry {
    std::string message;
  };

  /// A size that is not a number is `unknown`.
  using Shape = std::vector<std::int64_t>;
  static constexpr std::int64_t unknown = -2;

  /// A node that takes the shape of its result as an input. One in a function has an entry for each
  /// call.
  struct Target : Entry {
    enum class Kind { reshape, resize } kind;
    Shape given;   ///< The shape of its data.
    Shape wanted;  ///< With -1 for the size that a Reshape works out.
  };

  /// If it is set, the sizes of all other inputs are taken to be unknown.
  std::optional<std::string_view> only_input = {};

  /// The shapes of the model's inputs. A number that is here before the run takes the place of the
  /// declared size.
  std::vector<Shape> inputs = {};

  std::vector<Fault> faults = {};
  std::vector<Target> targets = {};
};

/// Fills in the log. It goes by the shapes of the inputs alone, and takes an input's default for
/// its value.
SizeLog log_sizes(const ModelProto& model, const SizeLog& start = {});

}  // namespace onnxwire::detail::inference
