#include "tensor/sparse_layout.hpp"

#include "onnxwire/try.hpp"
#include "tensor/shape.hpp"

namespace onnxwire::detail {

Error sparse_error(const TensorProto& values, std::initializer_list<Word> words, ErrorCode code) {
  return failure(code, {"sparse ", tensor_error(values, words)});
}

Result<SparseLayout> sparse_layout_of(const SparseTensorProto& tensor) {
  const auto refuse = [&](std::initializer_list<Word> words) {
    return sparse_error(tensor.values(), words);
  };
  ONNXWIRE_TRY_VALUE(const TensorView values, view_tensor(tensor.values()));
  if (values.dims().size() != 1) return refuse({"its values must have one dimension"});
  const Result<std::uint64_t> dense_count =
      checked_element_count(tensor.dims(), element_type(values.data_type()));
  if (!dense_count) return refuse({dense_count.error()});
  const std::uint64_t count = values.element_count();
  if (count == 0 && !tensor.has_indices()) return SparseLayout{values, {}, 1, *dense_count};

  const Result<TensorView> indices = view_tensor(tensor.indices());
  if (!indices) {
    return sparse_error(tensor.values(), {"indices: ", indices.error()}, indices.error().code());
  }
  if (element_kind(indices->data_type()) != ElementKind::signed_integer) {
    return refuse({"its indices are ", enum_name(indices->data_type()), ", not INT64"});
  }
  const std::span<const std::int64_t> shape = indices->dims();
  const bool flat = shape.size() == 1;
  const bool coordinates = shape.size() == 2 && shape[1] == tensor.dims_size() && shape[1] != 0;
  if (!(flat || coordinates) || static_cast<std::uint64_t>(shape[0]) != count) {
    return refuse({"the shape of its indices must be [", count, "] or [", count, ", ",
                   tensor.dims_size(), "]"});
  }
  return SparseLayout{values, *indices, flat ? 1 : tensor.dims().size(), *dense_count};
}

Result<void> check_sparse_index(const SparseTensorProto& tensor, const SparseLayout& layout,
                                std::uint64_t at, std::uint64_t index) {
  const auto axis = static_cast<std::size_t>(at % layout.indices_per_value);
  const std::uint64_t limit = layout.indices_per_value == 1
                                  ? layout.element_count
                                  : static_cast<std::uint64_t>(tensor.dims(axis));
  if (index < limit) return {};
  return sparse_error(tensor.values(),
                      {"the index ", static_cast<std::int64_t>(index), " of value ",
                       at / layout.indices_per_value, " is out of range for a size of ", limit});
}

}  // namespace onnxwire::detail
