// Each version of an operator whose change its signature does not tell in full.
#include <algorithm>
#include <numeric>

#include "onnxwire/enum.hpp"
#include "onnxwire/operator_facts.hpp"
#include "pass/opset/step.hpp"

namespace onnxwire::conversion {
namespace {

/// A text as the argument of a template.
template <std::size_t Size>
struct Name {
  constexpr Name(const char (&given)[Size]) { std::copy_n(given, Size, text); }
  constexpr operator std::string_view() const { return {text, Size - 1}; }
  char text[Size] = {};
};

template <Rule... Rules>
void in_turn(Step& step) {
  (Rules(step), ...);
}

template <Name Attribute>
void drop(Step& step) {
  step.drop(Attribute);
}

template <Name OpType>
void rename(Step& step) {
  step.rename_operator(OpType);
}

/// For values that the older version of an attribute does not know.
template <Name Attribute, Name Words>
void refuse_values(Step& step) {
  if (has_word(Words, step.text(Attribute)))
    step.refuse({"opset ", step.written_for, " lacks ", quoted_name(step.text(Attribute))});
}

template <Name Attribute, std::size_t Input>
void list_to_input(Step& step) {
  if (step.attribute(Attribute) == nullptr) return;
  step.set_input(Input, step.list(step.integers(Attribute)));
  step.drop(Attribute);
}

template <Name Attribute, std::size_t Input>
void list_to_attribute(Step& step) {
  const Integers list = step.constant_list(step.input(Input), Attribute);
  if (!list.empty()) step.set(Attribute, list);
  step.set_input(Input, nullptr);
}

void never(Step& step) {
  step.refuse({"the operator changed in a way that cannot be made up for"});
}

void require_one_output(Step& step) {
  for (std::size_t i = 1; i < step.node.outputs.size(); ++i) {
    const bool matters =
        step.node.is("Dropout") ? step.is_used(i) : step.node.outputs[i] != nullptr;
    if (matters) step.refuse({"its further outputs differ in opset ", step.written_for});
  }
}

// Up from the oldest opsets.

void concat_up_to_4(Step& step) { step.set("axis", step.integer("axis", 1)); }

void pad_up_to_2(Step& step) {
  step.set("pads", step.integers("paddings"));
  step.drop("paddings");
}

void cast_up_to_6(Step& step) {
  const auto type = enum_parse<TensorProto::DataType>(step.text("to"));
  if (!type) return step.refuse({"its attribute 'to' names no type"});
  step.become("Cast", {step.input(0)}, {{"to", *type}});
}

/// Lines the second input up with the first at `axis`, by giving it further axes of size 1.
void align_second_input(Step& step, std::int64_t axis) {
  const std::int64_t own = step.rank_of(step.input(1)), all = step.rank_of(step.input(0));
  const std::int64_t missing = all - own - std::clamp(axis < 0 ? axis + all : axis, {}, all);
  if (missing <= 0 || own == 0) return;
  Integers axes(static_cast<std::size_t>(missing));
  std::iota(axes.begin(), axes.end(), own);
  step.set_input(1, step.add_with_axes("Unsqueeze", step.input(1), axes));
}

void broadcast_up_to_7(Step& step) {
  if (step.integer("broadcast") != 0 && step.attribute("axis") != nullptr)
    align_second_input(step, step.integer("axis"));
  step.drop("broadcast");
  step.drop("axis");
}

/// A list of slopes had one for each channel.
void prelu_up_to_7(Step& step) {
  if (step.rank_of(step.input(1)) == 1) align_second_input(step, 1);
}

// Arguments that became inputs.

void upsample_up_to_9(Step& step) {
  const AttributeProto* scales = step.attribute("scales");
  if (scales == nullptr) return;
  step.set_input(1, float_list(step, {scales->floats().begin(), scales->floats().end()}));
  step.drop("scales");
}

void upsample_down_from_9(Step& step) {
  const auto scales = constant_reals(step, step.input(1));
  if (!scales) return step.refuse({"its 'scales' is no constant"});
  step.set("scales", std::vector<float>(scales->begin(), scales->end()));
  step.set_input(1, nullptr);
}

void slice_down_from_10(Step& step) {
  for (const std::int64_t one : step.constant_list(step.input(4), "steps")) {
    if (one != 1) step.refuse({"opset 9 lacks steps other than 1"});
  }
  step.set_input(4, nullptr);
  in_turn<list_to_attribute<"starts", 1>, list_to_attribute<"ends", 2>,
          list_to_attribute<"axes", 3>>(step);
}

void top_k_up_to_10(Step& step) {
  step.set_input(1, step.list({step.integer("k")}));
  step.drop("k");
}

void top_k_down_from_10(Step& step) {
  for (const std::int64_t count : step.constant_list(step.input(1), "K")) step.set("k", count);
  step.set_input(1, nullptr);
}

template <Name Attribute, std::size_t Input>
void scalar_to_input(Step& step) {
  if (step.attribute(Attribute) == nullptr) return;
  step.set_input(Input, step.number(step.input(0), step.real(Attribute)));
  step.drop(Attribute);
}

/// False, with nothing changed, unless the input is left out or is a constant that a FLOAT holds.
bool scalar_to_attribute(Step& step, std::string_view name, std::size_t input) {
  if (step.input(input) == nullptr) return true;
  const auto reals = constant_reals(step, step.input(input));
  if (!reals || reals->size() != 1 || static_cast<float>(reals->front()) != reals->front())
    return false;
  step.set(name, static_cast<float>(reals->front()));
  step.set_input(input, nullptr);
  return true;
}

void clip_down_from_11(Step& step) {
  const Value lowest = step.input(1), highest = step.input(2);
  if (scalar_to_attribute(step, "min", 1) && scalar_to_attribute(step, "max", 2)) return;
  Value result = step.input(0);
  if (lowest != nullptr) result = step.add("Max", {result, lowest});
  step.give(0, highest != nullptr ? step.add("Min", {result, highest}) : result);
}

void pad_down_from_11(Step& step) {
  list_to_attribute<"pads", 1>(step);
  if (!scalar_to_attribute(step, "value", 2)) step.refuse({"its 'constant_value' is no constant"});
}

void pad_down_from_18(Step& step) {
  if (step.input(3) == nullptr) return;
  const Integers axes = step.constant_list(step.input(3), "axes");
  const auto rank = static_cast<std::size_t>(step.rank_of(step.input(0)));
  // The positions of the new pads among the old ones, which are followed by a 0.
  Integers positions(2 * rank, 2 * std::ssize(axes));
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::optional<std::size_t> axis = step.facts.axis_of(step.input(0), axes[i]);
    if (!axis) return step.refuse({"one of its axes is out of range"});
    positions[*axis] = static_cast<std::int64_t>(i);
    positions[*axis + rank] = static_cast<std::int64_t>(i + axes.size());
  }
  std::optional<Integers> pads = step.facts.integers_of(step.input(1));
  if (pads && pads->size() == 2 * axes.size()) {
    pads->push_back(0);
    for (std::int64_t& entry : positions) entry = (*pads)[static_cast<std::size_t>(entry)];
    step.set_input(1, step.list(positions));
  } else {
    const Value padded = step.add("Concat", {step.input(1), step.list({0})}, {{"axis", 0}});
    step.set_input(1, step.add("Gather", {padded, step.list(positions)}));
  }
  step.set_input(3, nullptr);
}

/// Outside training the ratio changes nothing.
void dropout_down_from_12(Step& step) {
  if (step.constant_list(step.input(2), "training_mode") == Integers{1})
    step.refuse({"opset 11 lacks training"});
  require_one_output(step);
  step.drop("seed");
  step.set_input(1, nullptr);
  step.set_input(2, nullptr);
}

void reduction_down(Step& step) {
  const bool may_skip = step.integer("noop_with_empty_axes") != 0;
  step.drop("noop_with_empty_axes");
  list_to_attribute<"axes", 1>(step);
  if (!may_skip || step.attribute("axes") != nullptr) return;
  if (!step.node.is_any("ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum"))
    step.refuse({"opset ", step.written_for, " cannot reduce over no axes"});
  step.become("Identity", {step.input(0)});
}

void dft_up_to_20(Step& step) {
  step.set_input(2, step.out.integer(step.integer("axis", 1)));
  step.drop("axis");
}

void dft_down_from_20(Step& step) {
  const Integers given = step.constant_list(step.input(2), "axis");
  const std::int64_t axis = given.empty() ? -2 : given[0];
  step.set("axis", axis < 0 ? axis + step.rank_of(step.input(0)) : axis);
  step.set_input(2, nullptr);
}

// Arguments that gained a meaning.

void require_same_shapes(Step& step) {
  const ValueFacts made = step.facts.of(output_of(step.node, 0));
  const auto is_same = [](const SymbolicSize& a, const SymbolicSize& b) { return a.is(b); };
  for (std::size_t i = 0; i < step.input_count() && step.input_count() > 1; ++i) {
    const ValueFacts given = step.facts.of(step.input(i));
    if (!made.shape || !given.shape ||
        !std::equal(made.shape->begin(), made.shape->end(), given.shape->begin(),
                    given.shape->end(), is_same))
      step.refuse({"it may broadcast, which opset 7 cannot"});
  }
}

void drop_plain_dilations(Step& step) {
  const Integers dilations = step.integers("dilations");
  if (std::count(dilations.begin(), dilations.end(), 1) == std::ssize(dilations))
    step.drop("dilations");
}

/// Until opset 11, no axis counted from the end.
void count_axes_from_start(Step& step) {
  const bool is_input = step.node.is("Slice");
  const bool is_list = is_input || step.attribute("axes") != nullptr;
  Integers axes = is_input  ? step.facts.integers_of(step.input(3)).value_or(Integers())
                  : is_list ? step.integers("axes")
                            : Integers{step.integer("axis")};
  if (std::none_of(axes.begin(), axes.end(), [](std::int64_t axis) { return axis < 0; })) return;
  std::int64_t rank = step.rank_of(step.input(0));
  if (step.node.is_any("OneHot Unsqueeze")) rank += std::ssize(axes);
  for (std::int64_t& axis : axes) axis += axis < 0 ? rank : 0;
  if (is_input) {
    const std::int64_t dims[] = {std::ssize(axes)};
    const Elements elements = {TensorProto::INT64, axes.data(), axes.size()};
    const auto tensor = make_raw_tensor(step.type_of(step.input(3)), dims, elements);
    if (tensor) step.set_input(3, step.out.constant(*tensor));
  } else if (is_list) {
    step.set("axes", axes);
  } else {
    step.set("axis", axes[0]);
  }
}

void require_alike_branches(Step& step) {
  const std::span<const GraphScope> branches = step.node.subgraphs;
  if (branches.size() != 2 || branches[0].outputs.size() != branches[1].outputs.size()) return;
  const auto may_agree = [](const SymbolicSize& a, const SymbolicSize& b) {
    return !a.number() || !b.number() || a.is(b);
  };
  for (std::size_t i = 0; i < branches[0].outputs.size(); ++i) {
    const auto a = step.facts.of(branches[0].outputs[i]).shape;
    const auto b = step.facts.of(branches[1].outputs[i]).shape;
    if (a && b && !std::equal(a->begin(), a->end(), b->begin(), b->end(), may_agree))
      step.refuse({"its branches give different shapes, which opset 10 does not allow"});
  }
}

void gemm_down_from_11(Step& step) {
  if (step.input(2) == nullptr) step.set_input(2, step.number(step.input(0), 0));
}

/// A Constant node could hold only floating-point numbers, but an initializer any.
void constant_down_from_9(Step& step) {
  const GraphValue* value = output_of(step.node, 0);
  if (value == nullptr || value->constant == nullptr ||
      element_kind(value->constant->data_type()) == ElementKind::floating)
    return;
  step.give(0, step.out.constant(*value->constant));
}

void constant_down_from_12(Step& step) {
  const GraphValue* value = output_of(step.node, 0);
  if (step.attribute("value") == nullptr && value != nullptr && value->constant != nullptr)
    step.become("Constant", {}, {{"value", *value->constant}});
}

void extreme_down_from_12(Step& step) {
  const std::int32_t type = step.facts.of(step.input(0)).element_type;
  if (type == 0 || element_kind(type) == ElementKind::floating) return;
  Value result = step.input(0);
  for (std::size_t i = 1; i < step.input_count(); ++i) {
    const Value wins = step.add(step.node.is("Max") ? "Greater" : "Less", {result, step.input(i)});
    result = step.add("Where", {wins, result, step.input(i)});
  }
  step.give(0, result);
}

void pow_down_from_12(Step& step) {
  const std::int32_t type = step.facts.of(step.input(0)).element_type;
  if (element_kind(type) == ElementKind::floating)
    step.set_input(1, step.cast(step.input(1), type));
}

/// Whether an old Softmax, which takes all the axes from `axis` on as one, takes only that.
bool ends_at_axis(Step& step, std::int64_t axis) {
  const std::optional<std::size_t> position = step.facts.axis_of(step.input(0), axis);
  if (!position) return axis == -1;
  const ValueFacts::Sizes rest = step.facts.of(step.input(0)).shape->subspan(*position + 1);
  return std::all_of(rest.begin(), rest.end(), [](const auto& size) { return size.is(1); });
}

void softmax_up_to_13(Step& step) {
  const std::int64_t axis = step.integer("axis", 1);
  if (ends_at_axis(step, axis)) return;
  const Value rows = step.add("Flatten", {step.input(0)}, {{"axis", axis}});
  const Value result = step.add(step.node.proto->op_type(), {rows}, {{"axis", 1}});
  step.written_for = std::min<std::int64_t>(step.destination, 14);
  step.become("Reshape", {result, step.add("Shape", {step.input(0)})});
  if (step.written_for == 14) step.set("allowzero", 1);
}

void softmax_down_from_13(Step& step) {
  const std::int64_t axis = step.integer("axis", -1);
  if (ends_at_axis(step, axis)) return;
  Integers order(static_cast<std::size_t>(step.rank_of(step.input(0))));
  const std::optional<std::size_t> position = step.facts.axis_of(step.input(0), axis);
  if (!position) return step.refuse({"its axis is out of range"});
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[*position], order.back());
  const Value turned = step.add("Transpose", {step.input(0)}, {{"perm", order}});
  step.become("Transpose",
              {step.add(step.node.proto->op_type(), {turned}, {{"axis", std::ssize(order) - 1}})},
              {{"perm", order}});
}

