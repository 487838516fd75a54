#include "owned_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <unistd.h>
#include <cstdlib>

namespace onnxwire::python {
namespace {

OwnedFile duplicate_from(rlim_t lowest, int descriptor) {
  return OwnedFile(::fcntl(descriptor, F_DUPFD_CLOEXEC, static_cast<int>(lowest)));
}

/// The host cannot use numbers beyond its soft limit, so we can have all up to the hard one.
OwnedFile duplicate_beyond(const rlimit& limit, int descriptor) {
  const rlimit raised = {limit.rlim_max, limit.rlim_max};
  if (limit.rlim_cur == limit.rlim_max || ::setrlimit(RLIMIT_NOFILE, &raised) != 0) return {};
  OwnedFile duplicate = duplicate_from(limit.rlim_cur, descriptor);
  ::setrlimit(RLIMIT_NOFILE, &limit);
  return duplicate;
}

}  // namespace

OwnedFile::~OwnedFile() {
  if (is_open()) ::close(descriptor_);
}

bool OwnedFile::set_aside() {
  rlimit limit = {};
  if (!is_open() || ::getrlimit(RLIMIT_NOFILE, &limit) != 0) return false;
  const auto leaves_half = [&](const OwnedFile& file) {
    return file.is_open() && static_cast<rlim_t>(file.descriptor_) < limit.rlim_cur / 2;
  };
  // Linux starts a process with room for 64 descriptors, and takes milliseconds to make more.
  constexpr int few = 48;
  if (descriptor_ < few && leaves_half(*this)) return true;

  // The numbers below FD_SETSIZE are the only ones that the host can give to `select`.
  OwnedFile moved;
  if (limit.rlim_cur / 2 > FD_SETSIZE) moved = duplicate_from(FD_SETSIZE, descriptor_);
  if (!leaves_half(moved)) moved = duplicate_beyond(limit, descriptor_);
  if (!moved.is_open()) return leaves_half(*this);
  *this = std::move(moved);
  return true;
}

std::string path_of_descriptor(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

std::string temporary_folder() {
  const char* const named = std::getenv("TMPDIR");
  return named != nullptr && *named != '\0' ? named : "/tmp";
}

OwnedFile temporary_file(const std::string& folder) {
  std::string name = folder + "/onnxwire-XXXXXX";
  OwnedFile file(::mkostemp(name.data(), O_CLOEXEC));
  if (file.is_open()) ::unlink(name.c_str());
  return file;
}

bool write_fully(const OwnedFile& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.descriptor(), bytes.data(), bytes.size());
    if (written <= 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

OwnedFile reopen(int descriptor) {
  return OwnedFile(::open(path_of_descriptor(descriptor).c_str(), O_RDONLY | O_CLOEXEC));
}

}  // namespace onnxwire::python
