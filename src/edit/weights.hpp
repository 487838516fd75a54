// The values of a model that are constants.
#pragma once

#include <vector>

#include "graph/wiring.hpp"

namespace onnxwire::detail {

/// The attribute of the Constant node that makes the value, or null.
const AttributeProto* constant_attribute_of(const Wiring& wiring, Wiring::Id value);

/// The value's dense initializer, or its Constant's tensor. Null if it has neither.
const TensorProto* dense_weight_of(const Wiring& wiring, Wiring::Id value);

/// For each value, whether it has a dense weight that neither a caller nor training can change, and
/// only one definition.
std::vector<bool> find_fixed_weights(const ModelProto& model, const Wiring& wiring);

/// Sets `type` to that of the value's initializer or Constant. False if it has none.
bool describe_constant(TypeProto& type, const Wiring& wiring, Wiring::Id value);

}  // namespace onnxwire::detail
