#include "format/json/base64.hpp"

#include <array>
#include <cstdint>

namespace onnxwire::detail {
namespace {

constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

constexpr std::uint8_t no_base64_digit = 0xff;
constexpr auto base64_values = [] {
  std::array<std::uint8_t, 256> values = {};
  values.fill(no_base64_digit);
  for (std::uint8_t i = 0; i < 64; ++i) values[static_cast<std::uint8_t>(base64_digits[i])] = i;
  values['-'] = 62;
  values['_'] = 63;
  return values;
}();

}  // namespace

void append_base64(std::string& out, std::string_view bytes) {
  const std::size_t start = out.size();
  out.resize(start + (bytes.size() + 2) / 3 * 4);
  char* at = out.data() + start;
  const auto put_three = [&at](const char* three) {
    std::uint32_t bits = 0;
    for (int i = 0; i < 3; ++i) bits = bits << 8 | static_cast<std::uint8_t>(three[i]);
    for (int shift = 18; shift >= 0; shift -= 6) *at++ = base64_digits[bits >> shift & 63];
  };
  for (; bytes.size() >= 3; bytes.remove_prefix(3)) put_three(bytes.data());
  if (bytes.empty()) return;
  char last[3] = {};
  bytes.copy(last, bytes.size());
  put_three(last);
  for (std::size_t missing = 3 - bytes.size(); missing > 0; --missing) *--at = '=';
}

std::optional<std::size_t> decode_base64(std::string_view text, char* out) {
  text = text.substr(0, text.find_last_not_of("=\r\n") + 1);
  std::size_t size = 0;
  std::uint32_t bits = 0;
  int digits = 0;
  for (const char c : text) {
    const std::uint8_t value = base64_values[static_cast<std::uint8_t>(c)];
    if (value == no_base64_digit) {
      if (c == '\r' || c == '\n') continue;
      return std::nullopt;
    }
    bits = bits << 6 | value;
    if (++digits < 4) continue;
    for (int shift = 16; shift >= 0; shift -= 8) out[size++] = static_cast<char>(bits >> shift);
    digits = 0;
  }
  if (digits == 1) return std::nullopt;
  for (int byte = 1; byte < digits; ++byte)
    out[size++] = static_cast<char>(bits >> (6 * digits - 8 * byte));
  return size;
}

}  // namespace onnxwire::detail
