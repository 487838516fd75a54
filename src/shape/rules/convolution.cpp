// Operators that slide a window over the axes after the batch and the channels.
#include <algorithm>

#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

/// A list attribute of `count` entries, which are `otherwise` if it is left out.
Sizes window_list(Call& call, std::string_view name, std::size_t count, const Size& otherwise,
                  std::int64_t least) {
  Sizes given = call.ints_attribute(name).value_or(Sizes());
  for (const Size& entry : given) {
    if (is_above(least, entry)) call.fail({"'", name, "' has ", size_words(entry)});
  }
  if (given.size() == count) return given;
  if (!given.empty()) call.fail({"'", name, "' has ", given.size(), " entries, but needs ", count});
  return Sizes(count, otherwise);
}

class Window {
 public:
  /// `kernel` is what the inputs say of it, with a size for each axis.
  Window(Call& call, SizeSpan kernel)
      : sizes(window_list(call, "kernel_shape", kernel.size(), {}, 1)),
        call_(call),
        strides_(window_list(call, "strides", kernel.size(), 1, 1)),
        dilations_(window_list(call, "dilations", kernel.size(), 1, 1)),
        pads_(window_list(call, "pads", 2 * kernel.size(), 0, 0)),
        rounds_up_(call.int_attribute("ceil_mode") != 0) {
    for (std::size_t i = 0; i < kernel.size(); ++i)
      sizes[i] = call.agree(sizes[i], kernel[i], "'kernel_shape' and the weights");
    const std::string_view mode = call.text_attribute("auto_pad");
    if (!mode.empty() && mode != "NOTSET" && mode != "VALID" && mode != "SAME_UPPER" &&
        mode != "SAME_LOWER")
      call.fail({"'auto_pad' cannot be ", quoted_name(mode)});
    keeps_size_ = mode.starts_with("SAME");
    if (mode == "VALID") pads_.assign(pads_.size(), 0);
  }

  enum class Use { convolution, pooling };

  /// How many places it has along an axis of this size.
  Size places(std::size_t axis, const Size& size, Use use) const {
    const Size& stride = strides_[axis];
    // ONNX Runtime pads a pooling as if it had no dilation, and the specification does not.
    if (keeps_size_ && use == Use::pooling && !dilations_[axis].is(1)) return {};
    if (keeps_size_) return ceil_divide(size, stride);
    const Size room = size + padding(axis) - reach(axis);
    // Runtimes disagree on a window that overhangs by less than a stride.
    if (is_above(0, room) && is_above(room + stride, 0) && !rounds_up_) return {};
    if (!rounds_up_ && use == Use::pooling) return pooling_places(size, room, stride);
    // A convolution may overhang in the same way, even where its axis is empty.
    if (!rounds_up_ && call_.assumes_nothing()) return pooling_places(size + 1, room, stride);
    if (!rounds_up_) {
      call_.assume_not_negative(room);
      return floor_divide(room, stride) + 1;
    }
    // No place may start in the padding at the end.
    return ceil_divide(smaller_of(room + stride, size + pads_[axis]), stride);
  }

  /// The size that has so many places.
  Size extent(std::size_t axis, const Size& places, const Size& extra) const {
    const Size unpadded = (places - 1) * strides_[axis] + reach(axis) + extra;
    return keeps_size_ ? smaller_of(places * strides_[axis], unpadded) : unpadded - padding(axis);
  }

  Sizes sizes;

 private:
  /// `room` is what the window leaves of the padded size. Where that is negative, ONNX Runtime
  /// rounds toward zero, and so runs a pooling that overhangs. It trusts declared sizes when it
  /// reuses buffers, so the expression has to hold there too.
  Size pooling_places(const Size& size, const Size& room, const Size& stride) const {
    call_.assume_not_negative(room + 2 * stride - 1);
    const Size within = floor_divide(room, stride) + 1;
    const Size least_room = room - size + 1;  // An axis that is pooled cannot be empty.
    if (stride.is(1) || is_at_least(least_room, 0)) return within;
    if (is_above(least_room + stride, 0)) return larger_of(within, 1);
    return larger_of(within, smaller_of(ceil_divide(room, stride) + 1, 1));
  }

  Size reach(std::size_t axis) const { return (sizes[axis] - 1) * dilations_[axis] + 1; }
  Size padding(std::size_t axis) const { return pads_[axis] + pads_[axis + sizes.size()]; }

  Call& call_;
  Sizes strides_;
  Sizes dilations_;
  Sizes pads_;
  bool rounds_up_;
  bool keeps_size_ = false;
};

