// The rules that give operators' outputs their shapes, in a file for each family. Element types
// mostly follow from the signatures, so a rule sets only those that do not.
#pragma once

#include <span>
#include <string_view>

#include "shape/inference/call.hpp"

namespace onnxwire::detail::inference {

using Rule = void (*)(Call& call);

/// A rule serves every version of its operators.
struct RuleRow {
  const char* operators;  ///< Names, with a space between.
  Rule rule;
  const char* domain = "";
};

inline constexpr const char* microsoft_domain = "com.microsoft";

/// Null if there is none.
Rule find_rule(std::string_view domain, std::string_view name);

std::span<const RuleRow> attention_rules();
std::span<const RuleRow> control_flow_rules();
std::span<const RuleRow> convolution_rules();
std::span<const RuleRow> elementwise_rules();
std::span<const RuleRow> generator_rules();
std::span<const RuleRow> image_rules();
std::span<const RuleRow> indexing_rules();
std::span<const RuleRow> matrix_rules();
std::span<const RuleRow> normalization_rules();
std::span<const RuleRow> reduction_rules();
std::span<const RuleRow> reshaping_rules();
std::span<const RuleRow> sequence_rules();
std::span<const RuleRow> signal_rules();
std::span<const RuleRow> traditional_rules();
std::span<const RuleRow> training_rules();

// What several families share.

/// The first output has the first input's shape.
inline void keep_first_shape(Call& call) { call.set_shape(0, call.shape(0)); }

/// Gives an output only the rank of `like`.
inline void set_unknown_sizes(Call& call, std::size_t i, const std::optional<SizeSpan>& like) {
  if (like) call.set_shape(i, Sizes(like->size()));
}

/// Sizes that do not broadcast are a fault.
Sizes broadcast_shapes(Call& call, SizeSpan a, SizeSpan b);

/// A fault unless input `i` broadcasts to `target` without enlarging it.
void expect_to_stretch(Call& call, std::size_t i, const std::optional<SizeSpan>& target);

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
