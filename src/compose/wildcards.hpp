// Names with wildcards, as `extract` and `merge` take them.
#pragma once

#include <string_view>

namespace onnxwire::detail {

inline bool has_wildcards(std::string_view pattern) {
  return pattern.find_first_of("*?") != std::string_view::npos;
}

/// In the pattern, `*` stands for any text and `?` for one byte.
inline bool matches_pattern(std::string_view pattern, std::string_view name) {
  std::size_t at = 0, after_star = std::string_view::npos, retried = 0;
  for (std::size_t i = 0; i < name.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      after_star = ++at;
      retried = i;
    } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == name[i])) {
      ++at;
      ++i;
    } else if (after_star != std::string_view::npos) {
      at = after_star;
      i = ++retried;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

}  // namespace onnxwire::detail
