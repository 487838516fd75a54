#include "os/posix/system.hpp"

#if defined(ONNXWIRE_LINUX)
#include <sys/vfs.h>
#endif

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <ctime>
#include <memory>

#include "os/path.hpp"

namespace onnxwire::os {
namespace {

/// Some systems refuse a single read or write of 2 GiB.
constexpr std::size_t largest_transfer = std::size_t{1} << 30;

constexpr std::size_t longest_path = 4096;

template <class Time>
std::uint64_t nanoseconds_in(const Time& time) {
  return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 +
         static_cast<std::uint64_t>(time.tv_nsec);
}

/// FAT and its kin count in steps of at least 10 ms, and so do most network drives.
bool is_coarse(std::uint64_t nanoseconds) { return nanoseconds % 10'000'000 == 0; }

FileInfo info_from(const struct stat& status) {
  FileInfo info;
  if (S_ISDIR(status.st_mode)) {
    info.kind = FileKind::folder;
  } else if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
    info.kind = FileKind::pipe;
  } else if (!S_ISREG(status.st_mode)) {
    info.kind = FileKind::device;
  }
  info.size = static_cast<std::uint64_t>(status.st_size);
  info.hard_links = status.st_nlink;
  info.id = {static_cast<std::uint64_t>(status.st_dev), status.st_ino};
#if defined(__APPLE__)
  info.modified = nanoseconds_in(status.st_mtimespec);
  info.status_changed = nanoseconds_in(status.st_ctimespec);
#else
  info.modified = nanoseconds_in(status.st_mtim);
  info.status_changed = nanoseconds_in(status.st_ctim);
#endif
  info.group = status.st_gid;
  info.group_may_read = (status.st_mode & S_IRGRP) != 0;
  info.all_may_read = (status.st_mode & S_IROTH) != 0;
  return info;
}

}  // namespace

File::~File() {
  if (is_open()) ::close(descriptor_of(*this));
}

Result<File> File::open(const std::string& path) {
  return open_at(AT_FDCWD, path.c_str(), O_RDONLY);
}

Result<File> File::open_if_readable(const std::string& path) {
  const int descriptor =
      retry([&] { return ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY); });
  if (descriptor >= 0) return File(descriptor);
  if (is_out_of_reach(errno)) return File();
  return last_error();
}

Result<File> File::duplicate(int descriptor) {
  const int copy = ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) return last_error();
  return File(copy);
}

Result<File> File::open_without_links(const std::string& path) {
#if defined(O_NOFOLLOW_ANY)
  // Apple's systems do it in one call, and on iOS an app may not open the folders above its own.
  return open_at(AT_FDCWD, path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW_ANY);
#else
#if defined(ONNXWIRE_LINUX)
  constexpr int search_only = O_PATH;
#elif defined(O_SEARCH)
  constexpr int search_only = O_SEARCH;
#else
  constexpr int search_only = O_RDONLY;
#endif
  Result<File> file = open_at(AT_FDCWD, "/", search_only | O_DIRECTORY);
  for (std::size_t start = 1; file && start < path.size();) {
    const std::size_t stop = std::min(path.find('/', start), path.size());
    const int flags = stop == path.size() ? O_RDONLY | O_NONBLOCK : search_only | O_DIRECTORY;
    const std::string name = path.substr(start, stop - start);
    file = open_at(descriptor_of(*file), name.c_str(), flags | O_NOFOLLOW);
    start = stop + 1;
  }
  return file;
#endif
}

Result<FileInfo> File::info() const {
  struct stat status = {};
  if (::fstat(descriptor_of(*this), &status) != 0) return last_error();
  return info_from(status);
}

Result<std::uint64_t> File::position() const {
  const off_t position = ::lseek(descriptor_of(*this), 0, SEEK_CUR);
  if (position < 0) return last_error();
  return static_cast<std::uint64_t>(position);
}

Result<std::size_t> File::read(char* out, std::size_t size,
                               std::optional<std::uint64_t> offset) const {
  const int descriptor = descriptor_of(*this);
  std::size_t done = 0;
  while (done < size) {
    const std::size_t wanted = std::min(size - done, largest_transfer);
    const ssize_t got = retry([&] {
      return offset ? ::pread(descriptor, out + done, wanted, static_cast<off_t>(*offset + done))
                    : ::read(descriptor, out + done, wanted);
    });
    if (got < 0) return last_error();
    if (got == 0) break;
    done += static_cast<std::size_t>(got);
  }
  return done;
}

