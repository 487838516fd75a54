// The text that needs no escapes, in JSON or on a terminal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/endian.hpp"

namespace onnxwire::detail {

inline constexpr std::uint64_t in_each_byte = 0x0101'0101'0101'0101;

/// How much of `text` is visible ASCII that stands for itself in a string.
inline std::size_t plain_size_of(std::string_view text) {
  std::size_t size = 0;
  for (; text.size() - size >= 8; size += 8) {
    const auto word = load_little<std::uint64_t>(text.data() + size);
    // The arithmetic sets the top bit of a byte that is a quote, a backslash or a control
    // character.
    const std::uint64_t special = ((word ^ (in_each_byte * '"')) - in_each_byte) |
                                  ((word ^ (in_each_byte * '\\')) - in_each_byte) |
                                  (word - in_each_byte * ' ') | (word + in_each_byte) | word;
    if ((special & (in_each_byte * 0x80)) != 0) break;
  }
  const auto is_plain = [](unsigned char c) {
    return c >= ' ' && c < 0x7f && c != '"' && c != '\\';
  };
  while (size < text.size() && is_plain(static_cast<unsigned char>(text[size]))) ++size;
  return size;
}

}  // namespace onnxwire::detail
