#include "onnxwire/constant_node.hpp"

#include "onnxwire/schema/model.hpp"

namespace onnxwire {
namespace {

/// UNDEFINED unless it is the name of a Constant's attribute for plain values, one or several.
TensorProto::DataType plain_constant_type(std::string_view name) {
  if (name.ends_with('s')) name.remove_suffix(1);
  if (name == "value_float") return TensorProto::FLOAT;
  if (name == "value_int") return TensorProto::INT64;
  return name == "value_string" ? TensorProto::STRING : TensorProto::UNDEFINED;
}

}  // namespace

const AttributeProto* constant_attribute(const NodeProto& node) {
  if (node.op_type() != "Constant" || !is_default_domain(node.domain())) return nullptr;
  if (node.output_size() != 1) return nullptr;
  for (const AttributeProto& attribute : node.attribute()) {
    if (!attribute.ref_attr_name().empty()) continue;
    const std::string_view name = attribute.name();
    if (name == "value" && attribute.has_t()) return &attribute;
    if (attribute.has_t()) continue;
    if (name == "sparse_value" && attribute.has_sparse_tensor()) return &attribute;
    if (attribute.has_sparse_tensor()) continue;
    if (plain_constant_type(name) != TensorProto::UNDEFINED) return &attribute;
  }
  return nullptr;
}

void fill_from_plain_constant(TensorProto& tensor, const AttributeProto& attribute) {
  const auto fill = [&](auto* field, auto scalar, const auto& list) {
    if (!attribute.name().ends_with('s')) return field->add(scalar);
    tensor.add_dims(static_cast<std::int64_t>(list.size()));
    field->add_all(list);
  };
  const TensorProto::DataType type = plain_constant_type(attribute.name());
  tensor.set_data_type(type);
  if (type == TensorProto::FLOAT) {
    fill(tensor.mutable_float_data(), attribute.f(), attribute.floats());
  } else if (type == TensorProto::INT64) {
    fill(tensor.mutable_int64_data(), attribute.i(), attribute.ints());
  } else {
    fill(tensor.mutable_string_data(), attribute.s(), attribute.strings());
  }
}

}  // namespace onnxwire
