// Vectors that may grow large, and are written or probed all over.
#pragma once

#include <cstddef>
#include <vector>

#include "base/out_of_memory.hpp"
#include "os/memory.hpp"

namespace onnxwire::os {

template <class T>
struct BlockAllocator {
  using value_type = T;

  BlockAllocator() = default;
  template <class Other>
  BlockAllocator(const BlockAllocator<Other>& /*other*/) noexcept {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(detail::or_throw(allocate_block(block_size_for(count))));
  }
  void deallocate(T* block, std::size_t count) noexcept {
    free_block(block, block_size_for(count));
  }

  friend bool operator==(BlockAllocator /*a*/, BlockAllocator /*b*/) noexcept { return true; }

 private:
  /// Faults on a quarter of a huge page already cost more than clearing all of it.
  static std::size_t block_size_for(std::size_t count) noexcept {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    const std::size_t size = count * sizeof(T);
    return size < huge_page_size / 4 ? size : whole_huge_pages(size);
  }
};

/// In huge pages once it is large, which saves most faults and misses of the address cache.
template <class T>
using BlockVector = std::vector<T, BlockAllocator<T>>;

}  // namespace onnxwire::os
