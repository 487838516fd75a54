// A tensor's raw_data that `ParseFromPath` has left in its file.
#pragma once

#include <atomic>
#include <string>

#include "onnxwire/bytes.hpp"
#include "onnxwire/result.hpp"
#include "pb/access.hpp"

namespace onnxwire::detail::pb {

/// One tensor's own. It lives in memory from `allocate` or a Pool.
struct FileRange {
  Bytes bytes;  ///< They have an owner.
  /// Once there is a copy it is what counts, as callers cast its `const` away.
  std::atomic<std::string*> copy = nullptr;
};

/// Null if the slot is empty or has a string.
inline const Bytes* only_in_file(const WeightSlot& slot) {
  const FileRange* range = Access::range(slot);
  return range != nullptr && range->copy == nullptr ? &range->bytes : nullptr;
}

/// Leaves the bytes in their file, unless the slot has a string, to which someone may refer. It
/// fails if it must copy them then, and the file has changed.
Result<void> set_from_file(WeightSlot& slot, Bytes bytes, Pool* pool = nullptr);

void copy_weights(WeightSlot& target, const WeightSlot& source);

}  // namespace onnxwire::detail::pb
