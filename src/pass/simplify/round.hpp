// One round of simplifying: one editor, one inference, and the rules that each node is put to.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "onnxwire/compute_tensors.hpp"
#include "onnxwire/node_rewriter.hpp"
#include "onnxwire/pass_report.hpp"
#include "onnxwire/proven_facts.hpp"

namespace onnxwire::simplification {

using Integers = std::vector<std::int64_t>;

/// What all the rounds may spend together, in bytes.
struct Allowances {
  std::uint64_t growth;             ///< Of the model.
  std::uint64_t memory = 16 << 20;  ///< For weights that are computed at once.
};

class Round {
 public:
  Round(GraphEditor& its_graph, ProvenFacts& its_facts, PassReport& its_report,
        Allowances& allowances, const ConversionOptions& options);

  /// Whether rules may change the node, remove it or look through it.
  bool is_free(const GraphNode& node) const;
  bool is_free(const GraphValue& value) const;

  /// The node that makes the value, if it is free and one of these operators.
  const GraphNode* free_producer(const GraphValue* value, std::string_view op_types) const;

  /// Null if the value is no constant, or cannot be read.
  std::optional<TensorView> view_of(const GraphValue* value) const;

  /// The elements of a constant of no more than `most`.
  std::optional<std::vector<double>> reals_of(const GraphValue* value, std::uint64_t most) const;

  /// The bytes that the model would lose if `node` stopped reading the constant.
  std::uint64_t bytes_freed(const GraphValue& constant, const GraphNode& node) const;

  bool can_be_constant(const GraphValue& value) const;

  /// Takes it from the allowance, if that is enough.
  bool may_grow_by(std::uint64_t bytes);

  /// Makes all that reads the node's first output read `same`. False if that would gain nothing.
  Result<bool> bypass(const GraphNode& node, const GraphValue& same, std::string_view what);

  /// Notes a change to the node. It is always true, for a rule to return.
  bool changed(const GraphNode& node, std::string_view what);

  /// Calls `use` with the tensor, at once if memory allows, and otherwise in `finish`. It does not
  /// if the recipe gives up. A large tensor is stored as its largest source is.
  using Use = std::function<Result<void>(const TensorProto& tensor)>;
  Result<void> compute(TensorRecipe recipe, Use use);
  Result<void> finish();

  /// For a tensor that a recipe or its use reads. It lives as long as the round.
  const TensorProto& keep(Document<TensorProto> tensor) {
    return *kept_.emplace_back(std::move(tensor));
  }

  GraphEditor& graph;
  ProvenFacts& facts;
  PassReport& report;
  std::size_t change_count = 0;

 private:
  Result<void> deliver(const std::vector<TensorRecipe>& recipes, const std::vector<Use>& uses,
                       const ConversionOptions& options);
  void find_overlapping_weights();

  Allowances& allowances_;
  const ConversionOptions& options_;
  std::vector<bool> is_annotated_, shares_its_bytes_;
  std::vector<TensorRecipe> waiting_recipes_;
  std::vector<Use> waiting_uses_;
  std::vector<Document<TensorProto>> kept_;
};

/// A tensor of no more than this many bytes is not worth a data file, or a second thought.
inline constexpr std::uint64_t small_tensor = 1024;

/// The node that alone reads the value, once. Null if there is none, or if it is an output.
inline const GraphNode* only_user_of(const GraphValue& value) {
  const bool is_alone = value.uses.size() == 1 && !value.is_output &&
                        value.uses[0].input != GraphUse::subgraph_output &&
                        value.uses[0].user->scope == value.scope;
  return is_alone ? value.uses[0].user : nullptr;
}

/// Whether both are known, and are the same at every size.
bool are_same_shape(const ValueFacts& a, const ValueFacts& b);

// The rules. Each takes a free node, and gives whether it has changed it.

Result<bool> remove_if_idle(Round& round, const GraphNode& node);
Result<bool> fold_constants(Round& round, const GraphNode& node, std::vector<signed char>& parted);
Result<bool> join_chain(Round& round, const GraphNode& node);
Result<bool> join_reshapes(Round& round, const GraphNode& node);
Result<bool> make_shape_constant(Round& round, const GraphNode& node);
Result<void> fold_into_convolution(Round& round, const GraphNode& node);

// How to compute an output of a node whose inputs are constants. `result` has its type and shape.

bool plan_movement(Round& round, const GraphNode& node, std::size_t output, TensorRecipe& result);
bool plan_arithmetic(Round& round, const GraphNode& node, TensorRecipe& result);

/// A source that stretches to `dims`, if it can.
std::optional<TensorRecipe::Source> stretched_to(const TensorView& view, const Integers& dims);

}  // namespace onnxwire::simplification
