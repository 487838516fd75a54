// Noticing that a mapped file has been written to, without a thread or a signal.
#pragma once

#include <string>

#include "os/file.hpp"

namespace onnxwire::os {

/// It compares the file's size and time with those at the start. Renaming, linking, removing or
/// replacing the file changes neither. On Linux it also sees a rewrite that leaves both as they
/// were, such as `cp -p` can.
class FileWatch {
 public:
  FileWatch() = default;
  FileWatch(const FileWatch&) = delete;
  FileWatch& operator=(const FileWatch&) = delete;
  ~FileWatch();

  /// Fails unless the file has at least `size` bytes, which is not 0. `path` may be empty.
  Result<void> start(const File& file, std::uint64_t size, const std::string& path);

  Result<void> check_unchanged() const;

  /// A handle on the file, which is closed if none can be had. It may be put into `spare`.
  const File& file(File& spare) const;

 private:
  FileInfo first_;
  File file_;  // Closed if the process has few descriptors to spare. Then `path_` must do.
  std::string path_;
  // A private copy of the first page, with a mark in it. Linux discards such copies when a file is
  // truncated, as it is by any program that writes it anew.
  void* marked_page_ = nullptr;
};

}  // namespace onnxwire::os
