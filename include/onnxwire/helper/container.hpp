// Making sequences, maps and optionals.
#pragma once

#include <cstdint>
#include <string_view>

#include "onnxwire/helper/list.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/container.hpp"

namespace onnxwire {
namespace detail {
ONNXWIRE_API Result<Document<MapProto>> map_of_strings(std::string_view name, std::int32_t key_type,
                                                       const ListOf<std::string_view>& keys,
                                                       const SequenceProto& values);
}  // namespace detail

/// Fails unless every value is of the kind that `elem_type` names.
ONNXWIRE_API Result<Document<SequenceProto>> make_sequence(std::string_view name,
                                                           SequenceProto::DataType elem_type,
                                                           const ListOf<Message>& values);

/// Fails unless the value is of the kind that `elem_type` names.
ONNXWIRE_API Result<Document<OptionalProto>> make_optional(std::string_view name,
                                                           OptionalProto::DataType elem_type,
                                                           const Message& value);

/// An optional that holds nothing.
ONNXWIRE_API Document<OptionalProto> make_optional(
    std::string_view name, OptionalProto::DataType elem_type = OptionalProto::UNDEFINED);

/// `key_type` is STRING or an integer type of 8 bits or more. Fails if the keys are of the other
/// kind, or there are more or fewer of them than of values.
ONNXWIRE_API Result<Document<MapProto>> make_map(std::string_view name, std::int32_t key_type,
                                                 const ListOf<std::int64_t>& keys,
                                                 const SequenceProto& values);

/// The same with string keys. It is a template so that `{}` chooses the other.
template <std::same_as<std::string_view> Key = std::string_view>
auto make_map(std::string_view name, std::int32_t key_type,
              const std::type_identity_t<ListOf<Key>>& keys, const SequenceProto& values) {
  return detail::map_of_strings(name, key_type, keys, values);
}

}  // namespace onnxwire
