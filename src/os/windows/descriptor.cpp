#include "os/descriptor.hpp"

#include <io.h>

namespace onnxwire::os {

int read_descriptor(int descriptor, void* buffer, unsigned size) noexcept {
  return ::_read(descriptor, buffer, size);
}

int write_descriptor(int descriptor, const void* buffer, unsigned size) noexcept {
  return ::_write(descriptor, buffer, size);
}

bool close_descriptor(int descriptor) noexcept { return ::_close(descriptor) == 0; }

}  // namespace onnxwire::os
