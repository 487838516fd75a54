#include "os/posix/system.hpp"

#include <algorithm>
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
  // Android lets no app make links, and so none could give such a file its name.
#if defined(ONNXWIRE_LINUX) && !defined(__ANDROID__)
  Result<File> file = open_at(AT_FDCWD, folder.c_str(), O_RDWR | O_TMPFILE, mode);
  if (file && ::access(path_of_descriptor(*file).c_str(), F_OK) == 0) return *std::move(file);
#endif
  return {};
}

/// A file that is to get another's permissions is private until it has them.
mode_t first_mode(const std::string& like) { return like.empty() ? 0666 : 0600; }

}  // namespace

Result<PendingFile> PendingFile::create(const std::string& target, const std::string& like) {
  ONNXWIRE_TRY_VALUE(const FileInfo& old, file_info(target));
  ONNXWIRE_TRY_VALUE(const FileInfo& model, file_info(like));
  PendingFile pending(target, old.exists() ? target : model.is_regular() ? like : "");
  const std::optional<int> descriptor = descriptor_named(target);
  pending.direct_ = descriptor || (old.exists() && !old.is_regular());
  if (pending.direct_) {
    ONNXWIRE_TRY_VALUE(pending.file_, descriptor ? File::duplicate(*descriptor)
                                                 : open_at(AT_FDCWD, target.c_str(), O_WRONLY));
    return pending;
  }
  pending.file_ = create_unnamed(folder_of(target), first_mode(pending.like_));
  if (!pending.file_.is_open()) ONNXWIRE_TRY(pending.create_named());
  ONNXWIRE_TRY(pending.inherit_permissions());
  return pending;
}

Result<void> PendingFile::create_named() {
  const auto create = [&](const std::string& name) {
    constexpr int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    const int descriptor = retry([&] { return ::open(name.c_str(), flags, first_mode(like_)); });
    if (descriptor >= 0) file_ = File(descriptor);
    return descriptor >= 0;
  };
  ONNXWIRE_TRY_VALUE(temporary_, claim_temporary_name(target_, create));
  return {};
}

Result<void> PendingFile::inherit_permissions() const {
  if (like_.empty()) return {};
  struct stat old = {};
  if (::stat(like_.c_str(), &old) != 0) return last_error();
  return copy_permissions(like_, old, file_, like_ == target_);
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
  const File written = std::move(file_);
  if (!written.is_open() || direct_ || !temporary_.empty()) return {};

  const std::string unnamed = path_of_descriptor(written);
  Result<std::string> linked = claim_temporary_name(target_, [&](const std::string& name) {
    return ::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  });
  if (linked) {
    temporary_ = *std::move(linked);
    return {};
  }

  // Where links are refused, the contents move to a file that has a name from the start.
  ONNXWIRE_TRY(create_named());
  ONNXWIRE_TRY(inherit_permissions());
  constexpr std::uint64_t piece_size = 1 << 20;
  const std::uint64_t size = std::exchange(written_, 0);
  for (flushing_to_ = 0; written_ < size;) {
    ONNXWIRE_TRY_VALUE(const Bytes& piece,
                       written.copy(written_, std::min(piece_size, size - written_)));
    ONNXWIRE_TRY(write(piece.view()));
  }
  ONNXWIRE_TRY(sync());
  file_ = File();
  return {};
}

Result<void> PendingFile::commit() {
  if (!direct_ && std::rename(temporary_.c_str(), target_.c_str()) != 0) return last_error();
  temporary_.clear();
  return {};
}

void PendingFile::withdraw() noexcept {
  if (like_ != target_) ::unlink(target_.c_str());
}

Result<void> sync_folder(const std::string& folder) {
  ONNXWIRE_TRY_VALUE(const File& file, File::open_if_readable(folder));
  if (!file.is_open() || retry([&] { return ::fsync(descriptor_of(file)); }) == 0) return {};
  return errno == EINVAL || errno == EBADF || is_unsupported(errno) ? Result<void>() : last_error();
}

}  // namespace onnxwire::os