void require_one_scale(Step& step) {
  const std::optional<Integers> dims = step.facts.dims_of(step.input(1));
  if (dims != Integers() && dims != Integers{1}) step.refuse({"opset 12 has only one scale"});
  step.drop("axis");
}

/// Without `allowzero`, a 0 in the shape copies a size of the data.
void reshape_down_from_14(Step& step) {
  const bool takes_zeros = step.integer("allowzero") != 0;
  step.drop("allowzero");
  const ValueFacts::Sizes wanted = step.facts.of(step.input(1)).elements;
  const ValueFacts::Sizes given = step.facts.of(step.input(0)).shape.value_or(ValueFacts::Sizes());
  bool is_alike = !wanted.empty();
  bool has_open_size = false;  // Then no other is 0.
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    is_alike &= is_always_at_least(wanted[i], 1) || (i < given.size() && wanted[i].is(given[i]));
    has_open_size |= wanted[i].is(-1);
  }
  const std::optional<Integers> length = step.facts.dims_of(step.input(1));
  if (!takes_zeros || is_alike || has_open_size || length == Integers{0}) return;
  if (!length || length->size() != 1 || length->front() > 64)
    return step.refuse({"the rank of its result is unknown"});

  // Data without elements first gets a 0 on every axis, so that copying a size gives 0.
  Integers ones(static_cast<std::size_t>(length->front()), 1);
  const Value has_elements = step.cast(step.add("Size", {step.input(0)}), TensorProto::BOOL);
  const Value sizes =
      step.add("Mul", {step.cast(has_elements, TensorProto::INT64), step.list(ones)});
  ones[0] = -1;
  step.set_input(0, step.add("Expand", {step.reshape(step.input(0), ones), sizes}));
}

