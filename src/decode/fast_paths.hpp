// The decoder's fast half. It changes no result: whatever is unusual, errors included, it leaves to
// the rules, in rules.hpp. Positions and `depth` are as they are there.
#pragma once

#include "decode/decoder.hpp"

namespace onnxwire::detail::fast_path {

/// Merges the fields from `at` to `end` into `message`.
const char* read_message(Decoder& decoder, Message& message, const char* at, const char* end,
                         int depth);

/// Reads as many numbers or texts in a row as have the plain one-byte `tag` and are well-formed.
/// That may be none.
const char* read_run(Decoder& decoder, Slot& list, FieldType type, unsigned tag, const char* at,
                     const char* end);

}  // namespace onnxwire::detail::fast_path
