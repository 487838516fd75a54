// Open files. Errors give only the cause; the caller knows what to call the file.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "onnxwire/bytes.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire {
class MappedFiles;
}  // namespace onnxwire

namespace onnxwire::os {

/// On most file systems, the same for all names of one file and for no other. Some give one number
/// to several files, or a new one to each spelling and after each mount, so it never decides alone.
struct FileId {
  std::uint64_t volume = 0;
  std::uint64_t index = 0;

  auto operator<=>(const FileId&) const = default;  // NOLINT(modernize-use-nullptr)
};

enum class FileKind { missing, regular, folder, pipe, device };

struct FileInfo {
  FileKind kind = FileKind::regular;
  std::uint64_t size = 0;
  std::uint64_t hard_links = 1;
  FileId id = {};
  std::uint64_t modified = 0;        ///< In the system's finest unit.
  std::uint64_t status_changed = 0;  ///< Unlike that, no one can set it. It may be 0.
  std::uint32_t group = 0;
  bool group_may_read = true;
  bool all_may_read = true;  ///< Always false on Windows, where only access lists tell.

  bool exists() const noexcept { return kind != FileKind::missing; }
  bool is_regular() const noexcept { return kind == FileKind::regular; }

  /// For two looks at one file.
  bool was_written_since(const FileInfo& earlier) const noexcept {
    return size != earlier.size || modified != earlier.modified;
  }

  /// Whether it is one file, with no write in between. An id alone can pass to a new file.
  bool is_unchanged_from(const FileInfo& earlier) const noexcept {
    return exists() && id == earlier.id && !was_written_since(earlier);
  }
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

  /// A closed File if there is no such file that we may read. Never waits for a pipe's writer.
  static Result<File> open_if_readable(const std::string& path);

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

  /// A read-only view of a range within a regular file. It outlives this handle, and is on
  /// `list`, if there is one, for as long as it lives. Its owner tells whether the file has been
  /// written to since. `path` is what the file was opened by, or empty.
  Result<Bytes> map(std::uint64_t offset, std::uint64_t size, MappedFiles* list,
                    const std::string& path) const;

  /// A copy of the range. It is read in full, or else this fails.
  Result<Bytes> copy(std::uint64_t offset, std::uint64_t size) const;

  /// The range, mapped unless it is small or the file system cannot map.
  Result<Bytes> contents(std::uint64_t offset, std::uint64_t size, MappedFiles* list,
                         const std::string& path = {}) const;

  Result<void> write(std::string_view bytes) const;

  Native native() const noexcept { return native_; }
  bool is_open() const noexcept { return native_ != closed; }

 private:
  static constexpr Native closed = -1;

  Native native_ = closed;
};

/// For a mapped file that has been written to. `path` may be empty.
Error changed_in_place_error(std::string_view path);

/// Follows links. The kind is `missing` if the path leads to nothing that we may see. A system that
/// fails to say is an error, which must not pass for a free name.
Result<FileInfo> file_info(const std::string& path);

/// Whether the file system that holds `path` may give a file another id later.
bool may_renumber_files(const std::string& path);

/// Whether the file's time is so coarse and so recent that a write just now could leave it as it
/// is.
bool has_unsettled_time(const FileInfo& info);

/// Fails if a plain write to the file would, or if no one has the right to write it. A symbolic
/// link passes.
Result<void> refuse_read_only(const std::string& path);

/// The error for that.
Error read_only_error();

/// Calls `visit` with the name of each entry, until it fails. A folder that is missing or that we
/// may not read has none.
Result<void> list_folder(const std::string& folder,
                         const std::function<Result<void>(std::string_view name)>& visit);

/// Removes a name, and not what a link of that name leads to.
Result<void> remove_file(const std::string& path);

/// The same file, whatever the working directory becomes. No link is resolved.
Result<std::string> absolute_path(const std::string& path);

/// The descriptor that a name such as `/dev/stdin` or `/dev/fd/3` stands for.
std::optional<int> descriptor_named(const std::string& path);

/// The absolute path with every link resolved.
Result<std::string> real_path(const std::string& path);

/// What the symbolic link at `path` says. Nothing if it is not one.
std::optional<std::string> link_target(const std::string& path);

}  // namespace onnxwire::os
