// Operators that take parts of a tensor, or write into parts of one.
R"cases(
given float[n, m, 6] x, float[k] row, float[] any, int64[1] open, int64[] list
y = Slice(x, [1], [4]) -> float[min(n, 4) - 1, m, 6]
y = Slice(x, [0, 1], [-1, 9223372036854775807], [1, -1]) -> float[n, m - 1, 5]
y = Slice(x, [-2], [2147483647]) -> float[min(n, 2), m, 6]
y = Slice(x, [3], [-1]) -> float[max(n - 4, 0), m, 6]
y = Slice(x, [1], [9223372036854775807], [0], [2]) -> float[n // 2, m, 6]
y = Slice(x, [-1], [-9223372036854775807], [1], [-1]) -> float[n, m, 6]
y = Slice(x, [4], [0], [0], [-2]) -> float[(min(n - 1, 4) + 1) // 2, m, 6]
y = Slice(x, [4], [2], [2]) -> float[n, m, 0]
k = Shape(row) y = Slice(x, [0], k) -> float[min(n, k), m, 6]
k = Shape(row) t = Neg(k) y = Slice(x, t, [9223372036854775807]) -> float[min(n, k), m, 6]
k = Shape(row) t = Sub(k, [3]) y = Slice(x, [0], t, [2]) -> float[n, m, min(k - 3 + 6 * min(max(3 - k, 0), 1), 6)]
# ONNX Runtime reads the highest end as the lowest when it steps back, and the specification does not.
y = Slice(x, [-1], [9223372036854775807], [2], [-1]) -> float[n, m, ?]
y = Slice(x, open, [4], [1]) -> float[n, ?, 6]
y = Slice(x, list, list, [1], list) -> float[n, ?, 6]
y = Slice(x, [0], [4], open) -> float[?, ?, ?]
y = Slice(any, [0], [4]) -> float[]
opset 9: y = Slice<starts = [1], ends = [-1], axes = [2]>(x) -> float[n, m, 4]
s = Shape(x) y = Slice(s, [1], [3]) -> holds m, 6
s = Shape(x) y = Slice(s, [-1], [-4], [0], [-2]) -> holds 6, n
t = Reshape([1, 2, 3, 4, 5, 6], [2, 3]) y = Slice(t, [1], [3], [1]) -> holds 2, 3, 5, 6
y = Slice(x, [0], [4], [0], [0]) -> error: a step is 0
y = Slice(x, [0, 0], [4]) -> error: differ in number
y = Slice(x, [0], [4], [3]) -> error: the axis 3 is out of range
y = Slice(x, [0, 0], [4, 4], [1, -2]) -> error: twice

given float[n, m, 6] x, float[k] row, float[] any, int64[2] open
p, q = Split<axis = -1>(x, [2, 4]) -> float[n, m, 2]; float[n, m, 4]
p, q = Split<num_outputs = 2>(x) -> float[(n + 1) // 2, m, 6]; float[n // 2, m, 6]
p, q, r = Split<axis = 2, num_outputs = 3>(x) -> float[n, m, 2]; float[n, m, 2]; float[n, m, 2]
p, q = Split<axis = 1>(x, open) -> float[n, ?, 6]; float[n, ?, 6]
p, q = Split<num_outputs = 2>(any) -> float[]; float[]
opset 13: both = Concat<axis = 0>(row, row) p, q = Split(both) -> float[k]; float[k]
opset 11: p, q = Split<axis = 2, split = [1, 5]>(x) -> float[n, m, 1]; float[n, m, 5]
s = Shape(x) p, y = Split(s, [1, 2]) -> holds m, 6
t = Reshape([1, 2, 3, 4, 5, 6], [2, 3]) p, y = Split<axis = 1>(t, [2, 1]) -> holds 3, 6
p, q = Split<axis = 2>(x, [2, 3]) -> error: the size to split and the sum of the lengths
p, q = Split<axis = 2>(x, [2, 2, 2]) -> error: it has 3 lengths for 2 outputs
p, q = Split<num_outputs = 3>(x) -> error: 'num_outputs' is 3, but it has 2
p, q = Split<axis = 2, num_outputs = 2>(x, [3, 3]) -> error: both 'split' and 'num_outputs'
p, q = Split(x) -> error: it needs 'split' or 'num_outputs'
opset 13: p, q, r, t = Split<axis = 2>(x) -> error: 6, cannot be divided by 4

given float[n, m, 6] x, int64[a, b] ids, float[] any, int64[] list, int64[a, 1, 1] picks, float[a, 1, 1] values
y = Gather(x, ids) -> float[a, b, m, 6]
y = Gather<axis = -2>(x, ids) -> float[n, a, b, 6]
y = Gather<axis = 2>(x, -6) -> float[n, m]
y = Gather(x, list) -> float[]
y = Gather(any, ids) -> float[]
s = Shape(x) y = Gather(s, [-1, 0, 0]) -> holds 6, n, n
t = Reshape([1, 2, 3, 4, 5, 6], [2, 3]) y = Gather<axis = 1>(t, [2, 0]) -> holds 3, 1, 6, 4
t = Reshape([1, 2, 3, 4, 5, 6], [2, 3]) y = Gather(t, 1) -> holds 4, 5, 6
y = Gather<axis = 2>(x, [6]) -> error: the index 6 is outside an axis of size 6
y = Gather<axis = 2>(x, [-7]) -> error: the index -7 is outside
y = Gather<axis = 3>(x, ids) -> error: the axis 3 is out of range
y = GatherElements(x, picks) -> float[a, 1, 1]
y = GatherElements(any, picks) -> float[a, 1, 1]
y = GatherElements(x, list) -> float[?, ?, ?]
y = GatherElements(x, ids) -> error: rank
y = ScatterElements(x, picks, values) -> float[n, m, 6]
opset 9: y = Scatter(x, picks, values) -> float[n, m, 6]

given float[n, m, 6] x, int64[a, 2] pairs, int64[n, a, 1] each, int64[a, 4] long, int64[a, b] open,
      float[a, 6] rows, float[a, 5] short, float[n, 1, 6] step
y = GatherND(x, pairs) -> float[a, 6]
y = GatherND<batch_dims = 1>(x, each) -> float[n, a, 6]
y = GatherND(x, open) -> float[]
y = GatherND(x, long) -> error: the indices cover more axes than the data has
y = ScatterND(x, pairs, rows) -> float[n, m, 6]
y = ScatterND(x, open, rows) -> float[n, m, 6]
y = ScatterND(x, pairs, short) -> error: the indexed part and of the updates
s = Shape(x) at = Unsqueeze([1], [0]) y = ScatterND(s, at, [9]) -> holds n, 9, 6
s = Shape(x) at = Unsqueeze([1], [0]) y = ScatterND<reduction = "add">(s, at, [9]) -> holds ?, ?, ?
y = TensorScatter(x, step) -> float[n, m, 6]

given float[n, m, 6] x, bool[m] keep, float[] any
y = Compress<axis = 1>(x, keep) -> float[n, ?, 6]
y = Compress(x, keep) -> float[?]
y = Compress<axis = 3>(x, keep) -> error: the axis 3 is out of range
y = NonZero(x) -> int64[3, ?]
y = NonZero(any) -> int64[?, ?]
# For a scalar, ONNX Runtime gives one row and the specification none.
y = NonZero(1.0) -> int64[?, ?]
y, at, back, counts = Unique(x) -> float[?u]; int64[?u]; int64[6 * n * m]; int64[?u]
y, at, back, counts = Unique<axis = 1>(x) -> float[n, ?u, 6]; int64[?u]; int64[m]; int64[?u]
y = Unique<axis = 1>(any) -> float[]

given uint8[v, 16] bytes, int4[v, 32] nibbles, int64[a, b] ids, float[v, 2] two, float[v, 1] one
y = com.microsoft.GatherBlockQuantized<block_size = 16>(bytes, ids, two) -> float[a, b, 32]
y = com.microsoft.GatherBlockQuantized<block_size = 16, bits = 8>(bytes, ids, one) -> float[a, b, 16]
y = com.microsoft.GatherBlockQuantized<block_size = 16>(nibbles, ids, two) -> float[a, b, 32]
given float[n, 4] x, int64[m, 1] places, float[n] list
y = NonZero([0, 7, 0, 2]) -> holds 1, 3
size = Shape(list) ones = ConstantOfShape<value = int64[1] {1}>(size) y = NonZero(ones) -> int64[1, n]
size = Shape(list) zeros = ConstantOfShape<value = float[1] {0}>(size) y = NonZero(zeros) -> int64[1, ?]
size = Shape(x) y = ScatterElements(size, [-1], [9]) -> holds n, 9
size = Shape(x) y = ScatterElements<reduction = "add">(size, [1], [9]) -> holds ?, ?
y = ScatterElements([1, 2], [0, 0], [3, 4]) -> holds ?, 2
y = com.microsoft.GatherND(x, places) -> float[m, 4]
y = com.microsoft.TorchEmbedding(x, places) -> float[m, 1, 4]
y, places_of, counts = com.microsoft.Unique(list) -> float[?k]; int64[n]; int64[?k]
)cases"
