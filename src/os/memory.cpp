#include "os/memory.hpp"

#include <cstdint>
#include <cstdlib>
#include <limits>

#include "base/compiler.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire::os {
namespace {

/// From this size on, malloc itself maps fresh memory for every request, and in small pages.
constexpr std::size_t too_large_for_reuse = std::size_t{32} << 20;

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
    return failure(ErrorCode::out_of_memory, {"out of memory for ", size, " bytes"});
  };
  if (size > std::numeric_limits<std::size_t>::max() / 2) return no_memory();

  constexpr std::size_t page_size = 4096;
  const auto wanted = static_cast<std::size_t>(size);
  const bool from_malloc =
      comes_from_malloc(wanted) || (source == Source::malloc && wanted < too_large_for_reuse);
  const std::size_t alignment = wanted < page_size ? 64 : page_size;
  void* memory = std::malloc(sizeof(Buffer) + (from_malloc ? alignment + wanted : 0));
  if (memory == nullptr) return no_memory();

  detail::Ref<Buffer> buffer(new (memory) Buffer);
  if (from_malloc) {
    char* after = static_cast<char*>(memory) + sizeof(Buffer);
    buffer->data_ = after + ((0 - reinterpret_cast<std::uintptr_t>(after)) & (alignment - 1));
  } else {
    buffer->data_ = static_cast<char*>(allocate_pages(wanted));
    if (buffer->data_ == nullptr) return no_memory();
    buffer->pages_size_ = wanted;
  }
  return buffer;
}

Buffer::~Buffer() {
  if (pages_size_ != 0) free_pages(data_, pages_size_);
}

void Buffer::operator delete(void* memory) noexcept { std::free(memory); }

}  // namespace onnxwire::os
