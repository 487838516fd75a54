// Dense and sparse tensors.
// Both tensor.hpp and the stand-in for onnx.pb.h make their classes from this list.

/// A shape, an element type, and elements in `raw_data`, one typed field, or another file.
class TensorProto final : public ONNXWIRE_BASE(TensorProto, 1, 2, 8, 9) {
  ONNXWIRE_MESSAGE(TensorProto)
  ONNXWIRE_NESTED_ENUM(DataType, ONNXWIRE_TENSOR_DATA_TYPES)
  ONNXWIRE_NESTED_ENUM(DataLocation, ONNXWIRE_DATA_LOCATIONS)
  ONNXWIRE_DECLARE_INNER(TensorProto, Segment)

  /// The shape, outermost axis first. None for a scalar.
  ONNXWIRE_NUMBERS(1, std::int64_t, dims, Dims)
  // dims_size() add_dims() set_dims() mutable_dims() clear_dims()

  /// A DataType. It is a plain integer, so a newer file may hold one that is not listed.
  ONNXWIRE_NUMBER(2, std::int32_t, data_type, DataType)
  // has_data_type() set_data_type() clear_data_type()

  /// Present if this is only a part of a tensor. Hardly any tool writes it.
  ONNXWIRE_CHILD(3, Segment, segment, Segment)  // has_segment() mutable_segment() clear_segment()

  /// The elements of FLOAT, or of COMPLEX64 as real and imaginary parts in turn.
  ONNXWIRE_WEIGHTS(4, float, float_data, FloatData, RepeatedFloats)
  // float_data_size() add_float_data() set_float_data() mutable_float_data() clear_float_data()

  /// The elements of BOOL, INT32 and narrower integers, or the bits of floats narrower than FLOAT.
  ONNXWIRE_WEIGHTS(5, std::int32_t, int32_data, Int32Data, Repeated)
  // int32_data_size() add_int32_data() set_int32_data() mutable_int32_data() clear_int32_data()

  /// The elements of STRING, which can be stored nowhere else.
  ONNXWIRE_BYTES_LIST(6, string_data, StringData)
  // string_data_size() add_string_data() set_string_data() mutable_string_data()
  // clear_string_data()

  /// The elements of INT64.
  ONNXWIRE_WEIGHTS(7, std::int64_t, int64_data, Int64Data, Repeated)
  // int64_data_size() add_int64_data() set_int64_data() mutable_int64_data() clear_int64_data()

  /// For an initializer, what nodes read it by.
  ONNXWIRE_STRING(8, name, Name)  // has_name() set_name() clear_name()

  /// The elements as little-endian bytes in row-major order, instead of a typed field.
  ONNXWIRE_RAW_DATA(9, raw_data, RawData)  // has_raw_data() set_raw_data() clear_raw_data()

  /// The elements of DOUBLE, or of COMPLEX128 as real and imaginary parts in turn.
  ONNXWIRE_WEIGHTS(10, double, double_data, DoubleData, RepeatedFloats)
  // double_data_size() add_double_data() set_double_data() mutable_double_data()
  // clear_double_data()

  /// The elements of UINT32 and UINT64.
  ONNXWIRE_WEIGHTS(11, std::uint64_t, uint64_data, Uint64Data, Repeated)
  // uint64_data_size() add_uint64_data() set_uint64_data() mutable_uint64_data()
  // clear_uint64_data()

  /// Notes for people, in Markdown.
  ONNXWIRE_STRING(12, doc_string, DocString)
  // has_doc_string() set_doc_string() clear_doc_string()

  /// Where the bytes are, if in another file: "location", "offset", "length" and "checksum".
  ONNXWIRE_CHILDREN(13, StringStringEntryProto, external_data, ExternalData)
  // external_data_size() add_external_data() mutable_external_data() clear_external_data()

  /// EXTERNAL if `external_data` applies.
  ONNXWIRE_ENUM(14, DataLocation, data_location, DataLocation)
  // has_data_location() set_data_location() clear_data_location()

  /// Free keys and values for tools.
  ONNXWIRE_CHILDREN(16, StringStringEntryProto, metadata_props, MetadataProps)
  // metadata_props_size() add_metadata_props() mutable_metadata_props() clear_metadata_props()
};

/// The part of a larger tensor that a TensorProto holds.
class ONNXWIRE_INNER(TensorProto, Segment) final
    : public ONNXWIRE_BASE(TensorProto::Segment, 1, 2) {
  ONNXWIRE_INNER_MESSAGE(TensorProto, Segment)

  /// Where the part starts in the whole.
  ONNXWIRE_NUMBER(1, std::int64_t, begin, Begin)  // has_begin() set_begin() clear_begin()

  /// Where the part ends in the whole.
  ONNXWIRE_NUMBER(2, std::int64_t, end, End)  // has_end() set_end() clear_end()
};

/// The non-zero elements of a tensor, and their positions.
class SparseTensorProto final : public ONNXWIRE_BASE(SparseTensorProto, 1, 2, 3) {
  ONNXWIRE_MESSAGE(SparseTensorProto)

  /// The elements that are stored, as a list. Its name is the sparse tensor's.
  ONNXWIRE_CHILD(1, TensorProto, values, Values)  // has_values() mutable_values() clear_values()

  /// Their positions, ascending, as INT64: one flat index each, or one row of coordinates each.
  ONNXWIRE_CHILD(2, TensorProto, indices, Indices)
  // has_indices() mutable_indices() clear_indices()

  /// The shape of the dense tensor.
  ONNXWIRE_NUMBERS(3, std::int64_t, dims, Dims)
  // dims_size() add_dims() set_dims() mutable_dims() clear_dims()
};
