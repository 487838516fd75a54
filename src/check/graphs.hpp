// Checking graphs and function bodies: their nodes, attributes, and the values that link them.
#pragma once

#include "check/declarations.hpp"
#include "check/functions.hpp"
#include "check/imports.hpp"
#include "check/tensors.hpp"
#include "check/values.hpp"

namespace onnxwire::detail {

inline bool is_blank(const GraphProto& graph) {
  return graph.name().empty() && graph.input().empty() && graph.output().empty() &&
         graph.node().empty() && graph.initializer().empty();
}

/// What the checks of all of a model's graphs and functions share.
struct ModelContext {
  std::int64_t ir_version;
  const GraphIndex& index;
  CheckStates& states;
  Findings& findings;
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
      : model_(model),
        findings_(model.findings),
        states_(model.states),
        imports_(imports),
        refused_(refused) {}

  void check_graph(const GraphScope& scope, const Place& place);
  void check_function(const GraphScope& scope, const Place& place);

 private:
  /// ONNX Runtime takes such a node's first attribute for a tensor, and looks at no more of it.
  static bool becomes_initializer(const GraphNode& node) {
    return !is_subgraph(*node.scope) && node.proto->op_type() == "Constant";
  }

  Severity refused_if(bool condition) const { return condition ? refused_ : Severity::warning; }
  Severity refused_below_top(const GraphScope& scope) const {
    return refused_if(!is_top_graph(scope));
  }

  void define_sources(const GraphScope& scope, const Place& place);
  void define_initializer(const GraphValue* value, const Message& tensor, bool is_sound,
                          const Place& place, const GraphScope& scope);
  void define_outputs(const GraphNode& node, std::size_t position, const Place& place);
  bool hides_outer_value(const GraphValue& value) const;
  void check_use(const GraphNode& node, std::size_t input, const Place& place);
  void report_undefined(std::string_view name, const Place& place, Severity severity);
  void check_order(const GraphScope& scope, const Place& place);
  void check_graph_outputs(const GraphScope& scope, const Place& place);
  void check_function_outputs(const GraphScope& scope, const Place& place);
  void check_initializers_are_inputs(const GraphScope& scope, const Place& place);

  // In nodes.cpp.
  void check_nodes(const GraphScope& scope, const Place& place);
  void check_node(const GraphNode& node, const Place& place);
  bool check_constant(const GraphNode& handle, const Place& place);
  void check_operator(const GraphNode& node, const Place& place);
  void check_attributes(const GraphNode& handle, const Place& place);
  void check_attribute(const AttributeProto& attribute, const Place& place,
                       const GraphScope& scope);
  void check_contents(const AttributeProto& attribute, std::span<const GraphScope> subgraphs,
                      const Place& place);

  const ModelContext& model_;
  Findings& findings_;
  CheckStates& states_;
  Imports& imports_;
  Severity refused_;
  std::string function_;  // The path of the one being checked, if any.
};

}  // namespace onnxwire::detail
