#include "onnxwire/reflection.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "base/out_of_memory.hpp"
#include "message/values.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace {

using detail::Slot;
using detail::Storage;

/// What an operation needs of its field.
enum Needs : unsigned { any_field = 0, a_list = 1, of_messages = 2 };

Error misuse(const Message& message, const FieldDescriptor& field, std::string_view what) {
  return failure(ErrorCode::invalid_argument,
                 {message.descriptor().name, ".", field.name, " ", what});
}

std::size_t size_of(const Message& message, const FieldDescriptor& field) {
  return field.repeated ? detail::count_in(detail::slot_of(message, field)) : 1;
}

Error no_element(const Message& message, const FieldDescriptor& field, std::size_t index) {
  return misuse(message, field,
                concat({"has no element ", index, "; it has ", size_of(message, field)}));
}

Error unsuitable_value(const Message& message, const FieldDescriptor& field) {
  const auto wanted = [&]() -> std::string {
    switch (field.type) {
      case FieldType::int32:
        return "an int32";
      case FieldType::int64:
        return "an int64";
      case FieldType::uint64:
        return "a uint64";
      case FieldType::float32:
        return "a float";
      case FieldType::float64:
        return "a double";
      case FieldType::enumeration:
        return concat({"a value of ", field.enum_type->name});
      case FieldType::message:
        return concat({"a message of type ", field.message_type->name});
      default:
        return "a string";
    }
  };
  return misuse(message, field, "cannot hold this value; it takes " + wanted());
}

Result<void> check_needs(const Message& message, const FieldDescriptor& field, unsigned needs,
                         const std::size_t* index) {
  if ((needs & a_list) != 0 && !field.repeated) return misuse(message, field, "is not repeated");
  if ((needs & of_messages) != 0 && field.type != FieldType::message) {
    return misuse(message, field, "does not hold messages");
  }
  if (index != nullptr && *index >= size_of(message, field))
    return no_element(message, field, *index);
  return {};
}

Result<void> check_range(const Message& message, const FieldDescriptor& field, std::size_t first,
                         std::size_t count) {
  const std::size_t size = size_of(message, field);
  if (first <= size && count <= size - first) return {};
  return no_element(message, field, std::max(first, size));
}

/// Finds the field, checks that it suits, and returns the Result of `work(field)`.
template <class Work>
auto with_field(const Message& message, FieldRef ref, unsigned needs,
                std::optional<std::size_t> index, Work work) {
  const std::size_t* const wanted = index ? &*index : nullptr;
  return detail::catch_out_of_memory([&]() -> std::invoke_result_t<Work, const FieldDescriptor&> {
    ONNXWIRE_TRY_VALUE(const FieldDescriptor* field, detail::resolve(ref, message.descriptor()));
    ONNXWIRE_TRY(check_needs(message, *field, needs, wanted));
    return work(*field);
  });
}

template <class Integer>
std::optional<Slot> integer_slot(const FieldValue& value) {
  const auto fit = [](auto number) {
    return std::in_range<Integer>(number) ? std::optional(static_cast<Slot>(number)) : std::nullopt;
  };
  if (const auto* number = std::get_if<std::int64_t>(&value)) return fit(*number);
  if (const auto* number = std::get_if<std::uint64_t>(&value)) return fit(*number);
  return std::nullopt;
}

template <class Float>
std::optional<Slot> float_slot(const FieldValue& value) {
  const auto rounded = [](auto number) { return detail::slot_from(static_cast<Float>(number)); };
  if (const auto* number = std::get_if<std::int64_t>(&value)) return rounded(*number);
  if (const auto* number = std::get_if<std::uint64_t>(&value)) return rounded(*number);
  if (const auto* number = std::get_if<float>(&value)) return rounded(*number);
  const auto* number = std::get_if<double>(&value);
  if (number == nullptr) return std::nullopt;
  if (std::isfinite(*number) && std::abs(*number) > std::numeric_limits<Float>::max()) return {};
  return rounded(*number);
}

std::optional<Slot> enum_slot(const EnumDescriptor& type, const FieldValue& value) {
  if (const auto* name = std::get_if<std::string_view>(&value)) return type.number_of(*name);
  const std::optional<Slot> number = integer_slot<std::int32_t>(value);
  if (!number || type.name_of(static_cast<std::int64_t>(*number)).empty()) return std::nullopt;
  return number;
}

