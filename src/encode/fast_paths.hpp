// The encoder's fast half. It changes no result: rules.hpp says what the bytes are.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "onnxwire/message.hpp"

namespace onnxwire::detail::fast_path {

/// A submessage up to this size goes to the fast path whole, and no length within it is kept.
/// So the fast path may refuse only larger ones.
inline constexpr std::size_t largest_small_child = 4000;

/// How much `write_backwards` writes between two checks for room.
inline constexpr std::size_t backwards_slack = 512;

/// Writes the fields of `message` so that they end where `buffer` does, and returns them. Each
/// length then comes after its contents, so nothing needs measuring. `buffer` has `backwards_slack
/// + size` bytes. Nothing if the fields nest deeper than `depth`, or may not fit in `size`; it
/// then gives up early.
std::optional<std::string_view> write_backwards(const Message& message, char* buffer,
                                                std::size_t size, int depth);

}  // namespace onnxwire::detail::fast_path
