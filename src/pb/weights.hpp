// The buffer behind a tensor's raw_data.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "onnxwire/bytes.hpp"
#include "pb/access.hpp"

namespace onnxwire::detail::pb {

/// It lives in memory from `allocate` or a Pool.
struct WeightBuffer {
  enum class State : std::uint8_t { in_text, in_file, arriving };

  std::string& text() { return adopted ? *adopted : own_text; }
  std::string_view bytes() { return in_file.empty() ? text() : in_file.view(); }

  std::string own_text;
  std::unique_ptr<std::string> adopted;  ///< From `set_allocated_raw_data`, in place of `own_text`.
  Bytes in_file;                         ///< If not empty, the text is a copy made on demand.
  std::atomic<int> users = 1;
  std::atomic<State> state = State::in_text;
  bool exposed = false;  ///< Someone may hold a pointer that writes to it, so it is never shared.
};

/// The slot's text, emptied and for it alone. A new buffer comes from `pool`, if there is one.
std::string& overwrite(WeightSlot& slot, Pool* pool = nullptr);

void leave_in_file(WeightSlot& slot, Bytes bytes, Pool& pool);
void copy_weights(WeightSlot& target, const WeightSlot& source);
void clear_weights(WeightSlot& slot);

/// If `owner` is a mapping that holds `bytes`, the pages are evicted as they are read.
void assign_long(std::string& text, std::string_view bytes, const Shared* owner);

}  // namespace onnxwire::detail::pb
