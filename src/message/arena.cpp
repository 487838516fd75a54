#include "message/arena.hpp"

#include <algorithm>
#include <limits>
#include <new>

#include "os/memory.hpp"

namespace onnxwire::detail {
namespace {

/// Well within what a message's head can say about its distance from the start of its block.
constexpr std::size_t largest_shared_block = std::size_t{16} << 20;

/// Blocks double, but one of nearly two megabytes stands for all the middle sizes. It costs only
/// the pages that are touched, and malloc keeps one large block for the next document where it
/// would give several smaller ones back to the system. Huge pages follow it.
std::size_t block_size_after(std::size_t size) {
  constexpr std::size_t middle = os::huge_page_size - 4096;
  if (size > middle / 64 && size < middle) return middle;
  return size == middle ? os::huge_page_size : std::min(2 * size, largest_shared_block);
}

}  // namespace

Arena* Arena::create(std::size_t first_block_size, std::uint64_t budget) noexcept {
  constexpr std::size_t overhead = sizeof(Block) + round_up(sizeof(Arena));
  const auto affordable =
      static_cast<std::size_t>(std::min<std::uint64_t>(first_block_size, budget));
  const std::size_t size = std::max(affordable, overhead);
  auto* start = static_cast<char*>(os::allocate_block(size));
  if (start == nullptr) return nullptr;

  auto* arena = new (start + sizeof(Block)) Arena;
  arena->current_ = new (start) Block{arena, nullptr, size};
  arena->blocks_.store(arena->current_, std::memory_order_relaxed);
  arena->cursor_ = start + overhead;
  arena->limit_ = start + size;
  arena->content_size_ = size - overhead;
  arena->next_block_size_ = block_size_after(size);
  arena->budget_left_ = budget - std::min<std::uint64_t>(size, budget);
  poison(arena->cursor_, size - overhead);
  return arena;
}

void Arena::destroy() noexcept {
  for (const Kept* list : {kept_, kept_files_}) {
    for (const Kept* kept = list; kept != nullptr; kept = kept->next) release(kept->shared);
  }
  for (Block* block = blocks_.load(std::memory_order_acquire); block != nullptr;) {
    Block* next = block->next;
    os::free_block(block, block->size);
    block = next;
  }
}

void* Arena::allocate_from_new_block(std::size_t size) noexcept {
  if (size > std::numeric_limits<std::size_t>::max() / 2) return nullptr;
  const std::size_t needed = sizeof(Block) + round_up(size) + guard_size;
  exceeded_budget_ = needed > budget_left_;
  if (exceeded_budget_) return nullptr;

  // A large allocation gets a block of its own, which leaves the current one in use.
  constexpr std::size_t larger_than_any_message = 256;
  const bool alone = size > std::max(next_block_size_ / 4, larger_than_any_message);
  const std::size_t wanted = alone ? needed : std::max(needed, next_block_size_);
  const auto block_size = static_cast<std::size_t>(std::min<std::uint64_t>(wanted, budget_left_));
  auto* start = static_cast<char*>(os::allocate_block(block_size));
  if (start == nullptr) return nullptr;
  budget_left_ -= block_size;
  content_size_ += block_size;

  auto* block = new (start) Block{this, blocks_.load(std::memory_order_relaxed), block_size};
  blocks_.store(block, std::memory_order_relaxed);
  poison(start + sizeof(Block) + size, block_size - sizeof(Block) - size);
  if (!alone) {
    current_ = block;
    cursor_ = start + needed;
    limit_ = start + block_size;
    next_block_size_ = block_size_after(next_block_size_);
  }
  return start + sizeof(Block);
}

void* Arena::allocate_concurrently(std::size_t size) noexcept {
  if (size > std::numeric_limits<std::size_t>::max() / 2) return nullptr;
  void* start = os::allocate_block(sizeof(Block) + size);
  if (start == nullptr) return nullptr;
  auto* block = new (start) Block{this, blocks_.load(), sizeof(Block) + size};
  while (!blocks_.compare_exchange_weak(block->next, block)) {
  }
  return block + 1;
}

bool Arena::try_keep(Shared* shared) noexcept {
  if (shared == nullptr) return true;
  Kept*& list = shared->comes_from_files() ? kept_files_ : kept_;
  if (list != nullptr && list->shared == shared) return true;
  void* memory = try_allocate(sizeof(Kept));
  if (memory == nullptr) return false;
  list = new (memory) Kept{retain(shared), list};
  return true;
}

}  // namespace onnxwire::detail
