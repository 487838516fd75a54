// Checking graphs and function bodies: their nodes, attributes, and the values that link them.
#pragma once

#include "check/declarations.hpp"
#include "check/functions.hpp"
#include "check/imports.hpp"
#include "check/scope.hpp"
#include "check/tensors.hpp"

namespace onnxwire::detail {

inline bool is_blank(const GraphProto& graph) {
  return graph.name().empty() && graph.input().empty() && graph.output().empty() &&
         graph.node().empty() && graph.initializer().empty();
}

/// What the checks of all of a model's graphs and functions share.
struct ModelContext {
  std::int64_t ir_version;
  Findings& findings;
  Residency& residency;
  TensorChecker& tensors;
  DeclarationChecker& declarations;
  const Functions& functions;
};

/// Checks one graph or function with its subgraphs. It recurses into those, so the caller must have
/// checked their depth.
///
/// ONNX Runtime reads the main graph by lenient rules of its own, but hands each of its nodes, with
/// their subgraphs, to onnx's checker. So some faults are errors only below the top graph.
class GraphChecker {
 public:
  /// `refused` is the severity of what ONNX Runtime refuses: a warning in a body that never runs.
  GraphChecker(const ModelContext& model, Imports& imports, Severity refused)
      : model_(model), findings_(model.findings), imports_(imports), refused_(refused) {}

  /// Fills `scope`, which must be empty.
  void check_graph(const GraphProto& graph, const Place& place, Scope& scope);
  void check_function(const FunctionProto& function, const Place& place);

 private:
  /// ONNX Runtime takes such a node's first attribute for a tensor, and looks at no more of it.
  static bool becomes_initializer(const NodeProto& node, const Scope& scope) {
    return scope.kind != Scope::Kind::subgraph && node.op_type() == "Constant";
  }

  Severity refused_if(bool condition) const { return condition ? refused_ : Severity::warning; }
  Severity refused_below_top(const Scope& scope) const {
    return refused_if(scope.kind != Scope::Kind::top_graph);
  }

  void define_sources(const GraphProto& graph, const Place& place, Scope& scope);
  void define_initializer(std::string_view name, const Message& tensor, bool is_sound,
                          const Place& place, Scope& scope);
  void define_outputs(const NodeProto& node, std::size_t index, const Place& place, Scope& scope);
  void use(std::string_view name, std::size_t input, const Place& place, Scope& scope);
  void report_undefined(std::string_view name, const Place& place, Severity severity);
  void check_order(std::size_t node_count, const Place& place, const Scope& scope);
  void check_results(const GraphProto& graph, const Place& place, const Scope& scope);
  void check_results(const FunctionProto& function, const Place& place, const Scope& scope);
  void check_constants_are_inputs(const GraphProto& graph, const Place& place, const Scope& scope);

  // In nodes.cpp.
  void check_nodes(Repeated<NodeProto> nodes, const Place& place, Scope& scope);
  void check_node(const NodeProto& node, const Place& place, Scope& scope);
  bool check_constant(const NodeProto& node, const Place& place, const Scope& scope);
  void check_operator(const NodeProto& node, const Place& place, Scope& scope);
  void check_attributes(const NodeProto& node, const Place& place, Scope& scope);
  void check_attribute(const AttributeProto& attribute, const Place& place, const Scope& scope);
  void check_contents(const AttributeProto& attribute, const Place& place, Scope& scope);

  const ModelContext& model_;
  Findings& findings_;
  Imports& imports_;
  Severity refused_;
  std::string function_;  // The path of the one being checked, if any.
};

}  // namespace onnxwire::detail
