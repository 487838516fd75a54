// Operators that slide a window.
R"cases(
given float[n, 4, h, w] x, float[6, 4, 3, 3] k, float[6, 2, 3, 1] halves, float[6] bias,
      float[5] five, float[] any, float[1, 4, 1, 1] tiny, float[n, 4, h] line, float[6, 4, r] taps
y = Conv(x, k, bias) -> float[n, 6, h - 2, w - 2]; multiply-adds n * 6 * (h - 2) * (w - 2) * 4 * 9
y = Conv<pads = [1, 0, 2, 1], strides = [2, 3]>(x, k) -> float[n, 6, h // 2 + 1, (w + 1 - 3) // 3 + 1]
y = Conv<dilations = [2, 1], kernel_shape = [3, 3]>(x, k) -> float[n, 6, h - 4, w - 2]
y = Conv<auto_pad = "SAME_UPPER", strides = [2, 1]>(x, k) -> float[n, 6, (h + 1) // 2, w]
y = Conv<auto_pad = "SAME_LOWER", strides = [1, 3]>(x, k) -> float[n, 6, h, (w + 2) // 3]
y = Conv<auto_pad = "VALID">(x, k) -> float[n, 6, h - 2, w - 2]
y = Conv<group = 2>(x, halves) -> float[n, 6, h - 2, w]; multiply-adds n * 6 * (h - 2) * w * 2 * 3
y = Conv(line, taps) -> float[n, 6, h - r + 1]
y = Conv(any, k) -> float[?, 6, ?, ?]
y = Conv<kernel_shape = [3, 3]>(x, any) -> float[n, ?, h - 2, w - 2]
y = Conv<kernel_shape = [3]>(any, any) -> float[?, ?, ?]
y = Conv(any, any) -> float[]
y = Conv(x, halves) -> error: the channels of the data and the weights
y = Conv(x, k, five) -> error: 'B'
y = Conv(x, taps) -> error: rank
y = Conv(tiny, k) -> error: the kernel is larger than the padded data
y = Conv<kernel_shape = [3, 5]>(x, k) -> error: 'kernel_shape' and the weights
y = Conv<strides = [1]>(x, k) -> error: 'strides' has 1 entries, but needs 2
y = Conv<strides = [1, 0]>(x, k) -> error: 'strides' has 0
y = Conv<pads = [0, 0, 0, -1]>(x, k) -> error: 'pads' has -1
y = Conv<auto_pad = "SAME">(x, k) -> error: 'auto_pad' cannot be 'SAME'
y = DeformConv(x, k, any, bias) -> float[n, 6, h - 2, w - 2]
y = DeformConv(x, k, any, five) -> error: 'B'

given uint8[n, 4, h, w] x, uint8[6, 4, 3, 3] k, uint8 zero, int32[6] bias, int32[5] five
y = ConvInteger(x, k, zero) -> int32[n, 6, h - 2, w - 2]
y = QLinearConv(x, 1.0, zero, k, 1.0, zero, 1.0, zero, bias) -> uint8[n, 6, h - 2, w - 2]
y = QLinearConv(x, 1.0, zero, k, 1.0, zero, 1.0, zero, five) -> error: 'B'

given float[n, 4, h, w] x, float[4, 3, 3, 3] k, float[5, 3, 3, 3] other, float[6] bias, float[] any
y = ConvTranspose(x, k) -> float[n, 3, h + 2, w + 2]; multiply-adds n * 4 * h * w * 3 * 9
y = ConvTranspose<group = 2, dilations = [2, 1]>(x, k, bias) -> float[n, 6, h + 4, w + 2]
y = ConvTranspose<strides = [2, 3], pads = [1, 0, 1, 1], output_padding = [1, 0]>(x, k)
  -> float[n, 3, 2 * (h - 1) + 1 + 3 - 2, 3 * (w - 1) + 3 - 1]
y = ConvTranspose<strides = [2, 2], auto_pad = "SAME_UPPER">(x, k) -> float[n, 3, 2 * h, 2 * w]
y = ConvTranspose<output_shape = [9, 7]>(x, k) -> float[n, 3, 9, 7]
y = ConvTranspose(any, any) -> float[]
y = ConvTranspose<output_shape = [9]>(x, k) -> error: 'output_shape' has 1 entries, but needs 2
y = ConvTranspose(x, other) -> error: the channels of the data and the weights
y = ConvTranspose(x, k, bias) -> error: 'B'

given float[n, 4, t] x, float[4, 1, 3] k, float[5, 1, 3] other
y, state = CausalConvWithState(x, k) -> float[n, 4, t]; float[n, 4, 2]; multiply-adds n * 4 * t * 3
y, state = CausalConvWithState(x, other) -> error: the channels of the data and the weights

given float[n, c, h, w] x, float[n, c, 8] eight, float[n, c, 2] two, float[] any, float[n] row
y = AveragePool|LpPool|MaxPool<kernel_shape = [3, 2]>(x) -> float[n, c, h - 2, w - 1]
y, at = MaxPool<kernel_shape = [3, 3], strides = [2, 2], pads = [1, 1, 1, 1]>(x)
  -> float[n, c, (h + 1) // 2, (w + 1) // 2]; int64[n, c, (h + 1) // 2, (w + 1) // 2]
y = MaxPool<kernel_shape = [2, 2], dilations = [3, 1]>(x) -> float[n, c, h - 3, w - 1]
y = AveragePool<kernel_shape = [3, 3], strides = [2, 1], auto_pad = "SAME_LOWER">(x)
  -> float[n, c, (h + 1) // 2, w]
y = MaxPool<kernel_shape = [2, 3], strides = [2, 2], ceil_mode = 1>(x) -> float[n, c, (h + 1) // 2, w // 2]
y = MaxPool<kernel_shape = [3], strides = [2]>(eight) -> float[n, c, 3]
# No window starts in the padding at the end.
y = MaxPool<kernel_shape = [2], strides = [3], pads = [1, 1], ceil_mode = 1>(eight) -> float[n, c, 3]
# ONNX Runtime runs a window that overhangs by less than a stride, and the specification does not.
y = MaxPool<kernel_shape = [3], strides = [2]>(two) -> float[n, c, ?]
y = MaxPool<kernel_shape = [5, 1], strides = [2, 1]>(x) -> float[n, c, max((h - 5) // 2 + 1, min(h - 3, 1)), w]
y = MaxPool<kernel_shape = [3, 3]>(any) -> float[?, ?, ?, ?]
y = MaxPool<kernel_shape = [3]>(x) -> error: 'kernel_shape' has 1 entries, but needs 2
y = MaxPool<kernel_shape: ints = []>(x) -> error: 'kernel_shape'
y = GlobalAveragePool|GlobalLpPool|GlobalMaxPool(x) -> float[n, c, 1, 1]
y = GlobalMaxPool(any) -> float[]
y = GlobalMaxPool(row) -> error: rank

given float[n, c, h, w] x, int64[n, c, h, w] at, float[n, c, 9, 7] like, int64[4] sizes
y = MaxUnpool<kernel_shape = [2, 3], strides = [2, 2]>(x, at) -> float[n, c, 2 * h, 2 * w + 1]
s = Shape(like) y = MaxUnpool<kernel_shape = [2, 2]>(x, at, s) -> float[n, c, 9, 7]
y = MaxUnpool<kernel_shape = [2, 2]>(x, at, sizes) -> float[?, ?, ?, ?]

given float[n, 12, 16] x, int64[2] sizes, int64[] any
y = Col2Im(x, [5, 5], [2, 2]) -> float[n, 3, 5, 5]
y = Col2Im(x, any, [2, 2]) -> float[n, 3, ?, ?]
y = Col2Im(x, [5, 5], sizes) -> float[n, ?, 5, 5]
y = Col2Im(x, any, any) -> float[]
y = Col2Im(x, [5, 5], [5, 1]) -> error: 12, cannot be divided by 5
given float[n, 16, 9, 7] x, float[n, 9, 7, 16] last, float[32, 16, 3, 3] w, float[32, 3, 3, 16] w_last, int32[n, 16, 9, 7] mask,
      uint8[n, 9, 7, 16] bytes, uint8[32, 16, 3, 3] narrow, float scale, uint8 zero, float[n, 4, 9, 7] few,
      float[n, t, 16] steps, float[16, 1, 4] taps
y = com.microsoft.FusedConv(x, w) -> float[n, 32, 7, 5]; multiply-adds n * 32 * 35 * 144
y = com.microsoft.nchwc.Conv(x, w) -> float[n, 32, 7, 5]
y = com.microsoft.NhwcConv(last, w_last) -> float[n, 7, 5, 32]; multiply-adds n * 32 * 35 * 144
y = com.microsoft.NhwcFusedConv(last, w) -> float[n, 7, 5, 32]
y = com.ms.internal.nhwc.Conv(last, w) -> float[n, 7, 5, 32]
y = com.microsoft.NhwcFusedConv(x, w) -> error: the channels
wide = Concat<axis = 3>(last, last) y = com.ms.internal.nhwc.ConvTranspose(wide, w) -> float[n, 11, 9, 16]
y = com.microsoft.QLinearConv<channels_last = 1>(bytes, scale, zero, narrow, scale, zero, scale, zero) -> uint8[n, 7, 5, 32]
y = com.ms.internal.nhwc.QLinearConv(bytes, scale, zero, narrow, scale, zero, scale, zero) -> uint8[n, 7, 5, 32]
y = com.microsoft.QLinearConv(bytes, scale, zero, zero, scale, zero, scale, zero) -> error: the input 'w' has rank 0
y = com.microsoft.MaxpoolWithMask<kernel_shape = [2, 2]>(x, mask) -> float[n, 16, 8, 6]
y = com.microsoft.nchwc.MaxPool|AveragePool<kernel_shape = [2, 2]>(x) -> float[n, 16, 8, 6]
y = com.microsoft.nchwc.GlobalMaxPool|GlobalAveragePool(x) -> float[n, 16, 1, 1]
y = com.microsoft.NhwcMaxPool<kernel_shape = [2, 2]>(bytes) -> uint8[n, 8, 6, 16]
y = com.ms.internal.nhwc.MaxPool|AveragePool|LpPool<kernel_shape = [2, 2]>(last) -> float[n, 8, 6, 16]
y = com.ms.internal.nhwc.GlobalMaxPool|GlobalAveragePool|GlobalLpPool(last) -> float[n, 1, 1, 16]
y = com.microsoft.QLinearAveragePool<kernel_shape = [2, 2]>(bytes, scale, zero, scale) -> uint8[n, 9, 6, 15]
y = com.ms.internal.nhwc.QLinearAveragePool<kernel_shape = [2, 2]>(bytes, scale, zero, scale) -> uint8[n, 8, 6, 16]
y = com.microsoft.QLinearGlobalAveragePool<channels_last = 1>(bytes, scale, zero, scale, zero) -> uint8[n, 1, 1, 16]
y = com.microsoft.nchwc.ReorderInput<channels_last = 1>(last) -> float[n, 16, 9, 7]
y = com.microsoft.nchwc.ReorderInput(few) -> float[n, ?, 9, 7]
y = com.microsoft.nchwc.ReorderOutput<channels = 12, channels_last = 1>(x) -> float[n, 9, 7, 12]
y, state = com.microsoft.CausalConvWithState<channels_last = 1, dilation = 2, state_window = 3>(steps, taps)
  -> float[n, t, 16]; float[3, n, 6, 16]; multiply-adds n * t * 64
y = Conv<novel = 1>(x, w) -> float[n, ?, ?, ?]; error: no attribute 'novel'
given float[t, 6] x, float[6, 1, 4] w, int32[c] ends, float[b, 6, 3] state
y, last, update = com.microsoft.VarlenCausalConvWithState<state_update_capacity = 5>(x, w, ends, "", state)
  -> float[t, 6]; float[b, 6, 3]; float[b, 5, 6]; multiply-adds t * 24
)cases"
