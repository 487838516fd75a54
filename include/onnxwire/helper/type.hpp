// Making types, and the values that have them.
#pragma once

#include <cstdint>
#include <string_view>

#include "onnxwire/helper/shape.hpp"

namespace onnxwire {

ONNXWIRE_API Document<TypeProto> make_tensor_type_proto(std::int32_t elem_type, const Shape& shape);
ONNXWIRE_API Document<TypeProto> make_sparse_tensor_type_proto(std::int32_t elem_type,
                                                               const Shape& shape);
ONNXWIRE_API Document<TypeProto> make_sequence_type_proto(const TypeProto& elem_type);
ONNXWIRE_API Document<TypeProto> make_optional_type_proto(const TypeProto& elem_type);
ONNXWIRE_API Document<TypeProto> make_map_type_proto(std::int32_t key_type,
                                                     const TypeProto& value_type);

ONNXWIRE_API Document<ValueInfoProto> make_value_info(std::string_view name, const TypeProto& type,
                                                      std::string_view doc_string = {});

/// A name with no type.
ONNXWIRE_API Document<ValueInfoProto> make_empty_tensor_value_info(std::string_view name);

///     make_tensor_value_info("x", TensorProto::FLOAT, {"batch", 3, unknown_dim})
ONNXWIRE_API Document<ValueInfoProto> make_tensor_value_info(std::string_view name,
                                                             std::int32_t elem_type,
                                                             const Shape& shape,
                                                             std::string_view doc_string = {});

ONNXWIRE_API Document<ValueInfoProto> make_sparse_tensor_value_info(
    std::string_view name, std::int32_t elem_type, const Shape& shape,
    std::string_view doc_string = {});

/// A sequence of tensors, each of this type and shape.
ONNXWIRE_API Document<ValueInfoProto> make_tensor_sequence_value_info(
    std::string_view name, std::int32_t elem_type, const Shape& shape,
    std::string_view doc_string = {});

}  // namespace onnxwire
