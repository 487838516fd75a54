// A hash map for names that come from a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>

namespace onnxwire::detail {

/// SipHash-1-3 under a key that differs from run to run. With std::hash, a file could choose names
/// that all collide, and make filling the map quadratic.
class NameHash {
 public:
  NameHash() noexcept;
  std::size_t operator()(std::string_view name) const;

 private:
  std::uint64_t key_[2];
};

/// The order of iteration is unpredictable, so no output may depend on it.
template <class Value>
using NameMap = std::unordered_map<std::string_view, Value, NameHash>;

}  // namespace onnxwire::detail
