// Operators that resample images, or pick regions of them.
#include <algorithm>
#include <cmath>

#include "shape/inference/engine.hpp"
#include "shape/rules/elements.hpp"
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

/// `scale` is an element of a FLOAT tensor.
Size scaled_size(const Size& size, const Size& scale) {
  const Size real = cast_element(size, TensorProto::INT64, TensorProto::FLOAT);
  const Size product = combine_elements(Operation::multiply, real, scale, TensorProto::FLOAT);
  const Size scaled =
      cast_element(round_element(product, false), TensorProto::FLOAT, TensorProto::INT64);
  return real_of_element(scale) == 1.0 ? size : scaled;
}

/// Scales all the axes alike, as far as `wanted` allows.
Sizes with_aspect_ratio(const Sizes& given, const Sizes& wanted, bool not_larger) {
  const std::optional<Numbers> from = numbers_in(given);
  const std::optional<Numbers> to = numbers_in(wanted);
  Sizes sizes(given.size());
  if (!from || !to || std::count(from->begin(), from->end(), 0) != 0) return sizes;
  float scale = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const float next = static_cast<float>((*to)[i]) / static_cast<float>((*from)[i]);
    scale = i == 0 ? next : not_larger ? std::min(scale, next) : std::max(scale, next);
  }
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    sizes[i] = cast_element(element_of_real(std::round(scale * static_cast<float>((*from)[i]))),
                            TensorProto::FLOAT, TensorProto::INT64);
  }
  return sizes;
}

/// Replaces the sizes of the axes that the attribute `axes` lists, or of all. `resize` takes those
/// sizes and `entries`, which has one for each.
template <class Resize>
void resize_axes(Call& call, const std::optional<Sizes>& entries, Resize resize) {
  const bool has_axes = call.attribute("axes") != nullptr;
  std::optional<Sizes> shape = call.shape_from(0, 1);
  if (!shape && !has_axes && entries && !entries->empty()) shape = Sizes(entries->size());
  if (!shape) return;
  const auto axes = call.axes(
      has_axes ? call.ints_attribute("axes") : first_integers(shape->size()), shape->size());
  if (!axes) return;
  if (entries && entries->size() != axes->size())
    return call.fail({"it has ", entries->size(), " sizes or scales for ", axes->size(), " axes"});
  Sizes sizes;
  for (const std::size_t axis : *axes) sizes.push_back((*shape)[axis]);
  sizes = resize(sizes, entries.value_or(Sizes(axes->size())));
  for (std::size_t i = 0; i < axes->size(); ++i) (*shape)[(*axes)[i]] = sizes[i];
  call.set_shape(0, shape);
}

void resize_by_scales(Call& call, const std::optional<Sizes>& scales) {
  resize_axes(call, scales, [](Sizes sizes, const Sizes& by) {
    std::transform(sizes.begin(), sizes.end(), by.begin(), sizes.begin(), scaled_size);
    return sizes;
  });
}

void infer_resize(Call& call) {
  if (call.version() == 10) return resize_by_scales(call, call.elements(1));
  // An empty tensor stands for one that is left out.
  const auto is_absent = [&](std::size_t i) {
    return !call.has(i) || count_of_elements(call.input(i)) == 0U;
  };
  if (is_absent(2) && is_absent(3)) return call.fail({"it needs scales or sizes"});
  if (is_absent(3)) {
    // Runtimes disagree on whether the region that is cropped changes the size.
    const bool crops =
        call.text_attribute("coordinate_transformation_mode") == "tf_crop_and_resize";
    return resize_by_scales(call, crops ? std::nullopt : call.elements(2));
  }
  const std::string_view policy = call.text_attribute("keep_aspect_ratio_policy");
  resize_axes(call, call.integers(3), [&](const Sizes& given, const Sizes& wanted) {
    return policy.starts_with("not_") ? with_aspect_ratio(given, wanted, policy == "not_larger")
                                      : wanted;
  });
  if (const auto& shape = call.output(0).shape)
    call.engine.log_target(call, SizeLog::Target::Kind::resize, *shape);
}

