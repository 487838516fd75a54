// Writing a file so that it appears whole or not at all.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "os/file.hpp"
#include "os/paging.hpp"
#include "os/privacy.hpp"

namespace onnxwire::os {

/// The files that a new one has bytes of. It gets no readers that one of them lacks.
struct Lineage {
  PrivateFiles loaded_files = {};  ///< These count only if it replaces no file, as with `cp`.
  PrivateFiles data_files = {};
};

/// The next contents of a path. Unless it is committed, it leaves nothing behind.
class PendingFile {
 public:
  /// The file gets the permissions of `target`, or if that is new of `like`, if that exists.
  /// A symbolic link at `target` is replaced, not followed. A pipe, a device or a name for a
  /// descriptor cannot be replaced, so it is written directly.
  ///
  /// Without `force`, it refuses a read-only target, and one that only a write in place could
  /// change.
  static Result<PendingFile> create(const std::string& target, const std::string& like,
                                    const Lineage& lineage, bool force);

  PendingFile(PendingFile&& other) noexcept
      : file_(std::move(other.file_)),
        target_(std::move(other.target_)),
        like_(std::move(other.like_)),
        temporary_(std::exchange(other.temporary_, {})),
        sources_(std::move(other.sources_)),
        written_(other.written_),
        flushing_to_(other.flushing_to_),
        direct_(other.direct_),
        force_(other.force_),
        in_place_(other.in_place_) {}
  PendingFile& operator=(PendingFile&&) = delete;
  ~PendingFile();

  Result<void> write(std::string_view bytes);

  /// Appends as much of `bytes` as the kernel will copy from their file, and says how much.
  std::size_t copy(std::string_view bytes, const MappedRegion& region);

  /// Waits until the contents are on disk.
  Result<void> sync();

  /// Gives up the descriptor, after `sync`. From here a killed process leaves a temporary file.
  Result<void> close();

  /// Puts the file in the target's place, after `close`.
  Result<void> commit();

  /// After `commit`, tries to remove the file again, unless it replaced one.
  void withdraw() noexcept;

  /// Whether a failed `commit` has left the target half written.
  bool has_spoiled_target() const noexcept { return spoiled_target_; }

  std::uint64_t size() const noexcept { return written_; }
  bool is_direct() const noexcept { return direct_; }
  const std::string& target() const noexcept { return target_; }

 private:
  PendingFile(std::string target, std::string like, const Lineage& lineage, bool force);

  /// Counts bytes that were appended, and lets the disk start on them.
  void advance(std::size_t size);

  /// Makes `file_` a new file with a temporary name.
  Result<void> create_named(const std::string& beside, unsigned mode);
  unsigned first_mode() const;
  Result<void> set_permissions();

  /// Chooses to write in place, or fails if that could lose the target. `obstacle` says why it
  /// cannot be replaced.
  Result<void> choose_in_place(const Error& obstacle);
  Result<void> write_in_place();

  File file_;
  std::string target_;
  std::string like_;       // The file whose permissions it gets, if any.
  std::string temporary_;  // Empty while the file has no name of its own.
  PrivateFiles sources_;
  std::uint64_t written_ = 0;
  std::uint64_t flushing_to_ = 0;
  bool direct_ = false;
  bool force_;
  bool in_place_ = false;  // `commit` copies it into the target.
  bool spoiled_target_ = false;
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
