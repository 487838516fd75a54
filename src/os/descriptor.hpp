// The C library's calls on a descriptor that someone else owns, for callers that want `errno`.
#pragma once

namespace onnxwire::os {

// Each makes one transfer and returns its size, or else -1. A signal does not make it fail.
int read_descriptor(int descriptor, void* buffer, unsigned size) noexcept;
int write_descriptor(int descriptor, const void* buffer, unsigned size) noexcept;

bool close_descriptor(int descriptor) noexcept;

}  // namespace onnxwire::os
