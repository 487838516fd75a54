// Checking, inferring shapes, listings, and what the helpers ask of the library.
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "bindings.hpp"
#include "long_call.hpp"
#include "onnxwire/check.hpp"
#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/helper/model.hpp"
#include "onnxwire/printable.hpp"
#include "onnxwire/shapes.hpp"
#include "onnxwire/try.hpp"
#include "values.hpp"

namespace onnxwire::python {
namespace {

/// For each: whether it is an error, its field path, and its message.
using Findings = std::vector<std::tuple<bool, std::string, std::string>>;

Findings findings_of(const CheckReport& report) {
  if (!report.passed() && report.findings.empty()) throw std::bad_alloc();
  Findings findings;
  for (const Finding& finding : report.findings)
    findings.emplace_back(finding.severity == Severity::error, finding.field_path,
                          in_python(finding));
  return findings;
}

/// Returns `work(message)`, which only reads.
template <class M, class Work>
auto read_at_length(MessageObject& source, Work work) {
  Hold hold(source.tree(), Hold::To::read);
  return long_call([hold = std::move(hold), message = &source.read_as<M>(),
                    work](const Stop& /*stop*/) { return work(*message); });
}

Findings check_structure(MessageObject& source) {
  return read_at_length<ModelProto>(
      source, [](const ModelProto& model) { return findings_of(check(model)); });
}

Findings check_operators(MessageObject& source, bool is_full) {
  return take(read_at_length<ModelProto>(source, [=](const ModelProto& model) -> Result<Findings> {
    ONNXWIRE_TRY_VALUE(const InferredShapes& shapes,
                       infer_shapes(model, {.report_signatures_only = !is_full}));
    return findings_of(shapes.report());
  }));
}

nb::tuple with_shapes(MessageObject& source, const std::map<std::string, std::int64_t>& sizes) {
  using Outcome = std::pair<Document<Message>, Findings>;
  const auto infer = [sizes](const ModelProto& original) -> Result<Outcome> {
    Document<ModelProto> model(original.clone());
    ONNXWIRE_TRY_VALUE(const InferredShapes& shapes, infer_shapes(*model, {.dimensions = sizes}));
    ONNXWIRE_TRY(write_shapes(*model, shapes));
    return Outcome(std::move(model), findings_of(shapes.report()));
  };
  Outcome outcome = take(read_at_length<ModelProto>(source, infer));
  return nb::make_tuple(object_for(std::move(outcome.first)), outcome.second);
}

template <class M, std::string (*Print)(const M&)>
std::string printable(MessageObject& source) {
  return Print(source.read_as<M>());
}

}  // namespace

void bind_graphs(nb::module_& module) {
  using namespace nb::literals;
  module.def("check_structure", check_structure);
  module.def("check_operators", check_operators);
  module.def("with_shapes", with_shapes);

  module.def("attribute_type", [](MessageObject& attribute) -> int {
    return attribute_type_of(attribute.read_as<AttributeProto>());
  });
  module.def("min_ir_version", [](MessageObject& model, bool ignore_unknown) {
    return take(
        find_min_ir_version_for(model.read_as<ModelProto>().opset_import(), ignore_unknown));
  });
  module.def("default_model", [] { return object_for(make_model(*Document<GraphProto>())); });
  module.def(
      "strip_doc_string", [](MessageObject& message) { strip_doc_string(message.open()); },
      "proto"_a);

  module.def(
      "printable_graph",
      [](MessageObject& source, const std::string& prefix) {
        return read_at_length<GraphProto>(
            source, [prefix](const GraphProto& graph) { return printable_graph(graph, prefix); });
      },
      "graph"_a, "prefix"_a = "");
  module.def(
      "printable_node",
      [](MessageObject& node, std::string_view prefix) {
        return printable_node(node.read_as<NodeProto>(), prefix);
      },
      "node"_a, "prefix"_a = "");
  module.def(
      "printable_attribute",
      [](MessageObject& attribute) {
        return printable_attribute(attribute.read_as<AttributeProto>());
      },
      "attr"_a);
  module.def("printable_value_info", printable<ValueInfoProto, printable_value_info>, "v"_a);
  module.def("printable_type", printable<TypeProto, printable_type>, "t"_a);
  module.def("printable_dim", printable<TensorShapeProto::Dimension, printable_dim>, "dim"_a);
  module.def("printable_tensor_proto", printable<TensorProto, printable_tensor_proto>, "t"_a);
}

}  // namespace onnxwire::python
