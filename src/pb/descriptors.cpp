#include "pb/descriptors.hpp"

#include <algorithm>

namespace onnxwire::detail::pb {
namespace {

using TheirField = google::protobuf::FieldDescriptor;

std::pair<TheirField::Type, TheirField::CppType> their_types(FieldType type) {
  switch (type) {
    case FieldType::int32:
      return {TheirField::TYPE_INT32, TheirField::CPPTYPE_INT32};
    case FieldType::int64:
      return {TheirField::TYPE_INT64, TheirField::CPPTYPE_INT64};
    case FieldType::uint64:
      return {TheirField::TYPE_UINT64, TheirField::CPPTYPE_UINT64};
    case FieldType::float32:
      return {TheirField::TYPE_FLOAT, TheirField::CPPTYPE_FLOAT};
    case FieldType::float64:
      return {TheirField::TYPE_DOUBLE, TheirField::CPPTYPE_DOUBLE};
    case FieldType::enumeration:
      return {TheirField::TYPE_ENUM, TheirField::CPPTYPE_ENUM};
    case FieldType::string:
      return {TheirField::TYPE_STRING, TheirField::CPPTYPE_STRING};
    case FieldType::bytes:
      return {TheirField::TYPE_BYTES, TheirField::CPPTYPE_STRING};
    case FieldType::message:
      break;
  }
  return {TheirField::TYPE_MESSAGE, TheirField::CPPTYPE_MESSAGE};
}

std::string package_of(const Family& family) {
  std::string package = family.name_space;
  for (std::size_t at = 0; (at = package.find("::")) != std::string::npos;)
    package.replace(at, 2, ".");
  return package;
}

template <class Item, class Matches>
const Item* first_that(const std::vector<Item>& items, Matches matches) {
  const auto found = std::find_if(items.begin(), items.end(), matches);
  return found != items.end() ? &*found : nullptr;
}

}  // namespace

Descriptors::Descriptors(const Family& family) : package_(package_of(family)) {
  // No field has these.
  add_enum(enum_descriptor<Version>());
  add_enum(enum_descriptor<TensorProto::DataType>());
  add_enum(enum_descriptor<SequenceProto::DataType>());
  add_enum(enum_descriptor<OptionalProto::DataType>());
  for (const Descriptor& type : descriptors) {
    google::protobuf::Descriptor& message = messages[type.internal.id];
    name(message, package_, type.name);
    defaults[type.internal.id].reset(new_message(family, type));
    for (const FieldDescriptor& field : type.fields) {
      TheirField& added = message.fields_.emplace_back();
      name(added, message.full_name(), field.name);
      describe_field(added, field);
      added.index_ = message.field_count() - 1;
      added.containing_type_ = &message;
      added.packed_ = field.packed || (family.proto3 && field.repeated && is_number(field.type));
    }
  }
}

void Descriptors::name(Named& named, const std::string& scope, std::string_view path) {
  named.name_ = path.substr(path.rfind('.') + 1);
  named.full_name_ = scope + '.' + std::string(path);
}

void Descriptors::describe_field(TheirField& result, const FieldDescriptor& field) {
  result.number_ = field.number;
  result.repeated_ = field.repeated;
  std::tie(result.type_, result.cpp_type_) = their_types(field.type);
  if (field.message_type != nullptr)
    result.message_type_ = &messages[field.message_type->internal.id];
  if (field.enum_type != nullptr) result.enum_type_ = add_enum(*field.enum_type);
}

const google::protobuf::EnumDescriptor* Descriptors::add_enum(const EnumDescriptor& type) {
  google::protobuf::EnumDescriptor& result = enums[type.name];
  if (result.value_count() != 0) return &result;
  name(result, package_, type.name);
  const std::string scope = result.full_name().substr(0, result.full_name().rfind('.'));
  for (const EnumValue& value : type.values) {
    google::protobuf::EnumValueDescriptor& added = result.values_.emplace_back();
    name(added, scope, value.name);
    added.number_ = value.number;
  }
  return &result;
}

const Descriptors& Descriptors::of(const Family& family) {
  const Descriptors* known = family.descriptors.load(std::memory_order_acquire);
  if (known != nullptr) return *known;
  auto made = std::make_unique<Descriptors>(family);
  return family.descriptors.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
}

const google::protobuf::Descriptor* describe(const Family& family, MessageId id) {
  return &Descriptors::of(family).messages[static_cast<std::size_t>(id)];
}

const google::protobuf::EnumDescriptor* describe_enum(const Family& family, const char* name) {
  return &Descriptors::of(family).enums.find(name)->second;
}

const std::string& value_name(const google::protobuf::EnumDescriptor* type, int number) {
  const auto* value = type->FindValueByNumber(number);
  return value != nullptr ? value->name() : empty_string();
}

}  // namespace onnxwire::detail::pb

namespace google::protobuf {

namespace pb = onnxwire::detail::pb;

const EnumValueDescriptor* EnumDescriptor::value(int index) const {
  return values_.data() + pb::checked_index(index, value_count());
}

const EnumValueDescriptor* EnumDescriptor::FindValueByName(const std::string& name) const {
  return pb::first_that(values_, [&](const auto& value) { return value.name() == name; });
}

const EnumValueDescriptor* EnumDescriptor::FindValueByNumber(int number) const {
  return number >= 0 && number < value_count() ? value(number) : nullptr;
}

const FieldDescriptor* Descriptor::field(int index) const {
  return fields_.data() + pb::checked_index(index, field_count());
}

const FieldDescriptor* Descriptor::FindFieldByName(const std::string& name) const {
  return pb::first_that(fields_, [&](const auto& field) { return field.name() == name; });
}

const FieldDescriptor* Descriptor::FindFieldByNumber(int number) const {
  return pb::first_that(fields_, [&](const auto& field) { return field.number() == number; });
}

std::string MessageLite::GetTypeName() const { return pb::describe(family(), id_)->full_name(); }

const Descriptor* Message::GetDescriptor() const { return pb::describe(family(), id_); }

}  // namespace google::protobuf
