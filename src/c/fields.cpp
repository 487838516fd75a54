// Reflection.
#include <string>
#include <variant>

#include "c/call.hpp"
#include "onnxwire/document.hpp"
#include "onnxwire/reflection.hpp"

namespace onnxwire::c {
namespace {

constexpr const char* kind_names[] = {"int", "uint", "float", "string", "message"};

onnxwire_field_kind kind_of(FieldType type) {
  switch (type) {
    case FieldType::uint64:
      return ONNXWIRE_FIELD_UINT;
    case FieldType::float32:
    case FieldType::float64:
      return ONNXWIRE_FIELD_FLOAT;
    case FieldType::string:
    case FieldType::bytes:
      return ONNXWIRE_FIELD_STRING;
    case FieldType::message:
      return ONNXWIRE_FIELD_MESSAGE;
    default:
      return ONNXWIRE_FIELD_INT;
  }
}

// A field's value as C has it, and back.

/// False, with `out` untouched, if the value is of another kind.
template <class Number>
bool export_to(Number& out, const FieldValue& value) {
  const auto* const held = std::get_if<Number>(&value);
  if (held != nullptr) out = *held;
  return held != nullptr;
}
bool export_to(double& out, const FieldValue& value) {
  const auto* const narrow = std::get_if<float>(&value);
  if (narrow != nullptr) out = *narrow;
  return narrow != nullptr || export_to<double>(out, value);
}
bool export_to(onnxwire_string& out, const FieldValue& value) {
  const auto* const text = std::get_if<std::string_view>(&value);
  if (text != nullptr) out = string_of(*text);
  return text != nullptr;
}
bool export_to(const onnxwire_message*& out, const FieldValue& value) {
  const auto* const message = std::get_if<const Message*>(&value);
  if (message != nullptr) out = handle_of(**message);
  return message != nullptr;
}

template <class Number>
Result<FieldValue> imported(Number number) {
  return FieldValue(number);
}
Result<FieldValue> imported(onnxwire_string text) {
  ONNXWIRE_TRY_VALUE(const std::string_view view, view_of(text));
  return FieldValue(view);
}
Result<FieldValue> imported(const onnxwire_message* message) {
  ONNXWIRE_TRY(require({message}));
  return FieldValue(&message_of(message));
}

template <class Value>
onnxwire_status get_as(const onnxwire_message* message, const char* field, std::size_t index,
                       Value* out, onnxwire_error* error) {
  return give({message, field}, out, error, [&]() -> Result<Value> {
    ONNXWIRE_TRY_VALUE(const FieldValue& value, get_field(message_of(message), field, index));
    if (Value found = {}; export_to(found, value)) return found;
    const Descriptor& type = message_of(message).descriptor();
    return wrong_argument(std::string(type.name) + "." + field +
                          " holds another kind of value; read it with onnxwire_get_" +
                          kind_names[kind_of(type.find_field(field)->type)]);
  });
}

template <class Value>
onnxwire_status set_to(onnxwire_message* message, const char* field, std::size_t index, Value given,
                       onnxwire_error* error) {
  return call({message, field}, error, [&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(const FieldValue& value, imported(given));
    return set_field(message_of(message), field, value, index);
  });
}

template <class Value>
onnxwire_status append(onnxwire_message* message, const char* field, Value given,
                       onnxwire_error* error) {
  return call({message, field}, error, [&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(const FieldValue& value, imported(given));
    return add_to_field(message_of(message), field, value);
  });
}

Result<onnxwire_message*> as_handle(const Result<Message*>& message) {
  if (!message) return message.error();
  return handle_of(**message);
}

}  // namespace

extern "C" {

ONNXWIRE_API const char* onnxwire_type_name(const onnxwire_message* message) {
  // The names are whole string literals.
  return message == nullptr ? "" : message_of(message).descriptor().name.data();
}

ONNXWIRE_API size_t onnxwire_field_count(const onnxwire_message* message) {
  return message == nullptr ? 0 : message_of(message).descriptor().fields.size();
}

ONNXWIRE_API onnxwire_status onnxwire_field_at(const onnxwire_message* message, size_t index,
                                               onnxwire_field* field, onnxwire_error* error) {
  return give({message}, field, error, [&]() -> Result<onnxwire_field> {
    const Descriptor& type = message_of(message).descriptor();
    if (index >= type.fields.size()) {
      return wrong_argument(std::string(type.name) + " has no field at index " +
                            std::to_string(index));
    }
    const FieldDescriptor& row = type.fields[index];
    onnxwire_field described = {{}, row.number, kind_of(row.type), row.repeated};
    row.name.copy(described.name, sizeof described.name - 1);
    return described;
  });
}

ONNXWIRE_API onnxwire_status onnxwire_field_size(const onnxwire_message* message, const char* field,
                                                 size_t* size, onnxwire_error* error) {
  return give({message, field}, size, error,
              [&] { return field_size(message_of(message), field); });
}

// NOLINTBEGIN(bugprone-macro-parentheses): `Value` is a type.
#define ONNXWIRE_DEFINE_ACCESS(kind, Value)                                                       \
  ONNXWIRE_API onnxwire_status onnxwire_get_##kind(const onnxwire_message* message,               \
                                                   const char* field, size_t index, Value* value, \
                                                   onnxwire_error* error) {                       \
    return get_as(message, field, index, value, error);                                           \
  }                                                                                               \
  ONNXWIRE_API onnxwire_status onnxwire_set_##kind(onnxwire_message* message, const char* field,  \
                                                   size_t index, Value value,                     \
                                                   onnxwire_error* error) {                       \
    return set_to(message, field, index, value, error);                                           \
  }                                                                                               \
  ONNXWIRE_API onnxwire_status onnxwire_add_##kind(onnxwire_message* message, const char* field,  \
                                                   Value value, onnxwire_error* error) {          \
    return append(message, field, value, error);                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

ONNXWIRE_DEFINE_ACCESS(int, int64_t)
ONNXWIRE_DEFINE_ACCESS(uint, uint64_t)
ONNXWIRE_DEFINE_ACCESS(float, double)
ONNXWIRE_DEFINE_ACCESS(string, onnxwire_string)
ONNXWIRE_DEFINE_ACCESS(message, const onnxwire_message*)
#undef ONNXWIRE_DEFINE_ACCESS

ONNXWIRE_API onnxwire_status onnxwire_add_submessage(onnxwire_message* message, const char* field,
                                                     onnxwire_message** added,
                                                     onnxwire_error* error) {
  return give({message, field}, added, error,
              [&] { return as_handle(add_submessage(message_of(message), field)); });
}

ONNXWIRE_API onnxwire_status onnxwire_insert_submessage(onnxwire_message* message,
                                                        const char* field, size_t index,
                                                        onnxwire_message** added,
                                                        onnxwire_error* error) {
  return give({message, field}, added, error, [&]() -> Result<onnxwire_message*> {
    Message& parent = message_of(message);
    const FieldDescriptor* row = parent.descriptor().find_field(field);
    if (row == nullptr || row->message_type == nullptr)
      return as_handle(add_submessage(parent, field));  // It says what is wrong.
    const Document<Message> empty(*row->message_type);
    ONNXWIRE_TRY(insert_into_field(parent, row, &*empty, index));
    return as_handle(mutable_submessage(parent, row, index));
  });
}

ONNXWIRE_API onnxwire_status onnxwire_mutable_submessage(onnxwire_message* message,
                                                         const char* field, size_t index,
                                                         onnxwire_message** submessage,
                                                         onnxwire_error* error) {
  return give({message, field}, submessage, error,
              [&] { return as_handle(mutable_submessage(message_of(message), field, index)); });
}

ONNXWIRE_API onnxwire_status onnxwire_remove_from_field(onnxwire_message* message,
                                                        const char* field, size_t first,
                                                        size_t count, onnxwire_error* error) {
  return call({message, field}, error,
              [&] { return remove_from_field(message_of(message), field, first, count); });
}

ONNXWIRE_API onnxwire_status onnxwire_clear_field(onnxwire_message* message, const char* field,
                                                  onnxwire_error* error) {
  return call({message, field}, error, [&] { return clear_field(message_of(message), field); });
}

}  // extern "C"
}  // namespace onnxwire::c
