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

Result<detail::Ref<Buffer>> Buffer::create(std::uint64_t size, Source source) {
  const auto no_memory = [&] {
    return detail::failure(ErrorCode::out_of_memory, {"out of memory for ", size, " bytes"});
  };
  if (size > std::numeric_limits<std::size_t>::max() / 2) return no_memory();

  constexpr std::size_t page_size = 4096;
  const auto wanted = static_cast<std::size_t>(size);
  const bool from_malloc = source == Source::malloc && wanted >= huge_page_size;
  const std::size_t alignment = from_malloc ? huge_page_size : wanted < page_size ? 64 : page_size;
  const std::size_t room = from_malloc ? whole_huge_pages(wanted) : wanted;

  detail::Ref<Buffer> buffer(new Buffer);
  buffer->from_malloc_ = from_malloc;
  buffer->block_size_ = room + alignment;
  buffer->block_ = from_malloc ? std::malloc(room + alignment) : allocate_block(room + alignment);
  if (buffer->block_ == nullptr) return no_memory();
  const auto address = reinterpret_cast<std::uintptr_t>(buffer->block_);
  buffer->data_ = static_cast<char*>(buffer->block_) + (0 - address) % alignment;
  if (from_malloc) prefer_huge_pages(buffer->data_, room);
  return buffer;
}

Buffer::~Buffer() {
  if (from_malloc_) {
    std::free(block_);
  } else {
    free_block(block_, block_size_);
  }
}

}  // namespace onnxwire::os
