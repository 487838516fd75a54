// Operators that run subgraphs.
R"cases(
given float[n, 3] x, float[n, 5] z, float[n] row, int64[n] ids, bool c
y = If(c) <then_branch = t () => (u) { u = Relu(x) }, else_branch = e () => (v) { v = Neg(x) }>
  -> float[n, 3]
y = If(c) <then_branch = t () => (u) { u = Relu(x) }, else_branch = e () => (v) { v = Neg(z) }>
  -> float[n, ?]
y = If(c) <then_branch = t () => (u) { u = Relu(x) }, else_branch = e () => (v) { v = Neg(row) }>
  -> float[]
yes = Less(1, 2)
  y = If(yes) <then_branch = t () => (u) { u = Relu(x) }, else_branch = e () => (v) { v = Neg(z) }>
  -> float[n, 3]
no = Less(2, 1)
  y = If(no) <then_branch = t () => (u) { u = Relu(x) }, else_branch = e () => (v) { v = Neg(z) }>
  -> float[n, 5]
# Both branches use one name, for different values.
y, w = If(c) <then_branch = t () => (u, v) { u = Transpose(x) v = Relu(z) },
              else_branch = e () => (v, u) { u = Neg(z) v = Transpose(x) }>
  -> float[3, n]; float[n, 5]
y = If(c) <then_branch = t () => (u) { u = Shape(x) }, else_branch = e () => (v) { v = Shape(z) }>
  -> holds n, ?
y = If(c) <else_branch = e () => (v) { v = Transpose(x) }, then_branch = t () => (u) {
  h = Transpose(x)
  u = If(c) <then_branch = t2 () => (p) { p = Relu(h) }, else_branch = e2 () => (q) { q = Transpose(x) }> }>
  -> float[3, n]
y = If(c) <then_branch = t () => (u) { u = Einsum<equation = "ij,ik->jk">(x, z) },
           else_branch = e () => (v) { v = Einsum<equation = "ij,ik->jk">(x, x) }>
  -> float[3, ?]; multiply-adds n * 3 * 5
y = If(c) <then_branch = t () => (u) { u = Relu(row) }, else_branch = e () => (v) { v = Neg(ids) }>
  -> error: the branches give output 0
y, w = If(c) <then_branch = t () => (u) { u = Relu(x) }, else_branch = e () => (v) { v = Neg(x) }>
  -> error: 'then_branch' has 1 outputs, but needs 2
y = If(c) <then_branch = t () => (u) { u = Relu(x) }, else_branch = e (p) => (v) { v = Neg(x) }>
  -> error: 'else_branch' has 1 inputs, but needs 0
y = If(c) <then_branch = t () => (u) { u = Add(x, z) }, else_branch = e () => (v) { v = Neg(x) }>
  -> error: 3 and 5 do not broadcast

given float[n, 3] x, float[3, 3] w, int64[n] ids, int64 turns, bool c
y, each = Loop(4, "", x) <body = b (int64 i, bool go, v) => (on, next, t) {
  on = Identity(go) next = MatMul(v, w) t = Transpose(v) }>
  -> float[n, 3]; float[4, 3, n]; multiply-adds 4 * n * 3 * 3
count = Size(ids) each = Loop(count, "") <body = b (int64 i, bool go) => (on, t) {
  on = Identity(go) t = Gather(x, i) }>
  -> float[n, 3]
each = Loop(4, "") <body = b (int64[1] i, bool go) => (on, t) { on = Identity(go) t = Identity(i) }>
  -> int64[4, 1]
p, q = Loop(turns, "") <body = b (int64 i, bool go) => (on, t, u) {
  on = Identity(go) t = Relu(x) u = Identity(i) }>
  -> float[?turns, n, 3]; int64[?turns]
each = Loop(4, c) <body = b (int64 i, bool go) => (on, t) { on = Identity(go) t = Relu(x) }>
  -> float[?, n, 3]
yes = Less(1, 2) each = Loop(4, yes) <body = b (int64 i, bool go) => (on, t) { on = Less(i, 1) t = Relu(x) }>
  -> float[?, n, 3]
y = Loop(turns, c, x) <body = b (int64 i, bool go, v) => (on, next) {
  on = Identity(go) next = Concat<axis = 0>(v, x) }>
  -> float[?, 3]
# The change reaches the last value only in the third turn.
p, q, r = Loop(turns, c, x, x, x) <body = b (int64 i, bool go, a, d, e) => (on, a2, d2, e2) {
  on = Identity(go) a2 = Concat<axis = 1>(a, x) d2 = Identity(a) e2 = Identity(d) }>
  -> float[n, ?]; float[n, ?]; float[n, ?]
# Here it has not settled after the last pass over the body, so only the types are kept.
y1, y2, y3, y4, y5, y6, y7, y8, y9 = Loop(turns, c, x, x, x, x, x, x, x, x, x)
  <body = b (int64 i, bool go, v1, v2, v3, v4, v5, v6, v7, v8, v9) => (go, u, v1, v2, v3, v4, v5, v6, v7, v8) {
  u = Concat<axis = 1>(v1, x) }> y = Identity(y9)
  -> float[]
