#include "format/text/numbers.hpp"

#include <charconv>
#include <cmath>
#include <iterator>
#include <limits>

namespace onnxwire::detail {
void append_hex_digits(std::string& out, std::uint64_t value, int digits) {
  while (digits-- > 0) out += "0123456789abcdef"[(value >> (4 * digits)) & 0xf];
}

void append_rounded(std::string& out, double value, int digits) {
  if (std::isnan(value)) {
    out += "nan";
    return;
  }
  char text[32];
  out.append(text,
             std::to_chars(text, std::end(text), value, std::chars_format::general, digits).ptr);
}

void append_exactly(std::string& out, float value) {
  // protoc takes the underflow in reading a subnormal back as a failure.
  const bool six_will_do =
      std::fpclassify(value) != FP_SUBNORMAL && shortest_digit_count(value) <= 6;
  append_rounded(out, value, six_will_do ? 6 : 9);
}

void append_exactly(std::string& out, double value) {
  append_rounded(out, value, shortest_digit_count(value) <= 15 ? 15 : 17);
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

float round_to_float(double value) {
  using Limits = std::numeric_limits<float>;
  constexpr double halfway_past_largest = 0x1.ffffffp127;
  if (std::isnan(value) || std::abs(value) <= Limits::max()) return static_cast<float>(value);
  const float size = std::abs(value) <= halfway_past_largest ? Limits::max() : Limits::infinity();
  return value < 0 ? -size : size;
}

}  // namespace onnxwire::detail
