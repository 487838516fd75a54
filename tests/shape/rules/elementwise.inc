// Operators that work on each element by itself.
R"cases(
given float[n, 3] x, int32[n, 3] i, bool[n, 3] t, string[n, 3] text, float[] any, float[3] three,
      float[5] five, float[2, n, 3] more, seq(float[4]) list, uint8[n, 3] bytes, int8 zero,
      float16 half, float[n, s, 8] eight, float[8] bias
y = Acos|Acosh|Asin|Asinh|Atan|Atanh|Celu|Cos|Cosh|Elu|Erf|Exp|Gelu|HardSigmoid(x) -> float[n, 3]
y = HardSwish|LeakyRelu|Log|Mish|Reciprocal|Relu|Round|Selu|Shrink|Sigmoid|Sign(x) -> float[n, 3]
y = Sin|Sinh|Softplus|Softsign|Swish|Tan|Tanh|ThresholdedRelu(x) -> float[n, 3]
y = Abs|Ceil|Clip|Floor|Identity|Neg|Sqrt(x) -> float[n, 3]
y = com.microsoft.Gelu|QuickGelu|FastGelu(x) -> float[n, 3]
y = IsInf|IsNaN(x) -> bool[n, 3]
y = BitwiseNot(i) -> int32[n, 3]
y = Not(t) -> bool[n, 3]
y = RegexFullMatch<pattern = "a">(text) -> bool[n, 3]
y = Relu(any) -> float[]
y = Sin(i) -> error: INT32
y = Identity(list) -> seq(float[4])
opset 6: y = Clip<min = 0.0>(x) -> float[n, 3]
y, mask = Dropout(x) -> float[n, 3]; bool[n, 3]
opset 7: y, mask = Dropout(x) -> float[n, 3]; float[n, 3]
y = Cast<to = 10>(x) -> float16[n, 3]
opset 1: y = Cast<to = "INT32">(x) -> int32[n, 3]
y = Cast<to = 0>(x) -> error: 'to' gives no element type
y = CastLike(x, zero) -> int8[n, 3]
y = BitCast<to = 6>(x) -> int32[n, 3]
y = BitCast<to = 7>(x) -> error: elements of 32 bits cannot become 64
y = PRelu(x, three) -> float[n, 3]
y = PRelu(x, five) -> error: does not broadcast to [n, 3]
y = PRelu(x, more) -> error: does not broadcast to [n, 3]
opset 6: y = PRelu(x, five) -> float[n, 3]
y = com.microsoft.BiasGelu|FastGelu(x, three) -> float[n, 3]
y = com.microsoft.BiasGelu(x, five) -> error: 'B'
y = com.microsoft.BiasSplitGelu(eight, bias) -> float[n, s, 4]
y = com.microsoft.BiasSplitGelu(more, three) -> error: 3, cannot be divided by 2
y = QuantizeLinear(x, 0.5) -> uint8[n, 3]
y = QuantizeLinear(x, 0.5, zero) -> int8[n, 3]
y = QuantizeLinear<output_dtype = 5>(x, 0.5) -> int16[n, 3]
y = QuantizeLinear<output_dtype = 5>(x, 0.5, zero) -> error: not the type of the zero point
y = DequantizeLinear(bytes, half) -> float16[n, 3]
y = DequantizeLinear<output_dtype = 1>(bytes, half) -> float[n, 3]
opset 19: y = DequantizeLinear(bytes, half) -> float16[n, 3]
opset 13: y = DequantizeLinear(bytes, 0.5) -> float[n, 3]
y, scale, point = DynamicQuantizeLinear(x) -> uint8[n, 3]; float; uint8

given float[n, 1, 3] x, float[m, 1] z, float[5] five, float[k] row, float[m] other, float[] any,
      uint8[n, 1] u, uint8[m] v, bool[n, 1] p, bool[m] q, string[n, 1] s, string[m] t, float[n] left
