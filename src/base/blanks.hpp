// What lies between the words of text format. Its parser and the recogniser of files both skip it.
#pragma once

#include <string_view>

namespace onnxwire::detail {

inline std::string_view after_byte_order_mark(std::string_view text) noexcept {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  if (text.starts_with(mark)) text.remove_prefix(mark.size());
  return text;
}

/// A comment runs from `#` to the end of its line. Other control characters end it too, so that a
/// binary file cannot pass for one.
inline std::string_view after_blanks_and_comments(std::string_view text) noexcept {
  for (bool in_comment = false; !text.empty(); text.remove_prefix(1)) {
    const char c = text[0];
    const bool blank = c == ' ' || (c >= '\t' && c <= '\r');
    const bool ends_comment =
        static_cast<unsigned char>(c) < ' ' && c != '\t' && c != '\v' && c != '\f';
    in_comment = c == '#' || (in_comment && !ends_comment);
    if (!in_comment && !blank) break;
  }
  return text;
}

}  // namespace onnxwire::detail
