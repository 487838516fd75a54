"""Models with named dimensions, for comparing inferred shapes with those of a run."""

import random
from collections.abc import Iterator

import onnx

HEADER = '<ir_version: 10, opset_import: ["": {}, "com.microsoft": 1, "ai.onnx.ml": 3, "my": 1]>'


def model_of(inputs: str, body: str, opset: int = 21, functions: str = "") -> onnx.ModelProto:
    return onnx.parser.parse_model(
        f"{HEADER.format(opset)} g ({inputs}) => () {{{body}}} {functions}"
    )


def ints(name: str, *values: int) -> str:
    return f"{name} = Constant<value = int64[{len(values)}] {{{', '.join(map(str, values))}}}>()\n"


def scalar(name: str, value: object, kind: str = "int64") -> str:
    return f"{name} = Constant<value = {kind} {{{value}}}>()\n"


def floats(name: str, *values: float) -> str:
    return f"{name} = Constant<value = float[{len(values)}] {{{', '.join(map(str, values))}}}>()\n"


def filled(name: str, *shape: int, kind: str = "float") -> str:
    value = f"value = {kind}[1] {{1}}"
    return ints(f"{name}_shape", *shape) + f"{name} = ConstantOfShape<{value}>({name}_shape)\n"


LENGTH = "s = Shape(x)" + scalar("zero", 0) + scalar("one", 1) + "n = Gather(s, zero)\n"
TRUE = scalar("yes", 1, "bool")


def attention(operator: str, rest: str) -> onnx.ModelProto:
    cache = "float[a, 2, c, 8]"
    body = (
        "qs = Shape(q) ps = Shape(pk)"
        + "".join(scalar(name, value) for value, name in enumerate(["zero", "one", "two"]))
        + "now = Gather(qs, one) past = Gather(ps, two) sum = Add(now, past)"
        + "total = Cast<to = 6>(sum) last = Sub(sum, one) batch = Shape<end = 1>(q)"
        + "lasts = Expand(last, batch) lengths = Cast<to = 6>(lasts)"
        + f"y, nk, nv = com.microsoft.{operator}{rest}"
    )
    inputs = "float[a, b, 32] q, float[a, b, 16] k, float[a, b, 48] p"
    return model_of(f"{inputs}, {cache} pk, {cache} pv", body)


def tree(operator: str, role: str, rest: str) -> str:
    nodes = """nodes_treeids = [0], nodes_nodeids = [0], nodes_featureids = [0],
        nodes_values = [0.0], nodes_modes = ["LEAF"], nodes_truenodeids = [0],
        nodes_falsenodeids = [0]"""
    leaves = f"{role}_treeids = [0], {role}_nodeids = [0], {role}_ids = [0], {role}_weights = [1.0]"
    return f"ai.onnx.ml.{operator}<{nodes}, {leaves}, {rest}>(x)\n"


