#include "failure/failing_malloc.hpp"

#include <cerrno>

namespace onnxwire::test {
namespace {

struct {
  bool armed = false;
  Shortage shortage = Shortage::passing;
  std::size_t fails_at = 0;
  std::size_t asked = 0;
  std::ptrdiff_t live = 0;
} heap;

bool next_allocation_fails() {
  if (!heap.armed) return false;
  const std::size_t number = heap.asked++;
  const bool fails =
      heap.shortage == Shortage::lasting ? number >= heap.fails_at : number == heap.fails_at;
  if (fails) errno = ENOMEM;
  return fails;
}

void* counted_block(void* block) {
  if (block != nullptr) ++heap.live;
  return block;
}

}  // namespace

FailingMalloc::FailingMalloc(std::size_t n, Shortage shortage) {
  heap = {.armed = true, .shortage = shortage, .fails_at = n, .asked = 0, .live = heap.live};
}

FailingMalloc::~FailingMalloc() { heap.armed = false; }

bool FailingMalloc::struck() { return heap.asked > heap.fails_at; }

std::ptrdiff_t FailingMalloc::live_blocks() { return heap.live; }

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): these are glibc's names.
extern "C" {

void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* block);

void* malloc(std::size_t size) noexcept {
  return next_allocation_fails() ? nullptr : counted_block(__libc_malloc(size));
}

void* calloc(std::size_t count, std::size_t size) noexcept {
  return next_allocation_fails() ? nullptr : counted_block(__libc_calloc(count, size));
}

void* realloc(void* block, std::size_t size) noexcept {
  if (block == nullptr) return malloc(size);
  return next_allocation_fails() ? nullptr : __libc_realloc(block, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return next_allocation_fails() ? nullptr : counted_block(__libc_memalign(alignment, size));
}

void free(void* block) noexcept {
  if (block != nullptr) --heap.live;
  __libc_free(block);
}
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

}  // namespace onnxwire::test
