// The names within the name of a dimension.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace onnxwire::detail {

/// `text` with `spell(name)` for each name in it. It is one name, or such as "max(past, 1) + new".
template <class Spell>
std::string rename_in_dimension(std::string_view text, Spell spell) {
  std::string result;
  while (!text.empty()) {
    const std::size_t size = std::min(text.find_first_of(" +*/%(),"), text.size());
    const std::string_view word = text.substr(0, std::max<std::size_t>(size, 1));
    text.remove_prefix(word.size());
    const bool is_name = size > 0 &&
                         word.find_first_not_of("-0123456789") != std::string_view::npos &&
                         !text.starts_with('(');
    result += is_name ? spell(word) : word;
  }
  return result;
}

}  // namespace onnxwire::detail