# Every size in these follows from those of the inputs.
DETERMINED = {
    "cache": model_of(
        "float[a, 2, b, 4] x, float[a, 2, c, 4] past",
        """k = Concat<axis = 2>(past, x) t = Transpose<perm = [0, 1, 3, 2]>(k) scores = MatMul(x, t)
        y = MatMul(scores, k) flat = Flatten<axis = 2>(k)""",
    ),
    "windows": model_of(
        "float[a, 3] x",
        LENGTH
        + scalar("four", 4)
        + ints("axes", 0)
        + ints("zeros", 0, 0)
        + ints("z", 0)
        + ints("target", -1, 4, 3)
        + """r = Mod(n, four) gap = Sub(four, r) pad = Mod(gap, four) p = Unsqueeze(pad, axes)
        pads = Concat<axis = 0>(zeros, p, z) padded = Pad(x, pads) y = Reshape(padded, target)""",
    ),
    "roll": model_of(
        "float[a, b] x",
        ints("zero", 0)
        + ints("far", 2**63 - 1)
        + ints("k", 2)
        + ints("back", -2)
        + """p = Slice(x, k, far) q = Slice(x, zero, k) y = Concat<axis = 0>(p, q)
        r = Slice(y, back, far) s = Slice(y, zero, back) z = Concat<axis = 0>(r, s)""",
    ),
    "sizes by way of floats": model_of(
        "float[1, 1, a, b] x",
        floats("scales", 1, 1, 1.5, 0.5)
        + floats("three", 3)
        + """y = Resize(x, , scales) s = Shape(x) f = Cast<to = 1>(s) m = Mul(f, scales)
        down = Floor(m) d = Div(f, three) up = Ceil(d) i = Cast<to = 7>(down) j = Cast<to = 7>(up)
        u = ConstantOfShape(i) v = ConstantOfShape(j)""",
    ),
    "counted loop": model_of(
        "float[a, b] x",
        LENGTH
        + TRUE
        + """turns = Add(n, one) y, each = Loop(turns, yes, x) <body = body (int64 i, bool c, v) =>
        (bool d, w, t) { d = Identity(c) w = Add(v, x) t = Transpose(v) }>""",
    ),
    "scan": model_of(
        "float[a, b] x, float[a] first",
        """y, each = Scan(first, x) <num_scan_inputs = 1, scan_input_axes = [1],
        scan_output_axes = [-1], body = body (v, row) => (w, t) {
        w = Add(v, row) t = Concat<axis = 0>(w, row) }>""",
    ),
    "branch on the rank": model_of(
        "float[a, b] x",
        scalar("two", 2)
        + """s = Shape(x) rank = Size(s) c = Equal(rank, two)
        y = If(c) <then_branch = t () => (u) { u = Transpose(x) },
                   else_branch = e () => (v) { v = Identity(x) }>""",
    ),
    "sequence": model_of(
        "float[a, 6] x, float[b, 6] z",
        scalar("one", 1)
        + """list = SequenceConstruct(x, z) more = SequenceInsert(list, x) y = SequenceAt(more, one)
        all = ConcatFromSequence<axis = 0>(more) rows = SplitToSequence<keepdims = 0>(x)
        again = ConcatFromSequence<axis = 1, new_axis = 1>(rows)""",
    ),
    "functions": model_of(
        "float[a, b] x",
        "y = my.Twice<axis = 1>(x) z = my.Twice(y)",
        functions="""<domain: "my", opset_import: ["": 21]> Twice <axis: int = 0> (p) => (q) {
        q = Concat<axis: int = @axis>(p, p) }""",
    ),
    "grouped attention": attention(
        "GroupQueryAttention", "<num_heads = 4, kv_num_heads = 2>(q, k, k, pk, pv, lengths, total)"
    ),
    "packed grouped attention": attention(
        "GroupQueryAttention", "<num_heads = 2, kv_num_heads = 2>(p, , , pk, pv, lengths, total)"
    ),
    "attention": attention("MultiHeadAttention", "<num_heads = 2>(k, k, k, , , , pk, pv)"),
    "quantised layers": model_of(
        "float[a, b, 32] x, int64[a, b] ids",
        filled("w", 8, 2, 8, kind="uint8")
        + filled("table", 4, 16, kind="uint8")
        + filled("factors", 4, 2)
        + filled("scales", 16)
        + filled("gain", 32)
        + filled("angles", 64, 4)
        + """y = com.microsoft.MatMulNBits<K = 32, N = 8, bits = 4, block_size = 16>(x, w, scales)
        rows = com.microsoft.GatherBlockQuantized<block_size = 16>(table, ids, factors)
        r = com.microsoft.RotaryEmbedding(x, ids, angles, angles)
        n1, , , sum1 = com.microsoft.SkipLayerNormalization(x, r, gain)
        n2, , , sum2 = com.microsoft.SkipSimplifiedLayerNormalization(x, r, gain)
        g1 = com.microsoft.Gelu(n1) g2 = com.microsoft.FastGelu(n2, gain)
        g3 = com.microsoft.BiasGelu(g1, gain) g4 = com.microsoft.QuickGelu(g2)""",
    ),
    "embedding": model_of(
        "int32[a, b] ids",
        filled("words", 64, 8)
        + filled("gain", 8)
        + "y, index = com.microsoft.EmbedLayerNormalization(ids, , words, words, , gain, gain)",
    ),
    "traditional": model_of(
        "float[a, 2] x, int64[a, 2] k",
        "l1, s1 = "
        + tree("TreeEnsembleClassifier", "class", 'classlabels_strings = ["p", "q", "r"]')
        + "r1 = "
        + tree("TreeEnsembleRegressor", "target", "n_targets = 2")
        + """l2, s2 = ai.onnx.ml.LinearClassifier<coefficients = [1.0, 2.0], intercepts = [0.0],
                                               classlabels_ints = [0, 1]>(x)
        l3, s3 = ai.onnx.ml.SVMClassifier<coefficients = [1.0, 2.0], rho = [0.0],
            support_vectors = [1.0, 2.0, 3.0, 4.0], vectors_per_class = [1, 1],
            kernel_params = [1.0, 1.0, 1.0], classlabels_ints = [0, 1]>(x)
        r2 = ai.onnx.ml.LinearRegressor<coefficients = [1.0, 2.0]>(x)
        r3 = ai.onnx.ml.SVMRegressor<coefficients = [1.0, 2.0], rho = [0.0],
                                     kernel_params = [1.0, 1.0, 1.0]>(x)
        hot = ai.onnx.ml.OneHotEncoder<cats_int64s = [0, 1, 2]>(k)
        word = ai.onnx.ml.CategoryMapper<cats_int64s = [0], cats_strings = ["p"]>(k)
        all = ai.onnx.ml.FeatureVectorizer<inputdimensions = [2, 3]>(x, x)
        picked = ai.onnx.ml.ArrayFeatureExtractor(x, k) unit = ai.onnx.ml.Normalizer(x)""",
    ),
}

