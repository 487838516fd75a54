// Making dense and sparse tensors.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string_view>
#include <type_traits>
#include <vector>

#include "onnxwire/element.hpp"
#include "onnxwire/helper/list.hpp"

namespace onnxwire {
namespace detail {

/// All of `make_tensor`'s arguments but the values.
struct TensorHeading {
  std::string_view name;
  std::int32_t data_type;
  const ListOf<std::int64_t>& dims;
};

ONNXWIRE_API Result<Document<TensorProto>> tensor_of_bytes(TensorHeading heading, const Bytes& raw);
ONNXWIRE_API Result<Document<TensorProto>> tensor_of_elements(TensorHeading heading,
                                                              Elements values);
ONNXWIRE_API Result<Document<TensorProto>> tensor_of_numbers(TensorHeading heading,
                                                             const Number* numbers,
                                                             std::size_t count);
ONNXWIRE_API Result<Document<TensorProto>> tensor_of_strings(
    TensorHeading heading, const ListOf<std::string_view>& strings);

template <class Values>
concept ElementArray = Contiguous<Values> && TensorElement<ElementOf<Values>>;

template <class Values>
concept TensorValues = std::is_same_v<Values, Bytes> || std::is_same_v<Values, Elements> ||
    ElementArray<Values> || RangeOf<Values, Number> || RangeOf<Values, Item<std::string_view>>;

}  // namespace detail

/// Makes a tensor from `Elements`, or braces or a range of numbers, strings or any TensorElement,
/// in row-major order. Fails if `dims` call for another count, or a value does not fit. A scalar's
/// are `{}`.
///
/// Values are converted to `data_type` as by `encode_elements`, and go into its typed field. As in
/// Python, BFLOAT16 and the 8-bit floats are reached by way of FLOAT, the 8-bit ones saturate,
/// and FLOAT8E8M0 rounds magnitudes up. A complex tensor also takes real numbers: one for each
/// element, or two, its real and imaginary parts.
///
/// A `Bytes`, and nothing else, becomes `raw_data` as it is: little-endian, and not copied again.
///
///     make_tensor("w", TensorProto::FLOAT16, {2, 2}, {1, 0.5, -2, 0})
///     make_tensor("w", TensorProto::FLOAT, {1024, 1024}, borrow(weights))
template <detail::TensorValues Values = std::initializer_list<detail::Item<std::string_view>>>
Result<Document<TensorProto>> make_tensor(std::string_view name, std::int32_t data_type,
                                          const ListOf<std::int64_t>& dims, const Values& values) {
  const detail::TensorHeading heading = {name, data_type, dims};
  if constexpr (std::is_same_v<Values, Bytes>) {
    return detail::tensor_of_bytes(heading, values);
  } else if constexpr (std::is_same_v<Values, Elements>) {
    return detail::tensor_of_elements(heading, values);
  } else if constexpr (detail::RangeOf<Values, detail::Item<std::string_view>>) {
    return detail::tensor_of_strings(heading, values);
  } else if constexpr (detail::ElementArray<Values>) {
    return detail::tensor_of_elements(
        heading, {data_type_of<detail::ElementOf<Values>>, values.data(), values.size()});
  } else {
    // The element type is made to depend on Values, so that only callers instantiate the vector.
    std::vector<std::conditional_t<true, detail::Number, Values>> numbers;
    numbers.reserve(static_cast<std::size_t>(std::distance(std::begin(values), std::end(values))));
    for (const detail::ValueOf<Values>& value : values) numbers.emplace_back(value);
    return detail::tensor_of_numbers(heading, numbers.data(), numbers.size());
  }
}

ONNXWIRE_API Result<Document<TensorProto>> make_tensor(
    std::string_view name, std::int32_t data_type, const ListOf<std::int64_t>& dims,
    std::initializer_list<detail::Number> values);

/// Makes `bytes` the tensor's `raw_data`, and clears its typed fields and external data. Fails, and
/// changes nothing, unless they are as many as its shape and type need, so set those first. If it
/// was external, `save` gives it a new data file; call `clear_external_data()` to keep it inline.
ONNXWIRE_API Result<void> set_tensor_bytes(TensorProto& tensor, const Bytes& bytes);

/// `dims` are those of the dense tensor.
ONNXWIRE_API Document<SparseTensorProto> make_sparse_tensor(const TensorProto& values,
                                                            const TensorProto& indices,
                                                            const ListOf<std::int64_t>& dims);

/// The real and imaginary parts, in turn, of a range of complex numbers.
template <class Range>
requires(data_type_of<detail::ValueOf<Range>> == TensorProto::COMPLEX64 ||
         data_type_of<detail::ValueOf<Range>> ==
             TensorProto::COMPLEX128) auto split_complex_to_pairs(const Range& numbers) {
  using Part = std::conditional_t<data_type_of<detail::ValueOf<Range>> == TensorProto::COMPLEX64,
                                  float, double>;
  std::vector<Part> parts;
  for (const auto& number : numbers) {
    const auto pair = std::bit_cast<detail::ComplexPair<Part>>(number);
    parts.push_back(pair.real);
    parts.push_back(pair.imag);
  }
  return parts;
}

}  // namespace onnxwire
