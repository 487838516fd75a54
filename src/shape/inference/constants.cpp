#include "shape/inference/constants.hpp"

#include <algorithm>
#include <utility>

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
    residency_.passed(tensor);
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
  const Result<TensorView> view = view_tensor(tensor);
  if (!view) return {};
  sizes_.clear();
  if (is_floating(tensor.data_type())) {
    for (const double real : view->to_vector<double>().value_or({}))
      sizes_.push_back(element_of_real(real));
  } else if (const auto integers = view->to_vector<std::int64_t>()) {
    sizes_.assign(integers->begin(), integers->end());
  }
  if (count_of_elements(value) == sizes_.size()) value.elements = store_.keep_all<Size>(sizes_);
  return value.elements;
}

}  // namespace onnxwire::detail::inference
