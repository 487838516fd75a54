// Telling whether two paths lead to one file, where ids cannot.
#pragma once

#include <map>
#include <string>

#include "os/file.hpp"

namespace onnxwire::os {

/// It remembers the folders that it has seen, so it suits one operation.
class FileKeys {
 public:
  /// Text that is the same for all spellings of a path and all symbolic links to it. Another hard
  /// link has another key, as it is unharmed when this one is replaced. Names of missing files get
  /// the same key if any file system would take them for one.
  Result<std::string> key_of(const std::string& path);

 private:
  Result<std::string> as_stored(const std::string& real_path);
  Result<void> find_spelling(const std::string& real_path);

  std::map<std::string, std::string> stored_;
};

}  // namespace onnxwire::os
