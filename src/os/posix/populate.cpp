#include "os/posix/system.hpp"

#include "os/memory.hpp"
#include "os/populate.hpp"

namespace onnxwire::os {

bool populate_huge_page([[maybe_unused]] void* start) noexcept {
#if defined(ONNXWIRE_LINUX)
  // MADV_POPULATE_WRITE and MADV_COLLAPSE, which older headers lack. The second needs one page.
  constexpr int populate_write = 23;
  constexpr int collapse = 25;
  return ::madvise(start, 1, populate_write) == 0 &&
         ::madvise(start, huge_page_size, collapse) == 0;
#else
  return false;
#endif
}

}  // namespace onnxwire::os