void shape_down_from_15(Step& step) {
  if (step.integer("start") == 0 && step.attribute("end") == nullptr) return;
  step.become("Slice", {step.add("Shape", {step.input(0)}), step.list({step.integer("start")}),
                        step.list({step.integer("end", INT64_MAX)})});
}

void roi_align_up_to_16(Step& step) {
  step.set("coordinate_transformation_mode", "output_half_pixel");
}

void roi_align_down_from_16(Step& step) {
  if (step.text("coordinate_transformation_mode") != "output_half_pixel")
    step.refuse({"opset 15 lacks 'half_pixel'"});
  step.drop("coordinate_transformation_mode");
}

void split_up_to_18(Step& step) {
  if (step.input(1) == nullptr) step.set("num_outputs", std::ssize(step.node.outputs));
}

/// The parts had to be equal. From opset 18 on, the last may be shorter.
void split_down_from_18(Step& step) {
  if (step.attribute("num_outputs") == nullptr) return;
  step.drop("num_outputs");
  const std::int64_t count = std::ssize(step.node.outputs), axis = step.integer("axis");
  const std::optional<std::size_t> position = step.facts.axis_of(step.input(0), axis);
  const SymbolicSize size =
      position ? (*step.facts.of(step.input(0)).shape)[*position] : SymbolicSize();
  if (count == 0 || (floor_divide(size, count) * count).is(size)) return;

  // Each length is `part * factors + size * is_last`.
  Integers factors(step.node.outputs.size(), 1), is_last(factors.size());
  factors.back() = 1 - count;
  is_last.back() = 1;
  if (const auto part = floor_divide(size + count - 1, count).number()) {
    for (std::int64_t& length : factors) length *= *part;
    factors.back() += *size.number();
    return step.set_input(1, step.list(factors));
  }
  const Value total = step.size_along(step.input(0), axis);
  const Value part =
      step.add("Div", {step.add("Add", {total, step.list({count - 1})}), step.list({count})});
  step.set_input(1, step.add("Add", {step.add("Mul", {part, step.list(factors)}),
                                     step.add("Mul", {total, step.list(is_last)})}));
}

