#include "onnxwire/helper/tensor.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <string>

#include "base/out_of_memory.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "tensor/convert.hpp"
#include "tensor/external_data.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// A tensor that has no values yet, but whose type and shape are known to be sound.
Result<Document<TensorProto>> start_tensor(TensorHeading heading) {
  Document<TensorProto> tensor;
  tensor->set_name(heading.name);
  tensor->set_data_type(heading.data_type);
  for (const std::int64_t dim : heading.dims) tensor->add_dims(dim);
  ONNXWIRE_TRY(byte_size(*tensor));
  return tensor;
}

Error wrong_value_count(const TensorProto& tensor, std::size_t given) {
  return tensor_error(tensor, {"its shape needs ", *element_count(tensor), " values, not ", given});
}

/// The power of two at or above each float's magnitude, or the largest. Infinity becomes NaN.
Bytes round_up_to_e8m0(const Bytes& floats) {
  std::string codes(floats.size() / sizeof(float), '\0');
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const std::uint64_t bits = load_code(floats.data(), i, 32);
    const std::uint64_t exponent = bits >> 23 & 0xff;
    const bool rounds = (bits & 0x7fffff) != 0 && exponent < 0xfe;
    codes[i] = static_cast<char>(rounds ? exponent + 1 : exponent);
  }
  return codes;
}

/// Little-endian scalars of `width` bytes, each followed by a zero.
Bytes with_zero_imaginary_parts(const Bytes& reals, std::size_t width) {
  std::string pairs(2 * reals.size(), '\0');
  for (std::size_t at = 0; at < reals.size(); at += width) {
    std::memcpy(pairs.data() + 2 * at, reals.data() + at, width);
  }
  return pairs;
}

/// For BFLOAT16 and the 8-bit floats, which Python reaches by way of FLOAT, rounding twice.
Result<Bytes> narrow_through_float(std::int32_t data_type, Elements values) {
  ONNXWIRE_TRY_VALUE(const Bytes floats,
                     encode_elements(TensorProto::FLOAT, values, Overflow::standard));
  if (data_type == TensorProto::FLOAT8E8M0) return round_up_to_e8m0(floats);
  const ElementType& type = element_type(data_type);
  std::string codes(static_cast<std::size_t>(type.bytes_for(values.count)), '\0');
  convert_scalars(element_type(TensorProto::FLOAT), floats.data(), 0, type, codes.data(),
                  values.count, type.bits == 8 ? Overflow::saturate : Overflow::standard);
  return Bytes(std::move(codes));
}

/// `values` as the `raw_data` of `count` elements, by the rules of Python's `make_tensor`.
Result<Bytes> encode_as_python_does(std::int32_t data_type, Elements values, std::uint64_t count) {
  const ElementType& type = element_type(data_type);
  const bool is_float8 = type.kind == ElementKind::floating && type.bits == 8;
  if ((is_float8 || data_type == TensorProto::BFLOAT16) && values.type != data_type) {
    return narrow_through_float(data_type, values);
  }

  if (type.scalars() > element_type(values.type).scalars() && values.count == count) {
    const bool is_double = type.scalar_bits() == 64;
    const auto part = is_double ? TensorProto::DOUBLE : TensorProto::FLOAT;
    ONNXWIRE_TRY_VALUE(const Bytes reals, encode_elements(part, values, Overflow::standard));
    return with_zero_imaginary_parts(reals, is_double ? 8 : 4);
  }
  return encode_elements(data_type, values, Overflow::standard);
}

/// Spreads `count` elements, laid out as `raw_data`, over the tensor's typed field.
void fill_typed_field(TensorProto& tensor, const Bytes& raw, std::uint64_t count) {
  const ElementType& type = element_type(tensor.data_type());
  const auto values = static_cast<std::size_t>(typed_values_for(type, count));
  const int bits = type.bits <= 4 ? 8 : type.scalar_bits();
  const bool is_signed = type.kind == ElementKind::signed_integer && type.bits >= 8;
  const std::uint64_t sign = is_signed ? std::uint64_t{1} << (bits - 1) : 0;
  const bool is_narrow =
      type.field == TypedField::float_data || type.field == TypedField::int32_data;

  auto* out = static_cast<char*>(Storage::insert(tensor, static_cast<int>(type.field), 0, values));
  for (std::size_t i = 0; i < values; ++i) {
    const std::uint64_t wide = (load_code(raw.data(), i, bits) ^ sign) - sign;
    const auto narrow = static_cast<std::uint32_t>(wide);
    if (is_narrow) {
      std::memcpy(out + i * sizeof narrow, &narrow, sizeof narrow);
    } else {
      std::memcpy(out + i * sizeof wide, &wide, sizeof wide);
    }
  }
}

