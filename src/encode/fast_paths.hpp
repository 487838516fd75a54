// The encoder's fast half, for what large models have by the thousand: a small message of a
// frequent type, with only common fields in it and below it. rules.hpp takes all others.
#pragma once

#include <cstddef>
#include <cstdint>

#include "message/slots.hpp"

namespace onnxwire::detail {

inline constexpr std::size_t longest_common_message = 4000;

/// The size of the message's fields, or more than `longest_common_message` to decline it.
/// `depth` is the number of levels that may still open below the message.
std::uint64_t measure_common(const Message& message, int depth) noexcept;

/// Only for a message that `measure_common` took. It may scribble on `max_varint_size` more bytes.
char* write_common(char* at, const Message& message) noexcept;

/// Writes the length and the bytes of a text that fits its slot.
char* write_short_text(char* at, Slot text) noexcept;

}  // namespace onnxwire::detail
