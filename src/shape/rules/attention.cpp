// Attention on queries, keys and values that have been projected.
#include <algorithm>

#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

/// Queries, keys or values.
struct Heads {
  Size batch;
  Size count;
  Size length;
  Size size;
};

/// From [batch, length, count * size] or [batch, count, length, size].
Heads heads_of(Call& call, std::size_t i, const Size& count) {
  if (!call.shape(i)) return {{}, count, {}, {}};
  if (call.shape(i)->size() != 3) {
    const Sizes x = call.dims(i, 4);
    return {x[0], x[1], x[2], x[3]};
  }
  const Sizes x = call.dims(i, 3);
  return {x[0], count, x[1], divide_evenly(call, x[2], count, "the hidden size")};
}

/// Of the scores, and of their product with the values.
void count_attention(Call& call, const Heads& q, const Size& keys, const Size& value_size) {
  call.count({}, {q.batch, q.count, q.length, keys, q.size + value_size});
}

/// Outputs 1 to 3 are the two caches and the scores.
void set_caches(Call& call, const Heads& q, const Heads& k, const Heads& v, const Size& keys) {
  call.set_dims(1, {q.batch, k.count, keys, k.size});
  call.set_dims(2, {q.batch, v.count, keys, v.size});
  call.set_dims(3, {q.batch, q.count, q.length, keys});
}

void infer_attention(Call& call) {
  const auto count_of = [&](std::string_view name) {
    return call.attribute(name) != nullptr ? call.int_attribute(name) : Size();
  };
  Heads q = heads_of(call, 0, count_of("q_num_heads"));
  const Heads k = heads_of(call, 1, count_of("kv_num_heads"));
  const Heads v = heads_of(call, 2, count_of("kv_num_heads"));
  q.size = call.agree(q.size, k.size, "the head sizes of the queries and the keys");
  const Size keys = call.agree(k.length, v.length, "the lengths of the keys and the values") +
                    (call.has(4) ? call.dims(4, 4)[2] : 0);
  if (call.shape(0)) {
    call.set_shape(0, call.shape(0)->size() == 3 ? Sizes{q.batch, q.length, q.count * v.size}
                                                 : Sizes{q.batch, q.count, q.length, v.size});
  }
  set_caches(call, q, k, v, keys);
  count_attention(call, q, keys, v.size);
}

void infer_linear_attention(Call& call) {
  const Heads q = heads_of(call, 0, call.int_attribute("q_num_heads"));
  const Heads k = heads_of(call, 1, call.int_attribute("kv_num_heads"));
  const Heads v = heads_of(call, 2, k.count);
  if (!call.has(3)) call.set_type(1, call.input(0).element_type);
  call.set_dims(0, {q.batch, q.length, q.count * v.size});
  call.set_dims(1, {q.batch, k.count, k.size, v.size});
  call.count({}, {q.batch, q.length, q.count + k.count, k.size, v.size});
}

/// ONNX Runtime's form can have more heads of values than of queries, and fewer of keys.
void infer_linear_attention_of_any_heads(Call& call) {
  const Heads q = heads_of(call, 0, call.int_attribute("q_num_heads"));
  const Heads v = heads_of(call, 2, call.int_attribute("kv_num_heads"));
  const Size count = larger_of(q.count, v.count);
  if (!call.has(3)) call.set_type(1, call.input(0).element_type);
  call.set_dims(0, {q.batch, q.length, count * v.size});
  set_state(call, 1, Sizes{q.batch, v.count, q.size, v.size});
  call.count({}, {q.batch, q.length, count + v.count, q.size, v.size});
}

