// Small graphs for the tests of indexing and editing, and their nodes as one line of text.
#pragma once

#include <string>
#include <vector>

#include "onnxwire/check.hpp"
#include "onnxwire/helper.hpp"
#include "onnxwire/pass_report.hpp"
#include "onnxwire/printable.hpp"
#include "onnxwire/shapes.hpp"
#include "support/models.hpp"

namespace onnxwire::test {

/// Its inputs and outputs are each a FLOAT[2].
inline Document<GraphProto> graph_of(const std::vector<std::string>& inputs,
                                     const ListOf<NodeProto>& nodes,
                                     const std::vector<std::string>& outputs) {
  Document<GraphProto> graph = make_graph(nodes, "g", {}, {});
  for (const std::string& name : inputs) {
    graph->add_input(make_tensor_value_info(name, TensorProto::FLOAT, {2}));
  }
  for (const std::string& name : outputs) {
    graph->add_output(make_tensor_value_info(name, TensorProto::FLOAT, {2}));
  }
  return graph;
}

inline Document<ModelProto> model_of(const std::vector<std::string>& inputs,
                                     const ListOf<NodeProto>& nodes,
                                     const std::vector<std::string>& outputs) {
  Document<ModelProto> model = from_text("ir_version: 10 opset_import { version: 21 }");
  model->mutable_graph()->copy_from(graph_of(inputs, nodes, outputs));
  return model;
}

/// A graph and any functions in ONNX's syntax, under a header that imports opset 21.
inline Document<ModelProto> model_of(const std::string& syntax) {
  return from_syntax(R"(<ir_version: 10, opset_import: ["": 21]>)" + syntax);
}

inline Document<TensorProto> float_weight(std::string_view name, const std::vector<float>& values) {
  return must(
      make_tensor(name, TensorProto::FLOAT, {static_cast<std::int64_t>(values.size())}, values));
}

/// Such as "y = Add(x, w); z = Relu(y)".
template <class Body>
std::string nodes_of(const Body& body) {
  std::string text;
  for (const NodeProto& node : body.node())
    text += (text.empty() ? "" : "; ") + printable_node(node);
  std::erase(text, '%');
  return text;
}

/// Such as "Add Relu".
template <class Body>
std::string operators_of(const Body& body) {
  std::string text;
  for (const NodeProto& node : body.node())
    text.append(text.empty() ? "" : " ").append(node.op_type());
  return text;
}

inline Document<ModelProto> model_in_opset(int opset, const std::string& syntax) {
  return from_syntax(R"(<ir_version: 8, opset_import: ["local": 1, "": )" + std::to_string(opset) +
                     "]>" + syntax);
}

/// The constant that is input `input` of node `node` of the main graph.
inline const TensorProto& constant_input(const ModelProto& model, std::size_t node,
                                         std::size_t input) {
  for (const TensorProto& tensor : model.graph().initializer()) {
    if (tensor.name() == model.graph().node(node).input(input)) return tensor;
  }
  FAIL("it is no initializer");
  return model.graph().initializer(0);
}

/// Such as "x y".
template <class Named>
std::string names_of(const Repeated<Named>& items) {
  std::string text;
  for (const Named& item : items) text.append(text.empty() ? "" : " ").append(item.name());
  return text;
}

inline const GraphProto& subgraph_of(const NodeProto& node) { return node.attribute(0).g(); }

inline void check_is_valid(const ModelProto& model) {
  for (const Finding& finding : check(model).findings) {
    if (finding.severity == Severity::error)
      FAIL_CHECK(finding.field_path << ": " << finding.message);
  }
}

/// It is valid, and so are its operators, types and shapes.
inline void check_is_sound(const ModelProto& model) {
  check_is_valid(model);
  const InferredShapes shapes = must(infer_shapes(model));
  for (const Finding& finding : shapes.report().findings) {
    if (finding.severity == Severity::error) FAIL_CHECK(finding.message << printable_model(model));
  }
}

/// The names under the entry that has these words in it.
inline std::vector<std::string> names_under(const std::vector<PassReport::Entry>& entries,
                                            std::string_view words) {
  for (const PassReport::Entry& entry : entries) {
    if (contains(entry.what, words)) return entry.names;
  }
  return {};
}

/// Checks that `edit(model)` fails with these words, and changes nothing.
template <class Edit>
void check_refused(ModelProto& model, Edit edit, ErrorCode code, std::string_view words) {
  const std::string before = wire_bytes(model);
  check_fails(edit(), code, words);
  CHECK(wire_bytes(model) == before);
}

}  // namespace onnxwire::test
