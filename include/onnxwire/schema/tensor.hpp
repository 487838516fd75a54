// Dense and sparse tensors. `TensorView` reads their elements however they are stored.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"
#include "onnxwire/schema/entry.hpp"
#include "onnxwire/schema/enum_values.hpp"

namespace onnxwire {

#include "onnxwire/schema/tensor.inc"

ONNXWIRE_ENUM_TABLE(TensorProto::DataType, "TensorProto.DataType", ONNXWIRE_TENSOR_DATA_TYPES);
ONNXWIRE_ENUM_TABLE(TensorProto::DataLocation, "TensorProto.DataLocation", ONNXWIRE_DATA_LOCATIONS);

}  // namespace onnxwire
