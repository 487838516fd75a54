#include "base/decimal.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <string_view>

namespace onnxwire::detail {
namespace {

/// Reads what `%e` prints, whatever the locale put for a decimal point.
Decimal decimal_printed_as(std::string_view text) {
  Decimal decimal;
  decimal.negative = text.starts_with('-');
  const std::size_t mark = text.rfind('e');
  std::string_view mantissa = text.substr(0, mark);
  const std::size_t last = mantissa.find_last_of("123456789");
  mantissa = last == std::string_view::npos ? "0" : mantissa.substr(0, last + 1);
  for (const char c : mantissa) {
    if (c >= '0' && c <= '9') decimal.digits[decimal.count++] = c;
  }
  const std::string_view exponent = text.substr(mark + (text[mark + 1] == '+' ? 2 : 1));
  std::from_chars(exponent.data(), exponent.data() + exponent.size(), decimal.exponent);
  return decimal;
}

double magnitude_of(const Decimal& decimal, bool as_float) {
  char text[Decimal::most_digits + 8] = {};
  char* end = std::copy_n(decimal.digits, decimal.count, text);
  *end++ = 'e';
  std::to_chars(end, std::end(text) - 1, decimal.exponent + 1 - decimal.count);
  return as_float ? std::strtof(text, nullptr) : read_double(text);
}

/// The next number of `digits` digits, away from zero.
Decimal next_decimal(Decimal decimal, int digits) {
  while (decimal.count < digits) decimal.digits[decimal.count++] = '0';
  while (decimal.count > 0 && decimal.digits[decimal.count - 1] == '9') {
    decimal.digits[--decimal.count] = '\0';
  }
  if (decimal.count == 0) {
    decimal.digits[decimal.count++] = '0';
    ++decimal.exponent;
  }
  ++decimal.digits[decimal.count - 1];
  return decimal;
}

}  // namespace

Decimal rounded_decimal_by_printf(double value, int digits) {
  char text[2 * Decimal::most_digits];
  static_cast<void>(std::snprintf(text, sizeof text, "%.*e", digits - 1, value));
  return decimal_printed_as(text);
}

Decimal shortest_decimal_by_printf(double value, bool as_float) {
  // Rounding a normal number to 6 or 15 digits finds any shorter spelling, followed by zeros.
  const bool normal = as_float ? std::isnormal(static_cast<float>(value)) : std::isnormal(value);
  const int always_enough = as_float ? 9 : 17;
  for (int digits = !normal ? 1 : as_float ? 6 : 15; digits < always_enough; ++digits) {
    const Decimal nearest = rounded_decimal_by_printf(value, digits);
    const double read_back = magnitude_of(nearest, as_float);
    if (read_back == std::abs(value)) return nearest;
    // Numbers lie twice as far apart above a power of two as below it, so a farther one may do.
    const Decimal above = next_decimal(nearest, digits);
    if (magnitude_of(above, as_float) == std::abs(value)) return above;
  }
  return rounded_decimal_by_printf(value, always_enough);
}

// libc++ keeps these in its shared library, and the system that a program runs on may be older.
#if defined(__cpp_lib_to_chars) && !defined(_LIBCPP_VERSION)

namespace {

template <class Float, class... Precision>
Decimal decimal_by_to_chars(Float value, Precision... precision) {
  char text[2 * Decimal::most_digits];
  const char* end =
      std::to_chars(text, std::end(text), value, std::chars_format::scientific, precision...).ptr;
  return decimal_printed_as({text, static_cast<std::size_t>(end - text)});
}

}  // namespace

// MinGW's strtod rounds twice, so it is only asked for the zero or infinity beyond the range.
double read_double(const char* text) {
  double value = 0;
  const std::string_view digits = text;
  const std::errc fault = std::from_chars(digits.data(), digits.data() + digits.size(), value).ec;
  return fault == std::errc() ? value : std::strtod(text, nullptr);
}

Decimal shortest_decimal(float value) { return decimal_by_to_chars(value); }
Decimal shortest_decimal(double value) { return decimal_by_to_chars(value); }
Decimal rounded_decimal(double value, int digits) { return decimal_by_to_chars(value, digits - 1); }

#else

double read_double(const char* text) { return std::strtod(text, nullptr); }

Decimal shortest_decimal(float value) { return shortest_decimal_by_printf(value, true); }
Decimal shortest_decimal(double value) { return shortest_decimal_by_printf(value, false); }
Decimal rounded_decimal(double value, int digits) {
  return rounded_decimal_by_printf(value, digits);
}

#endif

void Decimal::append_fixed(std::string& out) const {
  if (negative) out += '-';
  const int lowest_power = std::min(exponent + 1 - count, 0);
  for (int power = std::max(exponent, 0); power >= lowest_power; --power) {
    const int index = exponent - power;
    if (power == -1) out += '.';
    out += index >= 0 && index < count ? digits[index] : '0';
  }
}

void Decimal::append_scientific(std::string& out) const {
  Decimal mantissa = *this;
  mantissa.exponent = 0;
  mantissa.append_fixed(out);
  out += exponent < 0 ? "e-" : "e+";
  if (std::abs(exponent) < 10) out += '0';
  out += std::to_string(std::abs(exponent));
}

}  // namespace onnxwire::detail
