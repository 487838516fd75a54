#include "onnxwire/helper/attribute_value.hpp"

#include "base/strings.hpp"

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

/// Many nodes have no name, but nearly all have an output.
std::string describe_node(const NodeProto& node) {
  const std::string kind = concat({"the ", quoted_name(node.op_type()), " node"});
  if (!node.name().empty()) return concat({kind, " ", quoted_name(node.name())});
  return node.output().empty() ? kind : concat({kind, " that makes ", quoted_name(node.output(0))});
}

bool holds_one_message(AttributeProto::AttributeType type) {
  return type == AttributeProto::TENSOR || type == AttributeProto::SPARSE_TENSOR ||
         type == AttributeProto::GRAPH || type == AttributeProto::TYPE_PROTO;
}

AttributeValue value_of_attribute(const AttributeProto& attribute) {
  switch (attribute_type_of(attribute)) {
    case AttributeProto::FLOAT:
      return attribute.f();
    case AttributeProto::INT:
      return attribute.i();
    case AttributeProto::STRING:
      return attribute.s();
    case AttributeProto::TENSOR:
      return &attribute.t();
    case AttributeProto::SPARSE_TENSOR:
      return &attribute.sparse_tensor();
    case AttributeProto::GRAPH:
      return &attribute.g();
    case AttributeProto::TYPE_PROTO:
      return &attribute.tp();
    case AttributeProto::FLOATS:
      return attribute.floats();
    case AttributeProto::INTS:
      return attribute.ints();
    case AttributeProto::STRINGS:
      return attribute.strings();
    case AttributeProto::TENSORS:
      return attribute.tensors();
    case AttributeProto::SPARSE_TENSORS:
      return attribute.sparse_tensors();
    case AttributeProto::GRAPHS:
      return attribute.graphs();
    case AttributeProto::TYPE_PROTOS:
      return attribute.type_protos();
    case AttributeProto::UNDEFINED:
      break;
  }
  return {};
}

}  // namespace

Result<void> expect_attribute_type(const AttributeProto& attribute,
                                   AttributeProto::AttributeType type) {
  if (!attribute.ref_attr_name().empty()) return reference_has_no_value(attribute);
  const AttributeProto::AttributeType actual = attribute_type_of(attribute);
  // An empty list leaves no field behind, nor does a proto3 writer's zero. A message always does.
  if (actual == type || (actual == AttributeProto::UNDEFINED && !holds_one_message(type)))
    return {};
  return attribute_error(attribute, {"is ", enum_name(actual), ", not ", enum_name(type)});
}

Error attribute_out_of_range(const AttributeProto& attribute, std::int64_t value) {
  return attribute_error(attribute, {"holds ", value, ", which does not fit the type asked for"});
}

Error naming_node(const NodeProto& node, const Error& error) {
  return about(describe_node(node), error);
}

Result<const AttributeProto*> only_attribute(const NodeProto& node, std::string_view name,
                                             bool required) {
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
}

}  // namespace detail

const AttributeProto* find_attribute(const NodeProto& node, std::string_view name) {
  for (const AttributeProto& attribute : node.attribute()) {
    if (attribute.name() == name) return &attribute;
  }
  return nullptr;
}

AttributeProto::AttributeType attribute_type_of(const AttributeProto& attribute) {
  if (attribute.type() != AttributeProto::UNDEFINED) return attribute.type();
  if (attribute.has_f()) return AttributeProto::FLOAT;
  if (attribute.has_i()) return AttributeProto::INT;
  if (attribute.has_s()) return AttributeProto::STRING;
  if (attribute.has_t()) return AttributeProto::TENSOR;
  if (attribute.has_sparse_tensor()) return AttributeProto::SPARSE_TENSOR;
  if (attribute.has_g()) return AttributeProto::GRAPH;
  if (attribute.has_tp()) return AttributeProto::TYPE_PROTO;
  if (!attribute.floats().empty()) return AttributeProto::FLOATS;
  if (!attribute.ints().empty()) return AttributeProto::INTS;
  if (!attribute.strings().empty()) return AttributeProto::STRINGS;
  if (!attribute.tensors().empty()) return AttributeProto::TENSORS;
  if (!attribute.sparse_tensors().empty()) return AttributeProto::SPARSE_TENSORS;
  if (!attribute.graphs().empty()) return AttributeProto::GRAPHS;
  if (!attribute.type_protos().empty()) return AttributeProto::TYPE_PROTOS;
  return AttributeProto::UNDEFINED;
}

Result<AttributeValue> get_attribute_value(const AttributeProto& attribute) {
  if (!attribute.ref_attr_name().empty()) return detail::reference_has_no_value(attribute);
  return detail::value_of_attribute(attribute);
}

}  // namespace onnxwire
