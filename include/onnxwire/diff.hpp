// How two messages differ.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "onnxwire/limits.hpp"
#include "onnxwire/message.hpp"

namespace onnxwire {

struct Difference {
  std::string field_path;  ///< Such as `graph.node[3].op_type`.
  std::string message;     ///< One line, such as `'Add' != 'Mul'`. Text is escaped.
};

struct DiffOptions {
  /// Differences beyond this many are only counted.
  std::size_t max_differences = 10'000;

  /// Levels of nesting below the roots, at most `highest_max_depth`.
  int max_depth = default_max_depth;

  /// Pairs initializers, inputs, outputs, attributes, functions and other named elements by name,
  /// and nodes by name or output, whatever their order. Paths then have names, as in
  /// `graph.node['relu']`. A node that only one side has is one difference, with the rewiring
  /// around it. Tensors also get their largest absolute difference.
  bool by_name = false;
};

struct DiffReport {
  std::vector<Difference> differences;
  std::size_t difference_count = 0;

  bool same() const noexcept { return difference_count == 0; }
};

/// Compares field by field, and lists position by position. Tensors compare by the bits of their
/// elements, not by how or where those are stored, so a model is the same as its repacked copies.
/// Fails if the roots' types differ, if external data that is needed cannot be read, or if so many
/// tensors overlap that it would read the data files more than 8 times over.
ONNXWIRE_API Result<DiffReport> diff(const Message& a, const Message& b,
                                     const DiffOptions& options = {});

}  // namespace onnxwire
