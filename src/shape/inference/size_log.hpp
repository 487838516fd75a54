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

  /// A size that is not a number is `named` if it follows from the inputs' names, else `unknown`.
  static constexpr std::int64_t named = -2, unknown = -3;

  /// A node that takes the shape of its result as an input. One in a function has an entry for each
  /// call.
  struct Target : Entry {
    enum class Kind { reshape, resize } kind;
    std::vector<std::int64_t> given;   ///< The shape of its data.
    std::vector<std::int64_t> wanted;  ///< With -1 for the size that a Reshape works out.
  };

  /// If it is set, the sizes of all other inputs are taken to be unknown.
  std::optional<std::string_view> only_input = {};

  std::vector<Fault> faults = {};
  std::vector<Target> targets = {};
};

/// Goes by the shapes of the inputs alone, and takes an input's default for its value.
SizeLog log_sizes(const ModelProto& model, std::optional<std::string_view> only_input = {});

}  // namespace onnxwire::detail::inference
