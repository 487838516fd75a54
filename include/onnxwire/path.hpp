// File names, without the compile time of <filesystem>.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "onnxwire/detail/api.hpp"

namespace onnxwire {

/// A file name, made from a string or a `std::filesystem::path`. Narrow strings are UTF-8 on
/// Windows, and reach the system unchanged elsewhere.
class Path {
 public:
  Path() = default;
  Path(const char* name) : name_(name) {}
  Path(std::string name) : name_(std::move(name)) {}
  Path(std::string_view name) : name_(name) {}

  template <class FilesystemPath>
  requires requires(const FilesystemPath& path) { path.u8string(); }
  Path(const FilesystemPath& path) {
    for (const auto unit : path.u8string()) name_.push_back(static_cast<char>(unit));
  }

  const std::string& string() const noexcept { return name_; }
  bool empty() const noexcept { return name_.empty(); }

 private:
  std::string name_;
};

}  // namespace onnxwire
