// Normalizations, plain and fused.
R"cases(
given float[n, 4, h, 8] x, float[4] c, float[8] last, float[4, h, 8] each, float[] any, float16[n, 8] half,
      float16[8] gain
y = BatchNormalization(x, c, c, c, c) -> float[n, 4, h, 8]
y, mean, variance = BatchNormalization<training_mode = 1>(x, c, c, c, c) -> float[n, 4, h, 8]; float[4]; float[4]
y, mean, variance = BatchNormalization<training_mode = 1>(any, c, c, c, c) -> float[]; float[4]; float[4]
opset 7: y = BatchNormalization<spatial = 0>(x, each, each, each, each) -> float[n, 4, h, 8]
y = BatchNormalization(x, c, c, c, last) -> error: the numbers of channels
y = InstanceNormalization(x, c, c) -> float[n, 4, h, 8]
y = InstanceNormalization(x, last, last) -> error: the numbers of channels
y, mean, inverse = LayerNormalization(x, last) -> float[n, 4, h, 8]; float[n, 4, h, 1]; float[n, 4, h, 1]
y, mean = LayerNormalization<axis = 1>(x, each) -> float[n, 4, h, 8]; float[n, 1, 1, 1]
y, mean = LayerNormalization(half, gain) -> float16[n, 8]; float[n, 1]
y, mean = LayerNormalization(any, last) -> float[]; float[]
y = LayerNormalization<axis = -5>(x, last) -> error: the axis -5 is out of range
y = RMSNormalization(x, last) -> float[n, 4, h, 8]
# ONNX Runtime has these two in ONNX's own domain.
opset 13: y = LayerNormalization(x, last) -> float[n, 4, h, 8]; warning: one of its own
y, inverse = SimplifiedLayerNormalization(x, last)
  -> float[n, 4, h, 8]; float[n, 4, h, 1]; warning: ONNX Runtime has one of its own
y = GroupNormalization<num_groups = 2>(x, c, c) -> float[n, 4, h, 8]
y = LRN<size = 3>(x) -> float[n, 4, h, 8]
y = LpNormalization|MeanVarianceNormalization(x) -> float[n, 4, h, 8]
y = com.microsoft.GroupNorm<activation = 0, groups = 2>(x, last, last) -> float[n, 4, h, 8]
y, sum = com.microsoft.SkipGroupNorm<activation = 0, groups = 2>(x, last, last, x)
  -> float[n, 4, h, 8]; float[n, 4, h, 8]

given float[b, s, 8] x, float[8] gain, float[4] short, int32[b, s] ids, float[64, 8] words, float[] any
y, mean, inverse, sum = com.microsoft.SkipLayerNormalization|SkipSimplifiedLayerNormalization(x, x, gain)
  -> float[b, s, 8]; float[b, s, 1]; float[b, s, 1]; float[b, s, 8]
y = com.microsoft.SkipLayerNormalization(any, x, gain) -> float[]
y = com.microsoft.SkipLayerNormalization(x, x, short) -> error: 'gamma'
y, index, sum = com.microsoft.EmbedLayerNormalization(ids, "", words, words, "", gain, gain)
  -> float[b, s, 8]; int32[b]; float[b, s, 8]
given float[n, h, w, 4] x, float[4] row, int8[n, 4] signed, float scale, int32[b, s] ids, uint8[9, 4] table, uint8 zero
y = com.microsoft.GatedRMSNorm(x, row, x) -> float[n, h, w, 4]
y = com.microsoft.QOrderedLayerNormalization(signed, scale, row, row, scale) -> int8[n, 4]
y, lengths = com.microsoft.QEmbedLayerNormalization
  (ids, "", table, table, "", table, table, "", scale, scale, "", scale, scale, zero, zero, "", zero, zero)
  -> float[b, s, 4]; int32[b]
y = com.ms.internal.nhwc.BatchNormalization(x, row, row, row, row) -> float[n, h, w, 4]
y = com.ms.internal.nhwc.InstanceNormalization(x, row, row) -> float[n, h, w, 4]
y = com.ms.internal.nhwc.LRN<size = 3>(x) -> float[n, h, w, 4]
)cases"
