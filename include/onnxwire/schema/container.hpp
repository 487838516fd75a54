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

  /// The value's name, if it has one.
  ONNXWIRE_STRING(1, name)  // has_name() set_name() clear_name()

  /// A DataType: which of the lists below is in use.
  ONNXWIRE_NUMBER(2, std::int32_t, elem_type)  // has_elem_type() set_elem_type() clear_elem_type()

  /// The elements, for TENSOR.
  ONNXWIRE_CHILDREN(3, TensorProto, tensor_values)
  // tensor_values_size() add_tensor_values() mutable_tensor_values() clear_tensor_values()

  /// The elements, for SPARSE_TENSOR.
  ONNXWIRE_CHILDREN(4, SparseTensorProto, sparse_tensor_values)
  // sparse_tensor_values_size() add_sparse_tensor_values() mutable_sparse_tensor_values()
  // clear_sparse_tensor_values()

  /// The elements, for SEQUENCE.
  ONNXWIRE_CHILDREN(5, SequenceProto, sequence_values)
  // sequence_values_size() add_sequence_values() mutable_sequence_values() clear_sequence_values()

  /// The elements, for MAP.
  ONNXWIRE_CHILDREN(6, MapProto, map_values)
  // map_values_size() add_map_values() mutable_map_values() clear_map_values()

  /// The elements, for OPTIONAL.
  ONNXWIRE_CHILDREN(7, OptionalProto, optional_values)
  // optional_values_size() add_optional_values() mutable_optional_values() clear_optional_values()
};

/// Integer or string keys, and a sequence of as many values.
class MapProto final : public detail::MessageOf<MapProto, 1, 2, 5> {
  ONNXWIRE_MESSAGE(MapProto)

  /// The value's name, if it has one.
  ONNXWIRE_STRING(1, name)  // has_name() set_name() clear_name()

  /// A TensorProto::DataType: an integer type, or STRING.
  ONNXWIRE_NUMBER(2, std::int32_t, key_type)  // has_key_type() set_key_type() clear_key_type()

  /// The keys, if they are integers.
  ONNXWIRE_NUMBERS(3, std::int64_t, keys)
  // keys_size() add_keys() set_keys() mutable_keys() clear_keys()

  /// The keys, if they are strings.
  ONNXWIRE_BYTES_LIST(4, string_keys)
  // string_keys_size() add_string_keys() set_string_keys() mutable_string_keys()
  // clear_string_keys()

  /// One for each key, in the same order.
  ONNXWIRE_CHILD(5, SequenceProto, values)  // has_values() mutable_values() clear_values()
};

/// One value or none. `elem_type` says which field holds it.
class OptionalProto final : public detail::MessageOf<OptionalProto, 1, 2, 3> {
  ONNXWIRE_MESSAGE(OptionalProto)
  ONNXWIRE_NESTED_ENUM(DataType, ONNXWIRE_CONTAINER_DATA_TYPES)

  /// The value's name, if it has one.
  ONNXWIRE_STRING(1, name)  // has_name() set_name() clear_name()

  /// A DataType: which of the fields below is in use.
  ONNXWIRE_NUMBER(2, std::int32_t, elem_type)  // has_elem_type() set_elem_type() clear_elem_type()

  /// The value, for TENSOR.
  ONNXWIRE_CHILD(3, TensorProto, tensor_value)
  // has_tensor_value() mutable_tensor_value() clear_tensor_value()

  /// The value, for SPARSE_TENSOR.
  ONNXWIRE_CHILD(4, SparseTensorProto, sparse_tensor_value)
  // has_sparse_tensor_value() mutable_sparse_tensor_value() clear_sparse_tensor_value()

  /// The value, for SEQUENCE.
  ONNXWIRE_CHILD(5, SequenceProto, sequence_value)
  // has_sequence_value() mutable_sequence_value() clear_sequence_value()

  /// The value, for MAP.
  ONNXWIRE_CHILD(6, MapProto, map_value)  // has_map_value() mutable_map_value() clear_map_value()

  /// The value, for OPTIONAL.
  ONNXWIRE_CHILD(7, OptionalProto, optional_value)
  // has_optional_value() mutable_optional_value() clear_optional_value()
};

ONNXWIRE_ENUM_TABLE(SequenceProto::DataType, "SequenceProto.DataType",
                    ONNXWIRE_CONTAINER_DATA_TYPES);
ONNXWIRE_ENUM_TABLE(OptionalProto::DataType, "OptionalProto.DataType",
                    ONNXWIRE_CONTAINER_DATA_TYPES);

}  // namespace onnxwire

#pragma pop_macro("OPTIONAL")
