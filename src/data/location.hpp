// The `location` of external data, as text.
#pragma once

#include <string>
#include <string_view>

#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// Whether it starts at a root or with a drive letter, in any system's spelling.
bool is_absolute_location(std::string_view location) noexcept;

/// `location` as a relative path with `/` separators and no `.` or `..`. Fails if it is absolute,
/// leaves its folder, or cannot name a file.
Result<std::string> normalize_location(std::string_view location);

/// The system's path for a normalized location.
std::string path_in(const std::string& folder, std::string location);

}  // namespace onnxwire::detail
