// What can be known of a sparse tensor without reading its indices.
#pragma once

#include <cstdint>
#include <optional>

#include "onnxwire/error_text.hpp"
#include "onnxwire/tensor_view.hpp"

namespace onnxwire::detail {

struct SparseLayout {
  TensorView values;
  std::optional<TensorView> indices;  ///< May be absent if there are no values.
  std::size_t indices_per_value;      ///< The rank for coordinates, and 1 for flat indices.
  std::uint64_t element_count;        ///< Of the dense tensor.
};

/// Checks the types and shapes of the values and indices.
Result<SparseLayout> sparse_layout_of(const SparseTensorProto& tensor);

/// Fails if `index`, which is number `at` among the indices, is out of range.
Result<void> check_sparse_index(const SparseTensorProto& tensor, const SparseLayout& layout,
                                std::uint64_t at, std::uint64_t index);

/// "sparse tensor 'w': " and the words.
Error sparse_error(const TensorProto& values, std::initializer_list<Word> words,
                   ErrorCode code = ErrorCode::invalid_tensor);

}  // namespace onnxwire::detail
