#include "alignment.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <vector>

#include "onnxwire/external_data.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire::cli {
namespace {

constexpr std::uint64_t least_kept_alignment = 16;
constexpr std::uint64_t most_kept_alignment = 2 << 20;

/// The alignment of several offsets is the lowest bit that any of them has.
std::uint64_t alignment_of(std::uint64_t offsets) {
  return std::uint64_t{1} << std::countr_zero(offsets | most_kept_alignment);
}

/// Odd if the elements are not in place. Input from a pipe is in memory, at the start of a page.
std::uint64_t offset_of_inline(const TensorProto& tensor) {
  const Result<TensorView> view = view_tensor(tensor);
  if (!view || !view->bytes()) return 1;
  if (const auto position = view->file_position().value_or(std::nullopt)) return position->offset;
  return reinterpret_cast<std::uintptr_t>(view->bytes()->data()) | default_align;
}

struct InlineAlignment {
  std::uint64_t align = 1;
  std::uint64_t threshold = 0;
  std::size_t zero_bits = 0;  ///< Of all its offsets together. Each halves the odds of chance.
};

/// It goes from the largest tensors down, and takes the threshold that is least likely by chance.
InlineAlignment find_inline_alignment(const ModelProto& model) {
  std::map<std::uint64_t, std::vector<const TensorProto*>, std::greater<>> by_size;
  walk<TensorProto>(model, [&](const TensorProto& tensor) {
    if (!is_external(tensor)) by_size[byte_size(tensor).value_or(0)].push_back(&tensor);
  });
  by_size.erase(0);

  InlineAlignment best;
  std::uint64_t offsets = 0;
  std::size_t count = 0;
  for (auto group = by_size.begin(); group != by_size.end();) {
    const auto& [size, tensors] = *group++;
    for (const TensorProto* tensor : tensors) {
      offsets |= offset_of_inline(*tensor);
      if (alignment_of(offsets) < least_kept_alignment) return best;
    }
    count += tensors.size();
    const std::uint64_t align = alignment_of(offsets);
    const std::size_t zero_bits = count * static_cast<std::size_t>(std::countr_zero(align));
    const std::uint64_t above_next = group == by_size.end() ? 1 : group->first + 1;
    if (zero_bits > best.zero_bits)
      best = {align, std::clamp(SaveOptions().threshold, above_next, size), zero_bits};
  }
  return best;
}

/// Weights that lie end to end are aligned to their own sizes, which says nothing. So more than
/// the default counts only if one of them has a size that needed padding.
std::uint64_t find_external_alignment(const ModelProto& model) {
  std::map<std::string_view, std::map<std::uint64_t, std::uint64_t>> files;
  walk<TensorProto>(model, [&](const TensorProto& tensor) {
    if (!is_external(tensor)) return;
    if (const Result<ExternalData> data = external_data_of(tensor))
      files[data->location][data->offset] = data->length;
  });
  std::uint64_t offsets = 0, padded_sizes = 0;
  for (auto& [location, ranges] : files) {
    offsets |= ranges.rbegin()->first;
    ranges.erase(ranges.rbegin()->first);
    for (const auto& [offset, size] : ranges) {
      offsets |= offset;
      padded_sizes |= size;
    }
  }
  if (files.empty()) return 1;
  const std::uint64_t align = alignment_of(offsets);
  return alignment_of(padded_sizes) < align ? align : std::min(align, default_align);
}

}  // namespace

void keep_alignment(const ModelProto& loaded, std::optional<std::uint64_t> file_size,
                    bool may_set_threshold, SaveOptions& options) {
  const std::uint64_t external = find_external_alignment(loaded);
  if (external > default_align) options.align = external;
  options.inline_align = 1;

  constexpr std::size_t beyond_chance = 16;
  const InlineAlignment found = find_inline_alignment(loaded);
  const auto has_padding = [&] { return file_size > serialized_size(loaded).value_or(0); };
  if (found.zero_bits >= beyond_chance || (found.zero_bits > 0 && has_padding())) {
    options.inline_align = found.align;
    if (options.placement != DataPlacement::external) {
      if (may_set_threshold) options.threshold = found.threshold;
    } else if (found.align > options.align.value_or(default_align)) {
      options.align = found.align;
    }
  } else if (options.placement == DataPlacement::all_inline && external >= least_kept_alignment) {
    options.inline_align = external;
  }
}

}  // namespace onnxwire::cli
