// Operators that give the same elements another shape or order, or repeat or join them.
#include <algorithm>

#include "shape/inference/engine.hpp"
#include "shape/rules/elements.hpp"
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

void set_reshaped(Call& call, const Sizes& shape) {
  call.set_shape(0, shape);
  call.set_elements(0, call.followed(0));
}

/// Takes the expressions that both lists have out of them. Multiplied out, they could be too long.
void cancel_common(Sizes& a, Sizes& b) {
  for (Size& left : a) {
    const auto right = std::find_if(b.begin(), b.end(), [&](const Size& s) { return s.is(left); });
    if (!left.number() && right != b.end()) left = *right = 1;
  }
}

/// Works out the one size that is `open`, if any, and checks that the counts agree.
void balance_reshape(Call& call, Sizes given, Sizes& target, std::optional<std::size_t> open) {
  Sizes others = target;
  if (open) others[*open] = 1;
  cancel_common(given, others);
  const Size total = product_of(given);
  const Size rest = product_of(others);
  if (open && !rest.is(0)) target[*open] = floor_divide(total, rest);
  if (!total.number() || !rest.number() || rest.is(total)) return;
  if (!open || (!rest.is(0) && *total.number() % *rest.number() != 0)) {
    Sizes shown = target;
    if (open) shown[*open] = -1;
    call.fail({"the elements do not fit the shape ", shape_words(shown)});
  }
}

/// A computed size that turns out to be 0 copies the input's, as a written one does.
Size size_or_copy(const Size& size, const std::optional<SizeSpan>& given, std::size_t i) {
  if (is_above(size, 0) || (given && i >= given->size())) return size;
  const Size copied = given ? (*given)[i] : Size();
  if (copied.is(size) || copied.is(floor_divide(copied, size) * size)) return size;
  return size + copied * (1 - smaller_of(size, 1));
}

void infer_reshape(Call& call) {
  std::optional<Sizes> target = call.list("shape", 1);
  if (!target || target->size() > highest_rank) return;
  const std::optional<SizeSpan>& given = call.shape(0);
  const bool copies_zero = call.int_attribute("allowzero") == 0;
  if (std::count_if(target->begin(), target->end(), [](const Size& s) { return s.is(-1); }) > 1)
    return call.fail({"the shape has more than one -1"});

  const bool has_minus_one =
      std::any_of(target->begin(), target->end(), [](const Size& s) { return s.is(-1); });

  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < target->size(); ++i) {
    Size& size = (*target)[i];
    if (size.number().value_or(0) < -1) return call.fail({"the shape has ", *size.number()});
    if (size.is(0) && copies_zero) {
      if (given && i >= given->size())
        return call.fail({"the 0 at position ", i, " of the shape has no size to copy"});
      size = given ? (*given)[i] : Size();
    } else if (!is_at_least(size, 0)) {
      open.push_back(i);
      continue;
    } else if (copies_zero && call.assumes_nothing()) {
      size = size_or_copy(size, given, i);
    }
    // Beside a size of 0, a -1 has no solution.
    if (has_minus_one && call.assumes_nothing()) call.assume_not_negative(size - 1);
  }
  call.engine.log_target(call, SizeLog::Target::Kind::reshape, *target);
  for (const std::size_t i : open) (*target)[i] = {};
  // A size that is no -1 can be anything, if another is 0.
  const bool may_be_free = call.assumes_nothing() && !has_minus_one && !open.empty() &&
                           std::any_of(target->begin(), target->end(),
                                       [](auto& s) { return s.is_known() && !is_above(s, 0); });
  if (given && open.size() <= 1 && !may_be_free) {
    balance_reshape(call, part_of(*given, 0, given->size()), *target,
                    open.empty() ? std::nullopt : std::optional(open[0]));
  }
  set_reshaped(call, *target);
}

void infer_flatten(Call& call) {
  const std::int64_t position = call.int_attribute("axis");
  if (!call.shape(0)) return call.set_dims(0, {position == 0 ? 1 : Size(), {}});
  const SizeSpan shape = *call.shape(0);
  const auto axis =
      size_of(shape.size()).is(position) ? shape.size() : call.axis(position, shape.size());
  if (axis) set_reshaped(call, {product_of(shape.first(*axis)), product_of(shape.subspan(*axis))});
}

