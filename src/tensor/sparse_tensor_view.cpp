#include "onnxwire/sparse_tensor_view.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "onnxwire/detail/try.hpp"
#include "tensor/convert.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {
namespace {

Error sparse_error(const TensorProto& values, std::initializer_list<detail::Word> words,
                   ErrorCode code = ErrorCode::invalid_tensor) {
  return detail::failure(code, {"sparse ", detail::tensor_error(values, words).cause()});
}

/// Row-major positions from indices of either layout.
Result<std::vector<std::uint64_t>> read_positions(const SparseTensorProto& tensor,
                                                  std::uint64_t value_count,
                                                  std::uint64_t dense_count) {
  const TensorProto& values = tensor.values();
  if (value_count == 0 && !tensor.has_indices()) return std::vector<std::uint64_t>();
  const Result<TensorView> view = view_tensor(tensor.indices());
  if (!view) return sparse_error(values, {"indices: ", view.error().cause()}, view.error().code());
  if (element_kind(view->data_type()) != ElementKind::signed_integer) {
    return sparse_error(values, {"its indices are ", enum_name(view->data_type()), ", not INT64"});
  }
  const std::span<const std::int64_t> shape = view->dims();
  const bool flat = shape.size() == 1;
  const bool coordinates = shape.size() == 2 && shape[1] == tensor.dims_size() && shape[1] != 0;
  if (!(flat || coordinates) || static_cast<std::uint64_t>(shape[0]) != value_count) {
    return sparse_error(values, {"the shape of its indices must be [", value_count, "] or [",
                                 value_count, ", ", tensor.dims_size(), "]"});
  }

  const Result<std::vector<std::int64_t>> indices = view->to_vector<std::int64_t>();
  if (!indices) return indices.error();
  const std::size_t per_value = flat ? 1 : tensor.dims().size();
  std::vector<std::uint64_t> positions(indices->size() / per_value);
  for (std::size_t i = 0; i < indices->size(); ++i) {
    const auto index = static_cast<std::uint64_t>((*indices)[i]);
    const auto limit = flat ? dense_count : static_cast<std::uint64_t>(tensor.dims(i % per_value));
    if (index >= limit) {
      return sparse_error(values, {"the index ", (*indices)[i], " of value ", i / per_value,
                                   " is out of range for a size of ", limit});
    }
    positions[i / per_value] = positions[i / per_value] * limit + index;
  }
  return positions;
}

}  // namespace

Result<SparseTensorView> view_sparse_tensor(const SparseTensorProto& tensor) {
  const Result<TensorView> values = view_tensor(tensor.values());
  if (!values) return values.error();
  if (values->dims().size() != 1) {
    return sparse_error(tensor.values(), {"its values must have one dimension"});
  }
  const detail::ElementType& type = detail::element_type(values->data_type());
  const Result<std::uint64_t> count = detail::checked_element_count(tensor.dims(), type);
  if (!count) return sparse_error(tensor.values(), {count.error().cause()});
  auto positions = read_positions(tensor, values->element_count(), *count);
  if (!positions) return positions.error();

  std::vector<std::uint64_t> sorted = *positions;
  if (!std::is_sorted(sorted.begin(), sorted.end())) std::sort(sorted.begin(), sorted.end());
  if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end()) {
    return sparse_error(tensor.values(), {"its indices name position ", *twice, " twice"});
  }

  SparseTensorView view(*values);
  view.dims_ = {tensor.dims().data(), tensor.dims().size()};
  view.element_count_ = *count;
  view.byte_size_ = type.is_numeric() ? type.bytes_for(*count) : values->byte_size();
  view.positions_ = *std::move(positions);
  return view;
}

Result<void> SparseTensorView::copy_bytes(void* out, std::size_t size) const {
  if (size != byte_size_) {
    return sparse_error(values_.tensor(),
                        {"it has ", byte_size_, " bytes, but the buffer has ", size},
                        ErrorCode::invalid_argument);
  }
  std::string packed(static_cast<std::size_t>(values_.byte_size()), '\0');
  ONNXWIRE_TRY(values_.copy_bytes(packed.data(), packed.size()));

  const detail::ElementType& type = detail::element_type(values_.data_type());
  const auto scalars = static_cast<unsigned>(type.scalars());
  std::fill_n(static_cast<char*>(out), size, '\0');
  for (std::size_t i = 0; i < positions_.size() * scalars; ++i) {
    detail::store_code(static_cast<char*>(out), positions_[i / scalars] * scalars + i % scalars,
                       type.scalar_bits(), detail::load_code(packed.data(), i, type.scalar_bits()));
  }
  return {};
}

Result<void> SparseTensorView::convert_into(TensorProto::DataType type, void* out,
                                            std::size_t count) const {
  const Result<std::size_t> value_count = values_.count_as(type);
  if (!value_count) return value_count.error();
  const detail::ElementType& to = detail::element_type(type);
  const auto per_element =
      static_cast<unsigned>(detail::element_type(values_.data_type()).scalars() / to.scalars());
  if (count != element_count_ * per_element) {
    return sparse_error(
        values_.tensor(),
        {"it has ", element_count_ * per_element, " values, but the array has ", count},
        ErrorCode::invalid_argument);
  }

  if (type == TensorProto::STRING) {
    auto* strings = static_cast<std::string_view*>(out);
    std::fill_n(strings, count, "");
    for (std::size_t i = 0; i < positions_.size(); ++i) {
      strings[positions_[i]] = values_.tensor().string_data(i);
    }
    return {};
  }

  const auto width = static_cast<std::size_t>(to.bytes_for(per_element));
  std::string packed(positions_.size() * width, '\0');
  ONNXWIRE_TRY(values_.convert_into(type, packed.data(), *value_count, {}));
  std::fill_n(static_cast<char*>(out), count / per_element * width, '\0');
  for (std::size_t i = 0; i < positions_.size(); ++i) {
    std::memcpy(static_cast<char*>(out) + positions_[i] * width, &packed[i * width], width);
  }
  return {};
}

}  // namespace onnxwire
