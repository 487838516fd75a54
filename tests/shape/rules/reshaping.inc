// Operators that give the same elements another shape or order, or repeat or join them.
R"cases(
given float[n, m, 6] x, float[2, 6] fixed, float[n, 0] none, float[] any, int64[2] open, int64[] list
y = Reshape(x, [-1]) -> float[6 * n * m]
y = Reshape(x, [0, -1, 2]) -> float[n, 3 * m, 2]
y = Reshape(x, [0, 0, -1, 3]) -> float[n, m, 2, 3]
s = Shape<start = 1>(x) t = Concat<axis = 0>(s, [-1]) y = Reshape(x, t) -> float[m, 6, n]
y = Reshape<allowzero = 1>(none, [0, 5]) -> float[0, 5]
y = Reshape(any, [0, 4, -1]) -> float[?, 4, ?]
y = Reshape(x, open) -> float[?, ?]
y = Reshape(x, list) -> float[]
opset 1: y = Reshape<shape = [0, -1]>(x) -> float[n, 6 * m]
s = Shape(x) y = Reshape(s, [3, 1]) -> holds n, m, 6
y = Reshape(fixed, [5, -1]) -> error: do not fit the shape [5, -1]
y = Reshape(fixed, [5, 2]) -> error: do not fit the shape [5, 2]
y = Reshape(x, [0, 0, 5]) -> error: do not fit the shape
y = Reshape(x, [-1, -1]) -> error: more than one -1
y = Reshape(x, [-2, 6]) -> error: the shape has -2
y = Reshape(fixed, [2, 6, 0]) -> error: the 0 at position 2
y = Flatten(x) -> float[n, 6 * m]
y = Flatten<axis = 0>(x) -> float[1, 6 * n * m]
y = Flatten<axis = -1>(x) -> float[n * m, 6]
y = Flatten<axis = 3>(x) -> float[6 * n * m, 1]
y = Flatten<axis = 0>(any) -> float[1, ?]
y = Flatten<axis = 4>(x) -> error: the axis 4 is out of range

given float[1, n, 1, 6] x, float[1, 3, 1] fixed, float[] any, int64[1] open, int64[] list
y = Squeeze(x, [0, -2]) -> float[n, 6]
y = Squeeze(x, [1]) -> float[1, 1, 6]
y = Squeeze(fixed) -> float[3]
# The rank depends on whether n is 1.
y = Squeeze(x) -> float[]
# Given an empty list, ONNX Runtime squeezes all and onnx none.
none = Constant<value = int64[0] {}>() y = Squeeze(fixed, none) -> float[]
y = Squeeze(x, open) -> float[?, ?, ?]
y = Squeeze(x, list) -> float[]
y = Squeeze(any, [0]) -> float[]
opset 11: y = Squeeze<axes = [2]>(x) -> float[1, n, 6]
s = Shape<start = 1, end = 2>(x) y = Squeeze(s) -> holds n
y = Squeeze(x, [3]) -> error: the axis 3 cannot be squeezed
y = Unsqueeze(x, [-1, 2]) -> float[1, n, 1, 1, 6, 1]
y = Unsqueeze(fixed, open) -> float[?, ?, ?, ?]
y = Unsqueeze(any, [0]) -> float[]
opset 11: y = Unsqueeze<axes = [0]>(x) -> float[1, 1, n, 1, 6]
s = Size(x) y = Unsqueeze(s, [0]) -> holds 6 * n
y = Unsqueeze(x, [5]) -> error: the axis 5 is out of range
y = Unsqueeze(x, [1, 1]) -> error: twice

given float[n, m, 6] x, float[m, 1] column, float[k, m, 6] z, float[k, m, 5] five, float[] any,
      int64[3] open, int64[] list, int64[1] axis
