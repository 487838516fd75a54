// Writing wire bytes by hand, without the library.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace onnxwire::test {

/// Padded to `size` bytes if it is shorter.
inline std::string varint(std::uint64_t value, std::size_t size = 0) {
  std::string bytes;
  for (; value >= 0x80 || bytes.size() + 1 < size; value >>= 7) {
    bytes += static_cast<char>(value | 0x80);
  }
  return bytes += static_cast<char>(value);
}

inline std::string tag(std::uint32_t number, unsigned wire_type, std::size_t size = 0) {
  return varint(std::uint64_t{number} << 3 | wire_type, size);
}

inline std::string number_field(std::uint32_t number, std::int64_t value) {
  return tag(number, 0) + varint(static_cast<std::uint64_t>(value));
}

inline std::string field(std::uint32_t number, std::string_view payload) {
  return tag(number, 2) + varint(payload.size()) + std::string(payload);
}

inline std::string little_endian(std::uint64_t bits, std::size_t size) {
  std::string bytes;
  for (std::size_t i = 0; i < size; ++i) bytes += static_cast<char>(bits >> (8 * i));
  return bytes;
}

inline std::string float_bytes(std::initializer_list<float> values) {
  std::string bytes;
  for (const float value : values) bytes += little_endian(std::bit_cast<std::uint32_t>(value), 4);
  return bytes;
}

inline std::string repeat(std::string_view piece, std::size_t count) {
  std::string bytes;
  while (count-- > 0) bytes += piece;
  return bytes;
}

/// A SequenceProto that is `levels` deep: so many `messages` within each other, and then groups.
inline std::string nested_sequence(std::size_t messages, std::size_t levels) {
  std::string bytes = repeat(tag(30, 3), levels - messages) + repeat(tag(30, 4), levels - messages);
  for (std::size_t i = 0; i < messages; ++i) bytes = field(5, bytes);
  return bytes;
}

}  // namespace onnxwire::test
