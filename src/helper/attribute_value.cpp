#include "onnxwire/helper/attribute_value.hpp"

#include "base/out_of_memory.hpp"
#include "onnxwire/describe_node.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire {
namespace detail {
namespace {

Error attribute_error(const AttributeProto& attribute, std::initializer_list<Word> words) {
  return failure(ErrorCode::invalid_model,
                 {"attribute ", quoted_name(attribute.name()), " ", concat(words)});
}

Error reference_has_no_value(const AttributeProto& attribute) {
  return attribute_error(attribute, {"has no value: it refers to the function's attribute ",
                                     quoted_name(attribute.ref_attr_name())});
}

bool holds_one_message(AttributeProto::AttributeType type) {
  const FieldDescriptor* field = attribute_field(type);
  return field != nullptr && field->type == FieldType::message && !field->repeated;
}

template <class Form>
AttributeValue as_attribute_value(const Form& value) {
  if constexpr (std::is_base_of_v<Message, Form>) {
    return &value;
  } else {
    return value;
  }
}

AttributeValue value_of_attribute(const AttributeProto& attribute) {
  const AttributeProto::AttributeType type = attribute_type_of(attribute);
  AttributeValue value;
  any_attribute_fields([&](auto fields) {
    if (type == fields.single_type) value = as_attribute_value(fields.single(attribute));
    if (type == fields.list_type) value = fields.list(attribute);
    return value.index() != 0;
  });
  return value;
}

}  // namespace

Result<void> expect_attribute_type(const AttributeProto& attribute,
                                   AttributeProto::AttributeType type) {
  return catch_out_of_memory([&]() -> Result<void> {
    if (!attribute.ref_attr_name().empty()) return reference_has_no_value(attribute);
    const AttributeProto::AttributeType actual = attribute_type_of(attribute);
    // An empty list leaves no field behind, nor does a proto3 writer's zero. A message always does.
    if (actual == type || (actual == AttributeProto::UNDEFINED && !holds_one_message(type)))
      return {};
    return attribute_error(attribute, {"is ", enum_name(actual), ", not ", enum_name(type)});
  });
}

Error attribute_out_of_range(const AttributeProto& attribute, std::int64_t value) {
  return attribute_error(attribute, {"holds ", value, ", which does not fit the type asked for"});
}

Error naming_node(const NodeProto& node, const Error& error) {
  return about(describe_node(node), error);
}

Result<const AttributeProto*> only_attribute(const NodeProto& node, std::string_view name,
                                             bool required) {
  return catch_out_of_memory([&]() -> Result<const AttributeProto*> {
    const auto node_has = [&](ErrorCode code, const char* how_many) {
      return failure(code,
                     {describe_node(node), " has ", how_many, " attribute ", quoted_name(name)});
    };
    const AttributeProto* found = nullptr;
    for (const AttributeProto& attribute : node.attribute()) {
      if (attribute.name() != name) continue;
      if (found != nullptr) return node_has(ErrorCode::invalid_model, "more than one");
      found = &attribute;
    }
    if (found == nullptr && required) return node_has(ErrorCode::not_found, "no");
    return found;
  });
}

}  // namespace detail

const AttributeProto* find_attribute(const NodeProto& node, std::string_view name) {
  for (const AttributeProto& attribute : node.attribute()) {
    if (attribute.name() == name) return &attribute;
  }
  return nullptr;
}

AttributeProto::AttributeType attribute_type_of(const AttributeProto& attribute) {
  AttributeProto::AttributeType type = attribute.type();
  const auto settled_as = [&type](AttributeProto::AttributeType candidate, bool present) {
    if (type == AttributeProto::UNDEFINED && present) type = candidate;
    return type != AttributeProto::UNDEFINED;
  };
  detail::any_attribute_fields(
      [&](auto fields) { return settled_as(fields.single_type, fields.has_single(attribute)); });
  detail::any_attribute_fields(
      [&](auto fields) { return settled_as(fields.list_type, !fields.list(attribute).empty()); });
  return type;
}

Result<AttributeValue> get_attribute_value(const AttributeProto& attribute) {
  return detail::catch_out_of_memory([&]() -> Result<AttributeValue> {
    if (!attribute.ref_attr_name().empty()) return detail::reference_has_no_value(attribute);
    return detail::value_of_attribute(attribute);
  });
}

}  // namespace onnxwire
