#include "base/decimal.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <type_traits>

#include "onnxwire/error_text.hpp"

namespace onnxwire::detail {
namespace {

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

template <class Float>
int count_shortest_digits(Float value) {
  char text[32];
  char* end = std::to_chars(text, std::end(text), value, std::chars_format::scientific).ptr;
  return static_cast<int>(std::count_if(text, std::find(text, end, 'e'), is_decimal_digit));
}

bool spells_in_any_case(std::string_view word, std::string_view lower_case) {
  return std::equal(word.begin(), word.end(), lower_case.begin(), lower_case.end(),
                    [](char given, char wanted) { return (given | 0x20) == wanted; });
}

std::string_view take_decimal_digits(std::string_view& text) {
  const auto size = std::find_if_not(text.begin(), text.end(), is_decimal_digit) - text.begin();
  const std::string_view digits = text.substr(0, static_cast<std::size_t>(size));
  text.remove_prefix(digits.size());
  return digits;
}

/// What follows the `e` of a number.
std::optional<std::int64_t> parse_exponent(std::string_view text) {
  constexpr std::int64_t beyond_any_text = std::int64_t{1} << 56;
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const std::string_view digits = take_decimal_digits(text);
  if (digits.empty() || !text.empty()) return std::nullopt;
  std::int64_t exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + digit - '0', beyond_any_text);
  return negative ? -exponent : exponent;
}

template <class Float>
Float nearest_real(std::string_view whole, std::string_view fraction, std::int64_t exponent) {
  // Without a decimal point, the locale makes no difference.
  const std::string text =
      concat({whole, fraction, "e", exponent - static_cast<std::int64_t>(fraction.size())});
  if constexpr (std::is_same_v<Float, float>) {
    return std::strtof(text.c_str(), nullptr);
  } else {
    return read_double(text.c_str());
  }
}

}  // namespace

int shortest_digit_count(float value) { return count_shortest_digits(value); }
int shortest_digit_count(double value) { return count_shortest_digits(value); }

// libc++ 14 has no from_chars for floats. MinGW's strtod rounds twice, so where there is one,
// strtod is only asked for the zero or infinity beyond the range.
double read_double(const char* text) {
#if defined(__cpp_lib_to_chars) && !defined(_LIBCPP_VERSION)
  double value = 0;
  const std::string_view digits = text;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc())
    return value;
#endif
  return std::strtod(text, nullptr);
}

template <class Float>
std::optional<Float> parse_real(std::string_view word) {
  using Limits = std::numeric_limits<Float>;
  if (spells_in_any_case(word, "nan")) return Limits::quiet_NaN();
  if (spells_in_any_case(word, "inf") || spells_in_any_case(word, "infinity")) {
    return Limits::infinity();
  }

  if (word.ends_with('f') || word.ends_with('F')) word.remove_suffix(1);
  const std::string_view whole = take_decimal_digits(word);
  std::string_view fraction;
  if (word.starts_with('.')) {
    word.remove_prefix(1);
    fraction = take_decimal_digits(word);
  }
  const bool looks_octal = whole.size() > 1 && whole[0] == '0';
  if (looks_octal || (whole.empty() && fraction.empty())) return std::nullopt;
  if (word.empty()) return nearest_real<Float>(whole, fraction, 0);

  if (word[0] != 'e' && word[0] != 'E') return std::nullopt;
  const std::optional<std::int64_t> exponent = parse_exponent(word.substr(1));
  if (!exponent) return std::nullopt;
  return nearest_real<Float>(whole, fraction, *exponent);
}

template std::optional<float> parse_real(std::string_view word);
template std::optional<double> parse_real(std::string_view word);

}  // namespace onnxwire::detail
