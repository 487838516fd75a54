// Comparing the elements of tensors, however they are stored.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "tensor/read_budget.hpp"

namespace onnxwire::detail {

struct Mismatch {
  std::uint64_t count = 0;
  std::uint64_t first = 0;
  double largest = 0;  ///< The largest absolute difference, or NaN if a NaN differs.
};

/// Reads each pair of ranges in data files once, however many tensors name it.
class ElementComparer {
 public:
  explicit ElementComparer(bool finds_largest) : finds_largest_(finds_largest) {}

  /// The tensors are numeric, and have one type and size. Bits that only pad the last byte do not
  /// count. Fails if the budget for data files is spent.
  Result<Mismatch> compare(const TensorView& a, const TensorView& b);

 private:
  /// The addresses of two ranges, and the count and type of their elements.
  using Pairing = std::tuple<std::uintptr_t, std::uintptr_t, std::uint64_t, TensorProto::DataType>;

  Mismatch read_both(const TensorView& a, const TensorView& b);

  bool finds_largest_;
  ReadBudget budget_;
  std::map<Pairing, Mismatch> known_;
};

}  // namespace onnxwire::detail
