// Renaming and replacing values. edit.hpp says what holds for all edits.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/fresh_names.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

struct NameChange {
  std::string from;
  std::string to;
};

/// Renames a value wherever it is seen. If several subgraphs or functions have one of that name,
/// all are renamed. Fails if the new name is taken in the value's graph or around it. Inside a
/// subgraph, a value that has the new name already gets a fresh one.
ONNXWIRE_API Result<void> rename_value(ModelProto& model, std::string_view from,
                                       std::string_view to);

/// The same in turn, but a new name may be one that a later change frees, so two values can swap.
ONNXWIRE_API Result<void> rename_values(ModelProto& model, const std::vector<NameChange>& changes);

/// Makes all that reads `from` read `to`, and moves nodes as needed. What made `from` stays, until
/// `prune`. If `from` is an output of its graph, that output keeps its name: `to` takes the name
/// over or an Identity is added, and the old value gets a fresh name. Fails if `to` is not visible
/// where `from` is, or depends on a use of `from`.
ONNXWIRE_API Result<void> replace_all_uses(ModelProto& model, std::string_view from,
                                           std::string_view to);

struct Replacement {
  std::string from;
  std::string to;
};

/// Replacements chain: with a to b and b to c, uses of both read c.
ONNXWIRE_API Result<void> replace_all_uses(ModelProto& model,
                                           const std::vector<Replacement>& replacements);

}  // namespace onnxwire
