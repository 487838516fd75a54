// Encoding strings and bytes.
#pragma once

#include <cstdint>
#include <cstring>

#include "encode/output.hpp"
#include "message/slots.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {

// A tag, a length, the text, and what writing them may scribble on.
static_assert(long_text_size + 3 * wire::max_varint_size <= Output::room);

/// Of so many bytes with their length in front.
ONNXWIRE_ALWAYS_INLINE std::uint64_t delimited_size(std::uint64_t length) {
  return wire::varint_size(length) + length;
}

ONNXWIRE_NEVER_INLINE inline std::uint64_t measure_long_text(Slot text) {
  return delimited_size(text_in(text).size());
}

/// The text with its length.
ONNXWIRE_ALWAYS_INLINE std::uint64_t measure_text(Slot text) {
  if (!is_short_text(text)) [[unlikely]]
    return measure_long_text(text);
  const std::size_t size = text_in(text).size();
  return size + (size < 0x80 ? 1 : 2);
}

/// Four overlapping moves cover any size from one to four times their width, without a branch.
template <std::size_t Width>
ONNXWIRE_ALWAYS_INLINE void copy_in_quarters(char* to, const char* from, std::size_t size) {
  const std::size_t last = size - Width;
  const std::size_t step = size / (2 * Width) * Width;
  std::memcpy(to, from, Width);
  std::memcpy(to + step, from + step, Width);
  std::memcpy(to + last - step, from + last - step, Width);
  std::memcpy(to + last, from + last, Width);
}

ONNXWIRE_NEVER_INLINE inline char* write_any_text(Output& output, char* at, Slot text) {
  const std::string_view bytes = text_in(text);
  at = wire::write_varint(at, bytes.size());
  if (!is_short_text(text)) return output.write(at, bytes, owner_in(text));
  std::memcpy(at, bytes.data(), bytes.size());
  return at + bytes.size();
}

/// Writes the length and the bytes. The caller has made room, and used it only for the tag.
ONNXWIRE_NEVER_INLINE inline char* write_text(Output& output, char* at, Slot text) {
  if (!is_short_text(text)) [[unlikely]]
    return write_any_text(output, at, text);
  const std::string_view bytes = text_in(text);
  const std::size_t size = bytes.size();
  if (size >= 4 && size <= 16) {
    copy_in_quarters<4>(at + 1, bytes.data(), size);
  } else if (size > 16 && size <= 64) {
    copy_in_quarters<16>(at + 1, bytes.data(), size);
  } else if (size > 64) {
    return write_any_text(output, at, text);
  } else if (size != 0) {
    at[1] = bytes[0];
    at[1 + size / 2] = bytes[size / 2];
    at[size] = bytes[size - 1];
  }
  *at = static_cast<char>(size);
  return at + 1 + size;
}

}  // namespace onnxwire::detail
