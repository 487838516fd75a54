// Tags, and reading one field of a message whose schema is not known.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace onnxwire::wire {

enum class WireType : std::uint8_t {
  varint = 0,
  fixed64 = 1,
  delimited = 2,
  start_group = 3,
  end_group = 4,
  fixed32 = 5,
};

inline constexpr std::size_t max_tag_size = 5;

/// The most that libprotobuf reads or writes.
inline constexpr std::uint64_t protobuf_size_limit = 0x7fff'ffff;

/// libprotobuf refuses a length of more bytes. They are allowed only in inputs too large for it.
inline constexpr std::size_t protobuf_length_size = 5;

constexpr std::uint32_t make_tag(std::uint32_t number, WireType type) noexcept {
  return number << 3 | static_cast<std::uint32_t>(type);
}

enum class Fault : std::uint8_t {
  none,
  cut_short,  ///< The token reaches past the end.
  tag_too_long,
  field_zero,
  bad_wire_type,
  varint_too_long,
  length_too_long,
};

/// A tag and its value. A group is a start token, the tokens inside, and an end token.
struct Token {
  std::uint32_t number = 0;  ///< Zero if the tag itself is at fault.
  WireType type = WireType::varint;
  Fault fault = Fault::none;
  std::uint64_t value = 0;   ///< A number's bits, or the declared length.
  std::string_view payload;  ///< What follows the tag and any length, as far as it is there.
  const char* end = nullptr;

  /// For `Fault::cut_short`: how many more bytes the token needs, at least.
  std::uint64_t missing_bytes() const noexcept;
};

/// Reads the token at `at`, which must be before `end`. It never reads from a delimited payload.
Token read_token(const char* at, const char* end,
                 std::size_t max_length_size = protobuf_length_size,
                 std::size_t longest_tag = max_tag_size) noexcept;

std::string_view describe(Fault fault) noexcept;

}  // namespace onnxwire::wire
