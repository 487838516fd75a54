// The blocks of lists, and starting them in a Pool at the size that the input shows they will have.
#pragma once

#include <functional>
#include <string>

#include "pb/access.hpp"
#include "pb/memory.hpp"

namespace onnxwire::detail::pb {

// Each `start` takes a list that has no block yet.

inline void start_list(NumberList& list, std::size_t width, int capacity, Pool& pool) {
  const std::size_t size = whole_words(width * static_cast<std::size_t>(capacity));
  Access::block(list) =
      new (pool.take(sizeof(Access::NumberBlock) + size)) Access::NumberBlock{0, capacity};
}

constexpr std::size_t pointer_block_size(int capacity, bool housing) {
  const std::size_t count = static_cast<std::size_t>(capacity) + (housing ? 1 : 0);
  return sizeof(Access::PointerBlock) + whole_words(count * sizeof(void*));
}

inline void** addresses_in(Access::PointerBlock* block) {
  return reinterpret_cast<void**>(block + 1);
}

/// The array of housed strings, or null.
inline std::string* home_of(Access::PointerBlock& block) {
  if (block.housed == 0) return nullptr;
  return static_cast<std::string*>(addresses_in(&block)[block.capacity]);
}

inline bool is_housed(Access::PointerBlock& block, const void* text) {
  const std::string* home = home_of(block);
  const std::less<const void*> before;
  return home != nullptr && !before(text, home) && before(text, home + block.housed);
}

inline void destroy_element(Access::PointerBlock& block, ElementKind kind, void* element) noexcept {
  if (kind == ElementKind::message) {
    delete static_cast<MessageLite*>(element);
  } else if (is_housed(block, element)) {
    std::destroy_at(static_cast<std::string*>(element));
  } else {
    delete static_cast<std::string*>(element);
  }
}

inline void start_message_list(PointerList& list, int capacity, Pool& pool) {
  Access::block(list) =
      new (pool.take(pointer_block_size(capacity, false))) Access::PointerBlock{0, capacity, 0, 0};
}

/// Also makes that many empty strings, in one array, for the list to use as it grows.
ONNXWIRE_ALWAYS_INLINE void start_text_list(PointerList& list, int capacity, Pool& pool) {
  auto* block =
      new (pool.take(pointer_block_size(capacity, true))) Access::PointerBlock{0, capacity, 0, 0};
  Access::block(list) = block;
  auto* home = static_cast<std::string*>(
      pool.take(whole_words(sizeof(std::string) * static_cast<std::size_t>(capacity))));
  for (int i = 0; i < capacity; ++i) addresses_in(block)[i] = new (home + i) std::string;
  addresses_in(block)[capacity] = home;
  block->made = block->housed = capacity;
}

}  // namespace onnxwire::detail::pb