void infer_squeeze(Call& call) {
  if (!call.shape(0)) return;
  const SizeSpan shape = *call.shape(0);
  std::optional<Sizes> listed = call.has_list("axes", 1) ? call.list("axes", 1) : Sizes();
  if (!listed) return;
  Sizes kept;
  if (listed->empty()) {
    for (const Size& size : shape) {
      if (size.is(1)) continue;
      if (!differ(size, 1)) return;
      kept.push_back(size);
    }
    // Given an empty list, ONNX Runtime squeezes all and onnx none.
    if (kept.size() == shape.size() || !call.has_list("axes", 1)) set_reshaped(call, kept);
    return;
  }
  const std::optional<Numbers> positions = numbers_in(listed);
  if (!positions) {
    // Several may well be the same.
    if (listed->size() == 1 && !shape.empty()) call.set_shape(0, Sizes(shape.size() - 1));
    return;
  }
  const std::vector<bool> is_listed = mark_axes(call, *positions, shape.size());
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (!is_listed[i]) {
      kept.push_back(shape[i]);
    } else if (differ(shape[i], 1)) {
      call.fail({"the axis ", i, " cannot be squeezed, as its size is not 1"});
    }
  }
  set_reshaped(call, kept);
}

void infer_unsqueeze(Call& call) {
  const std::optional<Sizes> listed = call.list("axes", 1);
  if (!call.shape(0) || !listed || listed->size() > highest_rank) return;
  Sizes shape(call.shape(0)->size() + listed->size());
  const auto axes = call.axes(listed, shape.size());
  if (!axes) return call.set_shape(0, shape);
  auto next = call.shape(0)->begin();
  for (std::size_t i = 0; i < shape.size(); ++i)
    shape[i] = std::find(axes->begin(), axes->end(), i) != axes->end() ? 1 : *next++;
  set_reshaped(call, shape);
}

void infer_transpose(Call& call) {
  std::optional<Sizes> order = call.ints_attribute("perm");
  if (!order && call.shape(0) && call.attribute("perm") == nullptr) {
    order = first_integers(call.shape(0)->size());
    std::reverse(order->begin(), order->end());
  }
  if (!order || order->size() > highest_rank) return;
  const Sizes given = call.dims(0, order->size());
  const auto axes = call.axes(order, given.size());
  if (!axes || call.fault) return;
  Sizes shape;
  for (const std::size_t axis : *axes) shape.push_back(given[axis]);
  call.set_shape(0, shape);
  if (call.followed(0).empty()) return;
  const std::vector<Stride> in_order = strides_of(given);
  std::vector<Stride> strides;
  for (const std::size_t axis : *axes) strides.push_back(in_order[axis]);
  call.set_elements(0, walk_elements(call.followed(0), 0, strides));
}

void infer_expand(Call& call) {
  std::optional<Sizes> wanted = call.integers(1);
  if (!wanted || !call.shape(0)) return;
  for (Size& size : *wanted) {
    if (size.number().value_or(0) < 0) return call.fail({"the shape has ", *size.number()});
  }
  const Sizes shape = broadcast_shapes(call, *call.shape(0), *wanted);
  call.set_shape(0, shape);
  if (!call.fault && count_of_elements(call.output(0)).value_or(most_followed + 1) <= most_followed)
    call.set_elements(0, stretch_elements(call.followed(0), *call.shape(0), shape));
}

void infer_tile(Call& call) {
  const std::optional<Sizes> repeats = call.version() >= 6 ? call.integers(1) : std::nullopt;
  if (!repeats) return set_unknown_sizes(call, 0, call.shape(0));
  const Sizes given = call.dims(0, repeats->size());
  Sizes shape(given.size());
  std::transform(given.begin(), given.end(), repeats->begin(), shape.begin(), std::multiplies<>());
  call.set_shape(0, shape);
  if (call.fault || call.followed(0).empty()) return;
  std::vector<Stride> strides;
  for (const Stride& stride : strides_of(given)) {
    strides.push_back({(*repeats)[strides.size() / 2].number().value_or(0), 0});
    strides.push_back(stride);
  }
  call.set_elements(0, walk_elements(call.followed(0), 0, strides));
}

void follow_concat(Call& call, std::size_t axis) {
  const std::uint64_t count = count_of_elements(call.output(0)).value_or(0);
  if (call.fault || count == 0 || count > most_followed) return;
  const SizeSpan shape = call.output(0).shape.value_or(SizeSpan());
  const auto rows = static_cast<std::size_t>(product_of(shape.first(axis)).number().value_or(1));
  std::vector<Sizes> by_row(rows);
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    const std::optional<Sizes> part = call.elements(i);
    if (!part) return;
    for (std::size_t k = 0; k < part->size(); ++k)
      by_row[k * rows / part->size()].push_back((*part)[k]);
  }
  Sizes all;
  for (const Sizes& row : by_row) all.insert(all.end(), row.begin(), row.end());
  call.set_elements(0, all);
}

