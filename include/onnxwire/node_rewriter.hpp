// Putting other nodes in the place of one, by handle.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "onnxwire/element.hpp"
#include "onnxwire/graph_editor.hpp"
#include "onnxwire/helper/graph.hpp"

namespace onnxwire {

/// All that it adds goes in front of one node, in order, and is named after that node's first
/// output. The inputs must be visible there, and a null one is left out. Operators are those of the
/// default domain.
class ONNXWIRE_API NodeRewriter {
 public:
  using Values = std::vector<const GraphValue*>;
  using Attributes = ListOf<AttributeProto>;

  NodeRewriter(GraphEditor& graph ONNXWIRE_BOUND, const GraphNode& node ONNXWIRE_BOUND);

  /// Adds a node, and gives its only output.
  const GraphValue* add(std::string_view op_type, const Values& inputs,
                        const Attributes& attributes = {});

  // These add a constant.
  const GraphValue* constant(const TensorProto& tensor);
  const GraphValue* integers(const std::vector<std::int64_t>& list);
  const GraphValue* integer(std::int64_t scalar);
  /// A scalar of a floating-point type, or of one that the number fits.
  const GraphValue* number(std::int32_t data_type, double scalar);

  /// Erases the node, unless that is done, and adds one that makes its `output`.
  Result<void> define(const GraphValue& output, std::string_view op_type, const Values& inputs,
                      const Attributes& attributes = {});

  /// Erases the node, and adds one with its name, notes and outputs.
  Result<const GraphNode*> replace(std::string_view op_type, const Values& inputs,
                                   const Attributes& attributes = {});

  /// The same with all of `changed` but its inputs and outputs. It must have no subgraphs.
  Result<const GraphNode*> replace(const NodeProto& changed, const Values& inputs);

 private:
  Result<const GraphNode*> add_wired(Document<NodeProto> node, const Values& inputs);

  GraphEditor& graph_;
  const GraphNode& node_;
  std::string prefix_;
};

/// The name of the node's first output, by which reports know it.
inline std::string_view label_of(const GraphNode& node) {
  for (const GraphValue* output : node.outputs) {
    if (output != nullptr) return output->name;
  }
  return node.proto->op_type();
}

/// Null if the node leaves it out.
inline const GraphValue* input_of(const GraphNode& node, std::size_t position) {
  return position < node.inputs.size() ? node.inputs[position] : nullptr;
}
inline const GraphValue* output_of(const GraphNode& node, std::size_t position) {
  return position < node.outputs.size() ? node.outputs[position] : nullptr;
}

/// The node's attribute of this name, or `fallback` if it has none that is an integer.
ONNXWIRE_API std::int64_t int_attribute(const GraphNode& node, std::string_view name,
                                        std::int64_t fallback = 0);

/// A tensor whose `raw_data` holds these values. Fails if one does not fit the type.
ONNXWIRE_API Result<Document<TensorProto>> make_raw_tensor(std::int32_t data_type,
                                                           std::span<const std::int64_t> dims,
                                                           Elements values);

}  // namespace onnxwire
