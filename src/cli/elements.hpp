// The elements of a tensor, a batch at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::cli {

/// Calls `visit` with the first `limit` elements of `view` as arrays of T, until it returns false.
/// Memory stays small however large the tensor.
template <class T, class Visit>
Result<void> for_each_batch(const TensorView& view, std::uint64_t limit, Visit visit) {
  const std::uint64_t total = std::min(limit, view.element_count());
  constexpr std::uint64_t batch_size = 1 << 18;
  std::vector<T> batch;
  for (std::uint64_t done = 0; done < total; done += batch.size()) {
    batch.resize(static_cast<std::size_t>(std::min(batch_size, total - done)));
    ONNXWIRE_TRY(view.copy_to(batch, done));
    if (!visit(std::span<const T>(batch))) return Error(ErrorCode::cancelled, "cancelled");
  }
  return {};
}

}  // namespace onnxwire::cli
