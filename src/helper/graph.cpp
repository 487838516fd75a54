#include "onnxwire/helper/graph.hpp"

#include <algorithm>
#include <vector>

namespace onnxwire {

Document<NodeProto> make_node(std::string_view op_type, const ListOf<std::string_view>& inputs,
                              const ListOf<std::string_view>& outputs,
                              const ListOf<AttributeProto>& attributes,
                              const NodeOptions& options) {
  Document<NodeProto> node;
  node->set_op_type(op_type);
  for (const std::string_view input : inputs) node->add_input(input);
  for (const std::string_view output : outputs) node->add_output(output);
  if (!options.name.empty()) node->set_name(options.name);
  if (!options.doc_string.empty()) node->set_doc_string(options.doc_string);
  if (options.domain) node->set_domain(*options.domain);
  if (options.overload) node->set_overload(*options.overload);

  std::vector<const AttributeProto*> by_name;
  for (const AttributeProto& attribute : attributes) by_name.push_back(&attribute);
  std::stable_sort(by_name.begin(), by_name.end(),
                   [](auto* a, auto* b) { return a->name() < b->name(); });
  for (const AttributeProto* attribute : by_name) node->add_attribute(*attribute);
  return node;
}

Document<GraphProto> make_graph(const detail::Parts<NodeProto>& nodes, std::string_view name,
                                const detail::Parts<ValueInfoProto>& inputs,
                                const detail::Parts<ValueInfoProto>& outputs,
                                const detail::Parts<TensorProto>& initializer,
                                const GraphOptions& options) {
  Document<GraphProto> graph;
  graph->set_name(name);
  graph->mutable_node()->add_all(nodes);
  graph->mutable_input()->add_all(inputs);
  graph->mutable_output()->add_all(outputs);
  graph->mutable_initializer()->add_all(initializer);
  graph->mutable_sparse_initializer()->add_all(options.sparse_initializer);
  graph->mutable_value_info()->add_all(options.value_info);
  if (!options.doc_string.empty()) graph->set_doc_string(options.doc_string);
  return graph;
}

}  // namespace onnxwire
