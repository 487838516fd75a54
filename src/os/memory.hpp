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
  /// Where a large buffer comes from. Either way it uses huge pages where there are any.
  enum class Source {
    system,  ///< Which gets it back when it is freed.
    malloc,  ///< Which may have memory that needs no faults, and may keep it afterwards.
  };

  /// The data is aligned to 64 bytes, or to a page if it is at least that long.
  static Result<detail::Ref<Buffer>> create(std::uint64_t size, Source source = Source::system);
  ~Buffer() override;

  char* data() const noexcept { return data_; }
  Bytes first(std::size_t size) { return detail::Access::share({data_, size}, this); }

 private:
  Buffer() = default;

  void* block_ = nullptr;
  std::size_t block_size_ = 0;
  bool from_malloc_ = false;
  char* data_ = nullptr;
};

// The platform's part. Sizes are at least `huge_page_size`.
void* allocate_pages(std::size_t size) noexcept;
void free_pages(void* pages, std::size_t size) noexcept;
/// Advice for a range that starts on the boundary of a huge page.
void prefer_huge_pages(void* pages, std::size_t size) noexcept;

}  // namespace onnxwire::os
