// Reading UTF-8 strictly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/plain_text.hpp"

namespace onnxwire::detail {

struct CodePoint {
  char32_t value;    ///< The first byte, if the sequence is invalid.
  std::size_t size;  ///< 1 if the sequence is invalid.
  bool valid;
};

/// The first code point of `text`, which must not be empty. Overlong forms and surrogates are
/// invalid.
inline CodePoint first_code_point(std::string_view text) noexcept {
  const auto lead = static_cast<unsigned char>(text[0]);
  const CodePoint invalid = {lead, 1, false};
  if (lead < 0x80) return {lead, 1, true};
  const std::size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc0 || lead > 0xf4 || text.size() < size) return invalid;

  char32_t value = lead & (0x7fU >> size);
  for (std::size_t i = 1; i < size; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xc0) != 0x80) return invalid;
    value = value << 6 | (next & 0x3fU);
  }
  constexpr char32_t lowest_by_size[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = value >= 0xd800 && value <= 0xdfff;
  if (value < lowest_by_size[size] || value > 0x10ffff || surrogate) return invalid;
  return {value, size, true};
}

inline bool is_utf8(std::string_view text) noexcept {
  while (true) {
    text.remove_prefix(plain_size_of(text));
    if (text.empty()) return true;
    const CodePoint c = first_code_point(text);
    if (!c.valid) return false;
    text.remove_prefix(c.size);
  }
}

/// Calls `put` with each byte of a valid code point.
template <class Put>
void put_as_utf8(std::uint32_t c, const Put& put) {
  if (c < 0x80) return put(c);
  constexpr std::uint32_t lead_marks[] = {0, 0xc0, 0xe0, 0xf0};
  int followers = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
  put(lead_marks[followers] | c >> (6 * followers));
  while (followers-- > 0) put(0x80 | ((c >> (6 * followers)) & 0x3f));
}

}  // namespace onnxwire::detail
