#include "format/text/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <type_traits>

#include "base/decimal.hpp"
#include "onnxwire/detail/float_text.hpp"

namespace onnxwire::detail {
namespace {

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

/// The fewest significant digits that identify `value`.
template <class Float>
int digits_needed(Float value) {
  return std::isfinite(value) ? shortest_decimal(value).count : 0;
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
  // No tie between two doubles has this many digits, so later ones matter only as zero or not.
  constexpr std::ptrdiff_t deciding_digits = 770;
  constexpr std::int64_t out_of_range = 9999;
  char text[deciding_digits + 8];
  char* end = text;
  exponent -= static_cast<std::int64_t>(fraction.size());
  for (const std::string_view part : {whole, fraction}) {
    for (const char digit : part) {
      if (end - text == deciding_digits) {
        if (digit != '0') end[-1] = '1';
        ++exponent;
      } else if (end != text || digit != '0') {
        *end++ = digit;
      }
    }
  }
  if (end == text) return 0;
  *end++ = 'e';
  exponent = std::clamp(exponent, -out_of_range, out_of_range);
  *std::to_chars(end, std::end(text) - 1, exponent).ptr = '\0';
  if constexpr (std::is_same_v<Float, float>) {
    return std::strtof(text, nullptr);
  } else {
    return read_double(text);
  }
}

}  // namespace

void append_hex_digits(std::string& out, std::uint64_t value, int digits) {
  while (digits-- > 0) out += "0123456789abcdef"[(value >> (4 * digits)) & 0xf];
}

void append_rounded(std::string& out, double value, int digits) {
  if (!std::isfinite(value)) {
    out += std::isnan(value) ? "nan" : shortest_text(value);
    return;
  }
  const Decimal decimal = rounded_decimal(value, digits);
  if (decimal.exponent >= -4 && decimal.exponent < digits) return decimal.append_fixed(out);
  decimal.append_scientific(out);
}

void append_exactly(std::string& out, float value) {
  // protoc takes the underflow in reading a subnormal back as a failure.
  const bool six_will_do = std::fpclassify(value) != FP_SUBNORMAL && digits_needed(value) <= 6;
  append_rounded(out, value, six_will_do ? 6 : 9);
}

void append_exactly(std::string& out, double value) {
  append_rounded(out, value, digits_needed(value) <= 15 ? 15 : 17);
}

std::optional<std::uint64_t> parse_unsigned(std::string_view word) {
  int base = word.starts_with('0') ? 8 : 10;
  if (word.starts_with("0x") || word.starts_with("0X")) {
    base = 16;
    word.remove_prefix(2);
  }
  std::uint64_t value = 0;
  const char* end = word.data() + word.size();
  const std::from_chars_result read = std::from_chars(word.data(), end, value, base);
  if (read.ec != std::errc() || read.ptr != end) return std::nullopt;
  return value;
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

float round_to_float(double value) {
  using Limits = std::numeric_limits<float>;
  constexpr double halfway_past_largest = 0x1.ffffffp127;
  if (std::isnan(value) || std::abs(value) <= Limits::max()) return static_cast<float>(value);
  const float size = std::abs(value) <= halfway_past_largest ? Limits::max() : Limits::infinity();
  return value < 0 ? -size : size;
}

}  // namespace onnxwire::detail