y = Loop(4, "", x) <body = b (int64 i, bool go, v) => (on, next) { on = Identity(go) next = Transpose(x) }>
  -> float[3, n]
y = Loop(turns, "", x) <body = b (int64 i, bool go, v) => (on, next) { on = Identity(go) next = Relu(w) }>
  -> float[?, 3]
none = SequenceEmpty() y = Loop(4, "", none) <body = b (int64 i, bool go, list) => (on, more) {
  on = Identity(go) more = SequenceInsert(list, x) }>
  -> seq(float[n, 3])
maybe = Optional(x) y = Loop(4, "", maybe) <body = b (int64 i, bool go, v) => (on, next) {
  on = Identity(go) t = OptionalGetElement(v) next = Optional(t) }>
  -> optional(float[n, 3])
y = Loop(4, c, x) <body = b (int64 i, bool go, v) => (on, next) { on = Identity(go) next = Shape(v) }>
  -> error: the body turns the carried value 0
y = Loop(4, c, x, x) <body = b (int64 i, bool go, u, v) => (on, next) { on = Identity(go) next = Relu(v) }>
  -> error: it carries 2 values, but has 1 outputs
y = Loop(4, c, x) <body = b (int64 i, bool go) => (on, next) { on = Identity(go) next = Relu(x) }>
  -> error: 'body' has 2 inputs, but needs 3

given float[t, n] x, float[n] first, float[t] column, float[2, n] two, float[3, n] three, float[] any,
      float[b, t, n] batch, float[b, n] firsts
y, each = Scan(first, x) <num_scan_inputs = 1, body = b (v, row) => (next, out) {
  next = Add(v, row) out = Concat<axis = 0>(v, row) }>
  -> float[n]; float[t, 2 * n]
y, each = Scan(column, x) <num_scan_inputs = 1, scan_input_axes = [1], scan_output_axes = [-1],
  body = b (v, row) => (next, out) { next = Add(v, row) out = Concat<axis = 0>(v, row) }>
  -> float[t]; float[2 * t, n]
y = Scan(x) <num_scan_inputs = 1, body = b (row) => (out) { out = MatMul(two, row) }>
  -> float[t, 2]; multiply-adds t * 2 * n
y = Scan(any) <num_scan_inputs = 1, body = b (row) => (out) { out = Relu(first) }> -> float[?, n]
opset 8: y, each = Scan("", firsts, batch) <num_scan_inputs = 1, body = b (v, row) => (next, out) {
  next = Add(v, row) out = Relu(row) }>
  -> float[b, n]; float[b, t, n]
y = Scan(two, three) <num_scan_inputs = 2, body = b (p, q) => (out) { out = Add(p, q) }>
  -> error: the sizes that it scans along
y = Scan(x) <num_scan_inputs = 2, body = b (row) => (out) { out = Relu(row) }>
  -> error: 'num_scan_inputs' is 2
y = Scan(x) <num_scan_inputs = 1, scan_input_axes = [0, 1], body = b (row) => (out) { out = Relu(row) }>
  -> error: 'scan_input_axes' has 2 entries, but needs 1
y = Scan(x) <num_scan_inputs = 1, scan_output_axes = [2], body = b (row) => (out) { out = Relu(row) }>
  -> error: the axis 2 is out of range

given float[n, 3] x, float[3, k] w
list = SequenceConstruct(x, x) y, z = SequenceMap(list, w) <body = b (item, by) => (p, q) {
  p = MatMul(item, by) q = Shape(item) }>
  -> seq(float[n, k]); seq(int64[2]); multiply-adds 2 * n * 3 * k
list = SplitToSequence(x) mapped = SequenceMap(list) <body = b (item) => (p) { p = Relu(item) }>
  y = SequenceLength(mapped) -> holds n
list = SequenceConstruct(x) y = SequenceMap(list, w) <body = b (item) => (p) { p = Relu(item) }>
  -> error: 'body' has 1 inputs, but needs 2
given float[n, 4, m] x, float[1, 8, 4] w, float[1, 8, 2] r
size = Shape<start = 2>(x) is_one = Equal(size, [1]) last = Identity([2])
  either = If(is_one) <then_branch = a () => (t) { t = Squeeze(x, last) }, else_branch = b () => (e) { e = Identity(x) }>
  step = Unsqueeze(either, [0]) all = LSTM<hidden_size = 2>(step, w, r) y = Identity(either) -> float[n, 4]
size = Shape<start = 2>(x) is_one = Equal(size, [1]) last = Identity([2])
  either = If(is_one) <then_branch = a () => (t) { t = Squeeze(x, last) }, else_branch = b () => (e) { e = Identity(x) }>
  y = Relu(either) -> float[]
# ONNX Runtime runs a Gemm on a list, so that rules nothing out.
size = Shape<start = 2>(x) is_one = Equal(size, [1]) last = Identity([2])
  either = If(is_one) <then_branch = a () => (t) { t = Squeeze(x, last) }, else_branch = b () => (e) { e = Identity(x) }>
  product = Gemm<transB = 1>(either, either) y = Identity(either) -> float[]
)cases"
