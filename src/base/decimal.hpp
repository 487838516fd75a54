// The decimal digits of floating-point numbers. Every float that becomes text goes through here.
#pragma once

#include <string>

namespace onnxwire::detail {

/// A finite number as d.ddd times a power of ten. Only zero has a last digit of zero.
struct Decimal {
  static constexpr int most_digits = 24;

  bool negative = false;
  char digits[most_digits] = {};
  int count = 0;
  int exponent = 0;

  /// Such as "1250" and "0.0125".
  void append_fixed(std::string& out) const;
  /// Such as "1.25e+03".
  void append_scientific(std::string& out) const;

  bool operator==(const Decimal&) const = default;
};

/// The double nearest to `text`, which is digits, `e` and an exponent. It has no decimal point, as
/// that is all that a locale could change.
double read_double(const char* text);

/// The fewest digits that identify `value`, which must be finite.
Decimal shortest_decimal(float value);
Decimal shortest_decimal(double value);

/// Rounded to `digits`, from 1 to `most_digits`. `value` must be finite.
Decimal rounded_decimal(double value, int digits);

/// The same by way of the C library, which is slower. The three above use these where the standard
/// library may lack std::to_chars for floats.
Decimal shortest_decimal_by_printf(double value, bool as_float);
Decimal rounded_decimal_by_printf(double value, int digits);

}  // namespace onnxwire::detail