/// The value, copied into the message's document. Nothing if the field cannot hold it.
std::optional<Slot> store_value(Message& message, const FieldDescriptor& field,
                                const FieldValue& value) {
  switch (field.type) {
    case FieldType::int32:
      return integer_slot<std::int32_t>(value);
    case FieldType::int64:
      return integer_slot<std::int64_t>(value);
    case FieldType::uint64:
      return integer_slot<std::uint64_t>(value);
    case FieldType::float32:
      return float_slot<float>(value);
    case FieldType::float64:
      return float_slot<double>(value);
    case FieldType::enumeration:
      return enum_slot(*field.enum_type, value);
    case FieldType::message: {
      const auto* source = std::get_if<const Message*>(&value);
      if (source == nullptr || *source == nullptr) return std::nullopt;
      if (&(*source)->descriptor() != field.message_type) return std::nullopt;
      return Storage::store_copy(message, **source);
    }
    default: {
      const auto* text = std::get_if<std::string_view>(&value);
      return text == nullptr ? std::optional<Slot>() : Storage::store_text(message, *text);
    }
  }
}

Result<const FieldDescriptor*> any_member_of(const Descriptor& type, std::string_view oneof) {
  for (const FieldDescriptor& field : type.fields) {
    if (!oneof.empty() && field.oneof == oneof) return &field;
  }
  return failure(ErrorCode::invalid_argument, {type.name, " has no oneof ", quoted_name(oneof)});
}

}  // namespace

Result<const FieldDescriptor*> detail::resolve(const FieldRef& ref, const Descriptor& type) {
  const auto missing = [&](Word field) {
    return failure(ErrorCode::invalid_argument, {type.name, " has no field ", field});
  };
  if (const auto* name = std::get_if<std::string_view>(&ref.key_)) {
    if (const FieldDescriptor* field = type.find_field(*name)) return field;
    return missing(quoted_name(*name));
  }
  if (const auto* number = std::get_if<int>(&ref.key_)) {
    if (const FieldDescriptor* field = type.find_field(*number)) return field;
    return missing(*number);
  }
  const FieldDescriptor* field = *std::get_if<const FieldDescriptor*>(&ref.key_);
  if (field == nullptr) return missing("for a null descriptor");
  if (type.find_field(field->number) == field) return field;
  return missing(concat({"with this descriptor of '", field->name, "'"}));
}

std::vector<const FieldDescriptor*> list_fields(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  for (const FieldDescriptor& field : message.descriptor().fields) {
    if (detail::is_present(message, field)) fields.push_back(&field);
  }
  return fields;
}

Result<std::size_t> field_size(const Message& message, FieldRef field) {
  const auto work = [&](const FieldDescriptor& row) -> Result<std::size_t> {
    return detail::ValueReader(message, row).left();
  };
  return with_field(message, field, any_field, {}, work);
}

Result<FieldValue> get_field(const Message& message, FieldRef field, std::size_t index) {
  const auto work = [&](const FieldDescriptor& row) -> Result<FieldValue> {
    Slot slot = detail::slot_of(message, row);
    if (row.repeated) slot = detail::element_as_slot(row.type, Storage::elements(slot), index);

    if (detail::is_text(row.type)) return FieldValue(detail::text_in(slot));
    if (row.type == FieldType::uint64) return FieldValue(slot);
    if (row.type == FieldType::float32) return FieldValue(detail::number_in<float>(slot));
    if (row.type == FieldType::float64) return FieldValue(detail::number_in<double>(slot));
    if (row.type != FieldType::message) return FieldValue(detail::number_in<std::int64_t>(slot));
    if (row.repeated) return FieldValue(&detail::message_in(slot));
    const void* child = Storage::child(message, row.internal.slot, row.number);
    return FieldValue(static_cast<const Message*>(child));
  };
  return with_field(message, field, any_field, index, work);
}

Result<void> set_field(Message& message, FieldRef field, const FieldValue& value,
                       std::size_t index) {
  const auto work = [&](const FieldDescriptor& row) -> Result<void> {
    const std::optional<Slot> slot = store_value(message, row, value);
    if (!slot) return unsuitable_value(message, row);
    if (row.repeated) {
      detail::store_element(row.type, Storage::mutable_elements(message, row.number), index, *slot);
    } else {
      Storage::set(message, row.number, *slot);
    }
    return {};
  };
  return with_field(message, field, any_field, index, work);
}

