#include "onnxwire/node_rewriter.hpp"

#include "base/out_of_memory.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace {

/// Names of new nodes would otherwise grow each time that one of them is rewritten.
constexpr std::size_t longest_prefix = 100;

std::string prefix_from(std::string_view name) {
  return concat({name.size() <= longest_prefix ? name : "value", "_"});
}

}  // namespace

NodeRewriter::NodeRewriter(GraphEditor& graph, const GraphNode& node)
    : graph_(graph), node_(node), prefix_(prefix_from(label_of(node))) {}

/// Inputs are set by handle, as an inner value may hide the name of one.
Result<const GraphNode*> NodeRewriter::add_wired(Document<NodeProto> node, const Values& inputs) {
  std::size_t count = inputs.size();
  while (count > 0 && inputs[count - 1] == nullptr) --count;
  node->clear_input();
  for (std::size_t i = 0; i < count; ++i) node->add_input("");
  ONNXWIRE_TRY_VALUE(const GraphNode* added, graph_.add_node_before(node_, node));
  for (std::size_t i = 0; i < count; ++i) ONNXWIRE_TRY(graph_.set_input(*added, i, inputs[i]));
  return added;
}

const GraphValue* NodeRewriter::add(std::string_view op_type, const Values& inputs,
                                    const Attributes& attributes) {
  const std::string output = graph_.fresh_name(concat({prefix_, op_type}));
  return add_wired(make_node(op_type, {}, {output}, attributes), inputs).value()->outputs[0];
}

const GraphValue* NodeRewriter::constant(const TensorProto& tensor) {
  return &graph_.add_constant(*node_.scope, prefix_ + "constant", tensor);
}

const GraphValue* NodeRewriter::integers(const std::vector<std::int64_t>& list) {
  const std::int64_t dims[] = {std::ssize(list)};
  return constant(*detail::or_throw(
      make_raw_tensor(TensorProto::INT64, dims, {TensorProto::INT64, list.data(), list.size()})));
}

const GraphValue* NodeRewriter::integer(std::int64_t scalar) {
  return constant(
      *detail::or_throw(make_raw_tensor(TensorProto::INT64, {}, {TensorProto::INT64, &scalar, 1})));
}

const GraphValue* NodeRewriter::number(std::int32_t data_type, double scalar) {
  return constant(
      *detail::or_throw(make_raw_tensor(data_type, {}, {TensorProto::DOUBLE, &scalar, 1})));
}

Result<void> NodeRewriter::define(const GraphValue& output, std::string_view op_type,
                                  const Values& inputs, const Attributes& attributes) {
  graph_.erase(node_);
  ONNXWIRE_TRY(add_wired(make_node(op_type, {}, {output.name}, attributes), inputs));
  return {};
}

Result<const GraphNode*> NodeRewriter::replace(std::string_view op_type, const Values& inputs,
                                               const Attributes& attributes) {
  Document<NodeProto> node = node_.proto->clone();
  node->set_op_type(op_type);
  node->clear_attribute();
  for (const AttributeProto& attribute : attributes) node->add_attribute(attribute);
  return replace(node, inputs);
}

Result<const GraphNode*> NodeRewriter::replace(const NodeProto& changed, const Values& inputs) {
  Document<NodeProto> node = changed.clone();
  node->clear_output();
  for (const GraphValue* output : node_.outputs)
    node->add_output(output != nullptr ? output->name : "");
  while (node->output_size() > 1 && node->output(node->output_size() - 1).empty())
    node->mutable_output()->remove_at(node->output().size() - 1);
  graph_.erase(node_);
  return add_wired(std::move(node), inputs);
}

std::int64_t int_attribute(const GraphNode& node, std::string_view name, std::int64_t fallback) {
  return get_node_attr_value<std::int64_t>(*node.proto, name, fallback).value_or(fallback);
}

Result<Document<TensorProto>> make_raw_tensor(std::int32_t data_type,
                                              std::span<const std::int64_t> dims, Elements values) {
  ONNXWIRE_TRY_VALUE(const Bytes& bytes, encode_elements(data_type, values));
  return make_tensor("", data_type, dims, bytes);
}

}  // namespace onnxwire
