#include "tensor/shape.hpp"

#include <algorithm>
#include <limits>

#include "base/out_of_memory.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace detail {

Result<std::uint64_t> checked_element_count(Repeated<std::int64_t> dims, const ElementType& type) {
  const auto widest = static_cast<std::uint64_t>(std::max(1, type.bits / 8));
  const std::uint64_t most = std::numeric_limits<std::int64_t>::max() / widest;
  std::uint64_t count = 1;
  bool overflows = false;
  bool empty = false;
  for (const std::int64_t dim : dims) {
    if (dim < 0) return failure(ErrorCode::invalid_tensor, {"the dimension ", dim, " is negative"});
    const auto size = static_cast<std::uint64_t>(dim);
    empty = empty || size == 0;
    overflows = overflows || (size != 0 && count > most / size);
    count *= size;
  }
  if (overflows && !empty) {
    return Error(ErrorCode::invalid_tensor, "the shape is too large: its size overflows 64 bits");
  }
  return count;
}

std::uint64_t typed_values_for(const ElementType& type, std::uint64_t count) noexcept {
  // 4-bit and 2-bit elements are packed into a byte a value; 6-bit ones are not.
  if (type.bits == 4 || type.bits == 2) return type.bytes_for(count);
  return count * static_cast<unsigned>(type.scalars());
}

const FieldDescriptor* typed_field_of(const ElementType& type) noexcept {
  return TensorProto::descriptor().find_field(static_cast<int>(type.field));
}

Error tensor_error(const TensorProto& tensor, std::initializer_list<Word> words, ErrorCode code) {
  const std::string subject =
      tensor.name().empty() ? "unnamed tensor" : "tensor " + quoted_name(tensor.name());
  return failure(code, {subject, ": ", failure(code, words)});
}

}  // namespace detail

Result<std::uint64_t> element_count(const TensorProto& tensor) {
  return detail::catch_out_of_memory([&]() -> Result<std::uint64_t> {
    auto count =
        detail::checked_element_count(tensor.dims(), detail::element_type(tensor.data_type()));
    if (!count) return detail::tensor_error(tensor, {count.error()});
    return count;
  });
}

Result<std::uint64_t> byte_size(const TensorProto& tensor) {
  ONNXWIRE_TRY_VALUE(const std::uint64_t count, element_count(tensor));
  const detail::ElementType& type = detail::element_type(tensor.data_type());
  if (type.is_numeric()) return type.bytes_for(count);
  return detail::catch_out_of_memory([&]() -> Result<std::uint64_t> {
    if (tensor.data_type() == TensorProto::UNDEFINED) {
      return detail::tensor_error(tensor, {"it has no data_type"});
    }
    if (type.kind == ElementKind::unknown) {
      return detail::tensor_error(tensor, {"the data_type ", tensor.data_type(), " is unknown"});
    }
    std::uint64_t size = 0;
    for (const std::string_view text : tensor.string_data()) size += text.size();
    return size;
  });
}

}  // namespace onnxwire
