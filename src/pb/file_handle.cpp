// What the streams over a file descriptor read and write with.
#include <cerrno>

#include "onnxwire/pb/google/protobuf/io/zero_copy_stream_impl.h"
#include "os/descriptor.hpp"

namespace onnxwire::detail::pb {

int FileHandle::read(void* buffer, int size) {
  const int count = os::read_descriptor(descriptor, buffer, static_cast<unsigned>(size));
  if (count < 0) error = errno;
  return count;
}

bool FileHandle::write(const void* buffer, int size) {
  for (const char* at = static_cast<const char*>(buffer); size > 0;) {
    const int count = os::write_descriptor(descriptor, at, static_cast<unsigned>(size));
    if (count < 0) error = errno;
    if (count <= 0) return false;
    at += count;
    size -= count;
  }
  return true;
}

bool FileHandle::close() {
  close_on_delete = false;
  if (os::close_descriptor(std::exchange(descriptor, -1))) return true;
  error = errno;
  return false;
}

}  // namespace onnxwire::detail::pb
