// Where the decoder gets memory. A call of malloc for each message and string would take most of
// its time, yet each of them must be free to outlive the others.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

#include "base/compiler.hpp"

namespace onnxwire::detail::pb {

/// A block that pieces are cut from. It is freed with the last of them.
struct alignas(8) Chunk {
  std::atomic<std::size_t> pieces;
  std::size_t size;
};

/// Comes before all memory that `deallocate` takes.
struct alignas(8) Provenance {
  /// Zero for the heap; or the address of a Chunk; or one more than that of an Arena's pointer to
  /// this message, which is on the heap.
  std::uintptr_t source;
};

/// Cuts pieces from chunks, which grow with the total.
class Pool {
 public:
  explicit Pool(std::size_t input_size) noexcept;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { retire(); }

  /// `size` is a multiple of eight. Throws if memory runs out.
  ONNXWIRE_ALWAYS_INLINE void* take(std::size_t size) {
    if (sizeof(Provenance) + size > static_cast<std::size_t>(end_ - at_)) [[unlikely]]
      return take_elsewhere(size);
    auto* head = new (at_) Provenance{reinterpret_cast<std::uintptr_t>(chunk_)};
    at_ += sizeof(Provenance) + size;
    ++pieces_;
    return head + 1;
  }

 private:
  void* take_elsewhere(std::size_t size);
  void retire() noexcept;

  Chunk* chunk_ = nullptr;
  char* at_ = nullptr;
  char* end_ = nullptr;
  std::size_t pieces_ = 0;
  std::size_t next_size_;
  std::size_t total_ = 0;
};

/// `deallocate` for many pieces. It tells a Chunk only once of all those in a row that it held.
class Releaser {
 public:
  Releaser() = default;
  Releaser(const Releaser&) = delete;
  Releaser& operator=(const Releaser&) = delete;
  ~Releaser() {
    if (pieces_ != 0) settle();
  }

  ONNXWIRE_ALWAYS_INLINE void release(void* memory) noexcept {
    if (static_cast<Provenance*>(memory)[-1].source != chunk_) return release_elsewhere(memory);
    ++pieces_;
  }

 private:
  void release_elsewhere(void* memory) noexcept;
  void settle() noexcept;

  std::uintptr_t chunk_ = 2;  // At first, what no Provenance has.
  std::size_t pieces_ = 0;
};

constexpr std::size_t whole_words(std::size_t size) { return (size + 7) / 8 * 8; }

}  // namespace onnxwire::detail::pb
