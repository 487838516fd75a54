// Normalizations, plain and fused.
#include <algorithm>

#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

/// The inputs after the first have an entry for each channel.
void infer_channel_normalization(Call& call) {
  keep_first_shape(call);
  if (call.int_attribute("spatial", 1) == 0) return;
  const SizeSpan x = call.shape(0).value_or(SizeSpan());
  Size channels = x.size() > 1 ? x[1] : Size();
  for (std::size_t i = 1; i < call.inputs.size(); ++i)
    channels = call.agree(channels, call.dims(i, 1)[0], "the numbers of channels");
  for (std::size_t i = 1; i < call.outputs.size(); ++i) call.set_dims(i, {channels});
}

/// The outputs after the first are statistics.
void infer_layer_normalization(Call& call) {
  keep_first_shape(call);
  std::optional<Sizes> shape = call.shape_from(0, 1);
  const auto axis = shape ? call.axis(call.int_attribute("axis"), shape->size()) : std::nullopt;
  // ONNX Runtime also takes a scale that has one element for each that is normalized, in any shape.
  const Size normalized = axis ? product_of(SizeSpan(*shape).subspan(*axis)) : Size();
  if (call.shape(1) && differ(product_of(*call.shape(1)), normalized))
    expect_to_stretch(call, 1, call.shape(0));
  if (axis) std::fill(shape->begin() + static_cast<std::ptrdiff_t>(*axis), shape->end(), 1);
  for (std::size_t i = 1; i < call.outputs.size(); ++i) {
    call.set_type(i, call.int_attribute("stash_type"));
    call.set_shape(i, shape);
  }
}

void infer_skip_layer_normalization(Call& call) {
  keep_first_shape(call);
  call.set_shape(3, call.shape(0));
  std::optional<Sizes> shape = call.shape_from(0, 1);
  if (!shape) return;
  call.expect(2, {shape->back()});
  shape->back() = 1;
  call.set_shape(1, shape);
  call.set_shape(2, shape);
}

void infer_skip_group_norm(Call& call) {
  keep_first_shape(call);
  call.set_shape(1, call.shape(0));
}

void infer_embed_layer_normalization(Call& call) {
  const Sizes ids = call.dims(0, 2);
  const Sizes shape = {ids[0], ids[1], call.dims(2, 2)[1]};
  call.set_shape(0, shape);
  call.set_dims(1, {ids[0]});
  call.set_shape(2, shape);
}

constexpr RuleRow normalization_table[] = {
    {"BatchNormalization InstanceNormalization", infer_channel_normalization},
    {"LayerNormalization RMSNormalization SimplifiedLayerNormalization", infer_layer_normalization},
    {"GroupNormalization LRN LpNormalization MeanVarianceNormalization", keep_first_shape},
    {"SkipLayerNormalization SkipSimplifiedLayerNormalization", infer_skip_layer_normalization,
     microsoft_domain},
    {"GroupNorm SkipGroupNorm", infer_skip_group_norm, microsoft_domain},
    {"EmbedLayerNormalization QEmbedLayerNormalization", infer_embed_layer_normalization,
     microsoft_domain},
    {"GatedRMSNorm QOrderedLayerNormalization", keep_first_shape, microsoft_domain},
    {"BatchNormalization InstanceNormalization", channels_last<infer_channel_normalization>,
     channels_last_domain},
    {"LRN", keep_first_shape, channels_last_domain},
};

}  // namespace

std::span<const RuleRow> normalization_rules() { return normalization_table; }

}  // namespace onnxwire::detail::inference
