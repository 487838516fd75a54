#include "tensor/small_float.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace onnxwire {
namespace detail {
namespace {

constexpr int double_mantissa_bits = 52;
constexpr int double_bias = 1023;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + double_bias)
                               << double_mantissa_bits);
}

std::uint32_t sign_bit(const FloatFormat& format) {
  return 1U << (format.exponent_bits + format.mantissa_bits);
}

/// Magnitudes up to this code are finite.
std::uint32_t largest_finite(const FloatFormat& format) {
  const std::uint32_t highest = sign_bit(format) - 1;
  if (format.specials == Specials::ieee) return highest - (1U << format.mantissa_bits);
  const bool nan_on_top =
      format.specials == Specials::nan_on_top || format.specials == Specials::powers_of_two;
  return nan_on_top ? highest - 1 : highest;
}

/// The code of the nearest magnitude, as though the exponent had no upper limit.
std::uint64_t round_magnitude(const FloatFormat& format, double magnitude) {
  const auto bits = std::bit_cast<std::uint64_t>(magnitude);
  const int exponent = static_cast<int>(bits >> double_mantissa_bits) - double_bias + format.bias;
  const int dropped = double_mantissa_bits - format.mantissa_bits + std::max(0, 1 - exponent);
  if (dropped > double_mantissa_bits + 1) return 0;

  const std::uint64_t leading_one = std::uint64_t{1} << double_mantissa_bits;
  const std::uint64_t significand = leading_one | (bits & (leading_one - 1));
  const std::uint64_t just_under_half = (std::uint64_t{1} << (dropped - 1)) - 1;
  const std::uint64_t kept =
      (significand + just_under_half + (significand >> dropped & 1)) >> dropped;
  // A normal number's leading one, and any carry from rounding, add to the exponent.
  return (static_cast<std::uint64_t>(std::max(0, exponent - 1)) << format.mantissa_bits) + kept;
}

std::uint32_t encode_power_of_two(const FloatFormat& format, double value, Overflow overflow) {
  const std::uint32_t nan = sign_bit(format) - 1;
  if (std::isnan(value)) return nan;
  if (std::signbit(value) || is_zero(value)) return overflow == Overflow::saturate ? 0 : nan;
  // Code 0 is a power of two, not zero, but rounding treats it as zero's place, as ml_dtypes does.
  const std::uint64_t code = round_magnitude(format, value);
  if (code < nan) return static_cast<std::uint32_t>(code);
  return overflow == Overflow::saturate ? nan - 1 : nan;
}

std::uint32_t encode_nan(const FloatFormat& format, std::uint32_t sign) {
  switch (format.specials) {
    case Specials::ieee:
      return sign | (largest_finite(format) + 1) | 1U << (format.mantissa_bits - 1);
    case Specials::nan_on_top:
      return sign | (largest_finite(format) + 1);
    case Specials::nan_for_minus_zero:
      return sign_bit(format);
    default:
      return sign ^ sign_bit(format);
  }
}

}  // namespace

double decode_small_float(const FloatFormat& format, std::uint32_t code) noexcept {
  const std::uint32_t magnitude = code & (sign_bit(format) - 1);
  const double sign = (code & sign_bit(format)) != 0 ? -1 : 1;
  if (magnitude > largest_finite(format)) {
    const bool infinite =
        format.specials == Specials::ieee && magnitude == largest_finite(format) + 1;
    return std::copysign(infinite ? std::numeric_limits<double>::infinity() : not_a_number, sign);
  }
  if (format.specials == Specials::nan_for_minus_zero && code == sign_bit(format)) {
    return std::copysign(not_a_number, sign);
  }

  const int exponent = static_cast<int>(magnitude >> format.mantissa_bits);
  if (format.specials == Specials::powers_of_two) return power_of_two(exponent - format.bias);
  const std::uint32_t leading_one = 1U << format.mantissa_bits;
  const std::uint32_t significand =
      (magnitude & (leading_one - 1)) | (exponent != 0 ? leading_one : 0);
  return sign * significand *
         power_of_two(std::max(exponent, 1) - format.bias - format.mantissa_bits);
}

std::uint32_t encode_small_float(const FloatFormat& format, double value,
                                 Overflow overflow) noexcept {
  if (format.specials == Specials::powers_of_two)
    return encode_power_of_two(format, value, overflow);
  const std::uint32_t sign = std::signbit(value) ? sign_bit(format) : 0;
  if (std::isnan(value)) return encode_nan(format, sign);

  const std::uint64_t magnitude = round_magnitude(format, std::fabs(value));
  if (magnitude == 0 && format.specials == Specials::nan_for_minus_zero) return 0;
  const std::uint32_t largest = largest_finite(format);
  if (magnitude <= largest) return sign | static_cast<std::uint32_t>(magnitude);
  if (overflow == Overflow::saturate || format.specials == Specials::none) return sign | largest;
  return format.specials == Specials::ieee ? sign | (largest + 1) : encode_nan(format, sign);
}

}  // namespace detail

double largest_float(std::int32_t data_type) noexcept {
  const detail::ElementType& type = detail::element_type(data_type);
  if (type.kind != ElementKind::floating) return 0;
  if (type.bits == 64) return std::numeric_limits<double>::max();
  return detail::decode_small_float(type.format, detail::largest_finite(type.format));
}

}  // namespace onnxwire
