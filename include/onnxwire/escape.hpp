// Making text from a model safe to show.
#pragma once

#include <string>
#include <string_view>

#include "onnxwire/detail/api.hpp"

namespace onnxwire {

/// `text` as valid UTF-8 on one line that cannot steer a terminal. Control characters, line
/// separators and bidirectional overrides become `\n`, `\x1b` or `\u202e`; bytes that are not UTF-8
/// become `\xff`. All else is unchanged, backslashes too.
ONNXWIRE_API std::string escape_for_terminal(std::string_view text);

/// `text` as a JSON string, quotes included, that is also safe on a terminal. JSON cannot hold
/// bytes that are not UTF-8, so each is spelled out as the four characters `\xff`.
ONNXWIRE_API std::string quote_for_json(std::string_view text);

}  // namespace onnxwire
