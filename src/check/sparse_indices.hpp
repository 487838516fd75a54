// Reading the indices of sparse tensors, without holding them and without reading them often.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "tensor/read_budget.hpp"

namespace onnxwire::detail {

/// All that the check of a sparse tensor needs to know of its indices, whatever its shape.
struct IndexSummary {
  struct Highest {
    std::uint64_t index;  ///< A negative one counts as very high.
    std::uint64_t at;     ///< Its number among all the indices.
  };

  std::vector<Highest> highest;  ///< For each coordinate. Empty if there are no indices.
  bool ascending = true;
  bool repeats = false;  ///< Whether two neighbours are equal.
};

class IndexScanner {
 public:
  /// `indices` are signed integers, `per_value` for each value. The result is valid until the next
  /// call. Null if the budget for data files is spent.
  const IndexSummary* scan(const TensorView& indices, std::size_t per_value);

 private:
  /// A range of a data file, by address and size, and how it is read.
  using Reading = std::tuple<std::uintptr_t, std::uint64_t, TensorProto::DataType, std::size_t>;

  IndexSummary summarize(const TensorView& indices, std::size_t per_value);

  ReadBudget budget_;
  std::map<Reading, IndexSummary> known_;
  IndexSummary latest_;
};

}  // namespace onnxwire::detail