Result<void> add_to_field(Message& message, FieldRef field, const FieldValue& value) {
  const auto work = [&](const FieldDescriptor& row) -> Result<void> {
    const std::optional<Slot> slot = store_value(message, row, value);
    if (!slot) return unsuitable_value(message, row);
    Slot& list = *detail::or_throw(
        detail::try_open_slot(detail::arena_of(message), message, row.internal.slot));
    detail::or_throw(detail::try_append(detail::arena_of(message), list, row.type, *slot));
    return {};
  };
  return with_field(message, field, a_list, {}, work);
}

Result<void> insert_into_field(Message& message, FieldRef field, const FieldValue& value,
                               std::size_t index) {
  const auto work = [&](const FieldDescriptor& row) -> Result<void> {
    ONNXWIRE_TRY(check_range(message, row, index, 0));
    const std::optional<Slot> slot = store_value(message, row, value);
    if (!slot) return unsuitable_value(message, row);
    detail::store_element(row.type, Storage::insert(message, row.number, index, 1), 0, *slot);
    return {};
  };
  return with_field(message, field, a_list, {}, work);
}

Result<void> remove_from_field(Message& message, FieldRef field, std::size_t first,
                               std::size_t count) {
  const auto work = [&](const FieldDescriptor& row) -> Result<void> {
    ONNXWIRE_TRY(check_range(message, row, first, count));
    Storage::erase(message, row.number, first, count);
    return {};
  };
  return with_field(message, field, a_list, {}, work);
}

Result<void> swap_in_field(Message& message, FieldRef field, std::size_t a, std::size_t b) {
  const auto work = [&](const FieldDescriptor& row) -> Result<void> {
    void* const elements = Storage::mutable_elements(message, row.number);
    const Slot first = detail::element_as_slot(row.type, elements, a);
    detail::store_element(row.type, elements, a, detail::element_as_slot(row.type, elements, b));
    detail::store_element(row.type, elements, b, first);
    return {};
  };
  return with_field(message, field, a_list, std::max(a, b), work);
}

Result<Message*> add_submessage(Message& message, FieldRef field) {
  const auto work = [&](const FieldDescriptor& row) -> Result<Message*> {
    const Slot child = Storage::store_empty(message, row.number);
    const std::size_t size = detail::count_in(detail::slot_of(message, row));
    *static_cast<Slot*>(Storage::insert(message, row.number, size, 1)) = child;
    return detail::address_in<Message>(child);
  };
  return with_field(message, field, a_list | of_messages, {}, work);
}

Result<Message*> mutable_submessage(Message& message, FieldRef field, std::size_t index) {
  const auto work = [&](const FieldDescriptor& row) -> Result<Message*> {
    if (!row.repeated) return static_cast<Message*>(Storage::mutable_child(message, row.number));
    return detail::address_in<Message>(detail::values_in(message, row)[index]);
  };
  return with_field(message, field, of_messages, index, work);
}

Result<void> clear_field(Message& message, FieldRef field) {
  const auto work = [&](const FieldDescriptor& row) -> Result<void> {
    Storage::clear(message, row.number);
    return {};
  };
  return with_field(message, field, any_field, {}, work);
}

Message& share_repeated_field(Message& message, const FieldDescriptor& field) {
  Message& holder =
      *detail::or_throw(detail::try_new_message(detail::arena_of(message), message.descriptor()));
  *detail::or_throw(detail::try_open_slot(detail::arena_of(holder), holder, field.internal.slot)) =
      detail::slot_of(message, field);
  return holder;
}

Result<const FieldDescriptor*> which_oneof(const Message& message, std::string_view oneof) {
  return detail::catch_out_of_memory([&]() -> Result<const FieldDescriptor*> {
    ONNXWIRE_TRY_VALUE(const FieldDescriptor* member, any_member_of(message.descriptor(), oneof));
    const detail::FieldSet members = member->internal.rivals | detail::field_set(member->number);
    return message.descriptor().find_field(std::countr_zero(Storage::present(message) & members));
  });
}

Result<void> clear_oneof(Message& message, std::string_view oneof) {
  ONNXWIRE_TRY_VALUE(const FieldDescriptor* chosen, which_oneof(message, oneof));
  if (chosen != nullptr) Storage::clear(message, chosen->number);
  return {};
}

}  // namespace onnxwire