# Some sizes in these depend on the data, or on a choice that inference cannot make.
OPEN = {
    "growing loop": model_of(
        "float[a, b] x",
        LENGTH
        + TRUE
        + """y = Loop(n, yes, x) <body = body (int64 i, bool c, v) => (bool d, w) {
        d = Identity(c) w = Concat<axis = 0>(v, x) }>""",
    ),
    "loop that passes a change along": model_of(
        "float[a, b] x",
        LENGTH
        + TRUE
        + """y1, y2, y3 = Loop(n, yes, x, x, x) <body = body (int64 i, bool c, p, q, r) =>
        (bool d, p2, q2, r2) {
        d = Identity(c) p2 = Transpose(p) q2 = Identity(p) r2 = Identity(q) }>""",
    ),
    "loop that stops early": model_of(
        "float[a, b] x",
        LENGTH
        + TRUE
        + """turns = Add(n, one) y, each = Loop(turns, yes, x) <body = body (int64 i, bool c, v) =>
        (bool d, w, t) { d = Less(i, one) w = Identity(v) t = Identity(x) }>""",
    ),
    "branch on a size": model_of(
        "float[a, b] x",
        LENGTH
        + """c = Equal(n, one) y = If(c) <then_branch = t () => (u) { u = Concat<axis = 1>(x, x) },
        else_branch = e () => (v) { v = Identity(x) }>""",
    ),
    "data": model_of(
        "float[a, b] x",
        "found = NonZero(x) both = Concat<axis = 1>(found, found) u, i, back, n = Unique(x)",
    ),
}


def random_sizes(rng: random.Random) -> onnx.ModelProto:
    """Arithmetic on the sizes of x, whose results then slice, fill and count."""
    body = "sa = Shape<end = 1>(x) sb = Shape<start = 1>(x)" + ints("zero", 0)
    names = ["sa", "sb"]
    for step in range(rng.randrange(1, 7)):
        operator = rng.choice("Add Sub Sub Mul Div Mod Min Max Neg Abs Where".split())
        left, right, other = (rng.choice(names[-3:] + names) for _ in range(3))
        if operator in ("Div", "Mod") or rng.random() < 0.5:
            right = f"k{step}"
            body += ints(right, rng.choice([-3, -2, 1, 2, 2, 3, 4, 6]))
        if operator == "Where":
            body += (
                f"c{step} = {rng.choice(['Less', 'Equal', 'GreaterOrEqual'])}({left}, {right})\n"
            )
            body += f"v{step} = Where(c{step}, {left}, {other})\n"
        else:
            body += f"v{step} = {operator}({left}{'' if operator in 'Neg Abs' else ', ' + right})\n"
        names.append(f"v{step}")
    body += ints("far", 2**63 - 1) + ints("back", -(2**63)) + ints("k", rng.randrange(-4, 5))
    body += ints("step", rng.choice([1, 1, 1, 2, 3, -1, -2]))
    start, end = (rng.choice([*names[-2:], "zero", "k", "far", "back"]) for _ in range(2))
    body += f"""part = Slice(x, {start}, {end}, zero, step)
        low = Max({names[-1]}, zero) up = ConstantOfShape(low)
        minus = Neg({names[-1]}) high = Max(minus, zero) down = ConstantOfShape(high)
        p = Squeeze({names[-2]}) q = Squeeze({names[-1]}) r = Squeeze(step)
        range = Range(p, q, r)"""
    return model_of("float[a, b] x", body)


def random_broadcast(rng: random.Random) -> onnx.ModelProto:
    body = ints("zero", 0) + ints("k", rng.randrange(-2, 4)) + ints("far", 2**31 - 1)
    body += f"part = Slice(x, {rng.choice(['zero, k', 'k, far'])})\n"
    names = ["x", "y", "part"]
    for step in range(2):
        body += f"v{step} = Add({rng.choice(names)}, {rng.choice(names)})\n"
        names.append(f"v{step}")
    return model_of("float[a] x, float[b] y", body)


def random_window(rng: random.Random) -> onnx.ModelProto:
    operator = rng.choice(["Conv", "ConvTranspose", "MaxPool", "AveragePool", "LpPool"])
    kernel = rng.randrange(1, 5)
    attributes = f"kernel_shape = [{kernel}], strides = [{rng.randrange(1, 4)}]"
    if rng.random() < 0.3:
        attributes += f', auto_pad = "{rng.choice(["SAME_UPPER", "SAME_LOWER", "VALID"])}"'
    else:
        attributes += f", pads = [{rng.randrange(kernel)}, {rng.randrange(kernel)}]"
        attributes += f", dilations = [{rng.randrange(1, 3)}]"
    if "Pool" in operator:
        attributes += f", ceil_mode = {rng.randrange(2)}"
    extra = 0 if "Pool" in operator else 7  # A pooling also runs where it overhangs.
    weights = "" if "Pool" in operator else ", w"
    body = filled("w", 2, 2, kernel) + ints("pads", 0, 0, 0, 0, 0, extra)
    body += "wide = Pad(x, pads)"
    return model_of("float[1, 2, a] x", f"{body} y = {operator}<{attributes}>(wide{weights})", 22)


def random_models(count: int) -> Iterator[tuple[str, onnx.ModelProto]]:
    rng = random.Random(16)
    for number in range(count):
        make = [random_sizes, random_sizes, random_window, random_broadcast][number % 4]
        model = make(rng)
        yield onnx.printer.to_text(model.graph), model
