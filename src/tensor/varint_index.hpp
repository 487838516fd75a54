// Finding the middle of a packed run of varints without decoding from its start each time.
#pragma once

#include <cstddef>
#include <mutex>
#include <string_view>
#include <vector>

#include "base/shared.hpp"

namespace onnxwire::detail {

/// Remembers where every `stride`-th varint starts, as far as anyone has asked. It is safe from any
/// number of threads.
class VarintIndex final : public Shared {
 public:
  static constexpr std::size_t stride = 256;

  explicit VarintIndex(std::string_view varints) noexcept : varints_(varints) {}

  /// The run without its first `count` varints. It evicts the mapped pages that it passes over.
  /// `owner` holds the run, or is null.
  std::string_view after(std::size_t count, const Shared* owner);

 private:
  std::string_view varints_;
  std::mutex mutex_;
  std::vector<std::size_t> offsets_;
};

/// `varints` without its first `count`, which is at most `VarintIndex::stride`.
std::string_view after_few_varints(std::string_view varints, std::size_t count) noexcept;

}  // namespace onnxwire::detail
