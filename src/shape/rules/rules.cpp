#include "shape/rules/rules.hpp"

#include <algorithm>

#include "base/word_list.hpp"

namespace onnxwire::detail::inference {

Rule find_rule(std::string_view domain, std::string_view name) {
  for (const auto family :
       {elementwise_rules, reshaping_rules, indexing_rules, generator_rules, matrix_rules,
        convolution_rules, reduction_rules, normalization_rules, attention_rules, image_rules,
        control_flow_rules, sequence_rules, signal_rules, traditional_rules, training_rules}) {
    for (const RuleRow& row : family()) {
      if (row.domain == domain && has_word(row.operators, name)) return row.rule;
    }
  }
  return nullptr;
}

Sizes broadcast_shapes(Call& call, SizeSpan a, SizeSpan b) {
  const SizeSpan shorter = a.size() < b.size() ? a : b;
  Sizes result = part_of(a.size() < b.size() ? b : a, 0, std::max(a.size(), b.size()));
  for (std::size_t back = 1; back <= shorter.size(); ++back) {
    const Size& left = a[a.size() - back];
    const Size& right = b[b.size() - back];
    if (left.is(right)) continue;
    if (!left.is(1) && !right.is(1) && differ(left, 1) && differ(right, 1) && differ(left, right)) {
      call.fail({"the sizes ", size_words(left), " and ", size_words(right), " do not broadcast"});
    }
    result[result.size() - back] = broadcast_of(left, right);
  }
  return result;
}

void expect_to_stretch(Call& call, std::size_t i, const std::optional<SizeSpan>& target) {
  const std::optional<SizeSpan>& shape = call.shape(i);
  const auto fits = [](const Size& own, const Size& wanted) {
    return own.is(1) || !differ(own, wanted) || !differ(own, 1);
  };
  if (!shape || !target ||
      (shape->size() <= target->size() &&
       std::equal(shape->rbegin(), shape->rend(), target->rbegin(), fits))) {
    return;
  }
  call.fail({call.input_name(i), " does not broadcast to ", shape_words(*target)});
}

Size divide_evenly(Call& call, const Size& a, const Size& b, std::string_view what) {
  if (b.number() && (*b.number() <= 0 || a.number().value_or(0) % *b.number() != 0))
    call.fail({what, ", ", size_words(a), ", cannot be divided by ", *b.number()});
  return floor_divide(a, b);
}

Sizes joined(std::initializer_list<SizeSpan> parts) {
  Sizes all;
  for (const SizeSpan part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Sizes first_integers(std::size_t count) {
  Sizes integers;
  for (std::size_t i = 0; i < count; ++i) integers.push_back(size_of(i));
  return integers;
}

}  // namespace onnxwire::detail::inference
