// The values of a model that are constants.
#pragma once

#include <string>
#include <vector>

#include "graph/wiring.hpp"
#include "onnxwire/edit/values.hpp"

namespace onnxwire::detail {

/// The attribute of the Constant node that makes the value, or null.
const AttributeProto* constant_attribute_of(const Wiring& wiring, Wiring::Id value);

/// The value's dense initializer, or its Constant's tensor. Null if it has neither.
const TensorProto* dense_weight_of(const Wiring& wiring, Wiring::Id value);

/// For each value, whether it has a dense weight that neither a caller nor training can change, and
/// only one definition.
std::vector<bool> find_fixed_weights(const ModelProto& model, const Wiring& wiring);

struct NamedWeight {
  Wiring::Id value;
  std::string name;
};

/// Every initializer and Constant, with the name that it has in a checkpoint: its own, unless that
/// is not UTF-8 or another weight's too. The main graph's choose first, and those of functions
/// last. `names` is of the same root, and makes the others.
std::vector<NamedWeight> name_weights(const Wiring& wiring, FreshNames& names);

/// Sets `type` to that of the value's initializer or Constant. False if it has none.
bool describe_constant(TypeProto& type, const Wiring& wiring, Wiring::Id value);

}  // namespace onnxwire::detail
