// Products of matrices, and the recurrent layers that are built from them.
R"cases(
given float[n, 3] x, float[3, m] w, float[3] v, float[a, 1, n, 3] left, float[b, 3, m] right, float[] any,
      float[2, n, 3] two, float[5, 3, m] five, float[m] bias, float[2, 4] fixed, float[b, k, k] squares
y = MatMul(x, w) -> float[n, m]; multiply-adds n * m * 3
y = MatMul(left, right) -> float[a, b, n, m]; multiply-adds a * b * n * m * 3
y = MatMul(v, right) -> float[b, m]
y = MatMul(left, v) -> float[a, 1, n]
y = MatMul(v, v) -> float
y = MatMul(any, w) -> float[]
y = MatMul(x, fixed) -> error: the inner sizes
y = MatMul(two, five) -> error: the sizes 2 and 5 do not broadcast
y = MatMul(x, 1.0) -> error: rank
y = Gemm(x, w, bias) -> float[n, m]; multiply-adds n * m * 3
y = Gemm<transA = 1>(x, x) -> float[3, 3]
y = Gemm<transA = 1, transB = 1>(w, x) -> float[m, n]
y = Gemm(any, w) -> float[?, m]
y = Gemm(x, fixed) -> error: the inner sizes
y = Gemm(two, w) -> error: rank
y = Gemm<transA = 1>(fixed, fixed, v) -> error: does not broadcast to [4, 4]
y = Det(squares) -> float[b]
y = Det(any) -> float[]
y = Det(fixed) -> error: the sides of the matrix
y = Einsum<equation = "ij,jk->ki">(x, w) -> float[m, n]; multiply-adds n * 3 * m
y = Einsum<equation = "kj, jb">(x, w) -> float[m, n]
y = Einsum<equation = "aB">(x) -> float[3, n]
y = Einsum<equation = "...ij,...jk->...ik">(left, right) -> float[a, b, n, m]
y = Einsum<equation = "...ii">(squares) -> float[b]
y = Einsum<equation = "bii->ib">(squares) -> float[k, b]
y = Einsum<equation = "ij,j,jk->">(x, v, w) -> float
y = Einsum<equation = "ij,jk->ik">(any, w) -> float[?, m]
y = Einsum<equation = "...j,jk->...k">(any, w) -> float[]
y = Einsum<equation = "ij,jk->ik">(x) -> error: the equation has 2 terms for 1 inputs
y = Einsum<equation = "ijk->i">(x) -> error: does not fit an input of rank 2
y = Einsum<equation = "ij->k">(x) -> error: a letter that no input has
y = Einsum<equation = "i2->i">(x) -> error: the equation cannot be read
y = Einsum<equation = "ij,jk->ik">(x, fixed) -> error: the sizes 3 and 2 do not broadcast

given uint8[b, n, 3] x, uint8[3, m] w, uint8 zero
y = MatMulInteger(x, w) -> int32[b, n, m]
y = QLinearMatMul(x, 1.0, zero, w, 1.0, zero, 1.0, zero) -> uint8[b, n, m]

given float[b, n, 32] x, uint8[8, 2, 8] w, float[16] scales, float[] any, uint8[] packed
y = com.microsoft.MatMulNBits<K = 32, N = 8, block_size = 16>(x, w, scales)
  -> float[b, n, 8]; multiply-adds b * n * 8 * 32
y = com.microsoft.MatMulNBits<K = 32, N = 8, block_size = 16>(any, w, scales) -> float[]
y = com.microsoft.MatMulNBits<K = 16, N = 8, block_size = 16>(x, w, scales) -> error: the inner size and 'K'
y = com.microsoft.MatMulNBits<K = 32, N = 8, block_size = 16>(x, w, scales, "", "", scales) -> error: 'bias'
y = com.microsoft.MoE(x, any, any, "", any) -> float[b, n, 32]
y = com.microsoft.QMoE(x, any, packed, any, "", packed, any) -> float[b, n, 32]

given float[t, b, 3] x, float[1, 5, 3] w1, float[1, 5, 5] r1, float[2, 15, 3] w3, float[2, 15, 5] r3,
      float[1, 20, 3] w4, float[1, 20, 5] r4, float[1, 40] bias, float[] any
y, h = RNN<hidden_size = 5>(x, w1, r1) -> float[t, 1, b, 5]; float[1, b, 5]; multiply-adds t * b * 5 * (3 + 5)
y, h = RNN(x, w1, r1) -> float[t, 1, b, 5]; float[1, b, 5]
y, h = RNN<hidden_size = 5, layout = 1>(x, w1, r1) -> float[t, b, 1, 5]; float[t, 1, 5]
y, h = GRU<hidden_size = 5, direction = "bidirectional">(x, w3, r3) -> float[t, 2, b, 5]; float[2, b, 5]
y, h, c = LSTM<hidden_size = 5, direction = "reverse">(x, w4, r4, bias)
  -> float[t, 1, b, 5]; float[1, b, 5]; float[1, b, 5]; multiply-adds t * b * 20 * (3 + 5)
