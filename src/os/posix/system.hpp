// What the POSIX sources share. Include it first: it selects the system's interfaces.
//
// Linux's extras are used where the headers have them. Defining ONNXWIRE_PLAIN_POSIX leaves them
// out, which is how the fallbacks are tested.
#pragma once

#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64  // NOLINT(bugprone-reserved-identifier)
#endif

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "onnxwire/error_text.hpp"
#include "os/file.hpp"
#include "os/privacy.hpp"

#if defined(__linux__) && !defined(ONNXWIRE_PLAIN_POSIX)
#define ONNXWIRE_LINUX
#endif

namespace onnxwire::os {

static_assert(sizeof(off_t) == 8, "compile with -D_FILE_OFFSET_BITS=64");

inline Error last_error() { return system_failure(errno); }

/// Whether the error says that a path leads to nothing that we may use, and not that a call failed.
inline bool is_out_of_reach(int code) {
  return code == ENOENT || code == ENOTDIR || code == EACCES || code == EPERM || code == ELOOP ||
         code == ENAMETOOLONG;
}

/// Whether the error says that the file system lacks the feature.
inline bool is_unsupported(int code) { return code == ENOTSUP || code == ENOSYS; }

inline int descriptor_of(const File& file) { return static_cast<int>(file.native()); }

/// Repeats a system call that a signal interrupted.
template <class Call>
auto retry(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

inline Result<File> open_at(int folder, const char* name, int flags, mode_t mode = 0) {
  const int descriptor =
      retry([&] { return ::openat(folder, name, flags | O_CLOEXEC | O_NOCTTY, mode); });
  if (descriptor < 0) return last_error();
  return File(descriptor);
}

/// Waits until the contents are on disk, where the file system can say.
Result<void> sync_file(const File& file);

/// Writes all of `from` to `to`, and syncs that.
Result<void> copy_contents(const File& from, const File& to);

/// Gives `file` the owner, mode and access list of the file at `like`, unless that is empty; with
/// `attributes`, its extended attributes too. Readers that one of `sources` lacks are left out.
/// Where something cannot be set, no one gains access. False if someone on the list loses it.
Result<bool> copy_permissions(const std::string& like, const PrivateFiles& sources,
                              const File& file, bool attributes);

}  // namespace onnxwire::os
