// Bytes as text, three in four characters.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace onnxwire::detail {

/// With padding. To go in pieces, make each but the last a multiple of three bytes.
void append_base64(std::string& out, std::string_view bytes);

constexpr std::size_t most_bytes_in_base64(std::string_view text) {
  return text.size() / 4 * 3 + 2;
}

/// Reads either alphabet, with or without padding and line breaks. Gives the number of bytes, or
/// nothing if it is not base64.
std::optional<std::size_t> decode_base64(std::string_view text, char* out);

}  // namespace onnxwire::detail