/// The first of UINT64, INT64 and DOUBLE that holds all the numbers.
TensorProto::DataType common_type_of(std::span<const Number> numbers) {
  const auto any_with_top_bit = [&](TensorProto::DataType type) {
    return std::any_of(numbers.begin(), numbers.end(),
                       [&](Number n) { return n.type == type && n.bits >> 63 != 0; });
  };
  const auto is_fraction = [](Number n) { return n.type == TensorProto::DOUBLE; };
  if (std::any_of(numbers.begin(), numbers.end(), is_fraction)) return TensorProto::DOUBLE;
  if (!any_with_top_bit(TensorProto::INT64)) return TensorProto::UINT64;
  return any_with_top_bit(TensorProto::UINT64) ? TensorProto::DOUBLE : TensorProto::INT64;
}

}  // namespace

Result<Document<TensorProto>> tensor_of_bytes(TensorHeading heading, const Bytes& raw) {
  return catch_out_of_memory([&]() -> Result<Document<TensorProto>> {
    ONNXWIRE_TRY_VALUE(Document<TensorProto> document, start_tensor(heading));
    ONNXWIRE_TRY(set_tensor_bytes(*document, raw));
    return document;
  });
}

Result<Document<TensorProto>> tensor_of_strings(TensorHeading heading,
                                                const ListOf<std::string_view>& strings) {
  return catch_out_of_memory([&]() -> Result<Document<TensorProto>> {
    ONNXWIRE_TRY_VALUE(Document<TensorProto> document, start_tensor(heading));
    TensorProto& tensor = *document;
    if (heading.data_type != TensorProto::STRING) {
      return tensor_error(tensor, {data_type_name(heading.data_type), " cannot hold strings"});
    }
    if (strings.size() != *element_count(tensor)) return wrong_value_count(tensor, strings.size());
    tensor.mutable_string_data()->add_all(strings);
    return document;
  });
}

Result<Document<TensorProto>> tensor_of_elements(TensorHeading heading, Elements values) {
  return catch_out_of_memory([&]() -> Result<Document<TensorProto>> {
    ONNXWIRE_TRY_VALUE(Document<TensorProto> document, start_tensor(heading));
    TensorProto& tensor = *document;
    const std::uint64_t count = *element_count(tensor);
    const int given_scalars = element_type(values.type).scalars();
    const int wanted_scalars = element_type(heading.data_type).scalars();
    if (given_scalars > wanted_scalars) {
      return tensor_error(tensor,
                          {data_type_name(heading.data_type), " cannot hold complex numbers"});
    }
    const bool in_pairs = given_scalars < wanted_scalars && values.count == 2 * count;
    if (values.count != count && !in_pairs) return wrong_value_count(tensor, values.count);
    if (count == 0) return document;
    if (heading.data_type == TensorProto::STRING) {
      return tensor_error(tensor, {"STRING cannot hold numbers"});
    }

    const auto raw = encode_as_python_does(heading.data_type, values, count);
    if (!raw) return tensor_error(tensor, {raw.error()}, raw.error().code());
    fill_typed_field(tensor, *raw, count);
    return document;
  });
}

Result<Document<TensorProto>> tensor_of_numbers(TensorHeading heading, const Number* numbers,
                                                std::size_t count) {
  return catch_out_of_memory([&]() -> Result<Document<TensorProto>> {
    const std::span<const Number> given(numbers, count);
    const TensorProto::DataType type = common_type_of(given);
    std::vector<Slot> values;
    values.reserve(count);
    for (const Number number : given) {
      values.push_back(type == TensorProto::DOUBLE ? slot_from(number.real()) : number.bits);
    }
    return tensor_of_elements(heading, {type, values.data(), count});
  });
}

}  // namespace detail

Result<Document<TensorProto>> make_tensor(std::string_view name, std::int32_t data_type,
                                          const ListOf<std::int64_t>& dims,
                                          std::initializer_list<detail::Number> values) {
  return detail::tensor_of_numbers({name, data_type, dims}, values.begin(), values.size());
}

Result<void> set_tensor_bytes(TensorProto& tensor, const Bytes& bytes) {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(const std::uint64_t size, byte_size(tensor));
    if (tensor.data_type() == TensorProto::STRING) {
      return detail::tensor_error(tensor, {"raw_data cannot hold strings"});
    }
    if (bytes.size() != size) {
      return detail::tensor_error(tensor, {"its shape needs ", size, " bytes, not ", bytes.size()});
    }
    const bool was_external = is_external(tensor) || detail::is_marked_as_replaced(tensor);
    tensor.set_raw_data(bytes);  // First, as it alone can run out of memory.
    for (const FieldDescriptor& field : TensorProto::descriptor().fields) {
      if (detail::is_storage_field(field) && field.name != "raw_data") {
        detail::Storage::clear(tensor, field.number);
      }
    }
    tensor.clear_string_data();
    if (was_external) detail::mark_as_replaced(tensor);
    return {};
  });
}

Document<SparseTensorProto> make_sparse_tensor(const TensorProto& values,
                                               const TensorProto& indices,
                                               const ListOf<std::int64_t>& dims) {
  Document<SparseTensorProto> sparse;
  sparse->mutable_values()->merge_from(values);
  sparse->mutable_indices()->merge_from(indices);
  for (const std::int64_t dim : dims) sparse->add_dims(dim);
  return sparse;
}

}  // namespace onnxwire
