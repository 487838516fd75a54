// What there is to know about each element type.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "onnxwire/element.hpp"

namespace onnxwire::detail {

/// Which codes of a floating-point format are not finite numbers.
enum class Specials : std::uint8_t {
  ieee,        ///< The highest exponent holds the infinities and NaNs.
  nan_on_top,  ///< Only the highest magnitude is NaN.
  nan_for_minus_zero,
  none,
  powers_of_two,  ///< No sign, mantissa or zero, and the highest code is NaN.
};

struct FloatFormat {
  int exponent_bits = 0;
  int mantissa_bits = 0;
  int bias = 0;
  Specials specials = Specials::ieee;
};

/// The number of the TensorProto field that holds a type's values.
enum class TypedField : std::uint8_t {
  none = 0,
  float_data = 4,
  int32_data = 5,
  string_data = 6,
  int64_data = 7,
  double_data = 10,
  uint64_data = 11,
};

struct ElementType {
  ElementKind kind = ElementKind::unknown;
  int bits = 0;
  TypedField field = TypedField::none;
  FloatFormat format = {};  ///< Of a floating-point number, or of each half of a complex one.

  /// A complex element is two scalars; any other is one.
  constexpr int scalars() const { return kind == ElementKind::complex ? 2 : 1; }
  constexpr int scalar_bits() const { return bits / scalars(); }
  constexpr bool is_numeric() const { return bits != 0; }

  /// `count` must come from `checked_element_count`, so that this cannot overflow.
  constexpr std::uint64_t bytes_for(std::uint64_t count) const {
    const auto width = static_cast<std::uint64_t>(bits);
    return count / 8 * width + (count % 8 * width + 7) / 8;
  }
};

/// A type that this release lacks has `ElementKind::unknown`.
const ElementType& element_type(std::int32_t data_type) noexcept;

}  // namespace onnxwire::detail
