// Writing wire bytes from the last to the first. Each `prepend` takes the position of the first
// byte so far, and returns the new one.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "encode/short_copy.hpp"
#include "message/slots.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail::fast_path {

/// A buffer with `backwards_slack` bytes before `floor`. Once it has failed, the position stays in
/// the slack, so only loops have to check.
struct Backwards {
  char* floor;
  bool failed = false;

  char* fail() {
    failed = true;
    return floor - 1;
  }

  /// After this, the slack may be written.
  ONNXWIRE_ALWAYS_INLINE char* make_room(char* at) {
    if (at < floor) [[unlikely]]
      return fail();
    return at;
  }

  bool has_room(const char* at, std::size_t size) const {
    return at >= floor && size <= static_cast<std::size_t>(at - floor);
  }

  /// Any number of bytes, which need no room made. It leaves the slack free.
  char* prepend(char* at, std::string_view bytes) {
    if (!has_room(at, bytes.size())) return fail();
    return static_cast<char*>(std::memcpy(at - bytes.size(), bytes.data(), bytes.size()));
  }
};

/// Field numbers are small enough for a tag to take one or two bytes.
ONNXWIRE_ALWAYS_INLINE char* prepend_tag(char* at, std::uint32_t tag) {
  if (tag < 0x80) {
    *--at = static_cast<char>(tag);
    return at;
  }
  store_little(at - 2, static_cast<std::uint16_t>(tag + (tag & 0x3f80) + 0x80));
  return at - 2;
}

ONNXWIRE_NEVER_INLINE inline char* prepend_long_varint(char* at, std::uint64_t value) {
  if (value < wire::three_byte_varints) return prepend_tag(at, static_cast<std::uint32_t>(value));
  at -= wire::varint_size(value);
  char* next = at;
  for (; value >= 0x80; value >>= 7) *next++ = static_cast<char>(value | 0x80);
  *next = static_cast<char>(value);
  return at;
}

ONNXWIRE_ALWAYS_INLINE char* prepend_varint(char* at, std::uint64_t value) {
  if (value >= 0x80) [[unlikely]]
    return prepend_long_varint(at, value);
  *--at = static_cast<char>(value);
  return at;
}

ONNXWIRE_ALWAYS_INLINE char* prepend_number(char* at, FieldType type, Slot value) {
  if (is_varint(type)) return prepend_varint(at, value);
  store_little(at - sizeof value, type == FieldType::float32 ? value << 32 : value);
  return at - element_size(type);
}

ONNXWIRE_NEVER_INLINE inline char* prepend_any_text(Backwards& out, char* at, Slot text) {
  const std::string_view bytes = text_in(text);
  return prepend_varint(out.prepend(at, bytes), bytes.size());
}

/// The bytes and their length. It makes room, also for a tag.
ONNXWIRE_ALWAYS_INLINE char* prepend_text_inline(Backwards& out, char* at, Slot text) {
  if (!is_short_text(text) || at < out.floor) [[unlikely]]
    return prepend_any_text(out, at, text);
  const std::size_t size = text_in(text).size();
  char* to = at - size;
  if (!copy_if_short(to, text_in(text).data(), size)) return prepend_any_text(out, at, text);
  *--to = static_cast<char>(size);
  return to;
}

ONNXWIRE_NEVER_INLINE inline char* prepend_text(Backwards& out, char* at, Slot text) {
  return prepend_text_inline(out, at, text);
}

}  // namespace onnxwire::detail::fast_path
