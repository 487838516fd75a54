#include "os/path.hpp"

namespace onnxwire::os {

std::string_view file_name_of(std::string_view path) {
  return path.substr(path.find_last_of(separators) + 1);
}

std::string folder_of(std::string_view path) {
  path.remove_suffix(file_name_of(path).size());
  return std::string(path.empty() ? "." : path);
}

std::string join_path(std::string_view folder, std::string_view name) {
  std::string path(folder == "." ? "" : folder);
  if (!path.empty() && separators.find(path.back()) == std::string_view::npos) {
    path += separators[0];
  }
  return path += name;
}

std::string without_case(std::string_view path) {
  std::string lower(path);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

bool same_spelling(const std::string& a, const std::string& b) {
#if defined(_WIN32) || defined(__APPLE__)
  return without_case(a) == without_case(b);
#else
  return a == b;
#endif
}

bool is_beneath(std::string_view path, std::string_view folder) {
  return path.starts_with(join_path(folder, ""));
}

bool is_plainly_beneath(std::string_view path, std::string_view folder) {
  if (folder.empty() || !is_beneath(path, folder)) return false;
  const char hidden_name[] = {separators[0], '.', '\0'};
  return path.find(hidden_name, join_path(folder, "").size() - 1) == std::string_view::npos;
}

}  // namespace onnxwire::os
