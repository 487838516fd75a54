#include "alignment.hpp"

#include <algorithm>
#include <cstdint>
#include <set>

#include "onnxwire/external_data.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire::cli {
namespace {

/// Less than this is mostly chance.
constexpr std::uint64_t least_kept_alignment = 16;
constexpr std::uint64_t data_file_alignment = 4096;

/// Odd if the elements are not in place. Input from a pipe is in memory, at the start of a page.
std::uint64_t offset_of_inline(const TensorProto& tensor) {
  const Result<TensorView> view = view_tensor(tensor);
  if (!view || !view->bytes()) return 1;
  if (const auto position = view->file_position().value_or(std::nullopt)) return position->offset;
  return reinterpret_cast<std::uintptr_t>(view->bytes()->data()) | data_file_alignment;
}

/// The size from which all inline tensors are aligned, or `threshold` if no smaller one is.
std::uint64_t lowest_threshold(const ModelProto& model, std::uint64_t align,
                               std::uint64_t threshold) {
  std::set<std::uint64_t> aligned = {threshold};
  std::uint64_t largest_unaligned = 0;
  walk<TensorProto>(model, [&](const TensorProto& tensor) {
    const std::uint64_t size = byte_size(tensor).value_or(0);
    if (is_external(tensor) || size <= largest_unaligned || size >= threshold) return;
    if (offset_of_inline(tensor) % align == 0) {
      aligned.insert(size);
    } else {
      largest_unaligned = size;
    }
  });
  return *aligned.upper_bound(largest_unaligned);
}

}  // namespace

void keep_alignment(const ModelProto& loaded, bool may_lower_threshold, SaveOptions& options) {
  // The lowest bit of all offsets together is their alignment. Weights that lie end to end in a
  // data file are aligned to their own sizes, which is no reason to pad others as much.
  constexpr std::uint64_t most_inline = 2 << 20, most_external = 64 << 10;
  const std::uint64_t threshold = SaveOptions().threshold;
  std::uint64_t inline_offsets = 0, external_offsets = 0;
  walk<TensorProto>(loaded, [&](const TensorProto& tensor) {
    if (is_external(tensor)) {
      if (const Result<ExternalData> data = external_data_of(tensor))
        external_offsets |= data->offset == 0 ? 0 : data->offset | most_external;
    } else if (inline_offsets % least_kept_alignment == 0 &&
               byte_size(tensor).value_or(0) >= threshold) {
      inline_offsets |= offset_of_inline(tensor) | most_inline;
    }
  });
  const std::uint64_t offsets = inline_offsets | external_offsets;
  const std::uint64_t align = offsets & (0 - offsets);

  // Data files get an alignment anyway, and a lower one must not take its place.
  const bool stays_inline = options.placement == DataPlacement::all_inline ||
                            (options.placement != DataPlacement::external && inline_offsets != 0);
  if (align < (stays_inline ? least_kept_alignment : 2 * data_file_alignment)) return;
  options.align = align;
  if (stays_inline && may_lower_threshold)
    options.threshold = lowest_threshold(loaded, align, threshold);
}

}  // namespace onnxwire::cli
