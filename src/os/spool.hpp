// Bytes that are produced once, and may be more than memory should hold.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "os/file.hpp"
#include "os/memory.hpp"

namespace onnxwire::os {

class Spool {
 public:
  /// For up to `size` bytes. They go to a file without a name in `folder`, unless they are few or
  /// `folder` is empty.
  static Result<Spool> create(std::uint64_t size, const std::string& folder);

  /// The next offset at which elements of any type are aligned.
  static std::uint64_t aligned(std::uint64_t offset) { return (offset + 15) / 16 * 16; }

  Result<void> write_at(std::uint64_t offset, std::string_view bytes);

  /// Up to the last byte that was written. A file's room on disk returns once nothing shares these.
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
Result<void> write_scratch_file(const File& file, std::uint64_t offset, std::string_view bytes);

}  // namespace onnxwire::os
