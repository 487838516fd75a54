// Sequences, maps and optionals as values, as test data holds them.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"
#include "onnxwire/schema/tensor.hpp"

// <windows.h> defines OPTIONAL.
#pragma push_macro("OPTIONAL")
#undef OPTIONAL

#define ONNXWIRE_CONTAINER_DATA_TYPES(X) \
  X(UNDEFINED, 0)                        \
  X(TENSOR, 1)                           \
  X(SPARSE_TENSOR, 2)                    \
  X(SEQUENCE, 3)                         \
  X(MAP, 4)                              \
  X(OPTIONAL, 5)

namespace onnxwire {

class MapProto;
class OptionalProto;

/// A list of values. `elem_type` says which field holds them.
class SequenceProto final : public detail::MessageOf<SequenceProto, 1, 2, 3> {
  ONNXWIRE_MESSAGE(SequenceProto)
  ONNXWIRE_NESTED_ENUM(DataType, ONNXWIRE_CONTAINER_DATA_TYPES)

  ONNXWIRE_STRING(1, name)
  ONNXWIRE_NUMBER(2, std::int32_t, elem_type)
  ONNXWIRE_CHILDREN(3, TensorProto, tensor_values)
  ONNXWIRE_CHILDREN(4, SparseTensorProto, sparse_tensor_values)
  ONNXWIRE_CHILDREN(5, SequenceProto, sequence_values)
  ONNXWIRE_CHILDREN(6, MapProto, map_values)
  ONNXWIRE_CHILDREN(7, OptionalProto, optional_values)
};

/// Integer or string keys, and a sequence of as many values.
class MapProto final : public detail::MessageOf<MapProto, 1, 2, 5> {
  ONNXWIRE_MESSAGE(MapProto)
  ONNXWIRE_STRING(1, name)
  ONNXWIRE_NUMBER(2, std::int32_t, key_type)
  ONNXWIRE_NUMBERS(3, std::int64_t, keys)
  ONNXWIRE_BYTES_LIST(4, string_keys)
  ONNXWIRE_CHILD(5, SequenceProto, values)
};

/// One value or none. `elem_type` says which field holds it.
class OptionalProto final : public detail::MessageOf<OptionalProto, 1, 2, 3> {
  ONNXWIRE_MESSAGE(OptionalProto)
  ONNXWIRE_NESTED_ENUM(DataType, ONNXWIRE_CONTAINER_DATA_TYPES)

  ONNXWIRE_STRING(1, name)
  ONNXWIRE_NUMBER(2, std::int32_t, elem_type)
  ONNXWIRE_CHILD(3, TensorProto, tensor_value)
  ONNXWIRE_CHILD(4, SparseTensorProto, sparse_tensor_value)
  ONNXWIRE_CHILD(5, SequenceProto, sequence_value)
  ONNXWIRE_CHILD(6, MapProto, map_value)
  ONNXWIRE_CHILD(7, OptionalProto, optional_value)
};

ONNXWIRE_ENUM_TABLE(SequenceProto::DataType, "SequenceProto.DataType",
                    ONNXWIRE_CONTAINER_DATA_TYPES);
ONNXWIRE_ENUM_TABLE(OptionalProto::DataType, "OptionalProto.DataType",
                    ONNXWIRE_CONTAINER_DATA_TYPES);

}  // namespace onnxwire

#pragma pop_macro("OPTIONAL")
