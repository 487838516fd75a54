// Reading a sparse tensor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "onnxwire/tensor_view.hpp"

namespace onnxwire {

class SparseTensorView;

/// Checks the values, and that the indices, whether flat `[n]` or coordinates `[n, rank]`, are in
/// range and distinct. The view is valid while the document lives and the tensor is not edited.
ONNXWIRE_API Result<SparseTensorView> view_sparse_tensor(
    const SparseTensorProto& tensor ONNXWIRE_BOUND);

class ONNXWIRE_API SparseTensorView {
 public:
  // The shape and size of the dense tensor. A small file can claim any size: look before
  // allocating.
  std::span<const std::int64_t> dims() const noexcept { return dims_; }
  std::uint64_t element_count() const noexcept { return element_count_; }
  std::uint64_t byte_size() const noexcept { return byte_size_; }

  TensorProto::DataType data_type() const noexcept { return values_.data_type(); }
  const TensorView& values() const noexcept { return values_; }

  /// For each value, its row-major position in the dense tensor. They live in this view.
  std::span<const std::uint64_t> positions() const& noexcept ONNXWIRE_BOUND { return positions_; }
  void positions() const&& = delete;

  /// Writes the dense tensor as `raw_data` would hold it. `size` must be `byte_size()`.
  Result<void> copy_bytes(void* out, std::size_t size) const;

  /// Writes the dense tensor into an array of any TensorElement, as `TensorView::copy_to` does.
  template <detail::Contiguous Array>
  requires TensorElement<detail::ElementOf<Array>> Result<void> copy_to(Array&& out)
  const { return convert_into(data_type_of<detail::ElementOf<Array>>, out.data(), out.size()); }

 private:
  friend Result<SparseTensorView> view_sparse_tensor(const SparseTensorProto& tensor);

  explicit SparseTensorView(const TensorView& stored_values) : values_(stored_values) {}
  Result<void> convert_into(TensorProto::DataType type, void* out, std::size_t count) const;

  TensorView values_;
  std::span<const std::int64_t> dims_;
  std::uint64_t element_count_ = 0;
  std::uint64_t byte_size_ = 0;
  std::vector<std::uint64_t> positions_;
};

}  // namespace onnxwire
