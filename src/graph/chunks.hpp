// Storage whose items never move, so that their addresses can serve as handles.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "os/block_vector.hpp"

namespace onnxwire::detail {

template <class T>
class Chunks {
 public:
  /// The next `count` items will lie side by side. Gives the address of the first.
  T* make_room(std::size_t count) {
    if (chunks_.empty() || chunks_.back().capacity() - chunks_.back().size() < count) {
      os::BlockVector<T> chunk;
      chunk.reserve(std::max(count, size_ / 2 + 16));
      chunks_.push_back(std::move(chunk));
    }
    return chunks_.back().data() + chunks_.back().size();
  }

  std::span<T> add(std::size_t count) {
    T* const first = make_room(count);
    chunks_.back().resize(chunks_.back().size() + count);
    size_ += count;
    return {first, count};
  }

  std::size_t size() const { return size_; }

 private:
  std::vector<os::BlockVector<T>> chunks_;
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
