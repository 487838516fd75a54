#include "check/attributes.hpp"

#include "message/slots.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/helper/attribute.hpp"

namespace onnxwire::detail {
namespace {

const FieldDescriptor* held_field_except(const AttributeProto& attribute,
                                         const FieldDescriptor* ignored) {
  for (int type = 1; type <= enum_max<AttributeProto::AttributeType>(); ++type) {
    const FieldDescriptor* field =
        attribute_field(static_cast<AttributeProto::AttributeType>(type));
    if (field != ignored && is_present(attribute, *field)) return field;
  }
  return nullptr;
}

}  // namespace

const FieldDescriptor* value_field(const AttributeProto& attribute) {
  const FieldDescriptor* named = attribute_field(attribute.type());
  return named != nullptr && is_present(attribute, *named) ? named
                                                           : held_field_except(attribute, named);
}

std::optional<std::string> fault_of_attribute(const AttributeProto& attribute) {
  const FieldDescriptor* expected = attribute_field(attribute.type());
  const FieldDescriptor* stray = held_field_except(attribute, expected);
  if (expected == nullptr) {
    // A type that is newer than this release is among the unknown fields.
    if (attribute.has_unknown_fields()) return "has no known type";
    return stray != nullptr ? "has no type" : "has no type and no value";
  }
  const std::string_view type = enum_name(attribute.type());
  const bool has_value = is_present(attribute, *expected);
  if (stray != nullptr) {
    if (has_value) return concat({"has values in both ", expected->name, " and ", stray->name});
    return concat(
        {"has the type ", type, ", but its value is in ", stray->name, ", not ", expected->name});
  }
  const bool needs_value = expected->type == FieldType::message && !expected->repeated &&
                           attribute.ref_attr_name().empty();
  if (needs_value && !has_value) return concat({"has the type ", type, " but no value"});
  return std::nullopt;
}

bool is_constant_value(const AttributeProto& attribute) {
  if (attribute.type() == AttributeProto::TENSOR) return attribute.has_t();
  if (attribute.type() == AttributeProto::SPARSE_TENSOR) return attribute.has_sparse_tensor();
  const FieldDescriptor* field = attribute_field(attribute.type());
  return field != nullptr && field->type != FieldType::message;
}

}  // namespace onnxwire::detail
