// Attention in its several forms.
R"cases(
given float[b, 4, s, 8] q, float[b, 2, t, 8] k, float[b, 2, t, 6] v, float[b, 2, p, 8] pk,
      float[b, 2, p, 6] pv, float[] any
y = Attention(q, k, v) -> float[b, 4, s, 6]; multiply-adds b * 4 * s * t * (8 + 6)
y, nk, nv, qk = Attention(q, k, v, "", pk, pv)
  -> float[b, 4, s, 6]; float[b, 2, p + t, 8]; float[b, 2, p + t, 6]; float[b, 4, s, p + t]
y = Attention(any, k, v) -> float[]
y = Attention(q, k, any) -> float[b, 4, s, ?]
y = Attention(q, v, v) -> error: the head sizes of the queries and the keys
y = ai.onnx.preview.FlexAttention(q, k, v) -> float[b, 4, s, 6]

given float[b, s, 32] q, float[b, t, 16] k, float[b, t, 12] v, float[b, 2, p, 8] pk,
      float[b, 2, p, 6] pv, float[b, 3, 16] k3, float[b, 5, 12] v5, float[b, s] flat
y, nk, nv = Attention<q_num_heads = 4, kv_num_heads = 2>(q, k, v, "", pk, pv)
  -> float[b, s, 24]; float[b, 2, p + t, 8]; float[b, 2, p + t, 6]
y = Attention<q_num_heads = 5, kv_num_heads = 2>(q, k, v) -> error: 32, cannot be divided by 5
y = Attention<q_num_heads = 4, kv_num_heads = 2>(q, k3, v5) -> error: the lengths of the keys
y = Attention<q_num_heads = 4, kv_num_heads = 2>(flat, k, v) -> error: rank

given float[b, s, 32] q, float[b, s, 16] k, float[b, s, 12] v, float16[b, 2, 8, 6] past
y, state = LinearAttention<q_num_heads = 4, kv_num_heads = 2, update_rule = "linear">(q, k, v)
  -> float[b, s, 24]; float[b, 2, 8, 6]; multiply-adds b * s * (2 + 4) * 8 * 6
y, state = LinearAttention<q_num_heads = 4, kv_num_heads = 2, update_rule = "linear">(q, k, v, past)
  -> float[b, s, 24]; float16[b, 2, 8, 6]

given float[b, 4, s, 8] x, float[64, 4] angles, int64[b, s] ids
y = RotaryEmbedding(x, angles, angles, ids) -> float[b, 4, s, 8]
y = com.microsoft.RotaryEmbedding(x, ids, angles, angles) -> float[b, 4, s, 8]

given float[b, s, 32] q, float[b, s, 16] k, float[b, s, 64] packed, float[b, 2, p, 8] past,
      int32[b] lengths, int32 total
l = Shape<start = 1, end = 2>(q) m = Shape<start = 2, end = 3>(past) n = Add(l, m) all = Cast<to = 6>(n)
  y, nk, nv = com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2>(q, k, k, past, past, lengths, all)
  -> float[b, s, 32]; float[b, 2, p + s, 8]; float[b, 2, p + s, 8]
l = Shape<start = 1, end = 2>(q) all = Cast<to = 6>(l)
  y, nk, nv = com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2>(packed, "", "", "", "", lengths, all)
  -> float[b, s, 32]; float[b, 2, s, 8]; float[b, 2, s, 8]; multiply-adds b * 4 * s * s * 16
# The cache may be a buffer that is longer than the sequence.
y, nk, nv = com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2>(q, k, k, past, past, lengths, total)
  -> float[b, s, 32]; float[b, 2, ?n, 8]; float[b, 2, ?n, 8]
y, nk, nv = com.microsoft.GroupQueryAttention<num_heads = 3, kv_num_heads = 1>(q, k, k, "", "", lengths, total)
  -> error: 32, cannot be divided by 3

given float[b, s, 16] q, float[b, t, 16] k, float[b, t, 12] v, float[b, 2, p, 8] past,
      float[b, s, 2, 3, 8] qkv, float[b, t, 2, 2, 8] kv, int32[1] used
