// The direct calls for what an importer reads.
#include <string>
#include <variant>

#include "c/call.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/helper/model.hpp"
#include "onnxwire/reflection.hpp"
#include "onnxwire/tensor_view.hpp"

namespace onnxwire::c {
namespace {

Result<onnxwire_graph> snapshot(const GraphProto& graph) {
  return onnxwire_graph{handle_of(graph),          string_of(graph.name()),
                        graph.node().size(),       graph.initializer().size(),
                        graph.input().size(),      graph.output().size(),
                        graph.value_info().size(), graph.sparse_initializer().size()};
}

Result<onnxwire_node> snapshot(const NodeProto& node) {
  return onnxwire_node{handle_of(node),          string_of(node.name()), string_of(node.op_type()),
                       string_of(node.domain()), node.input().size(),    node.output().size(),
                       node.attribute().size()};
}

std::size_t count_values(const AttributeProto& attribute) {
  const FieldDescriptor* field = attribute_field(attribute_type_of(attribute));
  if (field == nullptr || !attribute.ref_attr_name().empty()) return 0;
  return field->repeated ? field_size(attribute, field).value_or(0) : 1;
}

Result<onnxwire_attribute> snapshot(const AttributeProto& attribute) {
  const AttributeProto::AttributeType type = attribute_type_of(attribute);
  const std::size_t count = count_values(attribute);
  return onnxwire_attribute{
      handle_of(attribute),
      string_of(attribute.name()),
      type,
      count,
      attribute.f(),
      attribute.i(),
      string_of(attribute.s()),
      type == AttributeProto::FLOATS && count != 0 ? attribute.floats().data() : nullptr,
      type == AttributeProto::INTS && count != 0 ? attribute.ints().data() : nullptr};
}

Result<onnxwire_value> snapshot(const ValueInfoProto& value) {
  const TypeProto::Tensor& type = value.type().tensor_type();
  return onnxwire_value{handle_of(value), string_of(value.name()), type.elem_type(),
                        type.has_shape(), type.shape().dim().size()};
}

Result<onnxwire_dim> snapshot(const TensorShapeProto::Dimension& dim) {
  return onnxwire_dim{dim.has_dim_value() ? dim.dim_value() : -1, string_of(dim.dim_param())};
}

Result<onnxwire_tensor> snapshot(const TensorProto& tensor) {
  ONNXWIRE_TRY_VALUE(const std::uint64_t count, element_count(tensor));
  return onnxwire_tensor{handle_of(tensor),    string_of(tensor.name()), tensor.data_type(),
                         tensor.dims().size(), tensor.dims().data(),     count};
}

Result<onnxwire_string> snapshot(std::string_view text) { return string_of(text); }

/// Of one value of a field, which must hold an Element.
template <class Element>
auto snapshot_in(const Message& parent, FieldRef field, std::size_t index)
    -> decltype(snapshot(std::declval<const Element&>())) {
  ONNXWIRE_TRY_VALUE(const FieldValue& value, get_field(parent, field, index));
  if constexpr (std::is_same_v<Element, std::string_view>) {
    return snapshot(*std::get_if<Element>(&value));
  } else {
    return snapshot(static_cast<const Element&>(**std::get_if<const Message*>(&value)));
  }
}

template <class Parent, class Element, class Out>
onnxwire_status read_element(const onnxwire_message* parent, std::string_view field,
                             std::size_t index, Out* out, onnxwire_error* error) {
  return give({}, out, error, [&]() -> Result<Out> {
    ONNXWIRE_TRY_VALUE(const Parent* message, as<Parent>(parent));
    return snapshot_in<Element>(*message, field, index);
  });
}

template <class Element, class Out>
onnxwire_status read_attribute_value(const onnxwire_message* handle, std::size_t index, Out* out,
                                     onnxwire_error* error) {
  using Fields = detail::AttributeFields<Element>;
  return give({}, out, error, [&]() -> Result<Out> {
    ONNXWIRE_TRY_VALUE(const AttributeProto* attribute, as<AttributeProto>(handle));
    const bool is_list = attribute_type_of(*attribute) == Fields::list_type;
    ONNXWIRE_TRY(detail::expect_attribute_type(*attribute,
                                               is_list ? Fields::list_type : Fields::single_type));
    return snapshot_in<Element>(*attribute, is_list ? Fields::list_name : Fields::single_name,
                                index);
  });
}

template <class M, class Out>
onnxwire_status read_whole(const onnxwire_message* handle, Out* out, onnxwire_error* error) {
  return give({}, out, error, [&]() -> Result<Out> {
    ONNXWIRE_TRY_VALUE(const M* message, as<M>(handle));
    return snapshot(*message);
  });
}

}  // namespace

extern "C" {

ONNXWIRE_API onnxwire_status onnxwire_model_graph(const onnxwire_message* model,
                                                  onnxwire_graph* graph, onnxwire_error* error) {
  return give({}, graph, error, [&]() -> Result<onnxwire_graph> {
    ONNXWIRE_TRY_VALUE(const ModelProto* message, as<ModelProto>(model));
    if (!message->has_graph()) return Error(ErrorCode::invalid_model, "the model has no graph");
    return snapshot(message->graph());
  });
}

ONNXWIRE_API onnxwire_status onnxwire_model_opset(const onnxwire_message* model,
                                                  onnxwire_string domain, int64_t* version,
                                                  onnxwire_error* error) {
  return give({}, version, error, [&]() -> Result<std::int64_t> {
    ONNXWIRE_TRY_VALUE(const ModelProto* message, as<ModelProto>(model));
    ONNXWIRE_TRY_VALUE(const std::string_view name, view_of(domain));
    if (const auto found = find_opset_version(*message, name)) return *found;
    return Error(ErrorCode::not_found,
                 "the model does not import the domain '" + escape_for_terminal(name) + "'");
  });
}

ONNXWIRE_API onnxwire_status onnxwire_graph_node(const onnxwire_message* graph, size_t index,
                                                 onnxwire_node* node, onnxwire_error* error) {
  return read_element<GraphProto, NodeProto>(graph, "node", index, node, error);
}

ONNXWIRE_API onnxwire_status onnxwire_graph_initializer(const onnxwire_message* graph, size_t index,
                                                        onnxwire_tensor* tensor,
                                                        onnxwire_error* error) {
  return read_element<GraphProto, TensorProto>(graph, "initializer", index, tensor, error);
}

ONNXWIRE_API onnxwire_status onnxwire_graph_input(const onnxwire_message* graph, size_t index,
                                                  onnxwire_value* value, onnxwire_error* error) {
  return read_element<GraphProto, ValueInfoProto>(graph, "input", index, value, error);
}

ONNXWIRE_API onnxwire_status onnxwire_graph_output(const onnxwire_message* graph, size_t index,
                                                   onnxwire_value* value, onnxwire_error* error) {
  return read_element<GraphProto, ValueInfoProto>(graph, "output", index, value, error);
}

ONNXWIRE_API onnxwire_status onnxwire_graph_value_info(const onnxwire_message* graph, size_t index,
                                                       onnxwire_value* value,
                                                       onnxwire_error* error) {
  return read_element<GraphProto, ValueInfoProto>(graph, "value_info", index, value, error);
}

ONNXWIRE_API onnxwire_status onnxwire_node_input(const onnxwire_message* node, size_t index,
                                                 onnxwire_string* name, onnxwire_error* error) {
  return read_element<NodeProto, std::string_view>(node, "input", index, name, error);
}

ONNXWIRE_API onnxwire_status onnxwire_node_output(const onnxwire_message* node, size_t index,
                                                  onnxwire_string* name, onnxwire_error* error) {
  return read_element<NodeProto, std::string_view>(node, "output", index, name, error);
}

ONNXWIRE_API onnxwire_status onnxwire_node_attribute(const onnxwire_message* node, size_t index,
                                                     onnxwire_attribute* attribute,
                                                     onnxwire_error* error) {
  return read_element<NodeProto, AttributeProto>(node, "attribute", index, attribute, error);
}

ONNXWIRE_API onnxwire_status onnxwire_node_find_attribute(const onnxwire_message* node,
                                                          onnxwire_string name,
                                                          onnxwire_attribute* attribute,
                                                          onnxwire_error* error) {
  return give({}, attribute, error, [&]() -> Result<onnxwire_attribute> {
    ONNXWIRE_TRY_VALUE(const NodeProto* message, as<NodeProto>(node));
    ONNXWIRE_TRY_VALUE(const std::string_view wanted, view_of(name));
    ONNXWIRE_TRY_VALUE(const AttributeProto* found, detail::only_attribute(*message, wanted, true));
    return snapshot(*found);
  });
}

ONNXWIRE_API onnxwire_status onnxwire_attribute_string(const onnxwire_message* attribute,
                                                       size_t index, onnxwire_string* string,
                                                       onnxwire_error* error) {
  return read_attribute_value<std::string_view>(attribute, index, string, error);
}

ONNXWIRE_API onnxwire_status onnxwire_attribute_tensor(const onnxwire_message* attribute,
                                                       size_t index, onnxwire_tensor* tensor,
                                                       onnxwire_error* error) {
  return read_attribute_value<TensorProto>(attribute, index, tensor, error);
}

ONNXWIRE_API onnxwire_status onnxwire_attribute_graph(const onnxwire_message* attribute,
                                                      size_t index, onnxwire_graph* graph,
                                                      onnxwire_error* error) {
  return read_attribute_value<GraphProto>(attribute, index, graph, error);
}

ONNXWIRE_API onnxwire_status onnxwire_value_dim(const onnxwire_message* value, size_t index,
                                                onnxwire_dim* dim, onnxwire_error* error) {
  return give({}, dim, error, [&]() -> Result<onnxwire_dim> {
    ONNXWIRE_TRY_VALUE(const ValueInfoProto* message, as<ValueInfoProto>(value));
    const TensorShapeProto& shape = message->type().tensor_type().shape();
    return snapshot_in<TensorShapeProto::Dimension>(shape, "dim", index);
  });
}

ONNXWIRE_API onnxwire_status onnxwire_read_graph(const onnxwire_message* message,
                                                 onnxwire_graph* graph, onnxwire_error* error) {
  return read_whole<GraphProto>(message, graph, error);
}

ONNXWIRE_API onnxwire_status onnxwire_read_node(const onnxwire_message* message,
                                                onnxwire_node* node, onnxwire_error* error) {
  return read_whole<NodeProto>(message, node, error);
}

ONNXWIRE_API onnxwire_status onnxwire_read_attribute(const onnxwire_message* message,
                                                     onnxwire_attribute* attribute,
                                                     onnxwire_error* error) {
  return read_whole<AttributeProto>(message, attribute, error);
}

ONNXWIRE_API onnxwire_status onnxwire_read_value(const onnxwire_message* message,
                                                 onnxwire_value* value, onnxwire_error* error) {
  return read_whole<ValueInfoProto>(message, value, error);
}

ONNXWIRE_API onnxwire_status onnxwire_read_tensor(const onnxwire_message* message,
                                                  onnxwire_tensor* tensor, onnxwire_error* error) {
  return read_whole<TensorProto>(message, tensor, error);
}

}  // extern "C"
}  // namespace onnxwire::c
