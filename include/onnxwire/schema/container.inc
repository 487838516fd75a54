// Sequences, maps and optionals as values, as test data holds them.
// Both container.hpp and the stand-in for onnx.pb.h make their classes from this list.

/// A list of values. `elem_type` says which field holds them.
class SequenceProto final : public ONNXWIRE_BASE(SequenceProto, 1, 2, 3) {
  ONNXWIRE_MESSAGE(SequenceProto)
  ONNXWIRE_NESTED_ENUM(DataType, ONNXWIRE_CONTAINER_DATA_TYPES)

  /// The value's name, if it has one.
  ONNXWIRE_STRING(1, name, Name)  // has_name() set_name() clear_name()

  /// A DataType: which of the lists below is in use.
  ONNXWIRE_NUMBER(2, std::int32_t, elem_type, ElemType)
  // has_elem_type() set_elem_type() clear_elem_type()

  /// The elements, for TENSOR.
  ONNXWIRE_CHILDREN(3, TensorProto, tensor_values, TensorValues)
  // tensor_values_size() add_tensor_values() mutable_tensor_values() clear_tensor_values()

  /// The elements, for SPARSE_TENSOR.
  ONNXWIRE_CHILDREN(4, SparseTensorProto, sparse_tensor_values, SparseTensorValues)
  // sparse_tensor_values_size() add_sparse_tensor_values() mutable_sparse_tensor_values()
  // clear_sparse_tensor_values()

  /// The elements, for SEQUENCE.
  ONNXWIRE_CHILDREN(5, SequenceProto, sequence_values, SequenceValues)
  // sequence_values_size() add_sequence_values() mutable_sequence_values() clear_sequence_values()

  /// The elements, for MAP.
  ONNXWIRE_CHILDREN(6, MapProto, map_values, MapValues)
  // map_values_size() add_map_values() mutable_map_values() clear_map_values()

  /// The elements, for OPTIONAL.
  ONNXWIRE_CHILDREN(7, OptionalProto, optional_values, OptionalValues)
  // optional_values_size() add_optional_values() mutable_optional_values() clear_optional_values()
};

/// Integer or string keys, and a sequence of as many values.
class MapProto final : public ONNXWIRE_BASE(MapProto, 1, 2, 5) {
  ONNXWIRE_MESSAGE(MapProto)

  /// The value's name, if it has one.
  ONNXWIRE_STRING(1, name, Name)  // has_name() set_name() clear_name()

  /// A TensorProto::DataType: an integer type, or STRING.
  ONNXWIRE_NUMBER(2, std::int32_t, key_type, KeyType)
  // has_key_type() set_key_type() clear_key_type()

  /// The keys, if they are integers.
  ONNXWIRE_NUMBERS(3, std::int64_t, keys, Keys)
  // keys_size() add_keys() set_keys() mutable_keys() clear_keys()

  /// The keys, if they are strings.
  ONNXWIRE_BYTES_LIST(4, string_keys, StringKeys)
  // string_keys_size() add_string_keys() set_string_keys() mutable_string_keys()
  // clear_string_keys()

  /// One for each key, in the same order.
  ONNXWIRE_CHILD(5, SequenceProto, values, Values)  // has_values() mutable_values() clear_values()
};

/// One value or none. `elem_type` says which field holds it.
class OptionalProto final : public ONNXWIRE_BASE(OptionalProto, 1, 2, 3) {
  ONNXWIRE_MESSAGE(OptionalProto)
  ONNXWIRE_NESTED_ENUM(DataType, ONNXWIRE_CONTAINER_DATA_TYPES)

  /// The value's name, if it has one.
  ONNXWIRE_STRING(1, name, Name)  // has_name() set_name() clear_name()

  /// A DataType: which of the fields below is in use.
  ONNXWIRE_NUMBER(2, std::int32_t, elem_type, ElemType)
  // has_elem_type() set_elem_type() clear_elem_type()

  /// The value, for TENSOR.
  ONNXWIRE_CHILD(3, TensorProto, tensor_value, TensorValue)
  // has_tensor_value() mutable_tensor_value() clear_tensor_value()

  /// The value, for SPARSE_TENSOR.
  ONNXWIRE_CHILD(4, SparseTensorProto, sparse_tensor_value, SparseTensorValue)
  // has_sparse_tensor_value() mutable_sparse_tensor_value() clear_sparse_tensor_value()

  /// The value, for SEQUENCE.
  ONNXWIRE_CHILD(5, SequenceProto, sequence_value, SequenceValue)
  // has_sequence_value() mutable_sequence_value() clear_sequence_value()

  /// The value, for MAP.
  ONNXWIRE_CHILD(6, MapProto, map_value, MapValue)
  // has_map_value() mutable_map_value() clear_map_value()

  /// The value, for OPTIONAL.
  ONNXWIRE_CHILD(7, OptionalProto, optional_value, OptionalValue)
  // has_optional_value() mutable_optional_value() clear_optional_value()
};
