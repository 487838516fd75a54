#include "os/paging.hpp"

#include <algorithm>

namespace onnxwire::os {

void Evictor::done_with(std::string_view bytes, const detail::Shared* owner) noexcept {
  const std::string_view mapping = owner == nullptr ? std::string_view() : owner->mapped_bytes();
  if (mapping.empty() || bytes.empty()) return;
  total_ += bytes.size();
  evicting_ = evicting_ || total_ >= stride;

  const auto first = static_cast<std::size_t>(bytes.data() - mapping.data());
  if (mapping.data() != mapping_.data()) {
    flush();
    mapping_ = mapping;
    first_ = last_ = first;
  }
  first_ = std::min(first_, first);
  last_ = std::max(last_, first + bytes.size());
  if (last_ - first_ >= stride) flush();
}

void Evictor::flush() noexcept {
  if (evicting_ && !mapping_.empty()) {
    // A fault maps its neighbours too, up to a huge page of them, and so brings back some of what
    // the last flush evicted.
    const std::size_t first = first_ - std::min(first_, stride);
    advise({mapping_.data() + first, last_ - first}, Advice::evict);
  }
  mapping_ = {};
}

void ReadAhead::hopped_to(const char* landing) noexcept {
  if (mapping_.size() < smallest_file) return;
  if (landing_ == nullptr) advise(mapping_, Advice::scattered);
  landing_ = landing;

  if (hops_++ % hops_between_evictions != 0) return;
  if (resident_from_ != nullptr) advise({resident_from_, landing}, Advice::evict);
  resident_from_ = landing;
}

void ReadAhead::resume() noexcept {
  if (landing_ != nullptr) advise(mapping_, Advice::normal);
  landing_ = nullptr;
}

}  // namespace onnxwire::os
