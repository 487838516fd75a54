#include "onnxwire/helper/dtype.hpp"

#include <array>
#include <iterator>

#include "tensor/shape.hpp"

namespace onnxwire {
namespace {

/// By TensorProto::DataType.
constexpr std::string_view numpy_type_names[] = {
    "",
    "float32",
    "uint8",
    "int8",
    "uint16",
    "int16",
    "int32",
    "int64",
    "object",
    "bool",
    "float16",
    "float64",
    "uint32",
    "uint64",
    "complex64",
    "complex128",
    "bfloat16",
    "float8_e4m3fn",
    "float8_e4m3fnuz",
    "float8_e5m2",
    "float8_e5m2fnuz",
    "uint4",
    "int4",
    "float4_e2m1fn",
    "float8_e8m0fnu",
    "uint2",
    "int2",
    "float6_e2m3fn",
    "float6_e3m2fn",
};
static_assert(std::ssize(numpy_type_names) == enum_max<TensorProto::DataType>() + 1);

constexpr auto defined_data_types = [] {
  std::array<TensorProto::DataType, enum_max<TensorProto::DataType>()> types = {};
  int number = 0;
  for (TensorProto::DataType& type : types) type = static_cast<TensorProto::DataType>(++number);
  return types;
}();

bool is_defined_data_type(std::int32_t data_type) {
  return element_kind(data_type) != ElementKind::unknown;
}

}  // namespace

std::span<const TensorProto::DataType> get_all_tensor_dtypes() noexcept {
  return defined_data_types;
}

std::string_view tensor_dtype_to_field(std::int32_t data_type) noexcept {
  const FieldDescriptor* field = detail::typed_field_of(detail::element_type(data_type));
  return field != nullptr ? field->name : "";
}

TensorProto::DataType tensor_dtype_to_storage_tensor_dtype(std::int32_t data_type) noexcept {
  switch (detail::element_type(data_type).field) {
    case detail::TypedField::float_data:
      return TensorProto::FLOAT;
    case detail::TypedField::int32_data:
      return TensorProto::INT32;
    case detail::TypedField::string_data:
      return TensorProto::STRING;
    case detail::TypedField::int64_data:
      return TensorProto::INT64;
    case detail::TypedField::double_data:
      return TensorProto::DOUBLE;
    case detail::TypedField::uint64_data:
      return TensorProto::UINT64;
    case detail::TypedField::none:
      break;
  }
  return TensorProto::UNDEFINED;
}

std::string tensor_dtype_to_string(std::int32_t data_type) {
  return is_defined_data_type(data_type) ? "TensorProto." + data_type_name(data_type) : "";
}

std::string_view tensor_dtype_to_np_dtype(std::int32_t data_type) noexcept {
  return numpy_type_names[is_defined_data_type(data_type) ? data_type : 0];
}

TensorProto::DataType np_dtype_to_tensor_dtype(std::string_view name) noexcept {
  for (const TensorProto::DataType type : defined_data_types) {
    if (numpy_type_names[type] == name) return type;
  }
  const bool is_text =
      name.starts_with("str") && name.find_first_not_of("0123456789", 3) == std::string_view::npos;
  return is_text ? TensorProto::STRING : TensorProto::UNDEFINED;
}

}  // namespace onnxwire
