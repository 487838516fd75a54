// Open files. Errors give only the cause; the caller knows what to call the file.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "onnxwire/bytes.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::os {

/// The same for all names of one file.
struct FileId {
  std::uint64_t volume = 0;
  std::uint64_t index = 0;

  auto operator<=>(const FileId&) const = default;  // NOLINT(modernize-use-nullptr)
};

enum class FileKind { regular, folder, pipe, device };

struct FileInfo {
  FileKind kind = FileKind::regular;
  std::uint64_t size = 0;
  std::uint64_t hard_links = 1;
  FileId id;
};

class File {
 public:
  /// A descriptor, or on Windows a HANDLE.
  using Native = std::intptr_t;

  File() = default;
  explicit File(Native native) noexcept : native_(native) {}
  File(File&& other) noexcept : native_(std::exchange(other.native_, closed)) {}
  File& operator=(File&& other) noexcept {
    std::swap(native_, other.native_);
    return *this;
  }
  ~File();

  static Result<File> open(const std::string& path);

  /// A second handle on a C descriptor of the caller's.
  static Result<File> duplicate(int descriptor);

  /// Opens `path`, which must come from `real_path`, and fails if a link has since been put
  /// anywhere along it. Never waits for a pipe's writer.
  static Result<File> open_without_links(const std::string& path);

  Result<FileInfo> info() const;

  /// Where the next read without an offset would start, in a regular file.
  Result<std::uint64_t> position() const;

  /// Reads until `size` bytes or the end, and returns the count. An offset needs a regular file.
  Result<std::size_t> read(char* out, std::size_t size, std::optional<std::uint64_t> offset) const;

  /// A read-only view of a range within a regular file. It outlives this handle.
  Result<Bytes> map(std::uint64_t offset, std::uint64_t size) const;

  Result<void> write(std::string_view bytes) const;

  Native native() const noexcept { return native_; }
  bool is_open() const noexcept { return native_ != closed; }

 private:
  static constexpr Native closed = -1;

  Native native_ = closed;
};

/// Follows links. Nothing if there is no such file.
std::optional<FileInfo> file_info(const std::string& path);

/// The absolute path with every link resolved.
Result<std::string> real_path(const std::string& path);

/// What the symbolic link at `path` says. Nothing if it is not one.
std::optional<std::string> link_target(const std::string& path);

}  // namespace onnxwire::os
