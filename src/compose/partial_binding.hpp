// Telling whether a checkpoint would give a model only some of its new weights.
#pragma once

#include <span>
#include <string>
#include <utility>

#include "onnxwire/bytes.hpp"
#include "onnxwire/edit/checkpoint.hpp"
#include "onnxwire/graph_index.hpp"

namespace onnxwire::detail {

struct Binding {
  const GraphValue* weight;
  const TensorProto* values;
  Bytes bytes;  ///< Those of `values`, unless they are strings.
};

/// A weight, and the name that it has in a checkpoint.
using NamedValue = std::pair<const GraphValue*, std::string>;

/// How the names of a checkpoint and of a model meet, before any weight has changed.
struct Matching {
  std::span<const Binding> bindings;
  std::span<const NamedValue> unbound;
  std::span<const TensorProto* const> left_over;
};

BindingReport report_on(const Matching& matching);

/// Fails if there are signs that the checkpoint has new values for a weight that gets none.
Result<void> refuse_partial_binding(const Matching& matching, const BindingReport& report);

/// Such as "FLOAT[2, 3]".
std::string typed_dims(const TensorProto& tensor);

}  // namespace onnxwire::detail
