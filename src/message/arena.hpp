// The memory of one document.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/compiler.hpp"
#include "base/out_of_memory.hpp"
#include "base/shared.hpp"

#if defined(ONNXWIRE_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#endif

namespace onnxwire::detail {

/// Hands out memory from a chain of blocks and frees it all at once. It lives in its first block.
/// Only `allocate_concurrently` is thread-safe.
class Arena {
 public:
  static constexpr std::size_t alignment = 8;
  static constexpr std::uint64_t unlimited = ~std::uint64_t{0};

  /// Each block starts with this, which is how a message finds its arena.
  struct alignas(alignment) Block {
    Arena* arena;
    Block* next;
    std::size_t size;
  };

  /// Null if there is no memory. Blocks never add up to more than `budget`, unless it is less than
  /// the arena itself needs, when every allocation fails.
  static Arena* create(std::size_t first_block_size, std::uint64_t budget = unlimited) noexcept;
  void destroy() noexcept;

  /// Null if the budget or the system's memory has run out. `size` is at most half the range of
  /// its type.
  ONNXWIRE_ALWAYS_INLINE void* try_allocate(std::size_t size) noexcept {
    const std::size_t taken = round_up(size) + guard_size;
    if (taken > static_cast<std::size_t>(limit_ - cursor_)) [[unlikely]] {
      return allocate_from_new_block(size);
    }
    char* memory = cursor_;
    cursor_ += taken;
    unpoison(memory, size);
    return memory;
  }

  /// For const accessors. Null if there is no memory; the budget does not apply.
  void* allocate_concurrently(std::size_t size) noexcept;

  /// The block that the last small allocation came from.
  const Block* current_block() const noexcept { return current_; }

  /// Holds a reference to `shared`, if any, until the arena is destroyed. False if out of memory.
  bool try_keep(Shared* shared) noexcept;

  /// A link in a list of what the arena holds. One object can be in several.
  struct Kept {
    Shared* shared;
    Kept* next;
  };

  /// Those that come from files.
  const Kept* kept_files() const noexcept { return kept_files_; }

  /// Tells an allocation refused by the budget from one refused by the system.
  bool exceeded_budget() const noexcept { return exceeded_budget_; }
  void lift_budget() noexcept { budget_left_ = unlimited; }

  /// About how many bytes the document takes on the wire, and seldom fewer than it does: its input,
  /// the bytes that edits have made it view, and the memory that they have taken.
  std::uint64_t content_size() const noexcept { return content_size_ - unused_size(); }
  void count_viewed(std::size_t size) noexcept { content_size_ += size; }
  /// Says that all that the arena holds so far was decoded from `input_size` bytes.
  void count_as_input(std::size_t input_size) noexcept {
    content_size_ = input_size + unused_size();
  }

  const void* root = nullptr;

  /// The place that the document came from, or null. Kept with `try_keep`.
  Shared* origin = nullptr;

  /// The file mapping that short texts view or, if it had changed by then, were copied from; or
  /// null. Kept likewise.
  Shared* mapped_input = nullptr;

  /// The bytes that the document was decoded from, which it keeps, if it views them. If they are
  /// from a regular file, where that has them.
  std::string_view input;
  std::optional<std::uint64_t> input_offset;

  /// False if no tensor has ever had external_data entries, which spares a walk to find them.
  bool may_have_references = false;

  static constexpr std::size_t round_up(std::size_t size) noexcept {
    return (size + alignment - 1) & ~(alignment - 1);
  }

  // AddressSanitizer reports any access to poisoned bytes: all but those in use. A gap follows each
  // allocation.
#if defined(ONNXWIRE_ADDRESS_SANITIZER)
  static constexpr std::size_t guard_size = 8;
  static void poison(void* at, std::size_t size) { ASAN_POISON_MEMORY_REGION(at, size); }
  static void unpoison(void* at, std::size_t size) { ASAN_UNPOISON_MEMORY_REGION(at, size); }
#else
  static constexpr std::size_t guard_size = 0;
  static void poison(void* /*at*/, std::size_t /*size*/) {}
  static void unpoison(void* /*at*/, std::size_t /*size*/) {}
#endif

 private:
  Arena() = default;
  void* allocate_from_new_block(std::size_t size) noexcept;
  std::uint64_t unused_size() const noexcept { return static_cast<std::size_t>(limit_ - cursor_); }

  char* cursor_ = nullptr;
  char* limit_ = nullptr;
  Block* current_ = nullptr;
  std::atomic<Block*> blocks_ = nullptr;  // Newest first, so the arena's own block is last.
  Kept* kept_ = nullptr;
  Kept* kept_files_ = nullptr;
  std::size_t next_block_size_ = 0;
  std::uint64_t budget_left_ = unlimited;
  std::uint64_t content_size_ = 0;  // With the unused rest of the current block.
  bool exceeded_budget_ = false;
};

}  // namespace onnxwire::detail
