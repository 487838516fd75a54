#include "pb/memory.hpp"

#include <algorithm>
#include <limits>

#include "base/out_of_memory.hpp"
#include "os/memory.hpp"
#include "pb/access.hpp"

namespace onnxwire::detail::pb {
namespace {

/// A chunk's count while pieces are still being cut from it.
constexpr std::size_t uncounted = std::numeric_limits<std::size_t>::max();

/// A message that outlives the others keeps its chunk, so chunks stay small unless there are so
/// many that huge pages pay.
constexpr std::size_t small_chunk_size = std::size_t{32} << 10;
constexpr std::size_t huge_chunks_after = std::size_t{6} << 20;

Provenance& provenance_of(void* memory) { return static_cast<Provenance*>(memory)[-1]; }

void give_back(Chunk* chunk, std::size_t pieces) noexcept {
  if (chunk->pieces.fetch_sub(pieces, std::memory_order_acq_rel) == pieces) {
    os::free_block(chunk, chunk->size);
  }
}

/// Tells the Arena that owns the memory, if one does, that it no longer does.
void leave_arena(Provenance& head) noexcept {
  if ((head.source & 1) == 0) return;
  *reinterpret_cast<void**>(head.source - 1) = nullptr;
  head.source = 0;
}

}  // namespace

void* allocate(std::size_t size) {
  return new (::operator new(sizeof(Provenance) + size)) Provenance{0} + 1;
}

void deallocate(void* memory) noexcept {
  if (memory != nullptr) Releaser().release(memory);
}

void Releaser::release_elsewhere(void* memory) noexcept {
  Provenance& head = provenance_of(memory);
  leave_arena(head);
  if (head.source == 0) return ::operator delete(&head);
  if (pieces_ != 0) settle();
  chunk_ = head.source;
  pieces_ = 1;
}

void Releaser::settle() noexcept { give_back(reinterpret_cast<Chunk*>(chunk_), pieces_); }

MessageLite* take_over(MessageLite* message) noexcept {
  if (message != nullptr && Access::joined_arena(*message)) leave_arena(provenance_of(message));
  return message;
}

Pool::Pool(std::size_t input_size) noexcept
    : next_size_(std::min(256 + 8 * std::min(input_size, small_chunk_size), small_chunk_size)) {}

void* Pool::take_elsewhere(std::size_t size) {
  if (size > next_size_ / 4) return allocate(size);
  retire();
  const std::size_t chunk_size = next_size_;
  chunk_ = new (or_throw(os::allocate_block(chunk_size))) Chunk{{uncounted}, chunk_size};
  at_ = reinterpret_cast<char*>(chunk_ + 1);
  end_ = reinterpret_cast<char*>(chunk_) + chunk_size;
  total_ += chunk_size;
  next_size_ =
      total_ >= huge_chunks_after ? os::huge_page_size : std::min(2 * chunk_size, small_chunk_size);
  return take(size);
}

void Pool::retire() noexcept {
  if (chunk_ != nullptr) give_back(chunk_, uncounted - pieces_);
  chunk_ = nullptr;
  at_ = end_ = nullptr;
  pieces_ = 0;
}

}  // namespace onnxwire::detail::pb

namespace google::protobuf {

using onnxwire::detail::pb::Provenance;
using onnxwire::detail::pb::provenance_of;

void* MessageLite::operator new(std::size_t size, const std::nothrow_t& tag) noexcept {
  void* memory = ::operator new(sizeof(Provenance) + size, tag);
  return memory != nullptr ? ::new (memory) Provenance{0} + 1 : nullptr;
}

void Arena::own(void* object, void (*destroy)(void*), bool is_message) {
  if (object == nullptr) return;
  const std::lock_guard lock(mutex_);
  owned_.push_front({object, destroy});
  if (is_message && provenance_of(object).source == 0) {
    provenance_of(object).source = reinterpret_cast<std::uintptr_t>(&owned_.front().object) + 1;
    onnxwire::detail::pb::Access::joined_arena(*static_cast<MessageLite*>(object)) = true;
  }
}

void Arena::Reset() {
  for (const Owned& owned : owned_) owned.destroy(owned.object);
  owned_.clear();
}

}  // namespace google::protobuf
