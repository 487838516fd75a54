// Small pieces of output, for people and in JSON.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxwire/element.hpp"

namespace onnxwire::cli {

/// Escaped, in single quotes.
std::string quote(std::string_view text);

/// Such as "1,234,567".
std::string with_commas(std::uint64_t number);

/// Such as "1 error" and "2 errors".
std::string count_of(std::uint64_t count, std::string_view noun);

/// Such as "512 B" and "1.5 GiB".
std::string byte_count(std::uint64_t bytes);

/// A word as it was typed, without the blanks around it. No-break spaces count as ordinary ones.
std::string trimmed(std::string_view typed);

/// The same, in lower case.
std::string simplified(std::string_view typed);

/// The characters in valid UTF-8.
std::size_t count_characters(std::string_view text);

/// With spaces added to reach `width` characters.
std::string pad(std::string text, std::size_t width);

/// `format(item)` for each item, with commas between, in square brackets. It is JSON if they are.
template <class Items, class Format>
std::string bracketed(const Items& items, Format format) {
  std::string text = "[";
  for (const auto& item : items) text.append(text.size() > 1 ? ", " : "").append(format(item));
  return text += ']';
}

/// Names, and values that are already JSON.
using JsonMembers = std::vector<std::pair<std::string_view, std::string>>;
std::string json_object(const JsonMembers& members);

}  // namespace onnxwire::cli
