// Reading and writing fields by libprotobuf's descriptors.
#include "message/slots.hpp"
#include "pb/descriptors.hpp"

namespace onnxwire::detail::pb {
namespace {

using google::protobuf::Reflection;
using CppType = google::protobuf::FieldDescriptor::CppType;

const FieldDescriptor& own_field(const google::protobuf::Message& message,
                                 const google::protobuf::FieldDescriptor* field) {
  if (field == nullptr || field->containing_type() != message.GetDescriptor()) {
    misuse("the field is not one of the message's");
  }
  return field_numbered(type_of(message), field->number());
}

const FieldDescriptor& own_field(const google::protobuf::Message& message,
                                 const google::protobuf::FieldDescriptor* field, Label label,
                                 std::optional<CppType> type = {}) {
  const FieldDescriptor& own = own_field(message, field);
  if (own.repeated != (label == Label::repeated) ||
      type.value_or(field->cpp_type()) != field->cpp_type()) {
    misuse("the field is of another kind");
  }
  return own;
}

void* element_of(const MessageLite& message, const FieldDescriptor& field, int index) {
  const auto& list = slot<PointerList>(message, field);
  return Access::elements(list).data()[checked_index(index, list.size())];
}

/// `index` counts only for a repeated field.
template <class Value>
Value read_value(const MessageLite& message, const FieldDescriptor& field, int index) {
  if constexpr (std::is_same_v<Value, std::string>) {
    return field.repeated ? text_at(element_of(message, field, index))
                          : Value(text_of(message, field));
  } else if (field.repeated) {
    const auto& list = slot<NumberList>(message, field);
    return static_cast<const Value*>(Access::elements(list))[checked_index(index, list.size())];
  } else {
    return number_in<Value>(slot<NumberSlot>(message, field).bits);
  }
}

/// Sets a singular field, or appends to a repeated one.
template <class Value>
void write_value(MessageLite& message, const FieldDescriptor& field, Value value) {
  if constexpr (std::is_same_v<Value, std::string>) {
    open_text(message, field) = std::move(value);
  } else if (field.repeated) {
    *static_cast<Value*>(Access::extend(slot<NumberList>(message, field), sizeof value, 1)) = value;
  } else {
    slot<NumberSlot>(message, field).bits = slot_from(value);
  }
  if (!field.repeated) mark_present(message, field);
}

}  // namespace
}  // namespace onnxwire::detail::pb

namespace google::protobuf {

namespace pb = onnxwire::detail::pb;
using onnxwire::detail::Label;

const Reflection* Message::GetReflection() { return &pb::immortal<Reflection>(); }

bool Reflection::HasField(const Message& message, Field field) const {
  const int number = pb::own_field(message, field, Label::singular).number;
  return (pb::used_fields(message, pb::Access::family(message).proto3) & pb::bits_of(number)) != 0;
}

int Reflection::FieldSize(const Message& message, Field field) const {
  return pb::list_size(message, pb::own_field(message, field, Label::repeated));
}

void Reflection::ClearField(Message* message, Field field) const {
  pb::Access::clear(*message, pb::bits_of(pb::own_field(*message, field).number));
}

void Reflection::ListFields(const Message& message, std::vector<Field>* fields) const {
  fields->clear();
  const auto used = pb::used_fields(message, pb::Access::family(message).proto3);
  pb::for_each_field(pb::type_of(message), used, [&](const onnxwire::FieldDescriptor& field) {
    fields->push_back(message.GetDescriptor()->FindFieldByNumber(field.number));
  });
}

const Message& Reflection::GetMessage(const Message& message, Field field) const {
  const auto& own =
      pb::own_field(message, field, Label::singular, FieldDescriptor::CPPTYPE_MESSAGE);
  const MessageLite* child = pb::slot<pb::ChildSlot>(message, own).message;
  const auto& defaults = pb::Descriptors::of(pb::Access::family(message)).defaults;
  return static_cast<const Message&>(child != nullptr ? *child
                                                      : *defaults[own.message_type->internal.id]);
}

const Message& Reflection::GetRepeatedMessage(const Message& message, Field field,
                                              int index) const {
  const auto& own =
      pb::own_field(message, field, Label::repeated, FieldDescriptor::CPPTYPE_MESSAGE);
  return static_cast<const Message&>(pb::message_at(pb::element_of(message, own, index)));
}

Message* Reflection::MutableRepeatedMessage(Message* message, Field field, int index) const {
  return const_cast<Message*>(&GetRepeatedMessage(*message, field, index));
}

Message* Reflection::MutableMessage(Message* message, Field field) const {
  const auto& own =
      pb::own_field(*message, field, Label::singular, FieldDescriptor::CPPTYPE_MESSAGE);
  return static_cast<Message*>(&pb::open_child(*message, own));
}

Message* Reflection::AddMessage(Message* message, Field field) const {
  const auto& own =
      pb::own_field(*message, field, Label::repeated, FieldDescriptor::CPPTYPE_MESSAGE);
  return static_cast<Message*>(&pb::open_child(*message, own));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define ONNXWIRE_PB_OWN(message, label, KIND) \
  pb::own_field(message, field, Label::label, FieldDescriptor::CPPTYPE_##KIND)
#define ONNXWIRE_PB_REFLECT(Name, Type, KIND)                                                \
  Type Reflection::Get##Name(const Message& message, Field field) const {                    \
    return pb::read_value<Type>(message, ONNXWIRE_PB_OWN(message, singular, KIND), 0);       \
  }                                                                                          \
  Type Reflection::GetRepeated##Name(const Message& message, Field field, int index) const { \
    return pb::read_value<Type>(message, ONNXWIRE_PB_OWN(message, repeated, KIND), index);   \
  }                                                                                          \
  void Reflection::Set##Name(Message* message, Field field, Type value) const {              \
    pb::write_value(*message, ONNXWIRE_PB_OWN(*message, singular, KIND), std::move(value));  \
  }                                                                                          \
  void Reflection::Add##Name(Message* message, Field field, Type value) const {              \
    pb::write_value(*message, ONNXWIRE_PB_OWN(*message, repeated, KIND), std::move(value));  \
  }
ONNXWIRE_PB_REFLECTED_TYPES(ONNXWIRE_PB_REFLECT)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace google::protobuf
