// The values of Constant nodes.
#pragma once

#include "onnxwire/schema/graph.hpp"

namespace onnxwire {

/// The attribute that holds the value, if this is a standard Constant node with one output. Null
/// otherwise, and if the value is a reference to a function's attribute.
ONNXWIRE_API const AttributeProto* constant_attribute(const NodeProto& node);

/// Fills an empty tensor from an attribute such as `value_ints`, which holds none.
ONNXWIRE_API void fill_from_plain_constant(TensorProto& tensor, const AttributeProto& attribute);

}  // namespace onnxwire
