#include "tensor/varint_index.hpp"

#include <cstdint>

#include "os/paging.hpp"
#include "wire/packed.hpp"

namespace onnxwire::detail {

std::string_view after_few_varints(std::string_view varints, std::size_t count) noexcept {
  char unused[VarintIndex::stride];
  wire::decode_varints<std::uint8_t>(varints, unused, count);
  return varints;
}

std::string_view VarintIndex::after(std::size_t count, const Shared* owner) {
  std::unique_lock lock(mutex_);
  if (offsets_.empty()) offsets_.push_back(0);
  while (offsets_.size() <= count / stride) {
    const std::string_view ahead = varints_.substr(offsets_.back());
    const std::string_view rest = after_few_varints(ahead, stride);
    offsets_.push_back(varints_.size() - rest.size());
    os::done_with({ahead.data(), rest.data()}, owner);
  }
  const std::size_t offset = offsets_[count / stride];
  lock.unlock();
  return after_few_varints(varints_.substr(offset), count % stride);
}

}  // namespace onnxwire::detail
