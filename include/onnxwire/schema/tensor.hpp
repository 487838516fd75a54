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

  /// The shape, outermost axis first. None for a scalar.
  ONNXWIRE_NUMBERS(1, std::int64_t, dims)
  // dims_size() add_dims() set_dims() mutable_dims() clear_dims()

  /// A DataType. It is a plain integer, so a newer file may hold one that is not listed.
  ONNXWIRE_NUMBER(2, std::int32_t, data_type)  // has_data_type() set_data_type() clear_data_type()

  /// Present if this is only a part of a tensor. Hardly any tool writes it.
  ONNXWIRE_CHILD(3, Segment, segment)  // has_segment() mutable_segment() clear_segment()

  /// The elements of FLOAT, or of COMPLEX64 as real and imaginary parts in turn.
  ONNXWIRE_WEIGHTS(4, float, float_data, RepeatedFloats)
  // float_data_size() add_float_data() set_float_data() mutable_float_data() clear_float_data()

  /// The elements of BOOL, INT32 and narrower integers, or the bits of floats narrower than FLOAT.
  ONNXWIRE_WEIGHTS(5, std::int32_t, int32_data, Repeated)
  // int32_data_size() add_int32_data() set_int32_data() mutable_int32_data() clear_int32_data()

  /// The elements of STRING, which can be stored nowhere else.
  ONNXWIRE_BYTES_LIST(6, string_data)
  // string_data_size() add_string_data() set_string_data() mutable_string_data()
  // clear_string_data()

  /// The elements of INT64.
  ONNXWIRE_WEIGHTS(7, std::int64_t, int64_data, Repeated)
  // int64_data_size() add_int64_data() set_int64_data() mutable_int64_data() clear_int64_data()

  /// For an initializer, what nodes read it by.
  ONNXWIRE_STRING(8, name)  // has_name() set_name() clear_name()

  /// The elements as little-endian bytes in row-major order, instead of a typed field.
  ONNXWIRE_BYTES(9, raw_data)  // has_raw_data() set_raw_data() clear_raw_data()

  /// The elements of DOUBLE, or of COMPLEX128 as real and imaginary parts in turn.
  ONNXWIRE_WEIGHTS(10, double, double_data, RepeatedFloats)
  // double_data_size() add_double_data() set_double_data() mutable_double_data()
  // clear_double_data()

  /// The elements of UINT32 and UINT64.
  ONNXWIRE_WEIGHTS(11, std::uint64_t, uint64_data, Repeated)
  // uint64_data_size() add_uint64_data() set_uint64_data() mutable_uint64_data()
  // clear_uint64_data()

  /// Notes for people, in Markdown.
  ONNXWIRE_STRING(12, doc_string)  // has_doc_string() set_doc_string() clear_doc_string()

  /// Where the bytes are, if in another file: "location", "offset", "length" and "checksum".
  ONNXWIRE_CHILDREN(13, StringStringEntryProto, external_data)
  // external_data_size() add_external_data() mutable_external_data() clear_external_data()

  /// EXTERNAL if `external_data` applies.
  ONNXWIRE_ENUM(14, DataLocation, data_location)
  // has_data_location() set_data_location() clear_data_location()

  /// Free keys and values for tools.
  ONNXWIRE_CHILDREN(16, StringStringEntryProto, metadata_props)
  // metadata_props_size() add_metadata_props() mutable_metadata_props() clear_metadata_props()
};

/// The part of a larger tensor that a TensorProto holds.
class TensorProto::Segment final : public detail::MessageOf<Segment, 1, 2> {
  ONNXWIRE_MESSAGE(Segment)

  /// Where the part starts in the whole.
  ONNXWIRE_NUMBER(1, std::int64_t, begin)  // has_begin() set_begin() clear_begin()

  /// Where the part ends in the whole.
  ONNXWIRE_NUMBER(2, std::int64_t, end)  // has_end() set_end() clear_end()
};

/// The non-zero elements of a tensor, and their positions.
class SparseTensorProto final : public detail::MessageOf<SparseTensorProto, 1, 2, 3> {
  ONNXWIRE_MESSAGE(SparseTensorProto)

  /// The elements that are stored, as a list. Its name is the sparse tensor's.
  ONNXWIRE_CHILD(1, TensorProto, values)  // has_values() mutable_values() clear_values()

  /// Their positions, ascending, as INT64: one flat index each, or one row of coordinates each.
  ONNXWIRE_CHILD(2, TensorProto, indices)  // has_indices() mutable_indices() clear_indices()

  /// The shape of the dense tensor.
  ONNXWIRE_NUMBERS(3, std::int64_t, dims)
  // dims_size() add_dims() set_dims() mutable_dims() clear_dims()
};

ONNXWIRE_ENUM_TABLE(TensorProto::DataType, "TensorProto.DataType", ONNXWIRE_TENSOR_DATA_TYPES);
ONNXWIRE_ENUM_TABLE(TensorProto::DataLocation, "TensorProto.DataLocation", ONNXWIRE_DATA_LOCATIONS);

}  // namespace onnxwire