/// From whichever of the data, the weights and `kernel_shape` has one.
std::optional<std::size_t> rank_of_window_input(Call& call, std::size_t weights) {
  for (const std::size_t i : {std::size_t{0}, weights}) {
    if (const auto shape = call.shape_from(i, 3)) return shape->size();
  }
  const std::size_t axes = call.ints_attribute("kernel_shape").value_or(Sizes()).size();
  return axes == 0 || axes > highest_rank ? std::nullopt : std::optional(axes + 2);
}

void infer_conv(Call& call) {
  const auto rank = rank_of_window_input(call, 1);
  if (!rank) return call.count({}, {Size()});
  Sizes shape = call.dims(0, *rank);
  const Sizes w = call.dims(1, *rank);
  const Window window(call, SizeSpan(w).subspan(2));
  call.agree(shape[1], w[1] * call.int_attribute("group"),
             "the channels of the data and the weights");
  call.expect(2, {w[0]});
  shape[1] = w[0];
  for (std::size_t i = 2; i < *rank; ++i) {
    shape[i] = window.places(i - 2, shape[i], Window::Use::convolution);
    if (shape[i].number().value_or(1) < 1) call.fail({"the kernel is larger than the padded data"});
  }
  call.set_shape(0, shape);
  call.count(shape, {w[1], product_of(window.sizes)});
}

void infer_conv_transpose(Call& call) {
  const auto rank = rank_of_window_input(call, 1);
  if (!rank) return call.count({}, {Size()});
  Sizes shape = call.dims(0, *rank);
  const Sizes w = call.dims(1, *rank);
  const Window window(call, SizeSpan(w).subspan(2));
  shape[1] = call.agree(shape[1], w[0], "the channels of the data and the weights");
  call.count(shape, {w[1], product_of(window.sizes)});
  shape[1] = w[1] * call.int_attribute("group");
  call.expect(2, {shape[1]});

  const Sizes extra = window_list(call, "output_padding", *rank - 2, 0, 0);
  const Sizes fixed = call.ints_attribute("output_shape").value_or(Sizes());
  if (!fixed.empty() && fixed.size() != *rank && fixed.size() != *rank - 2)
    return call.fail({"'output_shape' has ", fixed.size(), " entries, but needs ", *rank - 2});
  for (std::size_t i = 2; i < *rank; ++i) {
    shape[i] = fixed.empty() ? window.extent(i - 2, shape[i], extra[i - 2])
                             : fixed[fixed.size() - (*rank - i)];
  }
  call.set_shape(0, shape);
}

/// The last axis is time. ONNX Runtime's form can have more axes, or the channels after time.
void infer_causal_conv(Call& call) {
  keep_first_shape(call);
  const std::int64_t axes = call.int_attribute("ndim", 1);
  if (axes < 1 || axes > 3) return call.fail({"'ndim' must be 1, 2 or 3"});
  const Sizes w = call.dims(1, static_cast<std::size_t>(axes) + 2);
  std::optional<Sizes> state = call.shape_from(0, 3);
  if (!state) return call.count({}, {Size()});
  call.count(*state, {product_of(SizeSpan(w).subspan(2))});
  const Size kept = (w.back() - 1) * call.int_attribute("dilation", 1);
  if (call.int_attribute("channels_last") != 0) {
    (*state)[1] = kept;
  } else {
    state = call.dims(0, w.size());
    (*state)[1] = call.agree((*state)[1], w[0], "the channels of the data and the weights");
    state->back() = kept;
  }
  set_state(call, 1, *state);
}

/// The tokens of all sequences come in one list. The last output has the newest of each.
void infer_causal_conv_of_tokens(Call& call) {
  const Sizes x = call.dims(0, 2), state = call.dims(4, 3);
  call.set_shape(0, x);
  call.set_shape(1, state);
  call.set_dims(2, {state[0], call.int_attribute("state_update_capacity"), x[1]});
  call.count(x, {call.dims(1, 3)[2]});
}

/// Its weights have their channels last too.
void infer_channels_last_conv(Call& call) {
  const ReorderedInput weights(call, 1, put_channels_first);
  run_channels_last(call, infer_conv);
}

/// The channels are padded to whole blocks of 8 or 16, as the processor has them. So only a
/// multiple of 16 surely stays.
void infer_to_blocks(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 3);
  if (!shape) return;
  if (call.int_attribute("channels_last") != 0) put_channels_first(*shape);
  if ((*shape)[1].number().value_or(1) % 16 != 0) (*shape)[1] = {};
  call.set_shape(0, shape);
}

