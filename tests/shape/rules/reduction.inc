// Operators that work along axes: reductions, running totals, sorting and losses.
R"cases(
given float[n, 1, m] x, float[] any, int64[1] one, int64[2] two, float[k] row, float[n, 4] four
y = ReduceL1|ReduceL2|ReduceLogSum|ReduceLogSumExp|ReduceMean|ReduceSumSquare(x, [-1]) -> float[n, 1, 1]
y = ReduceSum|ReduceProd|ReduceMin|ReduceMax<keepdims = 0>(x, [0, 1]) -> float[m]
y = ReduceMean(x) -> float[1, 1, 1]
y = ReduceMean<keepdims = 0>(any) -> float
y = ReduceMean<noop_with_empty_axes = 1>(x) -> float[n, 1, m]
y = ReduceMean<keepdims = 0>(x, [2, -1]) -> float[n, 1]
y = ReduceMean(x, two) -> float[?, 1, ?]
y = ReduceMean<keepdims = 0>(x, one) -> float[?, ?]
y = ReduceMean<keepdims = 0>(x, two) -> float[]
y = ReduceMean(any, [0]) -> float[]
opset 13: y = ReduceMean<axes = [0], keepdims = 0>(x) -> float[1, m]
y = ReduceMean(x, [3]) -> error: the axis 3 is out of range
s = Shape(x) y = ReduceSum(s) -> holds n + 1 + m
s = Shape(x) y = ReduceProd<keepdims = 0>(s) -> holds n * m
s = Shape(four) y = ReduceMin(s) -> holds min(n, 4)
s = Shape(four) y = ReduceMax(s) -> holds max(n, 4)
y = ArgMax|ArgMin(x) -> int64[1, 1, m]
y = ArgMax<axis = -1, keepdims = 0>(x) -> int64[n, 1]
y = ArgMin<axis = 3>(x) -> error: the axis 3 is out of range
y = Hardmax|LogSoftmax|Softmax(x) -> float[n, 1, m]
opset 9: y = Softmax(row) -> float[k]
y = Softmax<axis = -4>(x) -> error: the axis -4 is out of range
y = CumProd|CumSum(x, 2) -> float[n, 1, m]
y, at = TopK(x, [2]) -> float[n, 1, 2]; int64[n, 1, 2]
k = Shape(row) y, at = TopK<axis = 0>(x, k) -> float[k, 1, m]; int64[k, 1, m]
y, at = TopK(x, one) -> float[n, 1, ?k]; int64[n, 1, ?k]
y, at = TopK(any, [2]) -> float[]; int64[]
opset 9: y, at = TopK<k = 3>(four) -> float[n, 3]; int64[n, 3]
y, at = TopK(four, [5]) -> error: it cannot take 5 of 4

given float[n, c, d] scores, int64[n, d] targets, int64[n] flat, float[] any, float[2, c] two, int64[3] three
y = NegativeLogLikelihoodLoss|SoftmaxCrossEntropyLoss(scores, targets) -> float
y = NegativeLogLikelihoodLoss<reduction = "none">(scores, targets) -> float[n, d]
y = NegativeLogLikelihoodLoss<reduction = "none">(any, targets) -> float[n, d]
y, logs = SoftmaxCrossEntropyLoss<reduction = "none">(scores, targets) -> float[n, d]; float[n, c, d]
y = SoftmaxCrossEntropyLoss(scores, flat) -> error: rank
y = SoftmaxCrossEntropyLoss(two, three) -> error: the sizes of the scores and the targets
given float[n, 4] x, uint8[n, 4] bytes, int8[n, 4] signed, float scale, uint8 zero
y = com.microsoft.BiasSoftmax<is_inner_broadcast = 0>(x, x) -> float[n, 4]
y = com.microsoft.QLinearSoftmax<opset = 13>(bytes, scale, zero, scale, zero) -> uint8[n, 4]
y = com.microsoft.QLinearReduceMean<axes = [1], keepdims = 0>(bytes, scale, zero, scale) -> uint8[n]
y = com.microsoft.ReduceSumInteger<axes = [1], keepdims = 1>(bytes) -> uint32[n, 1]
y = com.microsoft.ReduceSumInteger<axes = [0], keepdims = 0>(signed) -> int32[4]
)cases"