/// Its inputs are [tokens, count, size] or [batch, length, count, size]. The last output has, for
/// each of the newest tokens, the decays, the keys and the changes of the values.
void infer_gated_delta_net(Call& call) {
  const std::optional<Sizes> q = call.shape_from(0, 3);
  if (!q) return call.count({}, {Size()});
  const std::size_t heads = q->size() - 2;
  const Sizes k = call.dims(1, q->size()), v = call.dims(2, q->size());
  const Sizes tokens = part_of(*q, 0, heads);
  const Size count = larger_of((*q)[heads], v[heads]);
  call.set_shape(0, joined({tokens, Sizes{count, v.back()}}));
  const Size batch = call.has(6)   ? call.dims(6, 4)[0]
                     : call.has(3) ? call.dims(3, 1)[0] - 1
                     : heads == 2  ? tokens[0]
                                   : Size();
  call.set_dims(1, {batch, v[heads], v.back(), q->back()});
  const Size each = v[heads] + k[heads] * k.back() + v[heads] * v.back();
  call.set_dims(2, {batch, each * call.int_attribute("state_update_capacity")});
  call.count(tokens, {count + v[heads], q->back(), v.back()});
}

/// Without keys, the queries have them and the values packed in.
Size size_of_grouped_head(Call& call, const Size& hidden) {
  const Size count = call.int_attribute("num_heads");
  const Size packed = count + Size(call.int_attribute("kv_num_heads")) * 2;
  return divide_evenly(call, hidden, call.has(1) ? count : packed, "the hidden size");
}

/// Inputs 3 and 4 are caches that are updated in place. Which keys count depends on the data.
void keep_caches(Call& call) {
  call.set_shape(1, call.shape(3));
  call.set_shape(2, call.shape(4));
  call.count({}, {Size()});
}

void infer_sparse_attention(Call& call) {
  const Sizes x = call.dims(0, 3);
  call.set_dims(0,
                {x[0], x[1], size_of_grouped_head(call, x[2]) * call.int_attribute("num_heads")});
  keep_caches(call);
}

/// The tokens of all sequences come in one list. A latent cache holds the values within the keys.
void infer_paged_attention(Call& call) {
  const Sizes x = call.dims(0, 2);
  const Size count = call.int_attribute("num_heads");
  const Size narrower = call.int_attribute("v_head_size");
  const bool is_latent = call.text_attribute("kv_cache_layout") == "LATENT";
  call.set_dims(0, {x[0], !is_latent       ? size_of_grouped_head(call, x[1]) * count
                          : narrower.is(0) ? x[1]
                                           : narrower * count});
  keep_caches(call);
}

/// The tokens come in one list too, and the queries may have the keys and values packed in.
void infer_packed_attention(Call& call) {
  if (call.has(2)) {
    call.set_shape(0, call.dims(2, 2));
  } else {
    const Sizes x = call.dims(0, 4);
    call.set_dims(0, {x[0], x[1] * x[3]});
  }
  call.count({}, {Size()});
}

void infer_group_query_attention(Call& call) {
  const Size count = call.int_attribute("num_heads");
  const Size shared = call.int_attribute("kv_num_heads");
  const Sizes x = call.dims(0, 3);
  const Size size = size_of_grouped_head(call, x[2]);
  const Heads q = {x[0], count, x[1], size};
  call.set_dims(0, {q.batch, q.length, count * size});

  // A cache may be a buffer that is longer than the sequence, and is then updated in place.
  const Size total = call.integer(6);
  const Sizes past = call.has(3) ? call.dims(3, 4) : Sizes{{}, {}, 0, size};
  const bool is_window = call.int_attribute("sliding_window_cache") == 1;
  const Size kept = is_window ? past[2] : larger_of(past[2], total);
  const Heads cache = {q.batch, shared, {}, past[3]};
  set_caches(call, q, cache, cache, kept.is_known() ? kept : call.fresh_size());
  call.set_dims(3, {q.batch, q.count, q.length, total});
  for (const std::size_t i : {1U, 2U}) {
    if (!call.has(3)) call.set_type(i, call.input(0).element_type);
  }
  count_attention(call, q, total, size);
}