/// The pads of a pooling node, also those that `auto_pad` stands for. Empty if they are unknown.
Integers pads_of_pooling(Step& step) {
  if (!step.text("auto_pad").starts_with("SAME")) return step.integers("pads");
  const Integers kernel = step.integers("kernel_shape"), strides = step.integers("strides");
  const ValueFacts given = step.facts.of(step.input(0));
  Integers pads(2 * kernel.size());
  for (std::size_t i = 0; i < kernel.size(); ++i) {
    const std::int64_t stride = i < strides.size() ? strides[i] : 1;
    const auto size = given.rank() > i + 2 ? (*given.shape)[i + 2].number() : std::nullopt;
    if (stride < 1 || (stride > 1 && !size)) return {};
    const std::int64_t last_step = (std::max<std::int64_t>(size.value_or(1), 1) - 1) % stride + 1;
    const std::int64_t total = std::max(kernel[i], last_step) - last_step;
    pads[i] = step.text("auto_pad") == "SAME_UPPER" ? total / 2 : total - total / 2;
    pads[i + kernel.size()] = total - pads[i];
  }
  return pads;
}

/// The meaning stays, but ONNX Runtime's kernel for opset 19 and later miscounts padding whose two
/// ends differ. It is right on data that is padded already.
void pad_before_averaging(Step& step) {
  Integers pads = pads_of_pooling(step);
  const auto middle = pads.begin() + std::ssize(pads) / 2;
  if (step.integer("count_include_pad") == 0 || step.integer("ceil_mode") != 0 ||
      std::equal(pads.begin(), middle, middle))
    return;
  pads.insert(middle, 2, 0);
  pads.insert(pads.begin(), 2, 0);
  step.set_input(0, step.add("Pad", {step.input(0), step.list(pads)}));
  step.drop("pads");
  step.drop("auto_pad");
}

