// Attention in its several forms.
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

void infer_group_query_attention(Call& call) {
  const Size count = call.int_attribute("num_heads");
  const Size shared = call.int_attribute("kv_num_heads");
  // Without keys, the queries have them and the values packed in.
  const Sizes x = call.dims(0, 3);
  const Size size =
      divide_evenly(call, x[2], call.has(1) ? count : count + 2 * shared, "the hidden size");
  const Heads q = {x[0], count, x[1], size};
  call.set_dims(0, {q.batch, q.length, count * size});

  // A cache may be a buffer that is longer than the sequence, and is then updated in place.
  const Size total = call.integer(6);
  const Sizes past = call.has(3) ? call.dims(3, 4) : Sizes{{}, {}, 0, size};
  const Size kept = larger_of(past[2], total);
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

constexpr RuleRow attention_table[] = {
    {"Attention", infer_attention},
    {"FlexAttention", infer_attention, "ai.onnx.preview"},
    {"LinearAttention", infer_linear_attention},
    {"RotaryEmbedding", keep_first_shape},
    {"RotaryEmbedding", keep_first_shape, microsoft_domain},
    {"GroupQueryAttention", infer_group_query_attention, microsoft_domain},
    {"MultiHeadAttention", infer_multi_head_attention, microsoft_domain},
};

}  // namespace

std::span<const RuleRow> attention_rules() { return attention_table; }

}  // namespace onnxwire::detail::inference