y = Add|Sub|Mul|Div|Pow|Min|Max|Sum|Mean(x, z) -> float[n, m, 3]
y = Equal|Less|LessOrEqual|Greater|GreaterOrEqual(x, z) -> bool[n, m, 3]
y = BitwiseAnd|BitwiseOr|BitwiseXor|Mod(u, v) -> uint8[n, m]
y = BitShift<direction = "LEFT">(u, v) -> uint8[n, m]
y = And|Or|Xor(p, q) -> bool[n, m]
y = StringConcat(s, t) -> string[n, m]
y = Sum(1.0, z, x) -> float[n, m, 3]
y = Where(p, other, 0.0) -> float[n, m]
y = Pow(x, 2) -> float[n, 1, 3]
y = Add(row, five) -> float[5]
y = Add(row, other) -> float[max(k, m)]
y = Add(x, any) -> float[]
opset 6: y = Add<broadcast = 1, axis = 0>(x, left) -> float[n, 1, 3]
y = Add|Mean|Equal(x, five) -> error: the sizes 3 and 5 do not broadcast
y = Where(q, x, five) -> error: the sizes 3 and 5 do not broadcast
given float[n, 4] x, float[4] row, uint8[n, 4] bytes, uint8[m, 1, 1] more, int8[n, 4] signed, float scale, uint8 zero,
      bool[n, 1] choice, int32[n] keys, uint8[k] packed
y = SwiGLU(x, x) -> float[n, 4]
opset 9: y = Affine|Scale(x) -> float[n, 4]; warning: not part of ONNX
y = com.microsoft.SampleOp(x) -> float[n, 4]
y = com.microsoft.BiasAdd|GatedAdd(x, row, x) -> float[n, 4]
y = com.microsoft.BitmaskDropout(x) -> float[n, 4]
y = com.microsoft.BitmaskBiasDropout(x, row) -> float[n, 4]
y, mask = com.microsoft.BiasDropout(x, row) -> float[n, 4]; bool[n, 4]
y = com.microsoft.ComplexMul|ComplexMulConj(row, x) -> float[n, 4]
y = com.microsoft.MulInteger(bytes, zero, more) -> int32[m, n, 4]
y = com.microsoft.QLinearAdd|QLinearMul(bytes, scale, zero, more, scale, zero, scale) -> uint8[m, n, 4]
y = com.microsoft.QLinearWhere(choice, more, scale, zero, more, scale, zero, scale, zero) -> uint8[m, n, 1]
y = com.microsoft.QLinearSigmoid|QLinearLeakyRelu(bytes, scale, zero, scale) -> uint8[n, 4]
y = com.microsoft.QuantizeLinear(x, scale) -> uint8[n, 4]
y = com.microsoft.DequantizeLinear(signed, scale) -> float[n, 4]
y = com.microsoft.QOrderedGelu(signed, scale, scale) -> int8[n, 4]
y = com.microsoft.QuantizeWithOrder<order_input = 1, order_output = 1>(x, scale) -> int8[n, 4]
y = com.microsoft.DequantizeWithOrder<order_input = 1, order_output = 1, to = 10>(signed, scale) -> float16[n, 4]
y = com.microsoft.DequantizeBFP<bfp_type = 0>(packed, [2, 3], [3, 1]) -> float[2, 3]
y = com.microsoft.MurmurHash3(keys) -> uint32[n]
y = com.microsoft.MurmurHash3<positive = 0>(keys) -> int32[n]
decay, beta = com.microsoft.LinearAttentionGate(x, row, row, x) -> float[n, 4]; float[n, 4]
# What a newer release may have added.
opset 99: y = Relu<novel = 1>(x) -> float[n, 4]; warning: no attribute 'novel'
opset 99: y = Add(row, x, more) -> float[n, 4]; warning: at most 2
opset 99: y = Sqrt(keys) -> int32[n]; warning: does not take there
opset 99: y = Cast<to = 7, novel = 1>(x) -> int64[n, 4]; warning: no attribute
opset 99: y = QuantizeLinear<novel = 1>(x, scale) -> nothing; warning: no attribute
opset 99: sum = Add<novel = 1>([2], [3]) y = ConstantOfShape(sum) -> float[?]; warning: no attribute
opset 99: y = MatMul<transB = 1>(x, x) -> float[?, ?]; warning: no attribute
y = com.microsoft.EngramGate(x, x, row, row, row) -> float[n, 4]
)cases"