void grid_sample_up_to_20(Step& step) {
  const std::string_view mode = step.text("mode", "bilinear");
  step.set("mode", mode.starts_with("bi") ? mode.substr(2) : mode);
}

void grid_sample_down_from_20(Step& step) {
  if (step.rank_of(step.input(0)) != 4) step.refuse({"opset 19 samples only in two dimensions"});
  const std::string_view mode = step.text("mode", "linear");
  step.set("mode", concat({mode == "nearest" ? "" : "bi", mode}));
}

/// Its scale and bias had an entry for each group, and now have one for each channel.
void group_normalization_up_to_21(Step& step) {
  const Value groups = step.list({step.integer("num_groups")});
  const Value in_group = step.add("Div", {step.size_along(step.input(0), 1), groups});
  const Value shape = step.add("Concat", {groups, in_group}, {{"axis", 0}});
  for (const std::size_t i : {1U, 2U}) {
    const Value repeated = step.add("Expand", {step.reshape(step.input(i), {-1, 1}), shape});
    step.set_input(i, step.reshape(repeated, {-1}));
  }
}

void quantize_down_from_21(Step& step) {
  const std::int64_t type = step.integer("output_dtype");
  if (type == TensorProto::UINT8 || step.input(2) != nullptr) return step.drop("output_dtype");
  if (type != TensorProto::INT8 || step.facts.dims_of(step.input(1)) != Integers()) return;
  step.set_input(2, step.out.number(TensorProto::INT8, 0));
  step.drop("output_dtype");
}

