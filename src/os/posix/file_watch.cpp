#include "os/posix/system.hpp"

#include <sys/resource.h>
#if defined(ONNXWIRE_LINUX)
#include <linux/futex.h>
#include <sys/syscall.h>
#endif

#include <algorithm>

#include "onnxwire/try.hpp"
#include "os/posix/file_watch.hpp"

namespace onnxwire::os {
namespace {

/// No model starts with these bytes, and as a float they are not a number.
constexpr std::uint32_t page_mark = 0xffa5c3ff;

/// A new descriptor gets the lowest free number, so that says how many the process is using. All
/// watches together take no more than an eighth of those that it may have, or that `select` takes.
bool can_be_spared(const File& file) {
  constexpr rlim_t most_for_select = 1024;
  struct rlimit limit = {};
  return ::getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
         static_cast<rlim_t>(descriptor_of(file)) < std::min(limit.rlim_cur, most_for_select) / 8;
}

/// Reading the word ourselves would end the process if the file is empty just now. This call only
/// compares it, as it is asked to wake no one.
bool has_lost_mark([[maybe_unused]] void* page) {
#if defined(ONNXWIRE_LINUX) && defined(SYS_futex)
  return page != nullptr &&
         ::syscall(SYS_futex, page, FUTEX_CMP_REQUEUE_PRIVATE, 0, nullptr, page, page_mark) < 0 &&
         (errno == EAGAIN || errno == EFAULT);
#else
  return false;
#endif
}

}  // namespace

FileWatch::~FileWatch() {
  if (marked_page_ != nullptr) ::munmap(marked_page_, sizeof page_mark);
}

Result<void> FileWatch::start(const File& file, std::uint64_t size, const std::string& path) {
  ONNXWIRE_TRY_VALUE(first_, file.info());
  if (first_.size < size) return changed_in_place_error(path);
  path_ = path;
  if (Result<File> copy = File::duplicate(descriptor_of(file)); copy && can_be_spared(*copy))
    file_ = *std::move(copy);
  if (!file_.is_open() && !path.empty()) path_ = absolute_path(path).value_or("");

#if defined(ONNXWIRE_LINUX)
  void* page = ::mmap(nullptr, sizeof page_mark, PROT_READ | PROT_WRITE, MAP_PRIVATE,
                      descriptor_of(file), 0);
  if (page == MAP_FAILED) return last_error();
  marked_page_ = page;
  std::memcpy(page, &page_mark, sizeof page_mark);
#endif
  return {};
}

const File& FileWatch::file(File& spare) const {
  if (file_.is_open()) return file_;
  Result<File> opened = File::open_if_readable(path_);
  const Result<FileInfo> now = opened && opened->is_open() ? opened->info() : FileInfo();
  if (now && now->is_unchanged_from(first_) && now->status_changed == first_.status_changed)
    spare = *std::move(opened);
  return spare;
}

Result<void> FileWatch::check_unchanged() const {
  ONNXWIRE_TRY_VALUE(const FileInfo& now, file_.is_open() ? file_.info() : file_info(path_));
  const bool is_ours = file_.is_open() || (now.exists() && now.id == first_.id);
  if ((is_ours && now.was_written_since(first_)) || has_lost_mark(marked_page_))
    return changed_in_place_error(path_);
  return {};
}

}  // namespace onnxwire::os
