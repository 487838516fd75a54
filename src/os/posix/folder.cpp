#include "os/posix/system.hpp"

#include <dirent.h>
#include <poll.h>
#include <sys/file.h>

#include <memory>

#include "onnxwire/try.hpp"
#include "os/folder_lock.hpp"

namespace onnxwire::os {

Result<void> list_folder(const std::string& folder,
                         const std::function<Result<void>(std::string_view name)>& visit) {
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> entries(::opendir(folder.c_str()));
  if (entries == nullptr) return is_out_of_reach(errno) ? Result<void>() : last_error();
  while (true) {
    errno = 0;
    const dirent* entry = ::readdir(entries.get());
    if (entry == nullptr) return errno == 0 ? Result<void>() : last_error();
    ONNXWIRE_TRY(visit(entry->d_name));
  }
}

Result<bool> FolderLock::try_take(const std::string& folder) {
  ONNXWIRE_TRY_VALUE(File && opened, File::open_if_readable(folder));
  if (!opened.is_open()) return true;
  if (::flock(descriptor_of(opened), LOCK_EX | LOCK_NB) == 0) {
    held_ = std::move(opened);
    return true;
  }
  if (errno == EBADF || errno == ENOLCK || errno == EINVAL || is_unsupported(errno)) return true;
  if (errno != EWOULDBLOCK && errno != EINTR) return last_error();
  ::poll(nullptr, 0, wait_in_milliseconds);
  return false;
}

FolderLock::~FolderLock() {
  // Closing is not enough, as a child that was forked meanwhile shares the lock.
  if (held_.is_open()) ::flock(descriptor_of(held_), LOCK_UN);
}

}  // namespace onnxwire::os