void infer_multi_head_attention(Call& call) {
  const Size count = call.int_attribute("num_heads");
  // [batch, length, count, 2 or 3, size] has the inputs after it packed in.
  const auto unpacked = [&](std::size_t i) -> std::optional<Heads> {
    if (call.shape(i).value_or(SizeSpan()).size() != 5) return std::nullopt;
    const Sizes x = call.dims(i, 5);
    return Heads{x[0], x[2], x[1], x[4]};
  };
  const Heads q = unpacked(0) ? *unpacked(0) : heads_of(call, 0, count);
  const Heads k = !call.has(1) ? q : unpacked(1) ? *unpacked(1) : heads_of(call, 1, count);
  const Heads v = call.has(2) ? heads_of(call, 2, count) : k;
  call.set_dims(0, {q.batch, q.length, count * v.size});

  const Size past = call.has(6) ? call.dims(6, 4)[2] : 0;
  const bool is_in_place = call.has(8);
  const Size keys = is_in_place ? call.integer(8) + k.length : past + k.length;
  set_caches(call, q, k, v, is_in_place ? past : keys);
  call.set_dims(3, {q.batch, q.count, q.length, keys});
  call.set_type(3, call.input(0).element_type);
  count_attention(call, q, keys, v.size);
}

/// One step of decoding, with caches that are updated in place.
void infer_masked_attention(Call& call) {
  const Sizes x = call.dims(0, 3);
  const Size count = call.int_attribute("num_heads");
  const Size hidden = call.has(1) ? x[2] : divide_evenly(call, x[2], 3, "the hidden size");
  call.set_dims(0, {x[0], x[1], hidden});
  call.set_shape(1, call.shape(5));
  call.set_shape(2, call.shape(6));
  const bool attends_across = call.has(1) && !call.has(5);
  const Size keys = attends_across ? call.dims(1, 4)[2] : call.integer(7) + 1;
  call.set_type(3, call.input(0).element_type);
  call.set_dims(3, {x[0], count, x[1], keys});
  call.count({}, {x[0], x[1], keys, hidden * 2});
}

void infer_gemma_rotary_embedding(Call& call) {
  call.set_shape(0, call.shape(1));
  call.set_shape(1, call.shape(3));
}

constexpr RuleRow attention_table[] = {
    {"Attention", infer_attention, "", Unaffected::all_but_last_size},
    {"FlexAttention", infer_attention, "ai.onnx.preview", Unaffected::all_but_last_size},
    {"LinearAttention", infer_linear_attention, "", Unaffected::all_but_last_size},
    {"RotaryEmbedding", keep_first_shape, "", Unaffected::shape},
    {"MRotaryEmbedding RotaryEmbedding", keep_first_shape, microsoft_domain, Unaffected::shape},
    {"GemmaRotaryEmbedding", infer_gemma_rotary_embedding, microsoft_domain, Unaffected::shape},
    {"LinearAttention", infer_linear_attention_of_any_heads, microsoft_domain,
     Unaffected::all_but_last_size},
    {"GatedDeltaNet", infer_gated_delta_net, microsoft_domain, Unaffected::all_but_last_size},
    {"GroupQueryAttention", infer_group_query_attention, microsoft_domain,
     Unaffected::all_but_last_size},
    {"MultiHeadAttention", infer_multi_head_attention, microsoft_domain,
     Unaffected::all_but_last_size},
    {"DecoderMaskedMultiHeadAttention", infer_masked_attention, microsoft_domain,
     Unaffected::all_but_last_size},
    {"SparseAttention", infer_sparse_attention, microsoft_domain, Unaffected::all_but_last_size},
    {"PagedAttention", infer_paged_attention, microsoft_domain, Unaffected::all_but_last_size},
    {"PackedMultiHeadAttention", infer_packed_attention, microsoft_domain,
     Unaffected::all_but_last_size},
};

}  // namespace

std::span<const RuleRow> attention_rules() { return attention_table; }

}  // namespace onnxwire::detail::inference