"", h = LSTM<hidden_size = 5>(x, any, any) -> float[1, b, 5]
y = LSTM<hidden_size = 5>(x, w1, r4) -> error: 'W'
y = LSTM<hidden_size = 5>(x, w4, r1) -> error: 'R'
y = RNN<hidden_size = 5>(x, w1, r1, bias) -> error: 'B'
y = GRU<hidden_size = 5>(x, w3, r3) -> error: 'W'
given float[n, 16] x, float[16, m] w, float[n, b, 16] steps, uint8[n, 16] bytes, int8[16, m] narrow, int8[n, 16] signed,
      float scale, uint8 zero, int8 level, int16[n, 16] short, uint16[16, m] other, uint8[k] packed, float16[n, 16] half,
      uint8[m, 8] nibbles, float8e4m3fn[m, 16] eights, uint8[1, 16, 8] lstm_w, uint8[1, 2, 8] lstm_r,
      float[5, 24, 16] up, float[5, 16, 12] down, uint8[5, 24, 8] packed_up, uint8[5, 16, 6] packed_down
y = com.microsoft.DynamicQuantizeMatMul(x, narrow, scale) -> float[n, m]; multiply-adds n * m * 16
y = com.microsoft.MatMulIntegerToFloat(bytes, narrow, scale, scale) -> float[n, m]; multiply-adds n * m * 16
y = com.microsoft.GemmFastGelu(x, w) -> float[n, m]
y = com.microsoft.FusedMatMul|TransposeMatMul<transA = 1, transB = 1>(w, x) -> float[m, n]; multiply-adds n * m * 16
y = com.microsoft.FusedMatMulActivation<transBatchA = 1, activation = "Relu">(steps, w) -> float[b, n, m]
y = com.microsoft.MatMulInteger16(short, other) -> int32[n, m]
y = com.microsoft.QOrderedMatMul<order_A = 1, order_B = 0, order_Y = 1>(signed, scale, narrow, scale, scale) -> int8[n, m]
y = com.microsoft.FusedGemm<transB = 1>(x, x) -> float[n, n]
y = com.microsoft.GemmFloat8<dtype = 10>(x, w) -> float16[n, m]
y = com.microsoft.QGemm(bytes, scale, zero, narrow, scale, level) -> float[n, m]; multiply-adds n * m * 16
y = com.microsoft.QGemm(bytes, scale, zero, narrow, scale, level, "", scale, zero) -> uint8[n, m]
y = com.microsoft.MatMulBnb4<K = 16, N = 5, block_size = 16, quant_type = 1>(x, packed, scale) -> float[n, 5]; multiply-adds n * 80
y = com.microsoft.MatMulFpQ4(x, packed, [16, 5]) -> float[n, 5]
y = com.microsoft.MatMulBlockQuantizedFp4Weight(half, nibbles, packed, scale) -> float16[n, m]; multiply-adds n * m * 16
y = com.microsoft.MatMulBlockQuantizedFp8Weight(half, eights, scale) -> float16[n, m]
y, sum = com.microsoft.MatMulNBitsMlp<K = 16, N = 5, block_size = 16, activation = "silu">
  (x, x, scale, packed, scale, "", packed, scale) -> float[n, 5]; float[n, 16]; multiply-adds n * 160
q, k_, v = com.microsoft.MatMulNBitsQkv<K = 16, Nq = 8, Nkv = 4, block_size = 16>
  (x, "", scale, packed, scale, "", packed, scale, "", packed, scale)
  -> float[n, 8]; float[n, 4]; float[n, 4]; multiply-adds n * 256
y = com.microsoft.CDist(x, x) -> float[n, n]
y = com.microsoft.Inverse(w) -> float[16, m]
y = com.microsoft.MoE<k = 2>(x, x, up, "", down) -> float[n, 16]; multiply-adds n * 2 * 576
y = com.microsoft.QMoE<k = 2>(x, x, packed_up, scale, "", packed_down, scale) -> float[n, 16]; multiply-adds n * 2 * 576
y, last = com.microsoft.DynamicQuantizeLSTM<hidden_size = 2>(steps, lstm_w, lstm_r, "", "", "", "", "", scale, zero, scale, zero)
  -> float[n, 1, b, 2]; float[1, b, 2]; multiply-adds n * b * 8 * 18
y = com.microsoft.MatMulFpQ4(x, packed, [16, -5]) -> error: negative
)cases"
