// Which nodes are to compute in the narrow type. A node that stays FLOAT is called wide.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "onnxwire/convert_tensors.hpp"
#include "onnxwire/node_rewriter.hpp"
#include "onnxwire/operator_facts.hpp"
#include "onnxwire/operators.hpp"
#include "onnxwire/proven_facts.hpp"

namespace onnxwire::precision {

/// The key in `metadata_props` that marks the nodes which the caller keeps, across inlining.
inline constexpr std::string_view keep_mark = "onnxwire.keep_float";

/// What type a node reads a FLOAT value in.
enum class Port : std::uint8_t {
  own,   ///< That which the node computes in.
  wide,  ///< Always FLOAT.
  any,   ///< Whichever the value has.
};

struct NodePlan {
  std::vector<Port> inputs = {};

  /// The values that have the node's type: outputs, and the inputs of its subgraphs.
  std::vector<const GraphValue*> made = {};

  std::string_view why_wide = {};  ///< Empty if it is narrow.
  bool is_product = false;         ///< A matrix product, a convolution or the like.
  bool has_floats = false;

  bool is_narrow() const { return has_floats && why_wide.empty(); }
};

struct ValuePlan {
  const GraphNode* maker = nullptr;  ///< The node among whose `made` it is.
  bool is_float = false;
  bool is_weight = false;  ///< A constant that no caller can replace, and so can take either type.
  bool is_narrow_input = false;
  bool is_narrow_output = false;  ///< Of the model.

  /// All that becomes of it is the input of a softmax, where any very low number is as good as
  /// another.
  bool is_only_scores = false;
};

class Plan {
 public:
  /// Finds each node's ports. A node that lacks the narrow type is wide.
  Plan(GraphEditor& its_graph, ProvenFacts& its_facts, std::int32_t its_type);

  NodePlan& of(const GraphNode& node) { return nodes_[node.id]; }
  ValuePlan& of(const GraphValue& value) { return values_[value.id]; }
  InputRole role_of(const GraphNode& node, std::size_t input);

  /// The first reason is kept.
  void keep_wide(const GraphNode& node, std::string_view why);

  /// The type in which a use, or the output of the value's own graph, takes the value.
  Port port_of(const GraphUse& use);
  bool wants_narrow(const GraphUse& use);
  bool is_wanted_narrow_as_output(const GraphValue& value);

  /// For a value that is no weight.
  bool is_made_narrow(const GraphValue& value);

  /// A mask gets this size, so that two of them and a score add up to a finite number.
  double mask_limit() const { return type == TensorProto::FLOAT16 ? 0x1p14 : 0x1p125; }

  GraphEditor& graph;
  ProvenFacts& facts;
  const std::int32_t type;

  /// The weights that a narrow node may read, in the narrow type, by their values' numbers.
  std::map<std::uint32_t, ConvertedTensor> converted;

 private:
  void find_ports(const GraphNode& node);
  void find_ports_by_signature(const GraphNode& node, const OperatorSignature& signature);
  void find_ports_of_control_flow(const GraphNode& node);

  std::vector<NodePlan> nodes_;
  std::vector<ValuePlan> values_;
  std::map<std::pair<std::string_view, std::string_view>, InputRoles> roles_;
  std::map<std::pair<std::string_view, std::string_view>, std::optional<OperatorSignature>>
      signatures_;
};

/// Makes the nodes wide that need FLOAT's digits or range, and converts the weights of the others.
/// With `convert_io`, it also settles which inputs and outputs narrow.
Result<void> keep_what_needs_float(Plan& plan, bool convert_io, const ConversionOptions& options);

/// Makes further nodes wide, where that saves Casts.
void save_casts(Plan& plan);

/// The only number of a ConstantOfShape's attribute or of a constant. It is 0 if there is none.
double scalar_of(const TensorProto* tensor);
const TensorProto* fill_of(const GraphNode& constant_of_shape);

}  // namespace onnxwire::precision
