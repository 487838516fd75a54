// Activations, normalisations and other newer operators, written as older ones.
#include <numbers>
#include <numeric>

#include "pass/opset/step.hpp"

namespace onnxwire::conversion {
namespace {

Value times(Step& step, Value value, double factor) {
  return step.add("Mul", {value, step.number(value, factor)});
}

Value plus(Step& step, Value value, double term) {
  return step.add("Add", {value, step.number(value, term)});
}

/// From the attribute `axis` to the last.
Integers normalized_axes(Step& step) {
  std::int64_t axis = step.integer("axis", -1);
  if (axis >= 0) axis -= step.rank_of(step.input(0));
  if (axis >= 0 || axis < -64) step.refuse({"its axis is out of range"});
  Integers axes(step.refusal.empty() ? static_cast<std::size_t>(-axis) : 1);
  std::iota(axes.begin(), axes.end(), -std::ssize(axes));
  return axes;
}

/// The data in the type of the statistics, which is never made less exact than it is.
Value stashed(Step& step, Value data) {
  const std::int32_t own = step.type_of(step.input(0));
  const bool is_double =
      own == TensorProto::DOUBLE || step.integer("stash_type") == TensorProto::DOUBLE;
  return step.cast(data, is_double ? TensorProto::DOUBLE : TensorProto::FLOAT);
}

/// The root of the mean square, with the attribute `epsilon` under the root.
Value deviation_of(Step& step, Value data, const Integers& axes) {
  const Value squares = step.add("Pow", {data, step.number(data, 2)});
  const Value mean = step.add_with_axes("ReduceMean", squares, axes);
  return step.add("Sqrt", {plus(step, mean, step.real("epsilon", 1e-5F))});
}

}  // namespace

void expand_cast_like(Step& step) {
  const std::int32_t type = step.facts.of(step.input(1)).element_type;
  if (type == 0) step.refuse({"the type that it casts to is unknown"});
  step.become("Cast", {step.input(0)}, {{"to", type}});
}

void expand_celu(Step& step) {
  const Value data = step.input(0), alpha = step.number(data, step.real("alpha", 1));
  if (step.real("alpha", 1) <= 0) step.refuse({"its 'alpha' is not positive"});
  step.give(0, step.add("Mul", {step.add("Elu", {step.add("Div", {data, alpha})}), alpha}));
}

void expand_comparison(Step& step) {
  const Values both = {step.input(0), step.input(1)};
  const bool is_greater = step.node.is("GreaterOrEqual");
  // With a NaN, no comparison holds.
  if (element_kind(step.facts.of(both[0]).element_type) == ElementKind::signed_integer)
    return step.become("Not", {step.add(is_greater ? "Less" : "Greater", both)});
  step.become("Or", {step.add(is_greater ? "Greater" : "Less", both), step.add("Equal", both)});
}

void expand_gelu(Step& step) {
  const Value data = step.input(0);
  Value curve = nullptr;
  if (step.text("approximate") == "tanh") {
    const Value cubes = step.add("Pow", {data, step.number(data, 3)});
    const Value sum = step.add("Add", {data, times(step, cubes, 0.044715)});
    curve = step.add("Tanh", {times(step, sum, std::numbers::sqrt2 * std::numbers::inv_sqrtpi)});
  } else {
    curve = step.add("Erf", {step.add("Div", {data, step.number(data, std::numbers::sqrt2)})});
  }
  step.give(0, times(step, step.add("Mul", {data, plus(step, curve, 1)}), 0.5));
}

void expand_hard_swish(Step& step) {
  const Value gate =
      step.add("HardSigmoid", {step.input(0)}, {{"alpha", 1.0F / 6}, {"beta", 0.5F}});
  step.become("Mul", {step.input(0), gate});
}

void expand_mish(Step& step) {
  step.become("Mul", {step.input(0), step.add("Tanh", {step.add("Softplus", {step.input(0)})})});
}

/// An ImageScaler has a bias for each channel, and an Affine one for all.
void expand_scaler(Step& step) {
  const Value data = step.input(0);
  const Value scaled = times(step, data, step.real(step.node.is("Affine") ? "alpha" : "scale", 1));
  const AttributeProto* bias = step.attribute("bias");
  if (bias == nullptr) return step.give(0, plus(step, scaled, step.real("beta")));
  const Value listed = float_list(step, {bias->floats().begin(), bias->floats().end()});
  step.become("Add", {scaled, step.reshape(step.cast(listed, step.type_of(data)), {-1, 1, 1})});
}

void expand_swish(Step& step) {
  const Value data = step.input(0);
  const float alpha = step.real("alpha", 1);
  step.become("Mul", {data, step.add("Sigmoid", {alpha == 1 ? data : times(step, data, alpha)})});
}

void expand_layer_normalization(Step& step) {
  const Integers axes = normalized_axes(step);
  const Value data = stashed(step, step.input(0));
  const Value mean = step.add_with_axes("ReduceMean", data, axes);
  const Value centred = step.add("Sub", {data, mean});
  const Value deviation = deviation_of(step, centred, axes);
  const Value normal =
      step.cast(step.add("Div", {centred, deviation}), step.type_of(step.input(0)));
  const Value scaled = step.add("Mul", {normal, step.input(1)});
  step.give(0, step.input(2) != nullptr ? step.add("Add", {scaled, step.input(2)}) : scaled);
  const auto stash_type = static_cast<std::int32_t>(step.integer("stash_type", TensorProto::FLOAT));
  if (step.is_used(1)) step.give(1, step.cast(mean, stash_type));
  if (step.is_used(2)) step.give(2, step.cast(step.add("Reciprocal", {deviation}), stash_type));
}

void expand_rms_normalization(Step& step) {
  const Value data = stashed(step, step.input(0));
  const Value normal = step.add("Div", {data, deviation_of(step, data, normalized_axes(step))});
  step.give(0, step.add("Mul", {step.cast(normal, step.type_of(step.input(1))), step.input(1)}));
}

/// The scale and bias have an entry for each group until opset 21, and then one for each channel.
void expand_group_normalization(Step& step) {
  const Value data = step.input(0);
  const std::int64_t groups = step.integer("num_groups");
  const Value in_group = step.add("Div", {step.size_along(data, 1), step.list({groups})});
  const Value shape =
      step.add("Concat", {step.list({0, groups}), in_group, step.list({-1})}, {{"axis", 0}});
  const Value grouped = stashed(step, step.add("Reshape", {data, shape}));
  const Value centred =
      step.add("Sub", {grouped, step.add_with_axes("ReduceMean", grouped, {2, 3})});
  Value result = step.cast(step.add("Div", {centred, deviation_of(step, centred, {2, 3})}),
                           step.type_of(data));
  result = step.add("Mul", {result, step.reshape(step.input(1), {groups, -1, 1})});
  result = step.add("Add", {result, step.reshape(step.input(2), {groups, -1, 1})});
  step.become("Reshape", {result, step.add("Shape", {data})});
}

void expand_trilu(Step& step) {
  const Value data = step.input(0);
  const auto positions_along = [&](std::int64_t axis) {
    const Value size = step.add_with_axes("Squeeze", step.size_along(data, axis), {0});
    return step.add("Range", {step.out.integer(0), size, step.out.integer(1)});
  };
  const Value rows = step.add_with_axes("Unsqueeze", positions_along(-2), {1});
  const Value diagonals = step.add("Sub", {positions_along(-1), rows});
  const Value first = step.input(1) != nullptr ? step.input(1) : step.out.integer(0);
  const Value is_dropped =
      step.add(step.integer("upper", 1) != 0 ? "Less" : "Greater", {diagonals, first});
  if (step.type_of(data) == TensorProto::BOOL)
    return step.become("And", {data, step.add("Not", {is_dropped})});
  step.become("Where", {is_dropped, step.number(data, 0), data});
}

}  // namespace onnxwire::conversion