/// ONNX Runtime lets an empty part have any sizes beside the joined axis, so only those of a part
/// that has elements are sure.
void keep_sure_sizes(Call& call, std::size_t axis, Sizes& shape) {
  const auto is_positive = [](const Size& size) { return is_above(size, 0); };
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    const Sizes part = call.dims(i, shape.size());
    if (!std::all_of(part.begin(), part.end(), is_positive)) continue;
    const Size length = shape[axis];
    shape = part;
    shape[axis] = length;
    return;
  }
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    const Sizes part = call.dims(i, shape.size());
    for (std::size_t k = 0; k < shape.size(); ++k) {
      if (k != axis && !shape[k].is(part[k])) shape[k] = {};
    }
  }
}

void infer_concat(Call& call) {
  std::optional<SizeSpan> ranked;
  for (std::size_t i = 0; i < call.inputs.size() && !ranked; ++i) ranked = call.shape(i);
  const auto axis =
      ranked ? call.axis(call.int_attribute("axis", 1), ranked->size()) : std::nullopt;
  if (!axis) return;
  Sizes shape(ranked->size());
  shape[*axis] = 0;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    const Sizes part = call.dims(i, shape.size());
    for (std::size_t k = 0; k < shape.size(); ++k) {
      shape[k] = k == *axis ? joined_length(shape[k], part[k])
                            : call.agree(shape[k], part[k], "sizes beside the joined axis");
    }
  }
  if (call.assumes_nothing()) keep_sure_sizes(call, *axis, shape);
  call.set_shape(0, shape);
  follow_concat(call, *axis);
}

/// After the result's scale and zero point, each part comes with its own.
void infer_quantized_concat(Call& call) {
  std::vector<std::size_t> parts;
  for (std::size_t i = 2; i < call.inputs.size(); i += 3) parts.push_back(i);
  run_on_inputs(call, infer_concat, parts);
}

void infer_unfold(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 1);
  const auto axis = shape ? call.axis(call.int_attribute("dim"), shape->size()) : std::nullopt;
  if (!axis) return;
  const Size size = call.int_attribute("size");
  if (call.int_attribute("step") < 1) return call.fail({"'step' must be positive"});
  (*shape)[*axis] = floor_divide((*shape)[*axis] - size, call.int_attribute("step")) + 1;
  shape->push_back(size);
  call.set_shape(0, shape);
}

void infer_pad(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 0);
  if (!shape) return;
  const auto axes =
      call.axes(call.has(3) ? call.integers(3) : first_integers(shape->size()), shape->size());
  if (!axes) return set_unknown_sizes(call, 0, shape);
  const Sizes pads =
      call.list(call.version() == 1 ? "paddings" : "pads", 1).value_or(Sizes(2 * axes->size()));
  if (pads.size() != 2 * axes->size())
    return call.fail({"it has ", pads.size(), " pads, but needs ", 2 * axes->size()});
  for (std::size_t i = 0; i < axes->size(); ++i)
    (*shape)[(*axes)[i]] = (*shape)[(*axes)[i]] + pads[i] + pads[i + axes->size()];
  call.set_shape(0, shape);
}

void infer_depth_to_space(Call& call) {
  const Sizes x = call.dims(0, 4);
  const Size block = call.int_attribute("blocksize");
  call.set_dims(0, {x[0], divide_evenly(call, x[1], block * block, "the number of channels"),
                    x[2] * block, x[3] * block});
}

void infer_space_to_depth(Call& call) {
  const Sizes x = call.dims(0, 4);
  const Size block = call.int_attribute("blocksize");
  call.set_dims(0, {x[0], x[1] * block * block, divide_evenly(call, x[2], block, "the height"),
                    divide_evenly(call, x[3], block, "the width")});
}

constexpr RuleRow reshaping_table[] = {
    {"Reshape", infer_reshape},
    {"Flatten", infer_flatten},
    {"Squeeze", infer_squeeze},
    {"Unsqueeze", infer_unsqueeze},
    {"Transpose", infer_transpose, "", Unaffected::rank},
    {"Expand", infer_expand},
    {"Tile", infer_tile},
    {"Concat", infer_concat, "", Unaffected::rank},
    {"Pad", infer_pad, "", Unaffected::rank},
    {"DepthToSpace", infer_depth_to_space},
    {"SpaceToDepth", infer_space_to_depth},
    {"ReverseSequence Trilu", keep_first_shape, "", Unaffected::shape},
    {"Trilu", keep_first_shape, microsoft_domain, Unaffected::shape},
    {"ExpandDims", infer_unsqueeze, microsoft_domain},
    {"Pad", infer_pad, microsoft_domain},
    {"QLinearConcat", infer_quantized_concat, microsoft_domain},
    {"UnfoldTensor", infer_unfold, microsoft_domain},
    {"DepthToSpace", channels_last<infer_depth_to_space>, channels_last_domain},
    {"SpaceToDepth", channels_last<infer_space_to_depth>, channels_last_domain},
};

}  // namespace

std::span<const RuleRow> reshaping_rules() { return reshaping_table; }

}  // namespace onnxwire::detail::inference