y = com.microsoft.MultiHeadAttention<num_heads = 2>(q, k, v) -> float[b, s, 12]
y = com.microsoft.MultiHeadAttention<num_heads = 2>(qkv) -> float[b, s, 16]
y = com.microsoft.MultiHeadAttention<num_heads = 2>(q, kv) -> float[b, s, 16]
y = com.microsoft.MultiHeadAttention<num_heads = 2>(q, past, past) -> float[b, s, 16]
y, nk, nv, qk = com.microsoft.MultiHeadAttention<num_heads = 2>(q, k, k, "", "", "", past, past)
  -> float[b, s, 16]; float[b, 2, p + t, 8]; float[b, 2, p + t, 8]; float[b, 2, s, p + t]
y, nk, nv = com.microsoft.MultiHeadAttention<num_heads = 2>(q, k, k, "", "", "", past, past, used)
  -> float[b, s, 16]; float[b, 2, p, 8]; float[b, 2, p, 8]
given float[b, s, 32] x, float[b, s, 16] fewer, float[b, 2, p, 8] cache, int32[b] lengths, int32 total, int64[b, s] places,
      float16[t, 64] tokens, float16[c, 16, 2, 8] pages, float16[t, 4, 3, 8] packed, float16[b, 4, s, 8] heads,
      float[b, 4, p, 8] full
y = Attention<q_num_heads = 4, kv_num_heads = 2, left_window_size = 5>(x, fewer, fewer) -> float[b, s, 32]
y = com.microsoft.MRotaryEmbedding<mrope_section = [1, 1, 2]>(x, places, cache, cache) -> float[b, s, 32]
y, z = com.microsoft.GemmaRotaryEmbedding(x, heads, heads, heads, heads) -> float16[b, 4, s, 8]; float16[b, 4, s, 8]
y, state = com.microsoft.LinearAttention<q_num_heads = 2, kv_num_heads = 4>(fewer, fewer, x) -> float[b, s, 32]; float[b, 4, 8, 8]
y, k, v = com.microsoft.SparseAttention<num_heads = 4, kv_num_heads = 2, sparse_block_size = 16>
  (x, fewer, fewer, cache, cache, lengths, lengths, total, lengths) -> float[b, s, 32]; float[b, 2, p, 8]; float[b, 2, p, 8]
y, k = com.microsoft.PagedAttention<num_heads = 4, kv_num_heads = 2>(tokens, "", "", pages, pages, lengths, lengths, lengths)
  -> float16[t, 32]; float16[c, 16, 2, 8]
y = com.microsoft.PagedAttention<num_heads = 4, kv_num_heads = 1, kv_cache_layout = "LATENT", v_head_size = 12>
  (tokens, tokens, "", pages, "", lengths, lengths, lengths) -> float16[t, 48]
y = com.microsoft.PackedMultiHeadAttention<num_heads = 4>(packed, "", "", "", lengths, lengths) -> float16[t, 32]
y, k = com.microsoft.DecoderMaskedMultiHeadAttention<num_heads = 4>(x, x, x, "", "", full, full, total)
  -> float[b, s, 32]; float[b, 4, p, 8]
y, k = com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2, sliding_window_cache = 1>
  (x, fewer, fewer, cache, cache, lengths, total) -> float[b, s, 32]; float[b, 2, p, 8]
y, k = com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2, novel = 1>(x, fewer, fewer, cache, cache, lengths, total)
  -> float[b, s, ?]; float[]; warning: no attribute 'novel'
given float16[t, 2, 16] q, float16[t, 4, 8] v, int32[c] ends, float16[b, s, 2, 16] batched
y, state, update = com.microsoft.GatedDeltaNet<state_update_capacity = 5>(q, q, v, ends)
  -> float16[t, 4, 8]; float[c - 1, 4, 8, 16]; float[c - 1, 340]; multiply-adds t * 1024
y, state = com.microsoft.GatedDeltaNet(batched, batched, batched) -> float16[b, s, 2, 16]; float[b, 2, 16, 16]
)cases"
