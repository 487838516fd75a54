#include "os/posix/system.hpp"

#include "os/descriptor.hpp"

namespace onnxwire::os {

int read_descriptor(int descriptor, void* buffer, unsigned size) noexcept {
  return static_cast<int>(retry([&] { return ::read(descriptor, buffer, size); }));
}

int write_descriptor(int descriptor, const void* buffer, unsigned size) noexcept {
  return static_cast<int>(retry([&] { return ::write(descriptor, buffer, size); }));
}

bool close_descriptor(int descriptor) noexcept { return ::close(descriptor) == 0; }

}  // namespace onnxwire::os
