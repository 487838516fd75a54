#include "pb/lists.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

#include "base/out_of_memory.hpp"

namespace onnxwire::detail::pb {
namespace {

/// At least `wanted`, and twice as much as before. Throws if a list cannot be that long.
int grown_capacity(int before, std::uint64_t wanted, std::size_t width) {
  const std::uint64_t most = std::min<std::uint64_t>(INT_MAX, PTRDIFF_MAX / width - 8);
  if (wanted > most) throw_out_of_memory();
  return static_cast<int>(std::clamp(2 * static_cast<std::uint64_t>(before), wanted, most));
}

}  // namespace

void NumberList::make_room(std::size_t width, std::size_t more) {
  const auto count = static_cast<std::size_t>(size());
  const std::uint64_t wanted = std::max<std::uint64_t>(std::uint64_t{count} + more, 2);
  const int capacity = grown_capacity(Capacity(), wanted, width);
  auto* grown = new (allocate(sizeof(Block) + width * static_cast<std::size_t>(capacity)))
      Block{size(), capacity};
  if (count != 0) std::memcpy(static_cast<void*>(grown + 1), elements(), width * count);
  deallocate(std::exchange(block_, grown));
}

void NumberList::append(const NumberList& other, std::size_t width) {
  const auto count = static_cast<std::size_t>(other.size());
  if (count == 0) return;
  void* added = Access::extend(*this, width, count);
  std::memcpy(added, other.elements(), width * count);
}

void PointerList::Reserve(int count) {
  if (count <= Capacity()) return;
  const int capacity = grown_capacity(Capacity(), static_cast<std::uint64_t>(count), sizeof(void*));
  const bool housing = block_ != nullptr && block_->housed != 0;
  auto* grown = new (allocate(pointer_block_size(capacity, housing))) Block{0, capacity, 0, 0};
  if (block_ != nullptr) {
    *grown = {block_->size, capacity, block_->made, block_->housed};
    std::copy_n(addresses(), block_->made, addresses_in(grown));
    if (housing) addresses_in(grown)[capacity] = home_of(*block_);
    deallocate(block_);
  }
  block_ = grown;
}

void PointerList::adopt(ElementKind kind, void* element) {
  if (kind == ElementKind::message) take_over(static_cast<MessageLite*>(element));
  void* cleared = reuse();
  if (cleared == nullptr) {
    push(element);
  } else {
    destroy_element(*block_, kind, cleared);
    address(size() - 1) = element;
  }
}

void PointerList::truncate(ElementKind kind, int count) {
  if (count == size()) return;
  for (int i = checked_index(count, size()); i < size(); ++i) {
    if (kind == ElementKind::text) {
      static_cast<std::string*>(addresses()[i])->clear();
    } else {
      static_cast<MessageLite*>(addresses()[i])->Clear();
    }
  }
  block_->size = count;
}

void PointerList::extract(ElementKind kind, int start, int count, void** removed) {
  if (count == 0) return;
  void** const first = &address(start);
  checked_index(count - 1, size() - start);
  for (int i = 0; i < count && removed != nullptr; ++i) {
    if (!is_housed(*block_, first[i])) continue;
    auto* housed = static_cast<std::string*>(first[i]);
    first[i] = new std::string(std::move(*housed));
    std::destroy_at(housed);
  }
  if (removed != nullptr) std::copy_n(first, count, removed);
  for (int i = 0; i < count && removed == nullptr; ++i) destroy_element(*block_, kind, first[i]);
  std::copy(first + count, addresses() + block_->made, first);
  block_->size -= count;
  block_->made -= count;
}

}  // namespace onnxwire::detail::pb