/// Before opset 22, rounding up could give a last window that starts in the padding. Runtimes never
/// made that one, but onnx's inference counts it.
void pooling_down_from_22(Step& step) {
  const Integers kernel = step.integers("kernel_shape");
  if (step.integer("ceil_mode") == 0 || step.text("auto_pad", "NOTSET") != "NOTSET") return;
  const ValueFacts given = step.facts.of(step.input(0)),
                   made = step.facts.of(output_of(step.node, 0));
  if (given.rank() != kernel.size() + 2 || made.rank() != given.rank()) return;
  const auto entry = [&](std::string_view name, std::size_t i, std::int64_t otherwise) {
    const Integers list = step.integers(name);
    return SymbolicSize(i < list.size() ? list[i] : otherwise);
  };
  bool loses_window = false, is_as_rounded_down = true;
  for (std::size_t i = 0; i < kernel.size(); ++i) {
    const SymbolicSize stride = entry("strides", i, 1), places = (*made.shape)[i + 2];
    const SymbolicSize room = (*given.shape)[i + 2] + entry("pads", i, 0) +
                              entry("pads", i + kernel.size(), 0) -
                              (SymbolicSize(kernel[i]) - 1) * entry("dilations", i, 1) - 1;
    loses_window |= places.number() && !places.is(floor_divide(room + stride - 1, stride) + 1);
    is_as_rounded_down &= places.is(floor_divide(room, stride) + 1);
  }
  if (!loses_window) return;
  if (!is_as_rounded_down) step.refuse({"opset 21 would give it a further window"});
  step.drop("ceil_mode");
}

void dequantize_down_from_23(Step& step) {
  if (step.integer("output_dtype") == step.facts.of(step.input(1)).element_type)
    step.drop("output_dtype");
}

constexpr std::string_view later_reductions =
    "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd "
    "ReduceSumSquare";

