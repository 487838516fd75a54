// Storage whose items never move, so that their addresses can serve as handles.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "os/block_vector.hpp"

namespace onnxwire::detail {

/// A chunk may be reserved for far more than it comes to hold, and a huge page is cleared whole.
/// So only a very large chunk gets huge pages.
template <class T>
struct ChunkAllocator {
  using value_type = T;

  ChunkAllocator() = default;
  template <class Other>
  ChunkAllocator(const ChunkAllocator<Other>& /*other*/) noexcept {}

  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may well be pointers.
  static bool is_large(std::size_t count) { return count >= 4 * os::huge_page_size / sizeof(T); }
  T* allocate(std::size_t count) {
    return is_large(count) ? os::BlockAllocator<T>().allocate(count)
                           : std::allocator<T>().allocate(count);
  }
  void deallocate(T* chunk, std::size_t count) noexcept {
    if (is_large(count)) return os::BlockAllocator<T>().deallocate(chunk, count);
    std::allocator<T>().deallocate(chunk, count);
  }

  friend bool operator==(ChunkAllocator /*a*/, ChunkAllocator /*b*/) noexcept { return true; }
};

template <class T>
class Chunks {
 public:
  /// The next `count` items will lie side by side. Gives the address of the first.
  T* make_room(std::size_t count) {
    if (chunks_.empty() || chunks_.back().capacity() - chunks_.back().size() < count) {
      Chunk chunk;
      chunk.reserve(std::max(count, size_ / 2 + 16));
      chunks_.push_back(std::move(chunk));
    }
    return chunks_.back().data() + chunks_.back().size();
  }

  std::span<T> add(std::size_t count) {
    T* const first = make_room(count);
    for (std::size_t i = 0; i < count; ++i) chunks_.back().emplace_back();
    size_ += count;
    return {first, count};
  }

  std::span<T> add_copy(std::span<const T> items) {
    T* const first = make_room(items.size());
    chunks_.back().insert(chunks_.back().end(), items.begin(), items.end());
    size_ += items.size();
    return {first, items.size()};
  }

  std::size_t size() const { return size_; }

 private:
  using Chunk = std::vector<T, ChunkAllocator<T>>;

  std::vector<Chunk> chunks_;
  std::size_t size_ = 0;
};

/// The same for items that have an `id`, by which they can be found.
template <class T>
class NumberedChunks {
 public:
  T* make_room(std::size_t count) { return chunks_.make_room(count); }

  T& add() {
    if (size() >= UINT32_MAX / 2) throw_out_of_memory();  // Memory runs out long before.
    T& item = chunks_.add(1)[0];
    item.id = static_cast<std::uint32_t>(size());
    if (first_ == nullptr) first_ = &item;
    if (later_.empty() && &item == first_ + first_count_) {
      ++first_count_;
    } else {
      later_.push_back(&item);
    }
    return item;
  }

  std::size_t size() const { return first_count_ + later_.size(); }
  T& operator[](std::size_t id) const {
    return id < first_count_ ? first_[id] : *later_[id - first_count_];
  }

 private:
  Chunks<T> chunks_;
  T* first_ = nullptr;  // The items of the first chunk need no list of addresses.
  std::size_t first_count_ = 0;
  std::vector<T*> later_;
};

}  // namespace onnxwire::detail
