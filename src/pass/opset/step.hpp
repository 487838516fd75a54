// One node on its way across one version of its operator, and the table of what that takes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/error_text.hpp"
#include "onnxwire/node_rewriter.hpp"
#include "onnxwire/operators.hpp"
#include "onnxwire/proven_facts.hpp"

namespace onnxwire::conversion {

using Integers = std::vector<std::int64_t>;
using Value = const GraphValue*;
using Values = NodeRewriter::Values;
using Attributes = NodeRewriter::Attributes;

/// A rule changes a draft of the node, which `finish` puts in its place. What the rule adds must be
/// valid in the opset `written_for`, and is converted further from there.
class Step {
 public:
  Step(GraphEditor& its_graph, ProvenFacts& its_facts, const GraphNode& its_node,
       std::int64_t next_opset, std::int64_t last_opset);

  Value input(std::size_t i) const { return i < inputs_.size() ? inputs_[i] : nullptr; }
  std::size_t input_count() const { return inputs_.size(); }
  void set_input(std::size_t i, Value value);
  bool is_used(std::size_t output) const;

  // These refuse the node, and give something harmless, if the answer is unknown.
  std::int32_t type_of(Value value);
  std::int64_t rank_of(Value value);
  Integers constant_list(Value value, std::string_view what);

  // The draft's attributes.
  const NodeProto& draft() const { return draft_ ? **draft_ : *node.proto; }
  const AttributeProto* attribute(std::string_view name) const;
  std::int64_t integer(std::string_view name, std::int64_t otherwise = 0) const;
  float real(std::string_view name, float otherwise = 0) const;
  std::string_view text(std::string_view name, std::string_view otherwise = {}) const;
  Integers integers(std::string_view name) const;
  void set(std::string_view name, const AttributeArgument& value);
  void set(const AttributeProto& attribute);
  void drop(std::string_view name);

  // These add a node in front, and give its output.
  Value add(std::string_view op_type, const Values& inputs, const Attributes& attributes = {});
  Value add_with_axes(std::string_view op_type, Value data, const Integers& axes);
  Value cast(Value value, std::int32_t data_type);   ///< None, if it has the type.
  Value size_along(Value value, std::int64_t axis);  ///< A list of one size.
  Value reshape(Value data, const Integers& shape) { return add("Reshape", {data, list(shape)}); }
  Value list(const Integers& integers) { return out.integers(integers); }
  /// A scalar of the same type as `like`.
  Value number(Value like, double real);

  /// Makes the draft a node of another operator, with the same outputs.
  void become(std::string_view op_type, const Values& inputs, const Attributes& attributes = {});
  void rename_operator(std::string_view op_type);

  /// For a node that is expanded: its output is `result`. Each used one must be given.
  void give(std::size_t output, Value result);

  /// The first reason is kept. It follows "it cannot be converted, as".
  void refuse(std::initializer_list<Word> why);

  /// Drops, adds or refuses what differs between the two signatures, unless the rule has replaced
  /// the operator. `to` is null if the next opset lacks it.
  void fit_signature(const OperatorSignature& from, const OperatorSignature* to);

  /// Gives whether the node was changed. After a refusal it stays as it was.
  Result<bool> finish();

  GraphEditor& graph;
  ProvenFacts& facts;
  const GraphNode& node;
  NodeRewriter out;
  std::int64_t written_for;
  const std::int64_t destination;
  std::string refusal;

 private:
  NodeProto& open_draft();

  std::optional<Document<NodeProto>> draft_;
  Values inputs_;
  std::vector<std::pair<Value, Value>> results_;  // Each output, and what takes its place.
  bool is_other_operator_ = false;
};

/// Tells `facts` the type and the rank of what a new node makes, where those are plain. Inference
/// cannot, as the graph's nodes are of several opsets by then. The signature may be null.
void note_results(ProvenFacts& facts, const GraphNode& node, const OperatorSignature* signature);

using Rule = void (*)(Step& step);

/// What it takes to cross into the version of these operators that an opset brought. Without a row
/// or a rule, the signatures alone decide.
struct StepRow {
  std::string_view operators;
  std::int64_t opset;
  Rule up, down;
};

const StepRow* find_step_row(std::string_view op_type, std::int64_t opset);

// The rules that write an operator as others.

void expand_attention(Step& step);
void expand_cast_like(Step& step);
void expand_celu(Step& step);
void expand_comparison(Step& step);
void expand_gelu(Step& step);
void expand_group_normalization(Step& step);
void expand_hard_swish(Step& step);
void expand_layer_normalization(Step& step);
void expand_mish(Step& step);
void expand_rms_normalization(Step& step);
void expand_rotary_embedding(Step& step);
void expand_scaler(Step& step);
void expand_swish(Step& step);
void expand_trilu(Step& step);

// Those for Resize, which was Upsample once.

void upsample_to_resize(Step& step);
void resize_to_upsample(Step& step);
void resize_up_to_11(Step& step);
void resize_down_from_11(Step& step);
void resize_up_to_13(Step& step);
void resize_down_from_13(Step& step);
void resize_down_from_18(Step& step);

/// The elements of a short constant of any real type.
std::optional<std::vector<double>> constant_reals(const Step& step, Value value);

/// A list of FLOATs, as a constant.
Value float_list(Step& step, const std::vector<float>& reals);

}  // namespace onnxwire::conversion
