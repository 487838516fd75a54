#include "data/location.hpp"

#include <algorithm>

#include "os/path.hpp"

namespace onnxwire::detail {

bool is_absolute_location(std::string_view location) noexcept {
  const bool drive = location.size() >= 2 && location[1] == ':';
  return drive || location.starts_with('/') || location.starts_with('\\');
}

Result<std::string> normalize_location(std::string_view location) {
  const auto refusal = [](const char* cause) { return Error(ErrorCode::external_data, cause); };
  constexpr std::size_t longest = 4096;
  if (location.size() > longest) return refusal("the name is too long");
  if (location.find('\0') != std::string_view::npos) return refusal("the name has a zero byte");
  if (location.starts_with("*/_ORT_MEM_ADDR_/*")) {
    return refusal("it stands for memory inside an ONNX Runtime process, not for a file");
  }
  if (is_absolute_location(location)) {
    return refusal("an absolute path is outside the model's folder");
  }

  std::string path;
  while (!location.empty()) {
    const std::string_view part = location.substr(0, location.find_first_of("/\\"));
    location.remove_prefix(std::min(location.size(), part.size() + 1));
    if (part == "..") {
      if (path.empty()) return refusal("the path leads outside the model's folder");
      const std::size_t last = path.rfind('/');
      path.resize(last == std::string::npos ? 0 : last);
    } else if (!part.empty() && part != ".") {
      path.append(path.empty() ? "" : "/").append(part);
    }
  }
  if (path.empty()) return refusal("it names no file");
  return path;
}

std::string path_in(const std::string& folder, std::string location) {
  std::replace(location.begin(), location.end(), '/', os::separators[0]);
  return os::join_path(folder, location);
}

}  // namespace onnxwire::detail
