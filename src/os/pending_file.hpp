// Writing a file so that it appears whole or not at all.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "os/file.hpp"

namespace onnxwire::os {

/// The next contents of a path. Unless it is committed, it leaves nothing behind.
class PendingFile {
 public:
  /// The file gets the permissions of `target`, or if that is new of `like`, if that exists.
  /// A symbolic link at `target` is replaced, not followed. A pipe, a device or a name for a
  /// descriptor cannot be replaced, so it is written directly.
  static Result<PendingFile> create(const std::string& target, const std::string& like);

  PendingFile(PendingFile&& other) noexcept
      : file_(std::move(other.file_)),
        target_(std::move(other.target_)),
        like_(std::move(other.like_)),
        temporary_(std::exchange(other.temporary_, {})),
        written_(other.written_),
        flushing_to_(other.flushing_to_),
        direct_(other.direct_) {}
  PendingFile& operator=(PendingFile&&) = delete;
  ~PendingFile();

  Result<void> write(std::string_view bytes);

  /// Waits until the contents are on disk.
  Result<void> sync();

  /// Gives up the descriptor, after `sync`. From here a killed process leaves a temporary file.
  Result<void> close();

  /// Puts the file in the target's place, after `close`.
  Result<void> commit();

  /// After `commit`, tries to remove the file again, unless it replaced one.
  void withdraw() noexcept;

  bool is_direct() const noexcept { return direct_; }
  const std::string& target() const noexcept { return target_; }

 private:
  PendingFile(std::string target, std::string like)
      : target_(std::move(target)), like_(std::move(like)) {}

  /// Makes `file_` a new file with a temporary name.
  Result<void> create_named();
  Result<void> inherit_permissions() const;

  File file_;
  std::string target_;
  std::string like_;       // The file whose permissions it gets, if any.
  std::string temporary_;  // Empty while the file has no name of its own.
  std::uint64_t written_ = 0;
  std::uint64_t flushing_to_ = 0;
  bool direct_ = false;
};

/// Makes the commits in `folder` survive a power cut, where the system allows it.
Result<void> sync_folder(const std::string& folder);

/// Text for a file name, which is unlikely to come twice.
std::string unique_mark();

/// A name beside `target` that is unlikely to exist.
std::string temporary_name_for(const std::string& target, unsigned attempt);

/// Whether `temporary_name_for` gives such names, without their folder.
bool is_temporary_name(std::string_view name);

/// The file that writing to `path` would change: `path`, or where its chain of links ends.
Result<std::string> follow_links(std::string path);

}  // namespace onnxwire::os
