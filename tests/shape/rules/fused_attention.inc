// ONNX Runtime's attention that does its own projections, and the operators around it.
R"cases(
given float[b, s, 8] x, float[8, 24] w, float[8, 22] uneven, float[24] bias, float[2, b, 2, p, 4] past,
      int32 filled, uint8[b, s, 8] bytes, int8[8, 24] narrow, float scale, float[t, 8] tokens, int32[b, s] offsets,
      int32[c] ends, int8[b, s, 8] ordered, int8[8, 8] square, float[32, h] table, bool flag, float16[b, s] half
y, present = com.microsoft.Attention<num_heads = 2>(x, w, bias, "", past)
  -> float[b, s, 8]; float[2, b, 2, p + s, 4]; multiply-adds b * s * 192 + b * s * (p + s) * 16
y = com.microsoft.Attention<num_heads = 2, qkv_hidden_sizes = [8, 8, 6]>(x, uneven) -> float[b, s, 6]
y = com.microsoft.Attention<num_heads = 2>(x, uneven) -> error: cannot be divided by 3
y, present = com.microsoft.Attention|DecoderMaskedSelfAttention<num_heads = 2, past_present_share_buffer = 1>
  (x, w, bias, "", past, "", filled) -> float[b, s, 8]; float[2, b, 2, p, 4]
y, present = com.microsoft.QAttention<num_heads = 2>(bytes, narrow, bias, scale, scale)
  -> float[b, s, 8]; float[2, b, 2, s, 4]
y = com.microsoft.QOrderedAttention<num_heads = 2, order_input = 1, order_weight = 0, order_output = 1>
  (ordered, scale, scale, scale, scale, square, square, square, scale, scale, scale, bias, bias, bias, "", "", scale)
  -> int8[b, s, 8]; multiply-adds b * s * 192 + b * s * s * 16
y = com.microsoft.PackedAttention<num_heads = 2>(tokens, w, bias, offsets, ends) -> float[t, 8]
y = com.microsoft.LongformerAttention<num_heads = 2, window = 4>(x, w, bias, x, w, bias, offsets) -> float[b, s, 8]
y = com.microsoft.QOrderedLongformerAttention
  <num_heads = 2, window = 4, order_input = 1, order_weight = 0, order_global_weight = 0, order_output = 1>
  (ordered, scale, narrow, scale, bias, scale, scale, half, narrow, scale, bias, scale, offsets, scale) -> int8[b, s, 8]
y = com.microsoft.DecoderAttention<num_heads = 2>(x, x, w, w, bias, "", "", "", flag, flag, flag, flag)
  -> float[b, s, 8]
y, places, sums, longest = com.microsoft.RemovePadding(x, ends) -> float[?, 8]; int32[b, s]; int32[b + 1]; int32[1]
y = com.microsoft.RestorePadding(tokens, offsets) -> float[b, s, 8]
y = com.microsoft.RelativePositionBias<max_distance = 9, is_bidirectional = 1>(table, 3, 5) -> float[1, h, 3, 5]
y = com.microsoft.GatedRelativePositionBias<num_heads = 2>(x, bias, past, w, bias, bias) -> float[b, 2, s, s]
y = com.microsoft.GatedRelativePositionBias<num_heads = 2>(tokens, bias, past, w, bias, bias, offsets)
  -> float[b, 2, s, s]
)cases"
