#include "onnxwire/sparse_tensor_view.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "base/out_of_memory.hpp"
#include "onnxwire/try.hpp"
#include "tensor/convert.hpp"
#include "tensor/shape.hpp"
#include "tensor/sparse_layout.hpp"

namespace onnxwire {
namespace {

/// Row-major positions from indices of either layout.
Result<std::vector<std::uint64_t>> read_positions(const SparseTensorProto& tensor,
                                                  const detail::SparseLayout& layout) {
  if (!layout.indices) return std::vector<std::uint64_t>();
  ONNXWIRE_TRY_VALUE(const auto indices, layout.indices->to_vector<std::int64_t>());
  const std::size_t per_value = layout.indices_per_value;
  std::vector<std::uint64_t> positions(indices.size() / per_value);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const auto index = static_cast<std::uint64_t>(indices[i]);
    ONNXWIRE_TRY(detail::check_sparse_index(tensor, layout, i, index));
    std::uint64_t& position = positions[i / per_value];
    if (i % per_value != 0) position *= static_cast<std::uint64_t>(tensor.dims(i % per_value));
    position += index;
  }

  std::vector<std::uint64_t> sorted = positions;
  if (!std::is_sorted(sorted.begin(), sorted.end())) std::sort(sorted.begin(), sorted.end());
  if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end()) {
    return detail::sparse_error(tensor.values(), {"its indices name position ", *twice, " twice"});
  }
  return positions;
}

}  // namespace

Result<SparseTensorView> view_sparse_tensor(const SparseTensorProto& tensor) {
  return detail::catch_out_of_memory([&]() -> Result<SparseTensorView> {
    ONNXWIRE_TRY_VALUE(const detail::SparseLayout layout, detail::sparse_layout_of(tensor));
    const detail::ElementType& type = detail::element_type(layout.values.data_type());
    SparseTensorView view(layout.values);
    view.dims_ = {tensor.dims().data(), tensor.dims().size()};
    view.element_count_ = layout.element_count;
    view.byte_size_ =
        type.is_numeric() ? type.bytes_for(layout.element_count) : layout.values.byte_size();
    ONNXWIRE_TRY_VALUE(view.positions_, read_positions(tensor, layout));
    return view;
  });
}

Result<void> SparseTensorView::copy_bytes(void* out, std::size_t size) const {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    if (size != byte_size_) {
      return detail::sparse_error(values_.tensor(),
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
                         type.scalar_bits(),
                         detail::load_code(packed.data(), i, type.scalar_bits()));
    }
    return {};
  });
}

Result<void> SparseTensorView::convert_into(TensorProto::DataType type, void* out,
                                            std::size_t count) const {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(const std::size_t value_count, values_.count_as(type));
    const detail::ElementType& to = detail::element_type(type);
    const auto per_element =
        static_cast<unsigned>(detail::element_type(values_.data_type()).scalars() / to.scalars());
    if (count != element_count_ * per_element) {
      return detail::sparse_error(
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
    ONNXWIRE_TRY(values_.convert_into(type, packed.data(), value_count, {}));
    std::fill_n(static_cast<char*>(out), count / per_element * width, '\0');
    for (std::size_t i = 0; i < positions_.size(); ++i) {
      std::memcpy(static_cast<char*>(out) + positions_[i] * width, &packed[i * width], width);
    }
    return {};
  });
}

}  // namespace onnxwire
