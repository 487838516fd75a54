// The buffer behind a tensor's raw_data.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "onnxwire/bytes.hpp"
#include "pb/access.hpp"

namespace onnxwire::detail::pb {

struct Weights {
  std::string_view bytes;
  Shared* owner = nullptr;  ///< Null unless they are in their file.
};

/// It lives in memory from `allocate` or a Pool.
struct WeightBuffer {
  enum class State : std::uint8_t { in_text, in_file, arriving };

  std::string& text() { return adopted ? *adopted : own_text; }
  /// Once the text has been fetched it is what counts, as callers cast its `const` away.
  bool is_in_file() const { return state.load(std::memory_order_acquire) != State::in_text; }
  Weights contents() {
    if (is_in_file()) return {in_file.view(), detail::Access::owner_of(in_file)};
    return {text(), nullptr};
  }

  std::string own_text;
  std::unique_ptr<std::string> adopted;  ///< From `set_allocated_raw_data`, in place of `own_text`.
  Bytes in_file;                         ///< If not empty, the text is a copy made on demand.
  std::atomic<int> users = 1;
  std::atomic<State> state = State::in_text;
  bool exposed = false;  ///< Someone may hold a pointer that writes to it, so it is never shared.
};

inline Weights contents_of(const WeightSlot& slot) {
  WeightBuffer* buffer = Access::buffer(slot);
  return buffer != nullptr ? buffer->contents() : Weights();
}

/// The slot's text, emptied and for it alone. A new buffer comes from `pool`, if there is one.
std::string& overwrite(WeightSlot& slot, Pool* pool = nullptr);

void leave_in_file(WeightSlot& slot, Bytes bytes, Pool* pool = nullptr);
void copy_weights(WeightSlot& target, const WeightSlot& source, bool may_share);
void clear_weights(WeightSlot& slot);

/// Pages of a mapping are evicted as they are read.
void assign_long(std::string& text, Weights weights);

}  // namespace onnxwire::detail::pb
