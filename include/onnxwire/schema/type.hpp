// The types and shapes of values.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"
#include "onnxwire/schema/entry.hpp"

namespace onnxwire {

/// A list of dimensions. An empty one is a scalar's.
class TensorShapeProto final : public detail::MessageOf<TensorShapeProto, 1> {
  ONNXWIRE_MESSAGE(TensorShapeProto)
  class Dimension;

  ONNXWIRE_CHILDREN(1, Dimension, dim)
};

/// A size, a name for a size, or neither when it is unknown.
class TensorShapeProto::Dimension final : public detail::MessageOf<Dimension, 1, 2> {
  ONNXWIRE_MESSAGE(Dimension)
  enum ValueCase : int { VALUE_NOT_SET = 0, kDimValue = 1, kDimParam = 2 };
  ONNXWIRE_ONEOF(value, ValueCase, kDimValue, kDimParam)

  ONNXWIRE_NUMBER(1, std::int64_t, dim_value)
  ONNXWIRE_STRING(2, dim_param)
  ONNXWIRE_STRING(3, denotation)
};

/// The type of a value: one of six kinds.
class TypeProto final : public detail::MessageOf<TypeProto, 1> {
  ONNXWIRE_MESSAGE(TypeProto)
  class Tensor;
  class Sequence;
  class Map;
  class Optional;
  class SparseTensor;
  class Opaque;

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
                 kSparseTensorType, kOptionalType)

  ONNXWIRE_CHILD(1, Tensor, tensor_type)
  ONNXWIRE_CHILD(4, Sequence, sequence_type)
  ONNXWIRE_CHILD(5, Map, map_type)
  ONNXWIRE_STRING(6, denotation)
  ONNXWIRE_CHILD(7, Opaque, opaque_type)
  ONNXWIRE_CHILD(8, SparseTensor, sparse_tensor_type)
  ONNXWIRE_CHILD(9, Optional, optional_type)
};

/// Without a shape, even the rank is unknown.
class TypeProto::Tensor final : public detail::MessageOf<Tensor, 1, 2> {
  ONNXWIRE_MESSAGE(Tensor)
  ONNXWIRE_NUMBER(1, std::int32_t, elem_type)
  ONNXWIRE_CHILD(2, TensorShapeProto, shape)
};

/// A list of values of one type.
class TypeProto::Sequence final : public detail::MessageOf<Sequence, 1> {
  ONNXWIRE_MESSAGE(Sequence)
  ONNXWIRE_CHILD(1, TypeProto, elem_type)
};

/// Keys of an integer or string element type, and values of any type.
class TypeProto::Map final : public detail::MessageOf<Map, 1, 2> {
  ONNXWIRE_MESSAGE(Map)
  ONNXWIRE_NUMBER(1, std::int32_t, key_type)
  ONNXWIRE_CHILD(2, TypeProto, value_type)
};

/// A value that may be missing.
class TypeProto::Optional final : public detail::MessageOf<Optional, 1> {
  ONNXWIRE_MESSAGE(Optional)
  ONNXWIRE_CHILD(1, TypeProto, elem_type)
};

/// The shape is that of the dense tensor.
class TypeProto::SparseTensor final : public detail::MessageOf<SparseTensor, 1, 2> {
  ONNXWIRE_MESSAGE(SparseTensor)
  ONNXWIRE_NUMBER(1, std::int32_t, elem_type)
  ONNXWIRE_CHILD(2, TensorShapeProto, shape)
};

/// A type that only its runtime understands.
class TypeProto::Opaque final : public detail::MessageOf<Opaque, 1, 2> {
  ONNXWIRE_MESSAGE(Opaque)
  ONNXWIRE_STRING(1, domain)
  ONNXWIRE_STRING(2, name)
};

/// A named value's type.
class ValueInfoProto final : public detail::MessageOf<ValueInfoProto, 1, 2> {
  ONNXWIRE_MESSAGE(ValueInfoProto)
  ONNXWIRE_STRING(1, name)
  ONNXWIRE_CHILD(2, TypeProto, type)
  ONNXWIRE_STRING(3, doc_string)
  ONNXWIRE_CHILDREN(4, StringStringEntryProto, metadata_props)
};

}  // namespace onnxwire
