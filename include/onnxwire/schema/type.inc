// The types and shapes of values.
// Both type.hpp and the stand-in for onnx.pb.h make their classes from this list.

/// A list of dimensions. An empty one is a scalar's.
class TensorShapeProto final : public ONNXWIRE_BASE(TensorShapeProto, 1) {
  ONNXWIRE_MESSAGE(TensorShapeProto)
  ONNXWIRE_DECLARE_INNER(TensorShapeProto, Dimension)

  /// One for each axis, outermost first.
  ONNXWIRE_CHILDREN(1, Dimension, dim, Dim)  // dim_size() add_dim() mutable_dim() clear_dim()
};

/// A size, a name for a size, or neither when it is unknown.
class ONNXWIRE_INNER(TensorShapeProto, Dimension) final
    : public ONNXWIRE_BASE(TensorShapeProto::Dimension, 1, 2) {
  ONNXWIRE_INNER_MESSAGE(TensorShapeProto, Dimension)
  enum ValueCase : int { VALUE_NOT_SET = 0, kDimValue = 1, kDimParam = 2 };
  ONNXWIRE_ONEOF(value, ValueCase, kDimValue, kDimParam)  // value_case() clear_value()

  /// The size, if it is a fixed number.
  ONNXWIRE_NUMBER(1, std::int64_t, dim_value, DimValue)
  // has_dim_value() set_dim_value() clear_dim_value()

  /// A name for the size, such as "batch". Dimensions of one name are equal.
  ONNXWIRE_STRING(2, dim_param, DimParam)  // has_dim_param() set_dim_param() clear_dim_param()

  /// What the axis is for, such as "DATA_CHANNEL".
  ONNXWIRE_STRING(3, denotation, Denotation)
  // has_denotation() set_denotation() clear_denotation()
};

/// The type of a value: one of six kinds.
class TypeProto final : public ONNXWIRE_BASE(TypeProto, 1) {
  ONNXWIRE_MESSAGE(TypeProto)
  ONNXWIRE_DECLARE_INNER(TypeProto, Tensor)
  ONNXWIRE_DECLARE_INNER(TypeProto, Sequence)
  ONNXWIRE_DECLARE_INNER(TypeProto, Map)
  ONNXWIRE_DECLARE_INNER(TypeProto, Optional)
  ONNXWIRE_DECLARE_INNER(TypeProto, SparseTensor)
  ONNXWIRE_DECLARE_INNER(TypeProto, Opaque)

  enum ValueCase : int {
    VALUE_NOT_SET = 0,
    kTensorType = 1,
    kSequenceType = 4,
    kMapType = 5,
    kOpaqueType = 7,
    kSparseTensorType = 8,
    kOptionalType = 9,
  };
  ONNXWIRE_ONEOF(value, ValueCase, kTensorType, kSequenceType, kMapType, kOpaqueType,
                 kSparseTensorType, kOptionalType)  // value_case() clear_value()

  /// Present for a dense tensor.
  ONNXWIRE_CHILD(1, Tensor, tensor_type, TensorType)
  // has_tensor_type() mutable_tensor_type() clear_tensor_type()

  /// Present for a sequence.
  ONNXWIRE_CHILD(4, Sequence, sequence_type, SequenceType)
  // has_sequence_type() mutable_sequence_type() clear_sequence_type()

  /// Present for a map.
  ONNXWIRE_CHILD(5, Map, map_type, MapType)  // has_map_type() mutable_map_type() clear_map_type()

  /// What the value is for, such as "IMAGE".
  ONNXWIRE_STRING(6, denotation, Denotation)
  // has_denotation() set_denotation() clear_denotation()

  /// Present for a type of some runtime's own.
  ONNXWIRE_CHILD(7, Opaque, opaque_type, OpaqueType)
  // has_opaque_type() mutable_opaque_type() clear_opaque_type()

  /// Present for a sparse tensor.
  ONNXWIRE_CHILD(8, SparseTensor, sparse_tensor_type, SparseTensorType)
  // has_sparse_tensor_type() mutable_sparse_tensor_type() clear_sparse_tensor_type()

  /// Present for a value that may be missing.
  ONNXWIRE_CHILD(9, Optional, optional_type, OptionalType)
  // has_optional_type() mutable_optional_type() clear_optional_type()
};

