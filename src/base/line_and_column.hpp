// Saying where in a text a fault is.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/blanks.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire::detail {

/// Such as "line 3, column 14". Both count from 1, and columns are characters.
inline std::string line_and_column(std::string_view text, std::size_t offset) {
  const std::string_view before = after_byte_order_mark(text.substr(0, offset));
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](char c) { return (c & 0xc0) != 0x80; };
  return concat({"line ", 1 + std::count(before.begin(), before.end(), '\n'), ", column ",
                 1 + std::count_if(line.begin(), line.end(), starts_character)});
}

}  // namespace onnxwire::detail