y = Transpose(x) -> float[6, m, n]
y = Transpose<perm = [1, 2, 0]>(x) -> float[m, 6, n]
y = Transpose<perm = [1, 0]>(any) -> float[?, ?]
y = Transpose(any) -> float[]
t = Reshape([1, 2, 3, 4, 5, 6], [2, 3]) y = Transpose(t) -> holds 1, 4, 2, 5, 3, 6
y = Transpose<perm = [1, 0]>(x) -> error: rank
y = Transpose<perm = [0, 1, 1]>(x) -> error: twice
s = Shape(x) y = Expand(column, s) -> float[n, m, 6]
y = Expand(x, [1, 1]) -> float[n, m, 6]
y = Expand(x, open) -> float[?, ?, 6]
y = Expand(x, list) -> float[]
s = Shape(column) y = Expand(s, [2, 1]) -> holds m, 1, m, 1
y = Expand(x, [5]) -> error: the sizes 6 and 5 do not broadcast
y = Expand(x, [-1]) -> error: the shape has -1
y = Tile(x, [2, 1, 3]) -> float[2 * n, m, 18]
s = Shape(z) y = Tile(x, s) -> float[n * k, m * m, 36]
y = Tile(x, list) -> float[?, ?, ?]
s = Shape(column) t = Unsqueeze(s, [1]) y = Tile(t, [2, 2]) -> holds m, m, 1, 1, m, m, 1, 1
y = Tile(x, [2, 2]) -> error: rank
y = Concat<axis = 0>(x, z, x) -> float[2 * n + k, m, 6]
y = Concat<axis = -1>(z, five) -> float[k, m, 11]
y = Concat<axis = 1>(any, x) -> float[n, ?, 6]
y = Concat<axis = 1>(any, any) -> float[]
opset 1: y = Concat(x, x) -> float[n, 2 * m, 6]
s = Shape(column) y = Concat<axis = 0>([7], s, axis) -> holds 7, m, 1, ?
s = Shape(column) p = Unsqueeze(s, [1]) q = Unsqueeze([7, 8], [1]) y = Concat<axis = 1>(p, q) -> holds m, 7, 1, 8
y = Concat<axis = 0>(x, five) -> error: sizes beside the joined axis
y = Concat<axis = 0>(x, column) -> error: rank
y = Pad(x, [1, 0, -1, 2, 0, -2]) -> float[n + 3, m, 3]
y = Pad(x, [1, 2], "", [-2]) -> float[n, m + 3, 6]
y = Pad(x, list, "", [0]) -> float[?, m, 6]
y = Pad(x, [1, 2], "", axis) -> float[?, ?, ?]
y = Pad(any, [1, 2]) -> float[]
opset 2: y = Pad<pads = [1, 0, 2, 3]>(column) -> float[m + 3, 4]
opset 1: y = Pad<paddings = [1, 0, 2, 3]>(column) -> float[m + 3, 4]
y = Pad(x, [1, 2]) -> error: it has 2 pads, but needs 6
y = Trilu(x) -> float[n, m, 6]

given float[n, 8, h, w] x, float[n, c, 4, 6] fixed, int64[8] lengths
y = DepthToSpace<blocksize = 2>(x) -> float[n, 2, 2 * h, 2 * w]
y = DepthToSpace<blocksize = 3>(x) -> error: the number of channels, 8, cannot be divided by 9
y = SpaceToDepth<blocksize = 2>(x) -> float[n, 32, h // 2, w // 2]
y = SpaceToDepth<blocksize = 2>(fixed) -> float[n, 4 * c, 2, 3]
y = SpaceToDepth<blocksize = 3>(fixed) -> error: the height, 4, cannot be divided by 3
y = SpaceToDepth<blocksize = 4>(fixed) -> error: the width, 6, cannot be divided by 4
y = ReverseSequence(x, lengths) -> float[n, 8, h, w]
given float[n, 1, 4] x, uint8[n, 4] bytes, uint8[m, 4] more, float scale, uint8 zero, float[n, 4, 6, 8] image
y = Squeeze(x, [1, -2, 1]) -> float[n, 4]
y = com.microsoft.Trilu(x) -> float[n, 1, 4]
axis = Cast<to = 6>(-1) y = com.microsoft.ExpandDims(x, axis) -> float[n, 1, 4, 1]
y = com.microsoft.Pad(x, [1, 0, 0, 2, 0, 1]) -> float[n + 3, 1, 5]
y = com.microsoft.QLinearConcat<axis = 0>(scale, zero, bytes, scale, zero, more, scale, zero) -> uint8[n + m, 4]
y = com.microsoft.UnfoldTensor<dim = 0, size = 3, step = 2>(x) -> float[(n - 3) // 2 + 1, 1, 4, 3]
y = com.ms.internal.nhwc.DepthToSpace<blocksize = 2>(image) -> float[n, 8, 12, 2]
y = com.ms.internal.nhwc.SpaceToDepth<blocksize = 2>(image) -> float[n, 2, 3, 32]
)cases"
