// What a pass over a whole model did, and what it left.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

struct ONNXWIRE_API PassReport {
  struct Entry {
    std::string what;  ///< Plain words, such as "folded into constants".

    /// The values that it concerns, as they were called then. A node goes by its first output.
    std::vector<std::string> names;
  };

  std::size_t nodes_before = 0, nodes_after = 0;  ///< In all graphs and functions.
  std::vector<Entry> changed = {}, left = {};

  // These add a name, unless it is empty, to the entry with these words.
  void note_changed(std::string_view what, std::string_view name = {});
  void note_left(std::string_view what, std::string_view name = {});
};

/// Calls `pass`, which may commit any number of editors, and counts the nodes. If it fails or
/// memory runs out, the model gets its old contents back.
ONNXWIRE_API Result<PassReport> run_or_undo(ModelProto& model,
                                            const std::function<Result<void>(PassReport&)>& pass);

}  // namespace onnxwire
