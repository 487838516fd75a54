// Whether an attribute holds what its type says.
#pragma once

#include <optional>
#include <string>

#include "onnxwire/schema/graph.hpp"

namespace onnxwire::detail {

/// The field that holds its value: the one that its type names, or else any. Null if none does.
const FieldDescriptor* value_field(const AttributeProto& attribute);

/// Such as "has no type".
std::optional<std::string> fault_of_attribute(const AttributeProto& attribute);

/// Whether a runtime can make a tensor of it, as the value of a Constant node.
bool is_constant_value(const AttributeProto& attribute);

}  // namespace onnxwire::detail