/// Without a shape, even the rank is unknown.
class ONNXWIRE_INNER(TypeProto, Tensor) final : public ONNXWIRE_BASE(TypeProto::Tensor, 1, 2) {
  ONNXWIRE_INNER_MESSAGE(TypeProto, Tensor)

  /// A TensorProto::DataType.
  ONNXWIRE_NUMBER(1, std::int32_t, elem_type, ElemType)
  // has_elem_type() set_elem_type() clear_elem_type()

  /// Present but empty for a scalar.
  ONNXWIRE_CHILD(2, TensorShapeProto, shape, Shape)  // has_shape() mutable_shape() clear_shape()
};

/// A list of values of one type.
class ONNXWIRE_INNER(TypeProto, Sequence) final : public ONNXWIRE_BASE(TypeProto::Sequence, 1) {
  ONNXWIRE_INNER_MESSAGE(TypeProto, Sequence)

  /// The type of each element.
  ONNXWIRE_CHILD(1, TypeProto, elem_type, ElemType)
  // has_elem_type() mutable_elem_type() clear_elem_type()
};

/// Keys of an integer or string element type, and values of any type.
class ONNXWIRE_INNER(TypeProto, Map) final : public ONNXWIRE_BASE(TypeProto::Map, 1, 2) {
  ONNXWIRE_INNER_MESSAGE(TypeProto, Map)

  /// A TensorProto::DataType.
  ONNXWIRE_NUMBER(1, std::int32_t, key_type, KeyType)
  // has_key_type() set_key_type() clear_key_type()

  /// The type of each value.
  ONNXWIRE_CHILD(2, TypeProto, value_type, ValueType)
  // has_value_type() mutable_value_type() clear_value_type()
};

/// A value that may be missing.
class ONNXWIRE_INNER(TypeProto, Optional) final : public ONNXWIRE_BASE(TypeProto::Optional, 1) {
  ONNXWIRE_INNER_MESSAGE(TypeProto, Optional)

  /// The value's type when it is there.
  ONNXWIRE_CHILD(1, TypeProto, elem_type, ElemType)
  // has_elem_type() mutable_elem_type() clear_elem_type()
};

/// The shape is that of the dense tensor.
class ONNXWIRE_INNER(TypeProto, SparseTensor) final
    : public ONNXWIRE_BASE(TypeProto::SparseTensor, 1, 2) {
  ONNXWIRE_INNER_MESSAGE(TypeProto, SparseTensor)

  /// A TensorProto::DataType.
  ONNXWIRE_NUMBER(1, std::int32_t, elem_type, ElemType)
  // has_elem_type() set_elem_type() clear_elem_type()

  /// Absent if even the rank is unknown.
  ONNXWIRE_CHILD(2, TensorShapeProto, shape, Shape)  // has_shape() mutable_shape() clear_shape()
};

/// A type that only its runtime understands.
class ONNXWIRE_INNER(TypeProto, Opaque) final : public ONNXWIRE_BASE(TypeProto::Opaque, 1, 2) {
  ONNXWIRE_INNER_MESSAGE(TypeProto, Opaque)

  /// Who defines the type.
  ONNXWIRE_STRING(1, domain, Domain)  // has_domain() set_domain() clear_domain()

  /// Its name within that domain.
  ONNXWIRE_STRING(2, name, Name)  // has_name() set_name() clear_name()
};

/// A named value's type.
class ValueInfoProto final : public ONNXWIRE_BASE(ValueInfoProto, 1, 2) {
  ONNXWIRE_MESSAGE(ValueInfoProto)

  /// What nodes read or make the value by.
  ONNXWIRE_STRING(1, name, Name)  // has_name() set_name() clear_name()

  /// Its type, which for a tensor includes the shape.
  ONNXWIRE_CHILD(2, TypeProto, type, Type)  // has_type() mutable_type() clear_type()

  /// Notes for people, in Markdown.
  ONNXWIRE_STRING(3, doc_string, DocString)  // has_doc_string() set_doc_string() clear_doc_string()

  /// Free keys and values for tools.
  ONNXWIRE_CHILDREN(4, StringStringEntryProto, metadata_props, MetadataProps)
  // metadata_props_size() add_metadata_props() mutable_metadata_props() clear_metadata_props()
};
