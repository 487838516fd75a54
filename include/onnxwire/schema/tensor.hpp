// Dense and sparse tensors. `TensorView` reads their elements however they are stored.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"
#include "onnxwire/schema/entry.hpp"

#define ONNXWIRE_TENSOR_DATA_TYPES(X) \
  X(UNDEFINED, 0)                     \
  X(FLOAT, 1)                         \
  X(UINT8, 2)                         \
  X(INT8, 3)                          \
  X(UINT16, 4)                        \
  X(INT16, 5)                         \
  X(INT32, 6)                         \
  X(INT64, 7)                         \
  X(STRING, 8)                        \
  X(BOOL, 9)                          \
  X(FLOAT16, 10)                      \
  X(DOUBLE, 11)                       \
  X(UINT32, 12)                       \
  X(UINT64, 13)                       \
  X(COMPLEX64, 14)                    \
  X(COMPLEX128, 15)                   \
  X(BFLOAT16, 16)                     \
  X(FLOAT8E4M3FN, 17)                 \
  X(FLOAT8E4M3FNUZ, 18)               \
  X(FLOAT8E5M2, 19)                   \
  X(FLOAT8E5M2FNUZ, 20)               \
  X(UINT4, 21)                        \
  X(INT4, 22)                         \
  X(FLOAT4E2M1, 23)                   \
  X(FLOAT8E8M0, 24)                   \
  X(UINT2, 25)                        \
  X(INT2, 26)                         \
  X(FLOAT6E2M3, 27)                   \
  X(FLOAT6E3M2, 28)

#define ONNXWIRE_DATA_LOCATIONS(X) \
  X(DEFAULT, 0)                    \
  X(EXTERNAL, 1)

namespace onnxwire {

/// A shape, an element type, and elements in `raw_data`, one typed field, or another file.
class TensorProto final : public detail::MessageOf<TensorProto, 1, 2, 8, 9> {
  ONNXWIRE_MESSAGE(TensorProto)
  ONNXWIRE_NESTED_ENUM(DataType, ONNXWIRE_TENSOR_DATA_TYPES)
  ONNXWIRE_NESTED_ENUM(DataLocation, ONNXWIRE_DATA_LOCATIONS)
  class Segment;

  ONNXWIRE_NUMBERS(1, std::int64_t, dims)
  ONNXWIRE_NUMBER(2, std::int32_t, data_type)
  ONNXWIRE_CHILD(3, Segment, segment)
  ONNXWIRE_WEIGHTS(4, float, float_data, RepeatedFloats)
  ONNXWIRE_WEIGHTS(5, std::int32_t, int32_data, Repeated)
  ONNXWIRE_BYTES_LIST(6, string_data)
  ONNXWIRE_WEIGHTS(7, std::int64_t, int64_data, Repeated)
  ONNXWIRE_STRING(8, name)
  ONNXWIRE_BYTES(9, raw_data)
  ONNXWIRE_WEIGHTS(10, double, double_data, RepeatedFloats)
  ONNXWIRE_WEIGHTS(11, std::uint64_t, uint64_data, Repeated)
  ONNXWIRE_STRING(12, doc_string)
  ONNXWIRE_CHILDREN(13, StringStringEntryProto, external_data)
  ONNXWIRE_ENUM(14, DataLocation, data_location)
  ONNXWIRE_CHILDREN(16, StringStringEntryProto, metadata_props)
};

/// The part of a larger tensor that a TensorProto holds.
class TensorProto::Segment final : public detail::MessageOf<Segment, 1, 2> {
  ONNXWIRE_MESSAGE(Segment)
  ONNXWIRE_NUMBER(1, std::int64_t, begin)
  ONNXWIRE_NUMBER(2, std::int64_t, end)
};

/// The non-zero elements of a tensor, and their positions.
class SparseTensorProto final : public detail::MessageOf<SparseTensorProto, 1, 2, 3> {
  ONNXWIRE_MESSAGE(SparseTensorProto)
  ONNXWIRE_CHILD(1, TensorProto, values)
  ONNXWIRE_CHILD(2, TensorProto, indices)
  ONNXWIRE_NUMBERS(3, std::int64_t, dims)
};

ONNXWIRE_ENUM_TABLE(TensorProto::DataType, "TensorProto.DataType", ONNXWIRE_TENSOR_DATA_TYPES);
ONNXWIRE_ENUM_TABLE(TensorProto::DataLocation, "TensorProto.DataLocation", ONNXWIRE_DATA_LOCATIONS);

}  // namespace onnxwire
