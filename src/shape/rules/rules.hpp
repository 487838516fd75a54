// The rules that give operators' outputs their shapes, in a file for each family. Element types
// mostly follow from the signatures, so a rule sets only those that do not.
#pragma once

#include <span>
#include <string_view>

#include "operator/domains.hpp"
#include "shape/inference/call.hpp"

namespace onnxwire::detail::inference {

using Rule = void (*)(Call& call);

/// The part of a rule's first output that holds even if the node has attributes, inputs or types
/// that its signature lacks, as one from a newer release may.
enum class Unaffected {
  nothing,
  rank,
  batch,              ///< The rank and the first size.
  all_but_last_size,  ///< As the batch and the length of an attention.
  shape,              ///< It follows from what the operator is, as for one that works elementwise.
};

/// A rule serves every version of its operators.
struct RuleRow {
  const char* operators;  ///< Names, with a space between.
  Rule rule;
  const char* domain = "";
  Unaffected unaffected = Unaffected::nothing;  ///< `find_rule` adds what holds for its family.
};

inline constexpr const char* microsoft_domain = "com.microsoft";
/// ONNX Runtime's optimiser moves nodes into this, to have their channels in blocks.
inline constexpr const char* blocked_domain = "com.microsoft.nchwc";

/// Its `rule` is null if there is none.
RuleRow find_rule(std::string_view domain, std::string_view name);

std::span<const RuleRow> attention_rules();
std::span<const RuleRow> control_flow_rules();
std::span<const RuleRow> convolution_rules();
std::span<const RuleRow> elementwise_rules();
std::span<const RuleRow> fused_attention_rules();
std::span<const RuleRow> generator_rules();
std::span<const RuleRow> image_rules();
std::span<const RuleRow> indexing_rules();
std::span<const RuleRow> matrix_rules();
std::span<const RuleRow> normalization_rules();
std::span<const RuleRow> reduction_rules();
std::span<const RuleRow> reshaping_rules();
std::span<const RuleRow> sequence_rules();
std::span<const RuleRow> signal_rules();
std::span<const RuleRow> text_generation_rules();
std::span<const RuleRow> traditional_rules();
std::span<const RuleRow> training_rules();

// What several families share.

/// The first output has the first input's shape.
inline void keep_first_shape(Call& call) { call.set_shape(0, call.shape(0)); }

/// Runs `rule` on a node whose inputs are those at `positions` of this one.
void run_on_inputs(Call& call, Rule rule, std::span<const std::size_t> positions);

/// For an operator that is another with more inputs, such as scales and zero points.
template <Rule Plain, std::size_t... Positions>
void on_inputs(Call& call) {
  constexpr std::size_t positions[] = {Positions...};
  run_on_inputs(call, Plain, positions);
}

/// A copy of input `i` for as long as it lives, with its axes in another order.
class ReorderedInput {
 public:
  /// `reorder` changes the shape, if that has at least two axes.
  ReorderedInput(Call& call, std::size_t i, void (*reorder)(Sizes& shape));
  ReorderedInput(const ReorderedInput&) = delete;
  ReorderedInput& operator=(const ReorderedInput&) = delete;
  ~ReorderedInput();

 private:
  const Value** entry_ = nullptr;
  const Value* original_ = nullptr;
  Value copy_;
};

/// Moves the last axis to be the second.
void put_channels_first(Sizes& shape);
void swap_last_axes(Sizes& shape);

/// Runs a rule that expects the channels after the batch, on data that has them last.
void run_channels_last(Call& call, Rule rule);

template <Rule Plain>
void channels_last(Call& call) {
  run_channels_last(call, Plain);
}

template <Rule Plain>
void channels_by_attribute(Call& call) {
  call.int_attribute("channels_last") != 0 ? run_channels_last(call, Plain) : Plain(call);
}

/// Gives an output only the rank of `like`.
inline void set_unknown_sizes(Call& call, std::size_t i, const std::optional<SizeSpan>& like) {
  if (like) call.set_shape(i, Sizes(like->size()));
}

/// Sets an output that is a recurrent state. A 'state_window' adds a first axis of that size.
void set_state(Call& call, std::size_t i, SizeSpan shape);

/// Sizes that do not broadcast are a fault.
Sizes broadcast_shapes(Call& call, SizeSpan a, SizeSpan b);

/// A fault unless input `i` broadcasts to `target` without enlarging it.
void expect_to_stretch(Call& call, std::size_t i, const std::optional<SizeSpan>& target);

/// For each axis, whether it is among `positions`, which may list one twice.
std::vector<bool> mark_axes(Call& call, const Numbers& positions, std::size_t rank);

/// `a // b`, with a fault if a number leaves a remainder. `what` names `a`.
Size divide_evenly(Call& call, const Size& a, const Size& b, std::string_view what);

/// `sizes[first:last]`
inline Sizes part_of(SizeSpan sizes, std::size_t first, std::size_t last) {
  const SizeSpan part = sizes.subspan(first, last - first);
  return {part.begin(), part.end()};
}

Sizes joined(std::initializer_list<SizeSpan> parts);

inline Size size_of(std::size_t count) { return static_cast<std::int64_t>(count); }

/// 0, 1 and so on.
Sizes first_integers(std::size_t count);

}  // namespace onnxwire::detail::inference
