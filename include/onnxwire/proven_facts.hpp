// What holds of a model's values in every run that succeeds, for passes that must change no result.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "onnxwire/graph_editor.hpp"
#include "onnxwire/symbolic_size.hpp"

namespace onnxwire {
namespace detail::inference {
struct Outcome;
}  // namespace detail::inference

/// The spans are valid while the ProvenFacts live.
struct ValueFacts {
  using Sizes = std::span<const SymbolicSize>;

  std::int32_t element_type = 0;  ///< UNDEFINED unless it is a tensor of a known type.
  std::optional<Sizes> shape = {};

  /// All the elements of a small tensor of integers or truth values, or none. Some may be unknown.
  Sizes elements = {};

  std::optional<std::size_t> rank() const {
    return shape ? std::optional(shape->size()) : std::nullopt;
  }
};

struct SliceRange {
  std::size_t axis;
  std::int64_t start, end, step;  ///< As the node has them.
};

/// Shape inference without its assumptions. It believes only element types, and the ranks and
/// numbers that the model's inputs declare. Dimensions that share a name may differ, as runtimes do
/// not compare them. In a function, the facts hold for every call. Use it from one thread.
class ONNXWIRE_API ProvenFacts {
 public:
  /// Call it before the editor's first edit. The editor must outlive the result.
  static Result<ProvenFacts> find(const GraphEditor& graph);

  /// Of a value that the editor has added, nothing is known unless it is a constant or was noted.
  /// Nor is anything of null.
  ValueFacts of(const GraphValue* value);
  void note(const GraphValue& added, const ValueFacts& facts);

  /// Its sizes, if all are numbers.
  std::optional<std::vector<std::int64_t>> dims_of(const GraphValue* value);

  /// Its elements, if it has a few thousand integers or truth values at most, and all are numbers.
  std::optional<std::vector<std::int64_t>> integers_of(const GraphValue* value);

  /// A position among its axes that may count from the end. Nothing if it is out of range, or if
  /// the rank is unknown.
  std::optional<std::size_t> axis_of(const GraphValue* value, std::int64_t position);

  /// A list of integers that is an attribute in some opsets, and maybe an input in others. It is
  /// empty if the node has neither.
  std::optional<std::vector<std::int64_t>> list_of(const GraphNode& node,
                                                   std::string_view attribute,
                                                   std::size_t input = ~std::size_t{0});

  /// The axes of a Transpose's data, in their new order.
  std::optional<std::vector<std::size_t>> permutation_of(const GraphNode& transpose);

  /// What a Slice takes of each axis that it lists.
  std::optional<std::vector<SliceRange>> ranges_of(const GraphNode& slice);

  /// Whether the node is a standard operator that fits its signature and can take its inputs. One
  /// that the editor has added is taken to be.
  bool is_understood(const GraphNode& node) const;

  /// The only branch that an If can take, or null.
  const GraphScope* only_branch_of(const GraphNode& node) const;

  /// Whether the value leads to a node that would fail in a branch that need not run. A runtime
  /// that learned more of it would refuse the whole model.
  bool must_stay_vague(const GraphValue& value) const;

  /// Whether an Identity node surely takes the value. In old opsets that takes only tensors.
  bool can_pass_identity(const GraphValue& value) const;

 private:
  struct ONNXWIRE_API Destroy {
    void operator()(detail::inference::Outcome* outcome) const noexcept;
  };

  explicit ProvenFacts(const GraphEditor& graph) : graph_(&graph) {}

  const GraphEditor* graph_;
  std::unique_ptr<detail::inference::Outcome, Destroy> outcome_;
  std::vector<bool> is_vague_;
};

/// Whether `a >= b`, whatever the dimensions in them stand for.
ONNXWIRE_API bool is_always_at_least(const SymbolicSize& a, const SymbolicSize& b);

/// For use as a key. Two known sizes have the same one if and only if `a.is(b)`.
ONNXWIRE_API std::pair<std::int64_t, std::int64_t> identity_of(const SymbolicSize& size);

/// Nothing unless all are numbers.
ONNXWIRE_API std::optional<std::vector<std::int64_t>> numbers_of(ValueFacts::Sizes sizes);

}  // namespace onnxwire