constexpr StepRow step_table[] = {
    {"Pad", 2, pad_up_to_2, nullptr},
    {"Concat", 4, concat_up_to_4, nullptr},
    {"Reshape", 5, list_to_input<"shape", 1>, nullptr},
    {"Cast", 6, cast_up_to_6, nullptr},
    {"Tile", 6, never, nullptr},
    {"Add And Div Equal Greater Less Mul Or Pow Sub Xor", 7, broadcast_up_to_7, nullptr},
    {"BatchNormalization Dropout", 7, drop<"is_test">, nullptr},
    {"Gemm", 7, drop<"broadcast">, nullptr},
    {"GRU LSTM RNN", 7, drop<"output_sequence">, nullptr},
    {"PRelu", 7, prelu_up_to_7, nullptr},

    {"Max Mean Min Sum", 8, nullptr, require_same_shapes},
    {"Constant", 9, nullptr, constant_down_from_9},
    {"Scan", 9, never, never},
    {"Upsample", 9, upsample_up_to_9, upsample_down_from_9},

    // Experiments that were never in an opset, and that runtimes took until one of these.
    {"MeanVarianceNormalization", 9, never, nullptr},
    {"Affine ImageScaler", 10, expand_scaler, nullptr},
    {"DynamicSlice", 10, rename<"Slice">, nullptr},
    {"Crop GivenTensorFill GRUUnit ParametricSoftplus Scale ScaledTanh", 10, never, nullptr},

    {"Dropout", 10, require_one_output, require_one_output},
    {"MaxPool", 10, nullptr, drop_plain_dilations},
    {"Resize", 10, nullptr, resize_to_upsample},
    {"Slice", 10,
     in_turn<list_to_input<"starts", 1>, list_to_input<"ends", 2>, list_to_input<"axes", 3>>,
     slice_down_from_10},
    {"TopK", 10, top_k_up_to_10, top_k_down_from_10},
    {"Upsample", 10, upsample_to_resize, nullptr},

    {"ArgMax ArgMin Compress Concat Flatten Gather Hardmax LogSoftmax OneHot Slice Softmax Split "
     "Squeeze TopK Unsqueeze",
     11, nullptr, count_axes_from_start},
    {reducing_operators, 11, nullptr, count_axes_from_start},
    {"Clip", 11, in_turn<scalar_to_input<"min", 1>, scalar_to_input<"max", 2>>, clip_down_from_11},
    {"Gemm", 11, nullptr, gemm_down_from_11},
    {"If", 11, nullptr, require_alike_branches},
    {"Pad", 11, in_turn<list_to_input<"pads", 1>, scalar_to_input<"value", 2>>, pad_down_from_11},
    {"Resize", 11, resize_up_to_11, resize_down_from_11},
    {"Scatter", 11, rename<"ScatterElements">, nullptr},
    {"ScatterElements", 11, nullptr, in_turn<count_axes_from_start, rename<"Scatter">>},

    {"Celu", 12, nullptr, expand_celu},
    {"Constant", 12, nullptr, constant_down_from_12},
    {"Dropout", 12, drop<"ratio">, dropout_down_from_12},
    {"GreaterOrEqual LessOrEqual", 12, nullptr, expand_comparison},
    {"Max Min", 12, nullptr, extreme_down_from_12},
    {"Pow", 12, nullptr, pow_down_from_12},

    {"DequantizeLinear QuantizeLinear", 13, nullptr, require_one_scale},
    {"Hardmax LogSoftmax Softmax", 13, softmax_up_to_13, softmax_down_from_13},
    {"ReduceSum", 13, list_to_input<"axes", 1>, reduction_down},
    {"Resize", 13,
     in_turn<refuse_values<"coordinate_transformation_mode", "tf_half_pixel_for_nn">,
             resize_up_to_13>,
     resize_down_from_13},
    {"Split", 13, list_to_input<"split", 1>, list_to_attribute<"split", 1>},
    {"Squeeze Unsqueeze", 13, list_to_input<"axes", 1>, list_to_attribute<"axes", 1>},

    {"BatchNormalization", 14, require_one_output, require_one_output},
    {"HardSwish", 14, nullptr, expand_hard_swish},
    {"Reshape", 14, nullptr, reshape_down_from_14},
    {"Trilu", 14, nullptr, expand_trilu},
    {"CastLike", 15, nullptr, expand_cast_like},
    {"Shape", 15, nullptr, shape_down_from_15},
    {"RoiAlign", 16, roi_align_up_to_16, roi_align_down_from_16},
    {"LayerNormalization", 17, nullptr, expand_layer_normalization},

    {"GroupNormalization", 18, nullptr, expand_group_normalization},
    {"LpPool", 18, nullptr, drop_plain_dilations},
    {"Mish", 18, nullptr, expand_mish},
    {"Pad", 18, nullptr, pad_down_from_18},
    {later_reductions, 18, list_to_input<"axes", 1>, reduction_down},
    {"Resize", 18, nullptr, resize_down_from_18},
    {"ScatterElements ScatterND", 18, nullptr, refuse_values<"reduction", "max min">},
    {"Split", 18, split_up_to_18, split_down_from_18},

    {"AveragePool", 19, pad_before_averaging, drop_plain_dilations},
    {"Cast CastLike QuantizeLinear", 19, nullptr, drop<"saturate">},  // Only for the new types.
    {"Pad", 19, nullptr, refuse_values<"mode", "wrap">},
    {"Resize", 19, nullptr,
     refuse_values<"coordinate_transformation_mode", "half_pixel_symmetric">},

    {"DFT", 20, dft_up_to_20, dft_down_from_20},
    {"Gelu", 20, nullptr, expand_gelu},
    {"GridSample", 20, grid_sample_up_to_20, grid_sample_down_from_20},
    {"GroupNormalization", 21, group_normalization_up_to_21, expand_group_normalization},
    {"QuantizeLinear", 21, nullptr, quantize_down_from_21},
    {"AveragePool LpPool MaxPool", 22, nullptr, pooling_down_from_22},

    {"Attention", 23, nullptr, expand_attention},
    {"DequantizeLinear", 23, nullptr, dequantize_down_from_23},
    {"RMSNormalization", 23, nullptr, expand_rms_normalization},
    {"RotaryEmbedding", 23, nullptr, expand_rotary_embedding},
    {"Cast CastLike", 24, nullptr, drop<"round_mode">},  // Likewise.
    {"Swish", 24, nullptr, expand_swish},
};

}  // namespace

const StepRow* find_step_row(std::string_view op_type, std::int64_t opset) {
  for (const StepRow& row : step_table) {
    if (row.opset == opset && has_word(row.operators, op_type)) return &row;
  }
  return nullptr;
}

}  // namespace onnxwire::conversion