Result<void> File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.size(), largest_transfer);
    const ssize_t done = retry([&] { return ::write(descriptor_of(*this), bytes.data(), size); });
    if (done < 0) return last_error();
    bytes.remove_prefix(static_cast<std::size_t>(done));
  }
  return {};
}

Result<FileInfo> file_info(const std::string& path) {
  struct stat status = {};
  if (::stat(path.c_str(), &status) == 0) return info_from(status);
  if (is_out_of_reach(errno)) return FileInfo{.kind = FileKind::missing};
  return last_error();
}

bool may_renumber_files(const std::string& path) {
#if defined(ONNXWIRE_LINUX)
  constexpr std::uint32_t fuse = 0x65735546, fat = 0x4d44, exfat = 0x2011bab0, cifs = 0xff534d42,
                          smb2 = 0xfe534d42, plan9 = 0x01021997, virtualbox = 0x786f4256;
  constexpr std::uint32_t kinds[] = {fuse, fat, exfat, cifs, smb2, plan9, virtualbox};
  struct statfs system = {};
  return ::statfs(path.c_str(), &system) == 0 &&
         std::count(std::begin(kinds), std::end(kinds),
                    static_cast<std::uint32_t>(system.f_type)) != 0;
#else
  const Result<FileInfo> info = file_info(path);
  return info && is_coarse(info->status_changed);
#endif
}

bool has_unsettled_time(const FileInfo& info) {
  constexpr std::uint64_t longest_step = 3;  // Seconds. FAT's is two.
  return is_coarse(info.modified) && is_coarse(info.status_changed) &&
         info.modified / 1'000'000'000 + longest_step >=
             static_cast<std::uint64_t>(std::time(nullptr));
}

Result<void> refuse_read_only(const std::string& path) {
  struct stat status = {};
  if (::lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  const bool is_marked = (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0;
#if defined(__ANDROID__)
  constexpr int as_we_are = 0;  // It has no AT_EACCESS.
#else
  constexpr int as_we_are = AT_EACCESS;
#endif
  if (is_marked || (::faccessat(AT_FDCWD, path.c_str(), W_OK, as_we_are) != 0 && errno == EACCES))
    return read_only_error();
  return {};
}

Result<void> remove_file(const std::string& path) {
  return ::unlink(path.c_str()) == 0 ? Result<void>() : last_error();
}

Result<std::string> absolute_path(const std::string& path) {
  if (path.starts_with('/')) return path;
  char folder[longest_path];
  if (::getcwd(folder, sizeof folder) == nullptr) return last_error();
  return join_path(folder, path);
}

std::optional<int> descriptor_named(const std::string& path) {
  const std::string_view name = file_name_of(path);
  const char* const name_end = name.data() + name.size();
  int number = name == "stdin" ? 0 : name == "stdout" ? 1 : name == "stderr" ? 2 : -1;
  const bool standard = number >= 0;
  if (!standard && (name.empty() || std::from_chars(name.data(), name_end, number).ptr != name_end))
    return std::nullopt;

  const Result<FileInfo> folder = file_info(folder_of(path));
  for (const char* known :
       {standard ? "/dev" : "/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"}) {
    const Result<FileInfo> info = file_info(known);
    if (folder && info && info->exists() && info->id == folder->id) return number;
  }
  return std::nullopt;
}

Result<std::string> real_path(const std::string& path) {
  const auto release = [](char* text) { std::free(text); };
  const std::unique_ptr<char, decltype(release)> resolved(::realpath(path.c_str(), nullptr));
  if (resolved == nullptr) return last_error();
  return std::string(resolved.get());
}

std::optional<std::string> link_target(const std::string& path) {
  char target[longest_path];
  const ssize_t size = ::readlink(path.c_str(), target, sizeof target);
  if (size < 0) return std::nullopt;
  return std::string(target, static_cast<std::size_t>(size));
}

}  // namespace onnxwire::os
