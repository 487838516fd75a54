#include "shape/rules/rules.hpp"

#include <algorithm>
#include <utility>

#include "onnxwire/word_list.hpp"

namespace onnxwire::detail::inference {

namespace {

struct Family {
  std::span<const RuleRow> (*rules)();
  Unaffected unaffected = Unaffected::nothing;  ///< At least, for each of its rules.
};

constexpr Family rule_families[] = {
    {elementwise_rules, Unaffected::shape},
    {normalization_rules, Unaffected::shape},
    {convolution_rules, Unaffected::batch},
    {matrix_rules, Unaffected::rank},
    {reshaping_rules},
    {indexing_rules},
    {generator_rules},
    {reduction_rules},
    {attention_rules},
    {fused_attention_rules},
    {image_rules},
    {control_flow_rules},
    {sequence_rules},
    {signal_rules},
    {text_generation_rules},
    {traditional_rules},
    {training_rules},
};

}  // namespace

RuleRow find_rule(std::string_view domain, std::string_view name) {
  for (const Family& family : rule_families) {
    for (RuleRow row : family.rules()) {
      if (row.domain != domain || !has_word(row.operators, name)) continue;
      row.unaffected = std::max(row.unaffected, family.unaffected);
      return row;
    }
  }
  return {"", nullptr};
}

void run_on_inputs(Call& call, Rule rule, std::span<const std::size_t> positions) {
  std::vector<const Value*> inputs;
  for (const std::size_t i : positions) inputs.push_back(call.has(i) ? call.inputs[i] : nullptr);
  call.inputs.swap(inputs);
  call.input_positions = positions;
  rule(call);
  call.input_positions = {};
  call.inputs.swap(inputs);
}

ReorderedInput::ReorderedInput(Call& call, std::size_t i, void (*reorder)(Sizes& shape)) {
  std::optional<Sizes> shape = call.shape_from(i, 0);
  if (!shape || shape->size() < 2) return;
  reorder(*shape);
  copy_ = tensor_value(call.input(i).element_type, keep_shape(*shape, call.store()));
  entry_ = &call.inputs[i];
  original_ = std::exchange(*entry_, &copy_);
}

ReorderedInput::~ReorderedInput() {
  if (entry_ != nullptr) *entry_ = original_;
}

void put_channels_first(Sizes& shape) {
  std::rotate(shape.begin() + 1, shape.end() - 1, shape.end());
}

void swap_last_axes(Sizes& shape) { std::swap(shape[shape.size() - 2], shape.back()); }

void run_channels_last(Call& call, Rule rule) {
  const ReorderedInput data(call, 0, put_channels_first);
  rule(call);
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    Sizes shape = joined({call.output(i).shape.value_or(SizeSpan())});
    if (shape.size() < 2) continue;
    std::rotate(shape.begin() + 1, shape.begin() + 2, shape.end());
    call.set_shape(i, shape);
  }
}

void set_state(Call& call, std::size_t i, SizeSpan shape) {
  const std::int64_t window = call.int_attribute("state_window");
  call.set_shape(i, joined({window != 0 ? Sizes{window} : Sizes(), shape}));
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

std::vector<bool> mark_axes(Call& call, const Numbers& positions, std::size_t rank) {
  std::vector<bool> is_listed(rank);
  for (const std::int64_t position : positions) {
    if (const auto axis = call.axis(position, rank)) is_listed[*axis] = true;
  }
  return is_listed;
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
