#include "types.hpp"

#include "format.hpp"
#include "onnxwire/escape.hpp"

namespace onnxwire::cli {
namespace {

using Dimension = TensorShapeProto::Dimension;

/// Null unless the type is a tensor's, and its rank is known.
const TensorShapeProto* shape_of(const TypeProto& type) {
  if (type.tensor_type().has_shape()) return &type.tensor_type().shape();
  return type.sparse_tensor_type().has_shape() ? &type.sparse_tensor_type().shape() : nullptr;
}

std::string shape_text(const TypeProto& type) {
  const TensorShapeProto* shape = shape_of(type);
  if (shape == nullptr) return "";
  return bracketed(shape->dim(), [](const Dimension& dim) {
    if (dim.has_dim_value()) return std::to_string(dim.dim_value());
    return std::string(dim.dim_param().empty() ? "?" : dim.dim_param());
  });
}

}  // namespace

std::string type_text(const TypeProto& type) {
  switch (type.value_case()) {
    case TypeProto::kTensorType:
      return data_type_name(type.tensor_type().elem_type()) + shape_text(type);
    case TypeProto::kSparseTensorType:
      return "sparse<" + data_type_name(type.sparse_tensor_type().elem_type()) + shape_text(type) +
             ">";
    case TypeProto::kSequenceType:
      return "sequence<" + type_text(type.sequence_type().elem_type()) + ">";
    case TypeProto::kOptionalType:
      return "optional<" + type_text(type.optional_type().elem_type()) + ">";
    case TypeProto::kMapType:
      return "map<" + data_type_name(type.map_type().key_type()) + ", " +
             type_text(type.map_type().value_type()) + ">";
    case TypeProto::kOpaqueType:
      return "opaque<" + std::string(type.opaque_type().domain()) + ", " +
             std::string(type.opaque_type().name()) + ">";
    default:
      return "?";
  }
}

std::string value_json(const ValueInfoProto& value) {
  const auto dim_json = [](const Dimension& dim) {
    if (dim.has_dim_value()) return std::to_string(dim.dim_value());
    return dim.has_dim_param() ? quote_for_json(dim.dim_param()) : "null";
  };
  const TypeProto& type = value.type();
  const TensorShapeProto* shape = shape_of(type);
  const bool dense = type.has_tensor_type();
  const std::int32_t dtype =
      dense ? type.tensor_type().elem_type() : type.sparse_tensor_type().elem_type();
  return json_object({
      {"name", quote_for_json(value.name())},
      {"type", quote_for_json(type_text(type))},
      {"dtype",
       dense || type.has_sparse_tensor_type() ? quote_for_json(data_type_name(dtype)) : "null"},
      {"shape", shape != nullptr ? bracketed(shape->dim(), dim_json) : "null"},
  });
}

}  // namespace onnxwire::cli
