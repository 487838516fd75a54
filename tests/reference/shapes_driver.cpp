// shapes_driver signatures: prints every built-in signature as a line of JSON.
// shapes_driver write: for each path on standard input, saves the model with its inferred shapes
// as that path plus ".out", and prints its findings as a line of JSON.
// shapes_driver annotate: the same, with the types that `write_shapes` knows but holds back.
#include <iostream>
#include <set>
#include <string>

#include "onnxwire/onnxwire.hpp"
#include "onnxwire/operators.hpp"
#include "onnxwire/shapes.hpp"

namespace {

using namespace onnxwire;

template <class Items, class Format>
std::string list_json(const Items& items, Format format) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ",") + format(item);
  return "[" + text + "]";
}

std::string row_json(std::initializer_list<std::string> cells) {
  return list_json(cells, [](const std::string& cell) { return cell; });
}

std::string parameter_json(const ParameterSignature& parameter) {
  return row_json({quote_for_json(parameter.name), quote_for_json(parameter.type),
                   std::to_string(static_cast<int>(parameter.arity)),
                   std::to_string(parameter.least_count)});
}

std::string constraint_json(const TypeConstraint& constraint) {
  return row_json({quote_for_json(constraint.name), list_json(constraint.types, quote_for_json)});
}

std::string attribute_json(const AttributeSignature& attribute) {
  return row_json(
      {quote_for_json(attribute.name), std::to_string(int{attribute.type}),
       attribute.required ? "true" : "false",
       quote_for_json(attribute.default_value ? to_string(attribute.default_value->root()) : "")});
}

void print_signatures() {
  for (const OperatorSignature& signature : Operators().all()) {
    std::cout << row_json({quote_for_json(signature.domain), quote_for_json(signature.name),
                           std::to_string(signature.since_version),
                           signature.deprecated ? "true" : "false",
                           list_json(signature.inputs, parameter_json),
                           list_json(signature.outputs, parameter_json),
                           list_json(signature.constraints, constraint_json),
                           list_json(signature.attributes, attribute_json)})
              << '\n';
  }
}

void declare_the_rest(GraphProto& graph, const InferredShapes& shapes) {
  std::set<std::string_view> declared;
  for (const auto& list : {graph.value_info(), graph.output()}) {
    for (const ValueInfoProto& value : list) declared.insert(value.name());
  }
  for (const NodeProto& node : graph.node()) {
    for (const std::string_view name : node.output()) {
      const auto type = declared.contains(name) ? std::nullopt : shapes.type_of(name);
      if (!type) continue;
      ValueInfoProto& value = *graph.add_value_info();
      value.set_name(name);
      value.mutable_type()->copy_from(*type);
    }
  }
}

void annotate_each(bool declares_all) {
  for (std::string path; std::getline(std::cin, path);) {
    Document<ModelProto> model = load(path).value();
    const InferredShapes shapes = infer_shapes(model).value();
    write_shapes(model, shapes).value();
    if (declares_all) declare_the_rest(*model->mutable_graph(), shapes);
    save(model, path + ".out").value();
    std::cout << list_json(shapes.report().findings, [](const Finding& finding) {
      return quote_for_json(finding.message);
    }) << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  if (std::string_view(argv[1]) == "signatures") {
    print_signatures();
  } else {
    annotate_each(std::string_view(argv[1]) == "annotate");
  }
}
