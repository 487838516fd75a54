// The C library's calls on a descriptor. os::File will not do, as callers want the error's number.
#include <cerrno>

#include "onnxwire/pb/google/protobuf/io/zero_copy_stream_impl.h"

#if defined(_WIN32)
#include <io.h>
#else
#include <unistd.h>
#endif

namespace onnxwire::detail::pb {

int FileHandle::read(void* buffer, int size) {
  for (;;) {
    const auto count = ::read(descriptor, buffer, static_cast<unsigned>(size));
    if (count >= 0) return static_cast<int>(count);
    if (errno != EINTR) break;
  }
  error = errno;
  return -1;
}

bool FileHandle::write(const void* buffer, int size) {
  for (const char* at = static_cast<const char*>(buffer); size > 0;) {
    const auto count = ::write(descriptor, at, static_cast<unsigned>(size));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) error = errno;
    if (count <= 0) return false;
    at += count;
    size -= static_cast<int>(count);
  }
  return true;
}

bool FileHandle::close() {
  close_on_delete = false;
  if (::close(std::exchange(descriptor, -1)) == 0) return true;
  error = errno;
  return false;
}

}  // namespace onnxwire::detail::pb
