// Operators on sequences and optionals.
R"cases(
given float[n, 6] x, float[m, 6] z, int64[n] ids, int64 at, seq(float[4, 6]) given, float[] any
y = SequenceEmpty() -> seq(float[])
y = SequenceEmpty<dtype = 7>() -> seq(int64[])
y = SequenceConstruct(x, x) -> seq(float[n, 6])
y = SequenceConstruct(x, z) -> seq(float[?, 6])
l = SequenceConstruct(x, z) y = SequenceAt(l, -1) -> float[m, 6]
l = SequenceConstruct(x, z) y = SequenceAt(l, at) -> float[?, 6]
y = SequenceAt(given, 3) -> float[4, 6]
l = SequenceConstruct(x, z) y = SequenceAt(l, 2) -> error: the position 2 is outside a sequence of 2
l = SequenceEmpty() y = SequenceInsert(l, x) -> seq(float[n, 6])
l = SequenceConstruct(x) k = SequenceInsert(l, z) y = SequenceAt(k, 1) -> float[m, 6]
l = SequenceConstruct(x) k = SequenceInsert(l, z, -1) y = SequenceAt(k, 1) -> float[n, 6]
l = SequenceConstruct(x) k = SequenceInsert(l, z, at) y = SequenceLength(k) -> holds 2
y = SequenceInsert(given, x) -> seq(float[?, 6])
y = SequenceInsert(given, ids) -> error: does not have the type of the sequence's items
l = SequenceConstruct(x) y = SequenceInsert(l, z, 2) -> error: the position 2 is outside
l = SequenceConstruct(x, z) y = SequenceErase(l) -> seq(float[n, 6])
l = SequenceConstruct(x, z) y = SequenceErase(l, 0) -> seq(float[m, 6])
l = SequenceConstruct(x, z) k = SequenceErase(l, at) y = SequenceLength(k) -> holds 1
l = SequenceConstruct(x, z) y = SequenceErase(l, -3) -> error: the position -3 is outside
y = SequenceLength(given) -> int64

y = SplitToSequence(x) -> seq(float[1, 6])
y = SplitToSequence<axis = 1, keepdims = 0>(x) -> seq(float[n])
l = SplitToSequence(x) y = SequenceLength(l) -> holds n
y = SplitToSequence<axis = 1>(x, 3) -> seq(float[n, 3])
l = SplitToSequence<axis = 1>(x, 4) y = SequenceAt(l, 1) -> float[n, 2]
y = SplitToSequence(x, 4) -> seq(float[?, 6])
l = SplitToSequence(x, 4) y = SequenceLength(l) -> holds (n + 3) // 4
t = Concat<axis = 0>(x, x) y = SplitToSequence(t, 2) -> seq(float[2, 6])
l = SplitToSequence<axis = -1>(x, [1, 5]) y = SequenceAt(l, 1) -> float[n, 5]
y = SplitToSequence<axis = 1>(x, ids) -> seq(float[n, ?])
# ONNX Runtime drops the axis here, and the specification does not.
y = SplitToSequence<keepdims = 0>(x, 1) -> seq(float[])
# There are too many sizes to keep those of each item.
t = ConstantOfShape([256, 1, 1, 1, 1, 1, 1, 1, 1]) y = SplitToSequence(t, 2)
  -> seq(float[2, 1, 1, 1, 1, 1, 1, 1, 1])
y = SplitToSequence(any) -> seq(float[])
y = SplitToSequence(x, 0) -> error: the length of a part must be positive
y = SplitToSequence<axis = 1>(x, [1, 4]) -> error: the size to split and the sum of the lengths

l = SequenceConstruct(x, z, x) y = ConcatFromSequence<axis = 0>(l) -> float[2 * n + m, 6]
l = SequenceConstruct(x, x) y = ConcatFromSequence<axis = -1, new_axis = 1>(l) -> float[n, 6, 2]
l = SplitToSequence(x) y = ConcatFromSequence<axis = 1>(l) -> float[1, 6 * n]
y = ConcatFromSequence<axis = 0>(given) -> float[?, 6]
l = SequenceConstruct(any) y = ConcatFromSequence<axis = 0>(l) -> float[]
y = ConcatFromSequence<axis = 2>(given) -> error: the axis 2 is out of range

y = Optional(x) -> optional(float[n, 6])
y = Optional(given) -> optional(seq(float[4, 6]))
y = Optional<type: type_proto = int64[2]>() -> optional(int64[2])
y = Optional() -> error: it needs an input or a type
o = Optional(x) y = OptionalGetElement(o) -> float[n, 6]
y = OptionalGetElement(x) -> float[n, 6]
o = Optional(x) y = OptionalHasElement(o) -> bool
)cases"
