// The steps of Resize, which was Upsample once.
#include <algorithm>

#include "pass/opset/step.hpp"

namespace onnxwire::conversion {
namespace {

constexpr std::string_view coordinates = "coordinate_transformation_mode";

bool only_enlarges(const Step& step, Value scales) {
  const auto reals = constant_reals(step, scales);
  return reals && std::all_of(reals->begin(), reals->end(), [](double one) { return one >= 1; });
}

bool is_nearest(const Step& step) { return step.text("mode", "nearest") == "nearest"; }

/// Makes the draft a Resize of opset 11 that works as the older operators do where they enlarge.
void enlarge_as_before(Step& step, Value data, Value scales) {
  step.set_input(0, data);
  step.set_input(1, float_list(step, {}));
  step.set_input(2, scales);
  step.set(coordinates, "asymmetric");
  if (is_nearest(step)) step.set("nearest_mode", "floor");
}

/// The list, or a computed one, with an entry for every axis. `others` has one for each axis, of
/// which those count that the attribute `axes` leaves out.
Value for_all_axes(Step& step, Value listed, Value others) {
  const Integers axes = step.integers("axes");
  Integers positions(static_cast<std::size_t>(step.rank_of(step.input(0))));
  for (std::size_t i = 0; i < positions.size(); ++i)
    positions[i] = static_cast<std::int64_t>(axes.size() + i);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::optional<std::size_t> axis = step.facts.axis_of(step.input(0), axes[i]);
    if (!axis) step.refuse({"one of its axes is out of range"});
    if (axis) positions[*axis] = static_cast<std::int64_t>(i);
  }
  return step.add("Gather",
                  {step.add("Concat", {listed, others}, {{"axis", 0}}), step.list(positions)});
}

}  // namespace

void upsample_to_resize(Step& step) {
  step.rename_operator("Resize");
  if (step.destination == 10) return;
  step.written_for = 11;
  enlarge_as_before(step, step.input(0), step.input(1));
}

void resize_to_upsample(Step& step) {
  if (!only_enlarges(step, step.input(1))) step.refuse({"opset 9 can only enlarge"});
  step.rename_operator("Upsample");
}

/// In opset 10, the nearest element is the one before where an axis grows, and the one after where
/// it shrinks.
void resize_up_to_11(Step& step) {
  const Value data = step.input(0), scales = step.input(1);
  if (!is_nearest(step) || only_enlarges(step, scales))
    return enlarge_as_before(step, data, scales);
  const Value one = step.out.number(TensorProto::FLOAT, 1);
  const Value shrunk =
      step.add("Resize", {data, float_list(step, {}), step.add("Min", {scales, one})},
               {{coordinates, "asymmetric"}, {"nearest_mode", "ceil"}});
  enlarge_as_before(step, shrunk, step.add("Max", {scales, one}));
}

void resize_down_from_11(Step& step) {
  const std::string_view mode = step.text("mode", "nearest");
  const bool picks_alike =
      mode == "linear" || (mode == "nearest" && step.text("nearest_mode") == "floor" &&
                           only_enlarges(step, step.input(2)));
  if (step.text(coordinates) != "asymmetric" || !picks_alike || step.input(3) != nullptr)
    return step.refuse({"opset 10 cannot resize in that way"});
  step.become("Resize", {step.input(0), step.input(2)}, {{"mode", mode}});
}

void resize_up_to_13(Step& step) {
  if (step.facts.dims_of(step.input(1)) == Integers{0}) step.set_input(1, nullptr);
  if (step.facts.dims_of(step.input(2)) == Integers{0}) step.set_input(2, nullptr);
}

void resize_down_from_13(Step& step) {
  for (const std::size_t i : {1U, 2U}) {
    if (step.input(i) == nullptr) step.set_input(i, float_list(step, {}));
  }
}

void resize_down_from_18(Step& step) {
  if (step.attribute("axes") == nullptr || step.text(coordinates) == "tf_crop_and_resize") return;
  if (step.input(3) != nullptr && step.facts.dims_of(step.input(3)) != Integers{0}) {
    step.set_input(3, for_all_axes(step, step.input(3), step.add("Shape", {step.input(0)})));
  } else {
    const auto rank = static_cast<std::size_t>(step.rank_of(step.input(0)));
    step.set_input(2, for_all_axes(step, step.input(2), float_list(step, std::vector(rank, 1.0F))));
  }
  step.set_input(1, nullptr);
  step.drop("axes");
}

}  // namespace onnxwire::conversion
