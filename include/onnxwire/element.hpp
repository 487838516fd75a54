// The element types of tensors, their C++ counterparts, and conversion between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "onnxwire/bytes.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/tensor.hpp"

namespace onnxwire {

namespace detail {

template <TensorProto::DataType Type, class Bits>
struct EncodedFloat {
  static constexpr TensorProto::DataType data_type = Type;
  Bits bits;

  friend constexpr bool operator==(EncodedFloat a, EncodedFloat b) { return a.bits == b.bits; }
};

template <class Float>
struct ComplexPair {
  static constexpr TensorProto::DataType data_type =
      sizeof(Float) == 4 ? TensorProto::COMPLEX64 : TensorProto::COMPLEX128;
  Float real;
  Float imag;
};

}  // namespace detail

// Floating-point numbers that C++20 has no type for. Each is a struct of one integer, `bits`.
using Float16 = detail::EncodedFloat<TensorProto::FLOAT16, std::uint16_t>;
using BFloat16 = detail::EncodedFloat<TensorProto::BFLOAT16, std::uint16_t>;
using Float8E4M3FN = detail::EncodedFloat<TensorProto::FLOAT8E4M3FN, std::uint8_t>;
using Float8E4M3FNUZ = detail::EncodedFloat<TensorProto::FLOAT8E4M3FNUZ, std::uint8_t>;
using Float8E5M2 = detail::EncodedFloat<TensorProto::FLOAT8E5M2, std::uint8_t>;
using Float8E5M2FNUZ = detail::EncodedFloat<TensorProto::FLOAT8E5M2FNUZ, std::uint8_t>;
using Float8E8M0 = detail::EncodedFloat<TensorProto::FLOAT8E8M0, std::uint8_t>;

// Structs of `real` and `imag`, which spare this header the compile time of <complex>.
// `std::complex` works wherever they do.
using Complex64 = detail::ComplexPair<float>;
using Complex128 = detail::ComplexPair<double>;

namespace detail {

template <class T>
constexpr TensorProto::DataType find_data_type() {
  using P = TensorProto;
  if constexpr (std::is_same_v<T, bool>) {
    return P::BOOL;
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, char> && sizeof(T) <= 8) {
    constexpr P::DataType by_sign_and_size[2][4] = {{P::UINT8, P::UINT16, P::UINT32, P::UINT64},
                                                    {P::INT8, P::INT16, P::INT32, P::INT64}};
    return by_sign_and_size[std::is_signed_v<T> ? 1 : 0][std::countr_zero(sizeof(T))];
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return sizeof(T) == 4 ? P::FLOAT : P::DOUBLE;
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    return P::STRING;
  } else if constexpr (requires { T::data_type + 0; }) {
    return T::data_type;
  } else if constexpr (requires(T number) { number.imag(); }) {
    constexpr P::DataType part = find_data_type<typename T::value_type>();
    return part == P::FLOAT ? P::COMPLEX64 : part == P::DOUBLE ? P::COMPLEX128 : P::UNDEFINED;
  } else {
    return P::UNDEFINED;
  }
}

template <TensorProto::DataType Type, class First, class... Rest>
auto find_cpp_type() {
  if constexpr (find_data_type<First>() == Type) {
    return First();
  } else {
    static_assert(sizeof...(Rest) > 0, "types narrower than a byte have no C++ counterpart");
    return find_cpp_type<Type, Rest...>();
  }
}

}  // namespace detail

/// An array of C++ values whose type is known only at run time, in the machine's byte order.
struct Elements {
  TensorProto::DataType type;
  const void* data;
  std::size_t count;
};

/// A C++ type that stands for an element type.
template <class T>
concept TensorElement = detail::find_data_type<T>()
!= TensorProto::UNDEFINED;

/// `data_type_of<float>` is `TensorProto::FLOAT`.
template <TensorElement T>
inline constexpr TensorProto::DataType data_type_of = detail::find_data_type<T>();

/// `CppType<TensorProto::FLOAT>` is `float`.
template <TensorProto::DataType Type>
using CppType =
    decltype(detail::find_cpp_type<Type, float, double, bool, std::int8_t, std::int16_t,
                                   std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                                   std::uint32_t, std::uint64_t, std::string_view, Complex64,
                                   Complex128, Float16, BFloat16, Float8E4M3FN, Float8E4M3FNUZ,
                                   Float8E5M2, Float8E5M2FNUZ, Float8E8M0>());

enum class ElementKind {
  unknown,  ///< UNDEFINED, or a type that is newer than this release.
  boolean,
  signed_integer,
  unsigned_integer,
  floating,
  complex,
  string,
};

ONNXWIRE_API ElementKind element_kind(std::int32_t data_type) noexcept;

/// Such as "FLOAT", or "type 99".
ONNXWIRE_API std::string data_type_name(std::int32_t data_type);

/// The size of one element in `raw_data`. Zero for strings and unknown types.
ONNXWIRE_API int element_bits(std::int32_t data_type) noexcept;

/// The largest finite value of a floating-point type. Zero for any other type.
ONNXWIRE_API double largest_float(std::int32_t data_type) noexcept;

/// What becomes of a number beyond the range of a narrow floating-point type.
enum class Overflow {
  /// Infinity, or NaN in types that lack it, or the largest value in types that lack both. This is
  /// what numpy and ml_dtypes do.
  standard,
  /// The largest finite value of the same sign.
  saturate,
};

/// Converts an array of values to `data_type`, laid out as `raw_data` holds it.
///
/// Floating-point results round to nearest, ties to even. Integer results drop any fraction, and a
/// value that then does not fit is an error. A complex number is two real ones in a row.
ONNXWIRE_API Result<Bytes> encode_elements(std::int32_t data_type, Elements values,
                                           Overflow overflow = Overflow::standard);

template <detail::Contiguous Values>
requires TensorElement<detail::ElementOf<Values>> Result<Bytes> encode_elements(
    std::int32_t data_type, const Values& values, Overflow overflow = Overflow::standard) {
  const Elements elements = {data_type_of<detail::ElementOf<Values>>, values.data(), values.size()};
  return encode_elements(data_type, elements, overflow);
}

}  // namespace onnxwire
