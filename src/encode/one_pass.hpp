// Encoding a whole document into memory without measuring it first.
#pragma once

#include <cstdint>
#include <optional>

#include "onnxwire/bytes.hpp"
#include "onnxwire/message.hpp"

namespace onnxwire::detail {

/// The bytes of `message`, written into a buffer whose size is a guess. Nothing if it is no root,
/// if it may be larger than `max_size` or is deeper than `max_depth`, or if the guess was too low.
/// The two passes of rules.hpp then give the bytes, or the error.
std::optional<Bytes> encode_in_one_pass(const Message& message, std::uint64_t max_size,
                                        int max_depth);

}  // namespace onnxwire::detail