void infer_from_blocks(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 3);
  if (!shape) return;
  shape->erase(shape->begin() + 1);
  shape->insert(call.int_attribute("channels_last") != 0 ? shape->end() : shape->begin() + 1,
                call.int_attribute("channels"));
  call.set_shape(0, shape);
}

void infer_pool(Call& call) {
  const AttributeProto* kernel = call.attribute("kernel_shape");
  if (kernel == nullptr || kernel->ints().empty()) call.fail({"it needs a 'kernel_shape'"});
  const auto rank = rank_of_window_input(call, 0);
  if (!rank) return;
  Sizes shape = call.dims(0, *rank);
  const Window window(call, Sizes(*rank - 2));
  for (std::size_t i = 2; i < *rank; ++i)
    shape[i] = window.places(i - 2, shape[i], Window::Use::pooling);
  call.set_shape(0, shape);
  call.set_shape(1, shape);
}

void infer_global_pool(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 2);
  if (shape) std::fill(shape->begin() + 2, shape->end(), 1);
  call.set_shape(0, shape);
}

void infer_max_unpool(Call& call) {
  const auto rank = rank_of_window_input(call, 1);
  if (!rank) return;
  if (call.has(2)) return call.set_shape(0, call.integers(2).value_or(Sizes(*rank)));
  Sizes shape = call.dims(0, *rank);
  const Window window(call, Sizes(*rank - 2));
  for (std::size_t i = 2; i < *rank; ++i) shape[i] = window.extent(i - 2, shape[i], 0);
  call.set_shape(0, shape);
}

void infer_col2im(Call& call) {
  const Sizes x = call.dims(0, 3);
  const std::optional<Sizes> block = call.integers(2);
  std::optional<Sizes> image = call.integers(1);
  if (!image && block) image = Sizes(block->size());
  if (!image) return;
  const Size channels =
      divide_evenly(call, x[1], block ? product_of(*block) : Size(), "the size of a column");
  call.set_shape(0, joined({Sizes{x[0], channels}, *image}));
}

constexpr Rule infer_quantized_conv = on_inputs<infer_conv, 0, 3, 8>;

constexpr RuleRow convolution_table[] = {
    {"Conv", infer_conv},
    {"ConvInteger", on_inputs<infer_conv, 0, 1>},
    {"DeformConv", on_inputs<infer_conv, 0, 1, 3>},
    {"QLinearConv", infer_quantized_conv},
    {"ConvTranspose", infer_conv_transpose},
    {"CausalConvWithState", infer_causal_conv},
    {"AveragePool LpPool MaxPool", infer_pool},
    {"GlobalAveragePool GlobalLpPool GlobalMaxPool", infer_global_pool},
    {"MaxUnpool", infer_max_unpool},
    {"Col2Im", infer_col2im},

    {"FusedConv", infer_conv, microsoft_domain},
    {"NhwcConv", infer_channels_last_conv, microsoft_domain},
    {"NhwcFusedConv", channels_last<infer_conv>, microsoft_domain},
    {"QLinearConv", channels_by_attribute<infer_quantized_conv>, microsoft_domain},
    {"CausalConvWithState", infer_causal_conv, microsoft_domain, Unaffected::shape},
    {"VarlenCausalConvWithState", infer_causal_conv_of_tokens, microsoft_domain, Unaffected::shape},
    {"MaxpoolWithMask", infer_pool, microsoft_domain},
    {"NhwcMaxPool", channels_last<infer_pool>, microsoft_domain},
    {"QLinearAveragePool", channels_by_attribute<infer_pool>, microsoft_domain},
    {"QLinearGlobalAveragePool", channels_by_attribute<infer_global_pool>, microsoft_domain},

    {"Conv", infer_conv, blocked_domain},
    {"AveragePool MaxPool", infer_pool, blocked_domain},
    {"GlobalAveragePool GlobalMaxPool", infer_global_pool, blocked_domain},
    {"ReorderInput", infer_to_blocks, blocked_domain},
    {"ReorderOutput", infer_from_blocks, blocked_domain},

    {"Conv", channels_last<infer_conv>, channels_last_domain},
    {"QLinearConv", channels_last<infer_quantized_conv>, channels_last_domain},
    {"ConvTranspose", channels_last<infer_conv_transpose>, channels_last_domain},
    {"AveragePool LpPool MaxPool QLinearAveragePool", channels_last<infer_pool>,
     channels_last_domain},
    {"GlobalAveragePool GlobalLpPool GlobalMaxPool", channels_last<infer_global_pool>,
     channels_last_domain},
};

}  // namespace

std::span<const RuleRow> convolution_rules() { return convolution_table; }

}  // namespace onnxwire::detail::inference
