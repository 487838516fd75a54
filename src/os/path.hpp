// File names as text.
#pragma once

#include <string>
#include <string_view>

namespace onnxwire::os {

#if defined(_WIN32)
inline constexpr std::string_view separators = "\\/";
#else
inline constexpr std::string_view separators = "/";
#endif

/// What follows the last separator.
inline std::string_view file_name_of(std::string_view path) {
  return path.substr(path.find_last_of(separators) + 1);
}

/// What comes before the file name, with its separator, or ".".
inline std::string folder_of(std::string_view path) {
  path.remove_suffix(file_name_of(path).size());
  return std::string(path.empty() ? "." : path);
}

/// `name` must be relative.
inline std::string join_path(std::string_view folder, std::string_view name) {
  std::string path(folder == "." ? "" : folder);
  if (!path.empty() && separators.find(path.back()) == std::string_view::npos) {
    path += separators[0];
  }
  return path += name;
}

/// With ASCII letters in lower case.
inline std::string without_case(std::string path) {
  for (char& c : path) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return path;
}

/// Whether two paths are spelled alike, apart from ASCII case where the system ignores that.
inline bool same_spelling(const std::string& a, const std::string& b) {
#if defined(_WIN32) || defined(__APPLE__)
  return without_case(a) == without_case(b);
#else
  return a == b;
#endif
}

/// Both must come from `real_path`.
inline bool is_beneath(std::string_view path, std::string_view folder) {
  return path.starts_with(join_path(folder, ""));
}

}  // namespace onnxwire::os
