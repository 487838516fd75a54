// Operators that make a tensor from attributes, or from the shape of another.
R"cases(
given float[n, m, 6] x, float[n, m] matrix, float[] any, int64[2] sizes, int64[] list, int64 count,
      int64[n, m] ids, int64[n] row
y = Constant<value = int32[2, 2] {1, 2, 3, 4}>() -> int32[2, 2]
y = Constant<value = int32[2, 2] {1, 2, 3, 4}>() -> holds 1, 2, 3, 4
y = Constant<value_int = 3>() -> int64
y = Constant<value_int = 3>() -> holds 3
y = Constant<value_ints = [3, 4]>() -> int64[2]
y = Constant<value_ints = [3, 4]>() -> holds 3, 4
y = Constant<value_float = 2.5>() -> float
y = Constant<value_float = 2.5>() -> holds 2
y = Constant<value_floats = [2.5, 4.0]>() -> float[2]
y = Constant<value_floats = [2.5, 4.0]>() -> holds 2, 4
y = Constant<value_string = "a">() -> string
y = Constant<value_strings = ["a", "b"]>() -> string[2]
y = Constant<value_int = 1, value_float = 1.0>() -> error: it has 2 values, but may have only one

s = Shape(x) y = ConstantOfShape(s) -> float[n, m, 6]
y = ConstantOfShape<value = int32[1] {7}>([2, 1]) -> int32[2, 1]
y = ConstantOfShape<value = int32[1] {7}>([2, 1]) -> holds 7, 7
y = ConstantOfShape([3]) -> holds 0, 0, 0
y = ConstantOfShape(sizes) -> float[?, ?]
y = ConstantOfShape(list) -> float[]
y = ConstantOfShape(ids) -> error: rank

y = Shape(x) -> int64[3]
y = Shape(x) -> holds n, m, 6
y = Shape<start = -2>(x) -> holds m, 6
y = Shape<start = -9, end = -1>(x) -> holds n, m
y = Shape<start = 1, end = 9>(x) -> holds m, 6
y = Shape<start = 2, end = 1>(x) -> int64[0]
y = Shape(any) -> int64[?]
y = Size(x) -> holds 6 * n * m
y = Size(any) -> int64

n = Size(row) y = Range(0, n, 1) -> int64[n]
n = Size(row) y = Range(2, n, 3) -> int64[max((n - 2 + 2) // 3, 0)]
n = Size(row) y = Range(n, 0, -2) -> int64[(n + 1) // 2]
n = Size(row) end = Add(n, 5) y = Range(n, end, 2) -> holds n, n + 2, n + 4
y = Range(5, 1, 1) -> int64[0]
y = Range(0, count, 1) -> int64[?]
y = Range(1.0, 3.0, 0.75) -> float[3]
n = Size(row) f = Cast<to = 1>(n) y = Range(0.0, f, 0.5) -> float[2 * n]
y = Range(0, 4, 0) -> error: the step is 0
y = Range(0, [4, 5], 1) -> error: must be a scalar

y = Bernoulli|RandomNormalLike|RandomUniformLike(x) -> float[n, m, 6]
y = Bernoulli|RandomNormalLike|RandomUniformLike<dtype = 11>(x) -> double[n, m, 6]
y = EyeLike<dtype = 7>(matrix) -> int64[n, m]
y = EyeLike(any) -> float[?, ?]
y = EyeLike(x) -> error: rank
y = RandomNormal|RandomUniform<shape = [2, 3]>() -> float[2, 3]
y = RandomUniform<shape = [2], dtype = 11>() -> double[2]
y = Multinomial(matrix) -> int32[n, 1]
y = Multinomial<sample_size = 4, dtype = 7>(matrix) -> int64[n, 4]
y = OneHot(ids, 5, [0.0, 1.0]) -> float[n, m, 5]
y = OneHot<axis = 1>(ids, 5.0, [0, 1]) -> int64[n, 5, m]
y = OneHot<axis = -3>(ids, count, [0.0, 1.0]) -> float[?, n, m]
y = OneHot(list, 5, [0.0, 1.0]) -> float[]
y = OneHot<axis = 3>(ids, 5, [0.0, 1.0]) -> error: the axis 3 is out of range
y = com.microsoft.Range(2, 6) -> holds 2, 3, 4, 5
)cases"
