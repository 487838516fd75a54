// Telling whether a name still leads to the file that it once did, on any file system.
#pragma once

#include <optional>
#include <string>

#include "os/file.hpp"

namespace onnxwire::os {

/// What a file was like at one moment. It may have been missing.
class FileStamp {
 public:
  FileStamp() = default;
  explicit FileStamp(const FileInfo& info) : info_(info), unsettled_(has_unsettled_time(info)) {}

  /// If the file's time cannot tell it from a successor and it is small, its contents will.
  FileStamp(const FileInfo& info, const std::string& path);

  const FileInfo& info() const noexcept { return info_; }

  /// Whether `path`, which has the status `now`, leads to that file with no write in between.
  bool matches(const FileInfo& now, const std::string& path) const;

 private:
  FileInfo info_;
  bool unsettled_ = false;
  std::optional<std::size_t> digest_;
};

}  // namespace onnxwire::os
