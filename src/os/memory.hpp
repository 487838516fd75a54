// Large blocks of memory, straight from the system.
#pragma once

#include <cstddef>

#include "base/shared.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::os {

/// Touching fresh memory costs a fault a page, which outweighs decoding unless pages are this big.
inline constexpr std::size_t huge_page_size = std::size_t{2} << 20;

constexpr std::size_t whole_huge_pages(std::size_t size) {
  return (size + huge_page_size - 1) / huge_page_size * huge_page_size;
}

/// Returns null if the system refuses. Blocks of `huge_page_size` or more start on a page boundary
/// and use huge pages where there are any; smaller ones come from malloc.
void* allocate_block(std::size_t size) noexcept;
void free_block(void* block, std::size_t size) noexcept;

/// Writable memory that is filled once and then shared as Bytes.
class Buffer final : public detail::Shared {
 public:
  /// Where a buffer of a few megabytes comes from. Smaller ones always come from malloc, and much
  /// larger ones from the system.
  enum class Source {
    system,  ///< In huge pages where there are any. The system gets them back.
    malloc,  ///< Which may have memory that needs no faults, and may keep it afterwards.
  };

  /// The data is aligned to 64 bytes, or to a page if it is at least that long.
  static Result<detail::Ref<Buffer>> create(std::uint64_t size, Source source = Source::system);
  ~Buffer() override;

  char* data() const noexcept { return data_; }
  Bytes first(std::size_t size) { return detail::Access::share({data_, size}, this); }

 private:
  Buffer() = default;

  // The data follows the object in one allocation, unless it has pages of its own.
  static void* operator new(std::size_t /*size*/, void* memory) noexcept { return memory; }
  static void operator delete(void* memory) noexcept;  // NOLINT(misc-new-delete-overloads)

  char* data_ = nullptr;
  std::size_t pages_size_ = 0;
};

// The platform's part. Sizes are at least `huge_page_size`.
void* allocate_pages(std::size_t size) noexcept;
void free_pages(void* pages, std::size_t size) noexcept;

}  // namespace onnxwire::os
