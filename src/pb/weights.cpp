#include "pb/weights.hpp"

#include <memory>

#include "onnxwire/try.hpp"
#include "os/paging.hpp"
#include "pb/errors.hpp"
#include "pb/memory.hpp"

namespace onnxwire::detail::pb {
namespace {

/// After a failure the text is empty.
Result<void> copy_from_file(std::string& text, const Bytes& bytes) {
  const Shared* const owner = detail::Access::owner_of(bytes);
  text.clear();
  ONNXWIRE_TRY(owner->check_unchanged());
  text.reserve(bytes.size());
  os::read_in_pieces(bytes.view(), owner, [&](std::string_view piece) {
    text.append(piece);
    return true;
  });
  Result<void> unchanged = owner->check_unchanged();
  if (!unchanged) text.clear();
  return unchanged;
}

}  // namespace

Result<void> set_from_file(WeightSlot& slot, Bytes bytes, Pool* pool) {
  TextSlot& text = Access::as_text(slot);
  if (Access::is_made(text)) return copy_from_file(*text.edit(), bytes);
  constexpr std::size_t size = whole_words(sizeof(FileRange));
  void* memory = pool != nullptr ? pool->take(size) : allocate(size);
  Access::hold(slot, new (memory) FileRange{std::move(bytes)});
  return {};
}

void copy_weights(WeightSlot& target, const WeightSlot& source) {
  if (const Bytes* in_file = only_in_file(source)) return require(set_from_file(target, *in_file));
  assign(target, source.get());
}

bool WeightSlot::is_only_in_file() const noexcept { return only_in_file(*this) != nullptr; }

/// Threads that race each make a copy, and all return the first to finish.
const std::string& WeightSlot::fetch(FileRange& range) {
  std::string* first = range.copy;
  if (first != nullptr) return *first;
  auto copy = std::make_unique<std::string>();
  require(copy_from_file(*copy, range.bytes));
  return range.copy.compare_exchange_strong(first, copy.get()) ? *copy.release() : *first;
}

void WeightSlot::drop(FileRange& range) noexcept {
  address_ = reinterpret_cast<std::uintptr_t>(range.copy.load());
  std::destroy_at(&range);
  deallocate(&range);
}

}  // namespace onnxwire::detail::pb
