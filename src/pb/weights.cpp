#include "pb/weights.hpp"

#include <thread>

#include "os/paging.hpp"
#include "pb/memory.hpp"

namespace onnxwire::detail::pb {
namespace {

bool is_shared(const WeightBuffer& buffer) {
  return buffer.users.load(std::memory_order_acquire) != 1;
}

/// Lets go of the slot's buffer, and takes over the caller's use of `next`.
void replace_buffer(WeightSlot& slot, WeightBuffer* next) noexcept {
  WeightBuffer* old = std::exchange(Access::buffer(slot), next);
  if (old == nullptr || old->users.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  old->~WeightBuffer();
  deallocate(old);
}

/// Threads that race each make a copy, and the first to finish hands its own in.
void fetch_from_file(WeightBuffer& buffer) {
  using State = WeightBuffer::State;
  std::string copy;
  assign_long(copy, {buffer.in_file.view(), detail::Access::owner_of(buffer.in_file)});
  if (State expected = State::in_file;
      buffer.state.compare_exchange_strong(expected, State::arriving)) {
    buffer.text() = std::move(copy);
    buffer.state = State::in_text;
  }
  while (buffer.state != State::in_text) std::this_thread::yield();
}

}  // namespace

void assign_long(std::string& text, Weights weights) {
  auto& [bytes, owner] = weights;
  text.clear();
  text.reserve(bytes.size());
  os::Evictor evictor;
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, os::Evictor::stride);
    text.append(piece);
    evictor.done_with(piece, owner);
    bytes.remove_prefix(piece.size());
  }
}

std::string& overwrite(WeightSlot& slot, Pool* pool) {
  WeightBuffer* buffer = Access::buffer(slot);
  if (buffer == nullptr || is_shared(*buffer)) {
    constexpr std::size_t size = whole_words(sizeof(WeightBuffer));
    buffer = new (pool != nullptr ? pool->take(size) : allocate(size)) WeightBuffer;
    replace_buffer(slot, buffer);
  } else {
    buffer->in_file = Bytes();
    buffer->state = WeightBuffer::State::in_text;
    std::string().swap(buffer->text());
  }
  return buffer->text();
}

void leave_in_file(WeightSlot& slot, Bytes bytes, Pool* pool) {
  std::string& text = overwrite(slot, pool);
  WeightBuffer& buffer = *Access::buffer(slot);
  if (buffer.exposed) return assign_long(text, {bytes.view(), detail::Access::owner_of(bytes)});
  buffer.in_file = std::move(bytes);
  buffer.state.store(WeightBuffer::State::in_file, std::memory_order_relaxed);
}

void copy_weights(WeightSlot& target, const WeightSlot& source, bool may_share) {
  WeightBuffer* from = Access::buffer(source);
  const WeightBuffer* to = Access::buffer(target);
  if (from == to) return;
  if (from == nullptr) return clear_weights(target);
  if (!may_share || from->exposed || (to != nullptr && to->exposed)) {
    const Weights weights = from->contents();
    if (weights.owner == nullptr) return assign_long(overwrite(target), weights);
    return leave_in_file(target, from->in_file);
  }
  from->users.fetch_add(1, std::memory_order_relaxed);
  replace_buffer(target, from);
}

void clear_weights(WeightSlot& slot) {
  const WeightBuffer* buffer = Access::buffer(slot);
  if (buffer == nullptr || is_shared(*buffer)) return replace_buffer(slot, nullptr);
  overwrite(slot);
}

const std::string& WeightSlot::get() const {
  if (buffer_ == nullptr) return empty_string();
  if (buffer_->is_in_file()) fetch_from_file(*buffer_);
  return buffer_->text();
}

std::string* WeightSlot::edit() {
  if (buffer_ == nullptr) {
    overwrite(*this);
  } else if (is_shared(*buffer_)) {
    std::string copy;
    assign_long(copy, buffer_->contents());
    set(std::move(copy));
  } else {
    get();
    buffer_->in_file = Bytes();
  }
  buffer_->exposed = true;
  return &buffer_->text();
}

void WeightSlot::set(std::string bytes) { overwrite(*this) = std::move(bytes); }

std::string* WeightSlot::release() {
  std::string* text = edit();
  text = buffer_->adopted ? buffer_->adopted.release() : new std::string(std::move(*text));
  replace_buffer(*this, nullptr);
  return text;
}

void WeightSlot::reset(std::string* bytes) {
  if (bytes == nullptr) return replace_buffer(*this, nullptr);
  if (buffer_ != nullptr && bytes == &buffer_->text()) return;
  std::unique_ptr<std::string> adopted(bytes);
  overwrite(*this);
  buffer_->adopted = std::move(adopted);
  buffer_->exposed = true;
}

}  // namespace onnxwire::detail::pb
