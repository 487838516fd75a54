#include "onnxwire/helper/type.hpp"

namespace onnxwire {
namespace {

template <class DenseOrSparse>
void describe_tensor_type(DenseOrSparse& type, std::int32_t elem_type, const Shape& shape) {
  type.set_elem_type(elem_type);
  if (const TensorShapeProto* known = detail::proto_of(shape))
    type.mutable_shape()->merge_from(*known);
}

}  // namespace

Document<TypeProto> make_tensor_type_proto(std::int32_t elem_type, const Shape& shape) {
  Document<TypeProto> type;
  describe_tensor_type(*type->mutable_tensor_type(), elem_type, shape);
  return type;
}

Document<TypeProto> make_sparse_tensor_type_proto(std::int32_t elem_type, const Shape& shape) {
  Document<TypeProto> type;
  describe_tensor_type(*type->mutable_sparse_tensor_type(), elem_type, shape);
  return type;
}

Document<TypeProto> make_sequence_type_proto(const TypeProto& elem_type) {
  Document<TypeProto> type;
  type->mutable_sequence_type()->mutable_elem_type()->merge_from(elem_type);
  return type;
}

Document<TypeProto> make_optional_type_proto(const TypeProto& elem_type) {
  Document<TypeProto> type;
  type->mutable_optional_type()->mutable_elem_type()->merge_from(elem_type);
  return type;
}

Document<TypeProto> make_map_type_proto(std::int32_t key_type, const TypeProto& value_type) {
  Document<TypeProto> type;
  type->mutable_map_type()->set_key_type(key_type);
  type->mutable_map_type()->mutable_value_type()->merge_from(value_type);
  return type;
}

Document<ValueInfoProto> make_empty_tensor_value_info(std::string_view name) {
  Document<ValueInfoProto> value;
  value->set_name(name);
  return value;
}

Document<ValueInfoProto> make_value_info(std::string_view name, const TypeProto& type,
                                         std::string_view doc_string) {
  Document<ValueInfoProto> value = make_empty_tensor_value_info(name);
  value->mutable_type()->merge_from(type);
  if (!doc_string.empty()) value->set_doc_string(doc_string);
  return value;
}

Document<ValueInfoProto> make_tensor_value_info(std::string_view name, std::int32_t elem_type,
                                                const Shape& shape, std::string_view doc_string) {
  return make_value_info(name, make_tensor_type_proto(elem_type, shape), doc_string);
}

Document<ValueInfoProto> make_sparse_tensor_value_info(std::string_view name,
                                                       std::int32_t elem_type, const Shape& shape,
                                                       std::string_view doc_string) {
  return make_value_info(name, make_sparse_tensor_type_proto(elem_type, shape), doc_string);
}

Document<ValueInfoProto> make_tensor_sequence_value_info(std::string_view name,
                                                         std::int32_t elem_type, const Shape& shape,
                                                         std::string_view doc_string) {
  return make_value_info(name, make_sequence_type_proto(make_tensor_type_proto(elem_type, shape)),
                         doc_string);
}

}  // namespace onnxwire
