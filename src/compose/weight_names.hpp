// The names that a model's weights have in a checkpoint.
#pragma once

#include <string>
#include <vector>

#include "onnxwire/fresh_names.hpp"

namespace onnxwire::detail {

struct NamedWeight {
  const Message* holder;  ///< An initializer, dense or sparse, or a Constant's attribute.
  std::string name;
};

/// Each weight keeps its own name, unless that is not UTF-8 or another weight's too. Those of outer
/// graphs choose first, and those of functions last. All the names are then taken in `names`. It
/// keeps few of a mapped file's pages resident.
std::vector<NamedWeight> name_weights(const Message& root, FreshNames& names);

}  // namespace onnxwire::detail
