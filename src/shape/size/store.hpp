// The memory of one run of inference, and the count of its work.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include "message/arena.hpp"

namespace onnxwire::detail::inference {

/// Keeps objects that need no destructor, each at one address.
class Store {
 public:
  Store() : arena_(or_throw(Arena::create(std::size_t{16} << 10))) {}
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store() { arena_->destroy(); }

  template <class T>
  std::span<T> keep_all(std::span<const T> items) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= Arena::alignment);
    if (items.empty()) return {};
    steps += (items.size_bytes() + bytes_in_a_step - 1) / bytes_in_a_step;
    T* kept = static_cast<T*>(or_throw(arena_->try_allocate(items.size_bytes())));
    std::uninitialized_copy(items.begin(), items.end(), kept);
    return {kept, items.size()};
  }

  template <class T>
  T* keep(const T& item) {
    return keep_all(std::span(&item, 1)).data();
  }

  /// Keeping or reading so many bytes is a step.
  static constexpr std::size_t bytes_in_a_step = 32;

  /// Work so far. Limits on it bound both time and memory.
  std::uint64_t steps = 0;

 private:
  Arena* arena_;
};

}  // namespace onnxwire::detail::inference
