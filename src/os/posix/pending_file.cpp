#include "os/posix/system.hpp"

#include <cstdio>

#include "base/strings.hpp"
#include "onnxwire/detail/try.hpp"
#include "os/path.hpp"
#include "os/pending_file.hpp"

namespace onnxwire::os {
namespace {

/// Calls `claim` with new names beside `target` until it succeeds, or fails for another reason
/// than that the name is taken.
template <class Claim>
Result<std::string> claim_temporary_name(const std::string& target, Claim claim) {
  constexpr unsigned most_attempts = 100;
  for (unsigned attempt = 0;; ++attempt) {
    std::string name = temporary_name_for(target, attempt);
    if (claim(name)) return name;
    if (errno != EEXIST || attempt == most_attempts) return last_error();
  }
}

std::string path_of_descriptor(const File& file) {
  return detail::concat({"/proc/self/fd/", descriptor_of(file)});
}

/// A file that vanishes with the process, or a closed one where the system has no such thing.
File create_unnamed([[maybe_unused]] const std::string& folder, [[maybe_unused]] mode_t mode) {
#if defined(ONNXWIRE_LINUX)
  Result<File> file = open_at(AT_FDCWD, folder.c_str(), O_WRONLY | O_TMPFILE, mode);
  if (file && ::access(path_of_descriptor(*file).c_str(), F_OK) == 0) return *std::move(file);
#endif
  return {};
}

Result<void> copy_permissions(const struct stat& old, const File& file) {
  const int descriptor = descriptor_of(file);
  // Only root may give a file away, but anyone may pick among their own groups.
  [[maybe_unused]] const bool same_group =
      ::fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
      ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
  // File systems without permissions, such as FAT, refuse with one of these.
  if (::fchmod(descriptor, old.st_mode & 07777) != 0 && errno != EPERM && errno != ENOTSUP) {
    return last_error();
  }
  return {};
}

}  // namespace

Result<PendingFile> PendingFile::create(const std::string& target, const std::string& like) {
  PendingFile pending(target);
  struct stat old = {};
  const bool exists = ::stat(target.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) return last_error();
  if (exists && !S_ISREG(old.st_mode)) {
    Result<File> file = open_at(AT_FDCWD, target.c_str(), O_WRONLY);
    if (!file) return file.error();
    pending.file_ = *std::move(file);
    pending.direct_ = true;
    return pending;
  }

  const bool inherits = exists || (::stat(like.c_str(), &old) == 0 && S_ISREG(old.st_mode));
  const mode_t mode = inherits ? 0600 : 0666;
  pending.file_ = create_unnamed(folder_of(target), mode);
  if (!pending.file_.is_open()) {
    Result<std::string> name = claim_temporary_name(target, [&](const std::string& candidate) {
      const int descriptor = retry(
          [&] { return ::open(candidate.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode); });
      if (descriptor >= 0) pending.file_ = File(descriptor);
      return descriptor >= 0;
    });
    if (!name) return name.error();
    pending.temporary_ = *std::move(name);
  }
  if (inherits) {
    ONNXWIRE_TRY(copy_permissions(old, pending.file_));
  }
  return pending;
}

PendingFile::~PendingFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

Result<void> PendingFile::write(std::string_view bytes) {
  // Linux caches a write in pages as large as it is, and large ones are slower to come by.
  constexpr std::size_t piece_size = 128 << 10;
  for (std::size_t done = 0; done < bytes.size(); done += piece_size) {
    ONNXWIRE_TRY(file_.write(bytes.substr(done, piece_size)));
  }
  written_ += bytes.size();
#if defined(ONNXWIRE_LINUX)
  // Start the disk now, so that it works while we copy and `sync` has little left to wait for.
  constexpr std::uint64_t flush_every = 8 << 20;
  if (!direct_ && written_ - flushing_to_ >= flush_every) {
    ::sync_file_range(descriptor_of(file_), static_cast<off_t>(flushing_to_),
                      static_cast<off_t>(written_ - flushing_to_), SYNC_FILE_RANGE_WRITE);
    flushing_to_ = written_;
  }
#endif
  return {};
}

Result<void> PendingFile::sync() {
  if (direct_) return {};
#if defined(F_FULLFSYNC)
  if (::fcntl(descriptor_of(file_), F_FULLFSYNC) == 0) return {};  // On macOS, fsync is not enough.
#endif
  if (retry([&] { return ::fsync(descriptor_of(file_)); }) != 0 && errno != EINVAL) {
    return last_error();
  }
  return {};
}

Result<void> PendingFile::close() {
  if (file_.is_open() && !direct_ && temporary_.empty()) {
    const std::string unnamed = path_of_descriptor(file_);
    Result<std::string> name = claim_temporary_name(target_, [&](const std::string& candidate) {
      return ::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, candidate.c_str(), AT_SYMLINK_FOLLOW) ==
             0;
    });
    if (!name) return name.error();
    temporary_ = *std::move(name);
  }
  file_ = File();
  return {};
}

Result<void> PendingFile::commit() {
  if (!direct_ && std::rename(temporary_.c_str(), target_.c_str()) != 0) return last_error();
  temporary_.clear();
  return {};
}

void sync_folder(const std::string& folder) {
  const Result<File> file = open_at(AT_FDCWD, folder.c_str(), O_RDONLY | O_DIRECTORY);
  if (file) ::fsync(descriptor_of(*file));
}

}  // namespace onnxwire::os
