#include "shape/inference/constants.hpp"

#include <algorithm>
#include <utility>

#include "base/endian.hpp"
#include "onnxwire/external_data.hpp"
#include "tensor/convert.hpp"
#include "tensor/raw_reader.hpp"

namespace onnxwire::detail::inference {

Value ConstantReader::constant_of_shape(std::int32_t data_type,
                                        const Repeated<std::int64_t>& dims) {
  Value value = tensor_value(data_type);
  value.is_constant = true;
  if (dims.size() > highest_rank) return value;
  sizes_.assign(dims.begin(), dims.end());
  value.shape = keep_shape(sizes_, store_);
  return value;
}

Value ConstantReader::value_of(const TensorProto& tensor) {
  Value value = constant_of_shape(tensor.data_type(), tensor.dims());
  const bool is_list = value.element_type == TensorProto::INT64 ||
                       value.element_type == TensorProto::INT32 ||
                       value.element_type == TensorProto::BOOL;
  const std::uint64_t count = count_of_elements(value).value_or(0);
  if (count != 0 && count <= (is_list ? longest_list : most_scales) &&
      !(skips_data_files_ && is_external(tensor))) {
    value.unread = &tensor;
  }
  // Later, reading a short list would bring back the pages of the weights around it.
  if (is_list && count <= most_followed && !is_external(tensor)) elements_of(value);
  if (count > longest_list && (tensor.has_raw_data() || !tensor.float_data().empty())) {
    store_.steps += tensor.raw_data().size() / 4096 + tensor.float_data().size() / 1024;
    RawReader::skip(tensor);
  }
  return value;
}

Value ConstantReader::value_of(const SparseTensorProto& tensor) {
  return constant_of_shape(tensor.values().data_type(), tensor.dims());
}

SizeSpan ConstantReader::elements_of(const Value& value) {
  if (value.unread == nullptr) return value.elements;
  const TensorProto& tensor = *std::exchange(value.unread, nullptr);
  store_.steps += tensor.external_data().size();
  // Asking whether a file has changed costs far more than reading a short list. So `infer_shapes`
  // asks about the model's own file just once, for all its constants.
  const Result<TensorView> view =
      is_external(tensor) ? view_tensor(tensor) : RawReader::view_unchecked(tensor);
  const ElementType& type = element_type(tensor.data_type());
  if (!view || !type.is_numeric() || type.scalars() != 1) return {};

  // The element of a floating-point value holds the bits of a double.
  const auto wide = is_floating(tensor.data_type()) ? TensorProto::DOUBLE : TensorProto::INT64;
  const auto count = static_cast<std::size_t>(view->element_count());
  const auto stored_size = static_cast<std::size_t>(view->byte_size());
  bytes_.resize(stored_size + 8 * count);
  char* const converted = bytes_.data() + stored_size;
  RawReader(*view).read(bytes_.data(), stored_size);
  if (convert_scalars(type, bytes_.data(), 0, element_type(wide), converted, count,
                      Overflow::standard) != count) {
    return {};
  }
  sizes_.clear();
  for (std::size_t i = 0; i < count; ++i)
    sizes_.emplace_back(static_cast<std::int64_t>(load_little<std::uint64_t>(converted + 8 * i)));
  if (count_of_elements(value) == count) value.elements = store_.keep_all<Size>(sizes_);
  return value.elements;
}

}  // namespace onnxwire::detail::inference
