// Who makes and who reads each value of a graph.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "onnxwire/schema/graph.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

/// One place where a value is read.
struct GraphUse {
  /// As `input`: one of the node's subgraphs names the value as its own output.
  static constexpr std::size_t subgraph_output = ~std::size_t{0};

  const NodeProto* node;  ///< It may lie in a subgraph, at any depth.
  std::size_t input;      ///< The position among the node's inputs.

  /// The node in the value's own graph: `node` itself, or the If, Loop or Scan that holds it. Null
  /// if `node` lies in a graph that is a function's default for an attribute.
  const NodeProto* outer_node;
};

/// What a name stands for. One that is read but that nothing defines has no producer and no
/// constant, and is no input.
struct GraphValue {
  std::string_view name;
  const GraphProto* graph;    ///< The graph that it belongs to. Null in a function's own body.
  const NodeProto* producer;  ///< Null for inputs and initializers.

  /// The uses in its own graph in order, and then those in subgraphs. Being an output of its own
  /// graph is no use: see `is_output`.
  std::span<const GraphUse> uses;

  /// As declared among the inputs, outputs or `value_info`. Null if it is not.
  const TypeProto* type;

  /// The initializer or the value of the Constant node, in whichever attribute that has it. At most
  /// one of the two is set. Of an input, it is only the default, which a caller may override.
  const TensorProto* constant;
  const SparseTensorProto* sparse_constant;

  bool is_input;
  bool is_output;
};

/// The values of a graph or function, and of all its subgraphs. Making it takes linear time and
/// reads no weight; finding a name takes constant time. Any number of threads may read it.
///
/// It is a snapshot, which no edit updates. Make a new one after a name changes, or after a node,
/// attribute, input, output, initializer or `value_info` is added, removed or moved. Until then the
/// old one is safe to read, as long as the document lives, and describes the graph as it was. So
/// collect what you want to change in one pass, and then make the changes.
class ONNXWIRE_API GraphIndex {
 public:
  explicit GraphIndex(const GraphProto& graph ONNXWIRE_BOUND);
  explicit GraphIndex(const FunctionProto& function ONNXWIRE_BOUND);
  GraphIndex(GraphIndex&& other) noexcept;
  GraphIndex& operator=(GraphIndex&& other) noexcept;
  ~GraphIndex();

  /// The value with this name in the graph itself. Null if there is none, as for the empty name of
  /// an optional input that is left out.
  const GraphValue* find(std::string_view name) const ONNXWIRE_BOUND;

  /// The value that the name stands for inside `subgraph`: its own, or else one around it. Null if
  /// there is none, or if `subgraph` is not below the indexed graph.
  const GraphValue* find(std::string_view name, const GraphProto& subgraph) const ONNXWIRE_BOUND;

  /// Graph by graph, outer ones first: the inputs, the initializers, and what the nodes make.
  std::span<const GraphValue> values() const ONNXWIRE_BOUND;

 private:
  struct Tables;
  std::unique_ptr<const Tables> tables_;
};

}  // namespace onnxwire
