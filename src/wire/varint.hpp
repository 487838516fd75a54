// Base-128 integers, as libprotobuf reads and writes them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/compiler.hpp"
#include "base/endian.hpp"

namespace onnxwire::wire {

inline constexpr std::size_t max_varint_size = 10;

/// The least value that takes three bytes.
inline constexpr std::uint64_t three_byte_varints = 0x4000;

inline unsigned byte_at(const char* at) noexcept { return static_cast<unsigned char>(*at); }

/// Reads a varint of up to `max_size` bytes, and returns the position after it. Returns null if it
/// is longer or reaches past `end`. Padding is allowed, and bits above the 64th are dropped.
ONNXWIRE_NEVER_INLINE inline const char* read_varint_bytewise(
    const char* at, const char* end, std::uint64_t& value,
    std::size_t max_size = max_varint_size) noexcept {
  value = 0;
  for (std::size_t i = 0; i < max_size && at != end; ++i) {
    const std::uint64_t byte = byte_at(at++);
    value |= (byte & 0x7f) << (7 * i);
    if (byte < 0x80) return at;
  }
  return nullptr;
}

/// The same, quick for one and two bytes. `max_size` is at least two.
ONNXWIRE_ALWAYS_INLINE const char* read_varint(const char* at, const char* end,
                                               std::uint64_t& value,
                                               std::size_t max_size = max_varint_size) noexcept {
  if (at != end && byte_at(at) < 0x80) {
    value = byte_at(at);
    return at + 1;
  }
  if (end - at >= 2 && byte_at(at + 1) < 0x80) {
    value = (byte_at(at) & 0x7f) | byte_at(at + 1) << 7;
    return at + 2;
  }
  std::uint64_t long_value = 0;  // So that `value` can stay in a register.
  at = read_varint_bytewise(at, end, long_value, max_size);
  value = long_value;
  return at;
}

constexpr std::size_t varint_size(std::uint64_t value) noexcept {
  if (value < three_byte_varints) return 1 + static_cast<std::size_t>(value + 0x3f80) / 0x4000;
  // Multiplying by 9/64 divides by 7 exactly enough for widths up to 64.
  return (static_cast<std::size_t>(std::bit_width(value | 1)) * 9 + 64) / 64;
}

/// Of so many bytes with their length in front.
constexpr std::uint64_t delimited_size(std::uint64_t length) noexcept {
  return varint_size(length) + length;
}

ONNXWIRE_NEVER_INLINE inline char* write_varint_bytewise(char* at, std::uint64_t value) noexcept {
  for (; value >= 0x80; value >>= 7) *at++ = static_cast<char>(value | 0x80);
  *at = static_cast<char>(value);
  return at + 1;
}

/// Writes the shortest form, and returns the position after it. Needs room for `max_varint_size`.
ONNXWIRE_ALWAYS_INLINE char* write_varint(char* at, std::uint64_t value) noexcept {
  if (value < three_byte_varints) {
    // Without a branch, as sizes of one and two bytes often alternate at random.
    const std::uint64_t two_bytes = (value + 0x3f80) / 0x4000;
    const std::uint64_t both = value + (value & 0x3f80) + (two_bytes << 7);
    detail::store_little(at, static_cast<std::uint16_t>(both));
    return at + 1 + two_bytes;
  }
  return write_varint_bytewise(at, value);
}

/// Writes exactly `size` bytes, which must be enough.
inline char* write_padded_varint(char* at, std::uint64_t value, std::size_t size) noexcept {
  for (; size > 1; --size, value >>= 7) *at++ = static_cast<char>(value | 0x80);
  *at = static_cast<char>(value);
  return at + 1;
}

}  // namespace onnxwire::wire
