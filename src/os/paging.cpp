#include "os/paging.hpp"

#include <algorithm>

namespace onnxwire::os {

void MappedRegion::done_with(std::string_view range) const noexcept {
  constexpr auto relaxed = std::memory_order_relaxed;
  const auto first = static_cast<std::size_t>(range.data() - bytes_.data());
  const std::size_t last = first + range.size();
  // At the end a reader moves on to another file, and a model can have thousands.
  const bool is_at_end = last == bytes_.size();

  // A few small reads are not worth a system call.
  if (const std::size_t before = bytes_read_.load(relaxed); before < paging_stride) {
    bytes_read_.store(before + range.size(), relaxed);
    if (before + range.size() < paging_stride && !is_at_end) return;
  }

  const std::size_t position = position_.load(relaxed);
  const std::size_t span = std::max(position, last) - std::min(position, first);
  if (span < paging_stride && !is_at_end) return;
  position_.store(last, relaxed);

  // A short gap holds names that were read on the way. A long one is a jump.
  constexpr std::size_t longest_gap = 16 * paging_stride;
  if (span - range.size() <= longest_gap) {
    evict(std::min(position, first), std::max(position + paging_stride, last));
  } else {
    evict(position, position + paging_stride);
    evict(first, last);
  }
}

void MappedRegion::evict(std::size_t first, std::size_t last) const noexcept {
  // A fault maps its neighbours too, up to a huge page of them, and so brings back some of what
  // was evicted before.
  first -= std::min(first, paging_stride);
  advise(bytes_.substr(first, last - first), PageHint::evict);
}

void done_with(std::string_view bytes, const detail::Shared* owner) noexcept {
  if (owner == nullptr || bytes.empty() || owner->mapped_bytes().empty()) return;
  static_cast<const MappedRegion*>(owner)->done_with(bytes);
}

void ReadAhead::hopped_to(const char* landing) noexcept {
  if (mapping_.size() < smallest_file) return;
  if (landing_ == nullptr) advise(mapping_, PageHint::scattered);
  landing_ = landing;

  if (hops_++ % hops_between_evictions != 0) return;
  if (resident_from_ != nullptr) advise({resident_from_, landing}, PageHint::evict);
  resident_from_ = landing;
}

void ReadAhead::resume() noexcept {
  if (landing_ != nullptr) advise(mapping_, PageHint::normal);
  landing_ = nullptr;
}

}  // namespace onnxwire::os
