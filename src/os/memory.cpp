#include "os/memory.hpp"

#include <cstdint>
#include <cstdlib>
#include <limits>

#include "base/compiler.hpp"
#include "base/strings.hpp"

namespace onnxwire::os {
namespace {

#if defined(ONNXWIRE_ADDRESS_SANITIZER)
bool comes_from_malloc(std::size_t /*size*/) { return true; }  // So that the sanitizer guards it.
#else
bool comes_from_malloc(std::size_t size) { return size < huge_page_size; }
#endif

}  // namespace

void* allocate_block(std::size_t size) noexcept {
  if (size > std::numeric_limits<std::size_t>::max() / 2) return nullptr;
  return comes_from_malloc(size) ? std::malloc(size) : allocate_pages(size);
}

void free_block(void* block, std::size_t size) noexcept {
  if (block == nullptr) return;
  if (comes_from_malloc(size)) {
    std::free(block);
  } else {
    free_pages(block, size);
  }
}

Result<detail::Ref<Buffer>> Buffer::create(std::uint64_t size) {
  constexpr std::size_t page_size = 4096;
  const std::size_t alignment = size < page_size ? 64 : page_size;
  detail::Ref<Buffer> buffer(new Buffer);
  if (size < std::numeric_limits<std::size_t>::max() - alignment) {
    buffer->block_size_ = static_cast<std::size_t>(size) + alignment;
    buffer->block_ = allocate_block(buffer->block_size_);
  }
  if (buffer->block_ == nullptr) {
    return detail::failure(ErrorCode::out_of_memory, {"out of memory for ", size, " bytes"});
  }
  const auto address = reinterpret_cast<std::uintptr_t>(buffer->block_);
  buffer->data_ = static_cast<char*>(buffer->block_) + (0 - address) % alignment;
  return buffer;
}

}  // namespace onnxwire::os
