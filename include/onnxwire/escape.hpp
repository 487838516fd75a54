// Making text from a model safe to show.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "onnxwire/detail/api.hpp"

namespace onnxwire {

/// `text` as valid UTF-8 on one line that cannot steer a terminal. Control characters, line
/// separators, bidirectional overrides, invisible characters and all spaces but the ordinary one
/// become `\n`, `\x1b`, `\u200b` or `\U000e0041`; bytes that are not UTF-8 become `\xff`. All else
/// is unchanged, backslashes too.
ONNXWIRE_API std::string escape_for_terminal(std::string_view text);

/// `text` as a JSON string, quotes included, that is also safe on a terminal. JSON cannot hold
/// bytes that are not UTF-8, so each is spelled out as the four characters `\xff`.
ONNXWIRE_API std::string quote_for_json(std::string_view text);

/// As much of the start of `text` as fits in `size` bytes without cutting a character of UTF-8.
ONNXWIRE_API std::string_view whole_characters(std::string_view text, std::size_t size) noexcept;

}  // namespace onnxwire
