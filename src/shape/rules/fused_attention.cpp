// ONNX Runtime's attention that does its own projections, and the operators that prepare its
// inputs.
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

/// Of the queries, the keys and the values. `total` is their sum.
Sizes hidden_sizes(Call& call, const Size& total) {
  Sizes given = call.ints_attribute("qkv_hidden_sizes").value_or(Sizes());
  if (given.size() == 3) return given;
  if (!given.empty()) call.fail({"'qkv_hidden_sizes' needs 3 entries"});
  return Sizes(3, divide_evenly(call, total, 3, "the weights' number of columns"));
}

/// Its inputs are the data, the weights, the cache, and the length of what the cache holds.
void infer_self_attention(Call& call) {
  const Sizes x = call.dims(0, 3);
  const Sizes w = call.dims(1, 2);
  const Sizes hidden = hidden_sizes(call, w[1]);
  const Size count = call.int_attribute("num_heads");
  call.set_dims(0, {x[0], x[1], hidden[2]});

  const Size past = call.has(2) ? call.dims(2, 5)[3] : 0;
  const bool is_in_place = call.has(2) && call.int_attribute("past_present_share_buffer") != 0;
  const Size keys = (is_in_place ? call.integer(3) : past) + x[1];
  call.set_dims(1, {2, x[0], count, is_in_place ? past : keys,
                    hidden[1].is(hidden[2]) ? floor_divide(hidden[1], count) : Size()});
  call.count(x, {w[1]});
  call.count({}, {x[0], x[1], keys, hidden[0] + hidden[2]});
  call.agree(x[2], w[0], "the inner sizes");
}

/// Each of the three projections has its own weights.
void infer_ordered_attention(Call& call) {
  const Sizes x = call.dims(0, 3);
  const Sizes hidden = hidden_sizes(call, x[2] * 3);
  call.set_dims(0, {x[0], x[1], hidden[2]});
  call.count(x, {sum_of(hidden)});
  call.count({}, {x[0], x[1], x[1], hidden[0] + hidden[2]});
}

/// The tokens of all sequences come in one list, and which belong together depends on the data.
void infer_self_attention_of_tokens(Call& call) {
  const Sizes x = call.dims(0, 2);
  const Sizes w = call.dims(1, 2);
  call.set_dims(0, {x[0], hidden_sizes(call, w[1])[2]});
  call.count(x, {w[1]});
  call.count({}, {Size()});
}

/// Which keys count depends on the data.
void infer_attention_by_data(Call& call) {
  keep_first_shape(call);
  call.count({}, {Size()});
}

void infer_remove_padding(Call& call) {
  const Sizes x = call.dims(0, 3);
  call.set_dims(0, {{}, x[2]});
  call.set_dims(1, {x[0], x[1]});
  call.set_dims(2, {x[0] + 1});
  call.set_dims(3, {1});
}

void infer_restore_padding(Call& call) {
  call.set_shape(0, joined({call.dims(1, 2), Sizes{call.dims(0, 2)[1]}}));
}

void infer_position_bias(Call& call) {
  call.set_dims(0, {1, call.dims(0, 2)[1], call.integer(1), call.integer(2)});
}

void infer_gated_position_bias(Call& call) {
  const Sizes x = call.has(6) ? call.dims(6, 2) : call.dims(0, 3);
  call.set_dims(0, {x[0], call.int_attribute("num_heads"), x[1], x[1]});
}

constexpr RuleRow fused_attention_table[] = {
    {"Attention DecoderMaskedSelfAttention", on_inputs<infer_self_attention, 0, 1, 4, 6>,
     microsoft_domain, Unaffected::all_but_last_size},
    {"QAttention", on_inputs<infer_self_attention, 0, 1, 8>, microsoft_domain,
     Unaffected::all_but_last_size},
    {"QOrderedAttention", infer_ordered_attention, microsoft_domain},
    {"PackedAttention", infer_self_attention_of_tokens, microsoft_domain},
    {"DecoderAttention LongformerAttention QOrderedLongformerAttention", infer_attention_by_data,
     microsoft_domain},
    {"RemovePadding", infer_remove_padding, microsoft_domain},
    {"RestorePadding", infer_restore_padding, microsoft_domain},
    {"RelativePositionBias", infer_position_bias, microsoft_domain},
    {"GatedRelativePositionBias", infer_gated_position_bias, microsoft_domain},
};

}  // namespace

std::span<const RuleRow> fused_attention_rules() { return fused_attention_table; }

}  // namespace onnxwire::detail::inference
