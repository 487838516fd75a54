// Bytes that are produced once, in order, and may be more than memory should hold.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "os/file.hpp"
#include "os/memory.hpp"

namespace onnxwire::os {

class Spool {
 public:
  /// For exactly `size` bytes. They go to a file without a name in `folder`, unless they are few or
  /// `folder` is empty.
  static Result<Spool> create(std::uint64_t size, const std::string& folder);

  Result<void> append(std::string_view bytes);

  /// All that was appended. A file's room on disk returns once nothing shares these.
  Result<Bytes> finish() const;

 private:
  Spool() = default;

  std::string folder_;
  File file_;
  detail::Ref<Buffer> buffer_;  // Null if there is a file.
  std::uint64_t size_ = 0;
};

/// The platform's part: a file to write and read, which is gone once it is closed and unmapped.
/// `path` must not exist.
Result<File> create_scratch_file(const std::string& path);

}  // namespace onnxwire::os
