// The elements of small tensors, as they go through arithmetic, comparisons and casts.
R"cases(
given float[n, m, 6] x, int64[3] open, int64 bound, bool[3] which
s = Shape(x) y = Add(s, [1, 2, 3]) -> holds n + 1, m + 2, 9
s = Shape(x) f = Cast<to = 1>(s) y = Sum(f, f, 1.0) -> holds 2 * n + 1, 2 * m + 1, 13
s = Shape(x) t = Mul(s, 3) y = Sub(t, s) -> holds 2 * n, 2 * m, 12
s = Shape(x) y = Mul(s, s) -> holds n * n, m * m, 36
s = Shape(x) y = Div(s, 4) -> holds n // 4, m // 4, 1
s = Shape(x) y = Mod(s, 4) -> holds n - n // 4 * 4, m - m // 4 * 4, 2
s = Shape(x) y = Pow(s, [2, 0, 3]) -> holds n * n, 1, 216
s = Shape(x) y = Min(s, [4, 9, 5], [9, 2, 9]) -> holds min(n, 4), min(m, 2), 5
s = Shape(x) y = Max(s, 4) -> holds max(n, 4), max(m, 4), 6
s = Shape(x) t = Neg(s) y = Abs|Neg(t) -> holds n, m, 6
s = Shape(x) y = Clip(s, 2, 5) -> holds min(max(n, 2), 5), min(max(m, 2), 5), 5
s = Shape(x) y = Clip(s, "", 5) -> holds min(n, 5), min(m, 5), 5
s = Shape(x) y = Clip(s, bound) -> holds ?, ?, ?
s = Shape(x) y = Identity(s) -> holds n, m, 6
s = Shape(x) y = Add(s, open) -> holds ?, ?, ?
s = Shape(x) t = Unsqueeze(s, [1]) y = Mul(t, [1, 2]) -> holds n, 2 * n, m, 2 * m, 6, 12
# Div rounds toward zero. Mod has the sign of the divisor, and with fmod that of the dividend.
t = Div([-7, 7], [2, -2]) y = Neg(t) -> holds 3, 3
y = Mod([-7, 7], 4) -> holds 1, 3
t = Mod<fmod = 1>([-7, 7], [4, -4]) y = Add(t, 5) -> holds 2, 8
y = Div([1], [0]) -> holds ?
y = Mul([9223372036854775807], [2]) -> holds ?
y = Pow([3], [39]) -> holds ?

s = Shape(x) y = Equal(s, [-1, 2, 6]) -> holds 0, ?, 1
s = Shape(x) y = Equal(s, s) -> holds 1, 1, 1
s = Shape(x) y = Less(s, [0, 2, 7]) -> holds 0, ?, 1
s = Shape(x) y = LessOrEqual(s, [-1, 2, 6]) -> holds 0, ?, 1
s = Shape(x) y = Greater(s, [-1, 2, 6]) -> holds 1, ?, 0
s = Shape(x) y = GreaterOrEqual(s, [0, 2, 7]) -> holds 1, ?, 0
p = Less([0, 0, 1, 1], 1) q = Less([0, 1, 0, 1], 1) y = And(p, q) -> holds 1, 0, 0, 0
p = Less([0, 0, 1, 1], 1) q = Less([0, 1, 0, 1], 1) y = Or(p, q) -> holds 1, 1, 1, 0
p = Less([0, 1], 1) y = Not(p) -> holds 0, 1
s = Shape(x) p = Equal([-1, 4, -1], -1) y = Where(p, s, 1) -> holds n, 1, 6
s = Shape(x) p = Less(s, [2, 0, 7]) y = Where(p, s, 9) -> holds ?, 9, 6
s = Shape(x) y = Where(which, s, 9) -> holds ?, ?, ?

s = Shape(x) y = Cast<to = 1>(s) -> holds n, m, 6
s = Shape(x) y = Cast<to = 6>(s) -> holds n, m, 6
s = Shape(x) f = Cast<to = 1>(s) y = Cast<to = 11>(f) -> holds n, m, 6
s = Shape(x) y = CastLike(s, 1.0) -> holds n, m, 6
# A narrow type may not hold a size.
s = Shape(x) y = Cast<to = 3>(s) -> holds ?, ?, 6
y = Cast<to = 2>([255, 256]) -> holds 255, ?
y = Cast<to = 9>([0, 5]) -> holds 0, 1
y = Cast<to = 9>([0.0, 0.5]) -> holds 0, 1
s = Shape(x) t = Add(s, 1) f = Cast<to = 1>(t) y = Cast<to = 9>(f) -> holds 1, 1, 1

s = Shape(x) f = Cast<to = 1>(s) t = Mul(f, 1.5) y = Floor(t) -> holds 3 * n // 2, 3 * m // 2, 9
s = Shape(x) f = Cast<to = 1>(s) t = Div(f, 4.0) y = Ceil(t) -> holds (n + 3) // 4, (m + 3) // 4, 2
s = Shape(x) f = Cast<to = 1>(s) y = Div(f, 3.0) -> holds n // 3, m // 3, 2
s = Shape(x) f = Cast<to = 1>(s) t = Add(f, 1.5) y = Sub(t, 0.25) -> holds n + 1, m + 1, 7
s = Shape(x) f = Cast<to = 1>(s) y = Min(f, 4.0) -> holds min(n, 4), min(m, 4), 4
s = Shape(x) f = Cast<to = 1>(s) y = Max(f, 4.0) -> holds max(n, 4), max(m, 4), 6
# A FLOAT rounds these, so no expression has their value at every size.
s = Shape(x) f = Cast<to = 1>(s) y = Mul(f, 0.7) -> holds ?, ?, 4
s = Shape(x) f = Cast<to = 1>(s) t = Div(f, 3.0) y = Mul(t, 3.0) -> holds ?, ?, 6
s = Shape(x) f = Cast<to = 1>(s) y = Less(f, 7.0) -> holds ?, ?, 1
y = Sqrt([64.0, 10.0]) -> holds 8, 3
y = Div([7.0, 1.0], [2.0, 0.0]) -> holds 3, ?
y = Equal([1.5, 2.0], 2.0) -> holds 0, 1
y = Less([1.5, 2.0], 2.0) -> holds 1, 0
y = LessOrEqual([2.5, 2.0], 2.0) -> holds 0, 1
y = Abs([-2.5, 3.0]) -> holds 2, 3
)cases"