void infer_upsample(Call& call) {
  if (call.version() >= 9) return resize_by_scales(call, call.elements(1));
  Sizes scales;
  if (const AttributeProto* all = call.attribute("scales")) {
    if (all->floats().size() > highest_rank) return;
    for (const float scale : all->floats()) scales.push_back(element_of_real(scale));
  } else {
    scales.assign(2, element_of_real(1));
    for (const char* name : {"height_scale", "width_scale"})
      scales.push_back(element_of_real(call.attribute(name)->f()));
  }
  resize_by_scales(call, scales);
}

void infer_center_crop_pad(Call& call) {
  resize_axes(call, call.integers(1), [](const Sizes&, const Sizes& wanted) { return wanted; });
}

void infer_grid_sample(Call& call) {
  std::optional<Sizes> ranked = call.shape_from(0, 3);
  if (!ranked) ranked = call.shape_from(1, 3);
  if (!ranked) return;
  const Sizes x = call.dims(0, ranked->size());
  const Sizes grid = call.dims(1, ranked->size());
  call.agree(grid.back(), size_of(grid.size() - 2), "the grid's coordinates and axes");
  call.set_shape(0, joined({Sizes{call.agree(x[0], grid[0], "the batch sizes"), x[1]},
                            part_of(grid, 1, grid.size() - 1)}));
}

void infer_affine_grid(Call& call) {
  const std::optional<Sizes> size = call.integers(1);
  if (!size) return;
  if (size->size() != 4 && size->size() != 5) return call.fail({"'size' needs 4 or 5 entries"});
  call.set_shape(0, joined({Sizes{better_of(size->front(), call.dims(0, 3)[0])},
                            part_of(*size, 2, size->size()), Sizes{size_of(size->size() - 2)}}));
}

void infer_roi_align(Call& call) {
  call.set_dims(0, {call.agree(call.dims(1, 2)[0], call.dims(2, 1)[0], "the numbers of regions"),
                    call.dims(0, 4)[1], call.int_attribute("output_height"),
                    call.int_attribute("output_width")});
}

void infer_max_roi_pool(Call& call) {
  const Sizes pooled = call.ints_attribute("pooled_shape").value_or(Sizes());
  call.set_shape(0,
                 joined({Sizes{call.dims(1, 2)[0], call.dims(0, pooled.size() + 2)[1]}, pooled}));
}

void infer_microsoft_grid_sample(Call& call) {
  call.set_type(0, call.input(0).element_type);
  infer_grid_sample(call);
}

void infer_crop_and_resize(Call& call) {
  Sizes crop = call.integers(3).value_or(Sizes(2));
  if (crop.size() != 2) return call.fail({"'crop_size' needs 2 entries"});
  call.set_dims(0, {call.dims(1, 2)[0], call.dims(0, 4)[1], crop[0], crop[1]});
}

void infer_blocked_upsample(Call& call) {
  resize_axes(call, call.ints_attribute("scales"), [](Sizes sizes, const Sizes& by) {
    std::transform(sizes.begin(), sizes.end(), by.begin(), sizes.begin(), std::multiplies<>());
    return sizes;
  });
}

void infer_non_max_suppression(Call& call) { call.set_dims(0, {{}, 3}); }

void infer_image_decoder(Call& call) {
  call.set_dims(0, {{}, {}, call.text_attribute("pixel_format") == "Grayscale" ? 1 : 3});
}

constexpr RuleRow image_table[] = {
    {"Resize", infer_resize, "", Unaffected::rank},
    {"Upsample", infer_upsample},
    {"CenterCropPad", infer_center_crop_pad},
    {"GridSample", infer_grid_sample},
    {"AffineGrid", infer_affine_grid},
    {"RoiAlign", infer_roi_align},
    {"MaxRoiPool", infer_max_roi_pool},
    {"NonMaxSuppression", infer_non_max_suppression},
    {"ImageDecoder", infer_image_decoder},
    {"GridSample", infer_microsoft_grid_sample, microsoft_domain},
    {"CropAndResize", infer_crop_and_resize, microsoft_domain},
    {"Upsample", infer_blocked_upsample, blocked_domain},
    {"GridSample", channels_last<infer_grid_sample>, channels_last_domain},
};

}  // namespace

std::span<const RuleRow> image_rules() { return image_table; }

}  // namespace onnxwire::detail::inference
