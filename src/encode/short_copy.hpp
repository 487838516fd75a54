// Copying names, which takes less time than a call of memcpy would.
#pragma once

#include <cstddef>
#include <cstring>

#include "base/compiler.hpp"

namespace onnxwire::detail {

/// Four overlapping moves cover any size from one to four times their width, without a branch.
template <std::size_t Width>
ONNXWIRE_ALWAYS_INLINE void copy_in_quarters(char* to, const char* from, std::size_t size) {
  const std::size_t last = size - Width;
  const std::size_t step = size / (2 * Width) * Width;
  std::memcpy(to, from, Width);
  std::memcpy(to + step, from + step, Width);
  std::memcpy(to + last - step, from + last - step, Width);
  std::memcpy(to + last, from + last, Width);
}

/// Does nothing, and returns false, unless `size` is a varint of one byte.
ONNXWIRE_ALWAYS_INLINE bool copy_if_short(char* to, const char* from, std::size_t size) {
  if (size >= 4 && size <= 16) {
    copy_in_quarters<4>(to, from, size);
  } else if (size > 16 && size <= 64) {
    copy_in_quarters<16>(to, from, size);
  } else if (size >= 0x80) {
    return false;
  } else if (size > 64) {
    std::memcpy(to, from, 64);
    std::memcpy(to + size - 64, from + size - 64, 64);
  } else if (size != 0) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
  return true;
}

}  // namespace onnxwire::detail
