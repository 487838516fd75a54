// Sequences, maps and optionals as values, as test data holds them.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"
#include "onnxwire/schema/enum_values.hpp"
#include "onnxwire/schema/tensor.hpp"

// <windows.h> defines OPTIONAL.
#pragma push_macro("OPTIONAL")
#undef OPTIONAL

namespace onnxwire {

class MapProto;
class OptionalProto;

#include "onnxwire/schema/container.inc"

ONNXWIRE_ENUM_TABLE(SequenceProto::DataType, "SequenceProto.DataType",
                    ONNXWIRE_CONTAINER_DATA_TYPES);
ONNXWIRE_ENUM_TABLE(OptionalProto::DataType, "OptionalProto.DataType",
                    ONNXWIRE_CONTAINER_DATA_TYPES);

}  // namespace onnxwire

#pragma pop_macro("OPTIONAL")
