#include "os/posix/system.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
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
  return concat({"/proc/self/fd/", descriptor_of(file)});
}

/// A file that vanishes with the process, or a closed one where the system has no such thing.
File create_unnamed([[maybe_unused]] const std::string& folder, [[maybe_unused]] unsigned mode) {
  // Android lets no app make links, and so none could give such a file its name.
#if defined(ONNXWIRE_LINUX) && !defined(__ANDROID__)
  Result<File> file =
      open_at(AT_FDCWD, folder.c_str(), O_RDWR | O_TMPFILE, static_cast<mode_t>(mode));
  if (file && ::access(path_of_descriptor(*file).c_str(), F_OK) == 0) return *std::move(file);
#endif
  return {};
}

std::string folder_for_temporary_files() {
  const char* const chosen = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe)
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

}  // namespace

Result<PendingFile> PendingFile::create(const std::string& target, const std::string& like,
                                        const Lineage& lineage, bool force) {
  ONNXWIRE_TRY_VALUE(const FileInfo& old, file_info(target));
  ONNXWIRE_TRY_VALUE(const FileInfo& model, file_info(like));
  PendingFile pending(target,
                      old.exists()         ? target
                      : model.is_regular() ? like
                                           : "",
                      lineage, force);
  const std::optional<int> descriptor = descriptor_named(target);
  pending.direct_ = descriptor || (old.exists() && !old.is_regular());
  if (pending.direct_) {
    ONNXWIRE_TRY_VALUE(pending.file_, descriptor ? File::duplicate(*descriptor)
                                                 : open_at(AT_FDCWD, target.c_str(), O_WRONLY));
    return pending;
  }
  if (!force) ONNXWIRE_TRY(refuse_read_only(target));
  pending.file_ = create_unnamed(folder_of(target), pending.first_mode());
  const Result<void> created =
      pending.file_.is_open() ? Result<void>() : pending.create_named(target, pending.first_mode());
  if (created) {
    ONNXWIRE_TRY(pending.set_permissions());
    return pending;
  }

  // The contents wait elsewhere, as they may be made from the target's own.
  const auto may_write = [](const std::string& path) { return ::access(path.c_str(), W_OK) == 0; };
  if (may_write(folder_of(target)) || !may_write(target)) return created.error();
  ONNXWIRE_TRY(pending.choose_in_place(
      failure(ErrorCode::io, {created.error(), ": no file can be made in its folder"})));
  const std::string folder = folder_for_temporary_files();
  if (const Result<void> staged = pending.create_named(join_path(folder, "new"), 0600); !staged)
    return about("a temporary file in " + quoted_name(folder), staged.error());
  return pending;
}

/// A file that is to get another's permissions is private until it has them.
unsigned PendingFile::first_mode() const {
  const auto shuts_out_group = [](const auto& source) { return !source.second.group_may_read; };
  if (!like_.empty() || std::any_of(sources_.begin(), sources_.end(), shuts_out_group)) return 0600;
  return sources_.empty() ? 0666 : 0660;
}

Result<void> PendingFile::create_named(const std::string& beside, unsigned mode) {
  const auto create = [&](const std::string& name) {
    constexpr int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    const int descriptor = retry([&] { return ::open(name.c_str(), flags, mode); });
    if (descriptor >= 0) file_ = File(descriptor);
    return descriptor >= 0;
  };
  ONNXWIRE_TRY_VALUE(temporary_, claim_temporary_name(beside, create));
  return {};
}

Result<void> PendingFile::set_permissions() {
  const bool replaces = like_ == target_;
  ONNXWIRE_TRY_VALUE(const bool whole, copy_permissions(like_, sources_, file_, replaces));
  if (whole || !replaces) return {};
  return choose_in_place(Error(ErrorCode::io,
                               "its access list cannot be given to a new file, as when it names a "
                               "user who is unknown here"));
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
  advance(bytes.size());
  return {};
}

void PendingFile::advance(std::size_t size) {
  written_ += size;
#if defined(ONNXWIRE_LINUX) && (!defined(__ANDROID__) || __ANDROID_API__ >= 26)
  // Start the disk now, so that it works while we copy and `sync` has little left to wait for.
  constexpr std::uint64_t flush_every = 8 << 20;
  if (!direct_ && written_ - flushing_to_ >= flush_every) {
    ::sync_file_range(descriptor_of(file_), static_cast<off_t>(flushing_to_),
                      static_cast<off_t>(written_ - flushing_to_), SYNC_FILE_RANGE_WRITE);
    flushing_to_ = written_;
  }
#endif
}

Result<void> sync_file(const File& file) {
#if defined(F_FULLFSYNC)
  if (::fcntl(descriptor_of(file), F_FULLFSYNC) == 0) return {};  // On macOS, fsync is not enough.
#endif
  const bool synced = retry([&] { return ::fsync(descriptor_of(file)); }) == 0;
  return synced || errno == EINVAL || is_unsupported(errno) ? Result<void>() : last_error();
}

Result<void> PendingFile::sync() { return direct_ ? Result<void>() : sync_file(file_); }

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
  ONNXWIRE_TRY(create_named(target_, first_mode()));
  ONNXWIRE_TRY(set_permissions());
  return copy_contents(written, std::exchange(file_, File()));
}

Result<void> PendingFile::commit() {
  if (direct_) return {};
  if (!in_place_) {
    if (std::rename(temporary_.c_str(), target_.c_str()) == 0) {
      temporary_.clear();
      return {};
    }
    const int code = errno;
    const Error error = last_error();
    const bool cannot_rename = code == EBUSY || code == EXDEV || code == EINVAL || code == EACCES ||
                               code == EPERM || is_unsupported(code);
    if (!cannot_rename) return error;
    ONNXWIRE_TRY(choose_in_place(
        failure(ErrorCode::io, {error, code == EBUSY ? ": the file is a mount point"
                                                     : ": no file can be renamed onto it"})));
  }
  return write_in_place();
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
