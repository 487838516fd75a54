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
std::string_view file_name_of(std::string_view path);

/// What comes before the file name, with its separator, or ".".
std::string folder_of(std::string_view path);

/// `name` must be relative.
std::string join_path(std::string_view folder, std::string_view name);

/// With ASCII letters in lower case.
std::string without_case(std::string_view path);

/// Whether two paths are spelled alike, apart from ASCII case where the system ignores that.
bool same_spelling(const std::string& a, const std::string& b);

/// Both must come from `real_path`.
bool is_beneath(std::string_view path, std::string_view folder);

/// The same, and no name on the way down starts with a dot. False if `folder` is empty.
bool is_plainly_beneath(std::string_view path, std::string_view folder);

}  // namespace onnxwire::os
