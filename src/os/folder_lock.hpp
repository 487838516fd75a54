// Taking turns in a folder, between threads and between processes.
#pragma once

#include <string>

#include "os/file.hpp"

namespace onnxwire::os {

/// An advisory lock, which makes no file and ends with its holder.
class FolderLock {
 public:
  FolderLock() = default;
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  /// False, after a short wait, if someone else holds it. Where the folder cannot be locked, as on
  /// some network drives, it is true and nothing is held.
  Result<bool> try_take(const std::string& folder);

 private:
  static constexpr int wait_in_milliseconds = 5;

  File held_;
};

}  // namespace onnxwire::os
