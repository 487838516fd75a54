// Bounding the work that a small model can ask for by naming overlapping ranges of a data file.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <set>

#include "onnxwire/tensor_view.hpp"

namespace onnxwire::detail {

/// With its size, this tells the range of an external tensor from all others.
inline std::uintptr_t address_of_range(const TensorView& external) {
  return reinterpret_cast<std::uintptr_t>(external.bytes().value_or("").data());
}

/// Allows a pass to read its data files a few times over. Tied weights cost nothing extra if the
/// caller remembers the ranges that it has read.
class ReadBudget {
 public:
  static constexpr std::uint64_t readings_of_each_file = 8;
  static constexpr std::uint64_t spare_bytes = std::uint64_t{16} << 20;

  /// For reading external tensors of one size side by side. False if too little is left.
  bool spend(std::initializer_list<const TensorView*> views);

  /// For a pass that cannot go on. `activity` is such as "comparing".
  static Error exhausted(const TensorProto& tensor, std::string_view activity);

 private:
  std::set<const void*> files_;
  std::uint64_t left_ = spare_bytes;
};

}  // namespace onnxwire::detail
