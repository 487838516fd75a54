#include "faults.hpp"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace onnxwire::fuzz {
namespace {

Faults* active_faults = nullptr;

bool fails_now() {
  if (active_faults == nullptr || active_faults->calls_before_failure-- != 0) return false;
  errno = active_faults->error;
  return true;
}

int observed(int status) {
  Faults* faults = std::exchange(active_faults, nullptr);
  if (faults != nullptr && status == 0) faults->observe();
  active_faults = faults;
  return status;
}

int refused_or(const std::function<int()>& link) {
  if (active_faults == nullptr || !active_faults->refuse_links) return link();
  errno = EPERM;
  return -1;
}

}  // namespace

void with_faults(Faults faults, const std::function<void()>& work) {
  active_faults = &faults;
  work();
  active_faults = nullptr;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker fixes the names.
#define ONNXWIRE_WRAP(Type, name, failure, parameters, call) \
  extern "C" Type __real_##name parameters;                  \
  extern "C" Type __wrap_##name parameters {                 \
    const auto real = __real_##name;                         \
    return fails_now() ? failure : call;                     \
  }

using Name = const char*;
ONNXWIRE_WRAP(int, rename, -1, (Name from, Name to), observed(real(from, to)))
ONNXWIRE_WRAP(int, unlink, -1, (Name name), observed(real(name)))
ONNXWIRE_WRAP(int, linkat, -1, (int a, Name from, int b, Name to, int flags),
              refused_or([&] { return real(a, from, b, to, flags); }))
ONNXWIRE_WRAP(int, stat64, -1, (Name name, void* status), real(name, status))
ONNXWIRE_WRAP(int, fsync, -1, (int file), real(file))
ONNXWIRE_WRAP(int, flock, -1, (int file, int how), real(file, how))
ONNXWIRE_WRAP(int, fchmod, -1, (int file, mode_t mode), real(file, mode))
ONNXWIRE_WRAP(ssize_t, write, -1, (int file, Name bytes, size_t size), real(file, bytes, size))
ONNXWIRE_WRAP(ssize_t, pread64, -1, (int file, char* out, size_t size, off64_t at),
              real(file, out, size, at))
ONNXWIRE_WRAP(DIR*, opendir, nullptr, (Name name), real(name))
ONNXWIRE_WRAP(char*, realpath, nullptr, (Name name, char* out), real(name, out))
// These two take their last argument only sometimes, which on Linux does no harm.
ONNXWIRE_WRAP(int, open64, -1, (Name name, int flags, mode_t mode), real(name, flags, mode))
ONNXWIRE_WRAP(int, openat64, -1, (int folder, Name name, int flags, mode_t mode),
              real(folder, name, flags, mode))
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

}  // namespace onnxwire::fuzz
