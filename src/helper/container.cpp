#include "onnxwire/helper/container.hpp"

#include "base/out_of_memory.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/reflection.hpp"
#include "onnxwire/try.hpp"
#include "tensor/element_types.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// The field of a sequence or optional for its `elem_type`, or null. Both have a field for each
/// kind, in the order of the enum, after `name` and `elem_type`.
template <class Container>
const FieldDescriptor* values_field_of(const Container& container) {
  const std::int32_t kind = container.elem_type();
  const bool known = kind != 0 && enum_is_valid<typename Container::DataType>(kind);
  return known ? Container::descriptor().find_field(kind + 2) : nullptr;
}

template <class Container>
Result<void> put_in_container(Container& container, const Message& value) {
  const FieldDescriptor* field = values_field_of(container);
  if (field == nullptr || field->message_type != &value.descriptor()) {
    const auto kind = static_cast<typename Container::DataType>(container.elem_type());
    return failure(ErrorCode::invalid_argument,
                   {quoted_name(container.name()), " has the elem_type ", enum_name(kind),
                    " and cannot hold a ", value.descriptor().name});
  }
  return field->repeated ? add_to_field(container, *field, &value)
                         : set_field(container, *field, &value);
}

Result<Document<MapProto>> map_without_keys(std::string_view name, std::int32_t key_type,
                                            bool keys_are_strings, std::size_t key_count,
                                            const SequenceProto& values) {
  const ElementType& type = element_type(key_type);
  const bool is_string = type.kind == ElementKind::string;
  const bool is_integer = type.bits >= 8 && (type.kind == ElementKind::signed_integer ||
                                             type.kind == ElementKind::unsigned_integer);
  if (!is_string && !is_integer) {
    return failure(ErrorCode::invalid_argument,
                   {"map ", quoted_name(name), " cannot have keys of ", data_type_name(key_type)});
  }
  if (key_count != 0 && keys_are_strings != is_string) {
    return failure(ErrorCode::invalid_argument,
                   {"the keys of map ", quoted_name(name), " are not ", data_type_name(key_type)});
  }
  const FieldDescriptor* field = values_field_of(values);
  const std::size_t value_count = field == nullptr ? 0 : *field_size(values, *field);
  if (key_count != value_count) {
    return failure(ErrorCode::invalid_argument, {"map ", quoted_name(name), " has ", key_count,
                                                 " keys for ", value_count, " values"});
  }

  Document<MapProto> map;
  map->set_name(name);
  map->set_key_type(key_type);
  map->mutable_values()->merge_from(values);
  return map;
}

}  // namespace

Result<Document<MapProto>> map_of_strings(std::string_view name, std::int32_t key_type,
                                          const ListOf<std::string_view>& keys,
                                          const SequenceProto& values) {
  return catch_out_of_memory([&]() -> Result<Document<MapProto>> {
    ONNXWIRE_TRY_VALUE(auto map, map_without_keys(name, key_type, true, keys.size(), values));
    map->mutable_string_keys()->add_all(keys);
    return map;
  });
}

}  // namespace detail

Result<Document<MapProto>> make_map(std::string_view name, std::int32_t key_type,
                                    const ListOf<std::int64_t>& keys, const SequenceProto& values) {
  return detail::catch_out_of_memory([&]() -> Result<Document<MapProto>> {
    ONNXWIRE_TRY_VALUE(auto map,
                       detail::map_without_keys(name, key_type, false, keys.size(), values));
    map->mutable_keys()->add_all(keys);
    return map;
  });
}

Result<Document<SequenceProto>> make_sequence(std::string_view name,
                                              SequenceProto::DataType elem_type,
                                              const ListOf<Message>& values) {
  return detail::catch_out_of_memory([&]() -> Result<Document<SequenceProto>> {
    Document<SequenceProto> sequence;
    sequence->set_name(name);
    sequence->set_elem_type(elem_type);
    for (const Message& value : values) {
      ONNXWIRE_TRY(detail::put_in_container(*sequence, value));
    }
    return sequence;
  });
}

Document<OptionalProto> make_optional(std::string_view name, OptionalProto::DataType elem_type) {
  Document<OptionalProto> optional;
  optional->set_name(name);
  optional->set_elem_type(elem_type);
  return optional;
}

Result<Document<OptionalProto>> make_optional(std::string_view name,
                                              OptionalProto::DataType elem_type,
                                              const Message& value) {
  return detail::catch_out_of_memory([&]() -> Result<Document<OptionalProto>> {
    Document<OptionalProto> optional = make_optional(name, elem_type);
    ONNXWIRE_TRY(detail::put_in_container(*optional, value));
    return optional;
  });
}

}  // namespace onnxwire
