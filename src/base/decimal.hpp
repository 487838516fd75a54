// The decimal digits of floating-point numbers, the same in every locale.
#pragma once

#include <optional>
#include <string_view>

namespace onnxwire::detail {

/// The fewest significant digits that identify `value`. Zero if it is not finite.
int shortest_digit_count(float value);
int shortest_digit_count(double value);

/// The double nearest to `text`, which is digits, `e` and an exponent. It has no decimal point, as
/// that is all that a locale could change.
double read_double(const char* text);

/// A decimal number with no sign and an optional `f` after it, or `inf`, `infinity` or `nan` in any
/// case. It is rounded once, to the nearest float or double, which may be infinity.
template <class Float = double>
std::optional<Float> parse_real(std::string_view word);

}  // namespace onnxwire::detail
