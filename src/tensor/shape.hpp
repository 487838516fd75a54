// Sizes from shapes, and errors that name a tensor.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "onnxwire/error_text.hpp"
#include "tensor/element_types.hpp"

namespace onnxwire::detail {

/// The product of `dims`, if none is negative and so many elements of `type` take under 2^63 bytes.
Result<std::uint64_t> checked_element_count(Repeated<std::int64_t> dims, const ElementType& type);

/// How many values the typed field needs for `count` elements.
std::uint64_t typed_values_for(const ElementType& type, std::uint64_t count) noexcept;

/// Null for an unknown type.
const FieldDescriptor* typed_field_of(const ElementType& type) noexcept;

/// "tensor 'w': " and the words.
Error tensor_error(const TensorProto& tensor, std::initializer_list<Word> words,
                   ErrorCode code = ErrorCode::invalid_tensor);

/// The fields of a numeric tensor that hold its elements or say where they are.
inline bool is_storage_field(const FieldDescriptor& field) {
  return field.packed || field.name == "raw_data" || field.name == "external_data" ||
         field.name == "data_location";
}

}  // namespace onnxwire::detail
