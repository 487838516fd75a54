#include "tensor/element_types.hpp"

#include <iterator>

#include "onnxwire/error_text.hpp"

namespace onnxwire {
namespace detail {
namespace {

constexpr ElementType signed_type(int bits, TypedField field = TypedField::int32_data) {
  return {ElementKind::signed_integer, bits, field};
}

constexpr ElementType unsigned_type(int bits, TypedField field = TypedField::int32_data) {
  return {ElementKind::unsigned_integer, bits, field};
}

constexpr ElementType narrow_float(int bits, FloatFormat format) {
  return {ElementKind::floating, bits, TypedField::int32_data, format};
}

constexpr FloatFormat binary32 = {8, 23, 127};
constexpr FloatFormat binary64 = {11, 52, 1023};

/// By TensorProto::DataType.
constexpr ElementType element_types[] = {
    {},                                                              // UNDEFINED
    {ElementKind::floating, 32, TypedField::float_data, binary32},   // FLOAT
    unsigned_type(8),                                                // UINT8
    signed_type(8),                                                  // INT8
    unsigned_type(16),                                               // UINT16
    signed_type(16),                                                 // INT16
    signed_type(32),                                                 // INT32
    signed_type(64, TypedField::int64_data),                         // INT64
    {ElementKind::string, 0, TypedField::string_data},               // STRING
    {ElementKind::boolean, 8, TypedField::int32_data},               // BOOL
    narrow_float(16, {5, 10, 15}),                                   // FLOAT16
    {ElementKind::floating, 64, TypedField::double_data, binary64},  // DOUBLE
    unsigned_type(32, TypedField::uint64_data),                      // UINT32
    unsigned_type(64, TypedField::uint64_data),                      // UINT64
    {ElementKind::complex, 64, TypedField::float_data, binary32},    // COMPLEX64
    {ElementKind::complex, 128, TypedField::double_data, binary64},  // COMPLEX128
    narrow_float(16, {8, 7, 127}),                                   // BFLOAT16
    narrow_float(8, {4, 3, 7, Specials::nan_on_top}),                // FLOAT8E4M3FN
    narrow_float(8, {4, 3, 8, Specials::nan_for_minus_zero}),        // FLOAT8E4M3FNUZ
    narrow_float(8, {5, 2, 15}),                                     // FLOAT8E5M2
    narrow_float(8, {5, 2, 16, Specials::nan_for_minus_zero}),       // FLOAT8E5M2FNUZ
    unsigned_type(4),                                                // UINT4
    signed_type(4),                                                  // INT4
    narrow_float(4, {2, 1, 1, Specials::none}),                      // FLOAT4E2M1
    narrow_float(8, {8, 0, 127, Specials::powers_of_two}),           // FLOAT8E8M0
    unsigned_type(2),                                                // UINT2
    signed_type(2),                                                  // INT2
    narrow_float(6, {2, 3, 1, Specials::none}),                      // FLOAT6E2M3
    narrow_float(6, {3, 2, 3, Specials::none}),                      // FLOAT6E3M2
};
static_assert(std::ssize(element_types) == enum_max<TensorProto::DataType>() + 1);

}  // namespace

const ElementType& element_type(std::int32_t data_type) noexcept {
  const bool known = data_type >= 0 && data_type < std::ssize(element_types);
  return element_types[known ? data_type : 0];
}

}  // namespace detail

std::string data_type_name(std::int32_t data_type) {
  const std::string_view name = enum_name(static_cast<TensorProto::DataType>(data_type));
  return name.empty() ? concat({"type ", data_type}) : std::string(name);
}

ElementKind element_kind(std::int32_t data_type) noexcept {
  return detail::element_type(data_type).kind;
}

int element_bits(std::int32_t data_type) noexcept { return detail::element_type(data_type).bits; }

}  // namespace onnxwire
