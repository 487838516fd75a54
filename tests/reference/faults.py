"""Models with a fault that no change of one field makes."""

from mutants import ADD, FUNCTION, HEAD, LOCAL, TYPE, entries, external, model, sparse

NEG = HEAD + "{ y = Neg(x) }"
WEIGHT = "name: 'w' data_type: 1 dims: 2 float_data: [1, 2]"
OTHER_TYPES = [
    "double[2]",
    "float[3]",
    "float[2, 1]",
    "float",
    "float[N]",
    "float[]",
    "seq(float[2])",
    "optional(float[2])",
    "sparse_tensor(float[2])",
]
DOMAINS = [
    "ai.onnx",
    "ai.onnx.ml",
    "ai.onnx.training",
    "ai.onnx.preview",
    "ai.onnx.preview.training",
    "com.microsoft",
    "com.microsoft.nchwc",
    "com.microsoft.experimental",
    "com.ms.internal.nhwc",
    "org.pytorch.aten",
    "com.example",
]


def graph(syntax, more, **options):
    return model(syntax, f"graph {{ {more} }}", **options)


def branch(then, before="", after="", declared=""):
    return model(
        f"""g (bool c, float[2] x) => (float[2] y) {declared} {{ {before} y = If(c) <
        then_branch = a {then}, else_branch = b () => (float[2] n) {{ n = Neg(x) }}> {after} }}"""
    )


def calling(functions, call="y = local.F(x)", more="", **options):
    bodies = "".join(f"{FUNCTION} {function} " for function in functions)
    return model(f"{HEAD} {{ {call} }} {bodies}", more, **{"imports": LOCAL, **options})


def scopes():
    out = "() => (float[2] p)"
    yield "branch returns an outer input", branch("() => (float[2] x) {}")
    yield "branch returns an outer output", branch("() => (float[2] h) {}", "h = Neg(x)")
    yield "branch returns its initializer", branch(out + "<float[2] p = {1, 2}> {}")
    yield "branch uses a later value", branch(out + "{ p = Neg(h) }", after="h = Neg(x)")
    yield "branch uses its own result", branch(out + "{ p = Neg(y) }")
    yield "branch redefines a value", branch(out + "{ p = Neg(x) }", "p = Neg(x)")
    yield "branch defines a later value", branch(out + "{ p = Neg(x) }", after="p = Neg(y)")
    yield "branch defines an unrelated value", branch(out + "{ p = Neg(x) }", after="p = Neg(x)")
    yield "branch hides a value", branch(out + "<float[2] x = {1, 2}> { p = Neg(x) }")
    yield "branch out of order", branch(out + "{ p = Neg(h)  h = Neg(x) }")
    yield "branch with a cycle", branch(out + "{ p = Neg(h)  h = Neg(p) }")
    yield "names twice in a branch", branch(out + "{ [n] h = Neg(x)  [n] p = Neg(h) }")
    for ir in (3, 4):
        old = branch(out + "<float[2] w = {1, 2}> { p = Neg(w) }")
        old.ir_version = ir
        yield f"initializer of a branch in IR {ir}", old
    for default in ("float[2] u = {1, 2}", "double[2] u = {1, 2}", "float[3] u = {1, 2, 3}"):
        body = f"b (int64 i, bool go, float[2] s, float[2] u) => (bool go, t) <{default}>"
        loop = f"y = Loop(n, c, x) <body = {body} {{ t = Neg(s) }}>"
        head = "g (int64 n, bool c, float[2] x) => (float[2] y)"
        yield f"loop with the default {default}", model(f"{head} {{ {loop} }}")
    yield "cycle", model(HEAD + "{ h = Add(x, y)  k = Add(h, y)  y = Add(h, k) }")
    yield "undefined often", model(HEAD + "{ h = Add(u, u)  y = Add(h, u) }")
    yield "idle node", graph(NEG, "node { op_type: 'Neg' }")
    constant = "w = Constant<value = float[2] {1, 2}>()"
    yield "constant twice", model(f"{HEAD} {{ {constant} {constant} y = Add(x, w) }}")
    yield "constant and node", model(f"{HEAD} {{ {constant} w = Neg(x) y = Add(x, w) }}")
    both = graph(f"{HEAD} {{ {constant} y = Add(x, w) }}", f"initializer {{ {WEIGHT} }}")
    yield "constant and initializer", both
    yield "constant hides a value", branch(f"{out} {{ {constant} p = Neg(w) }}", "w = Neg(x)")


def types():
    for other in OTHER_TYPES:
        default = f"g (float[2] x, {other} w) => (float[2] y) "
        for ir, imports in ((3, '"": 8'), (10, '"": 21')):
            for body in ("{ y = Neg(x) }", "{ y = Neg(x)  z = Identity(w) }"):
                case = graph(default + body, f"initializer {{ {WEIGHT} }}", ir=ir, imports=imports)
                yield f"input {other} with a default, {body}, IR {ir}", case
        for name in ("x", "y", "w", "unused"):
            case = graph(
                f"{HEAD} <{other} {name}> {{ y = Add(x, w) }}", f"initializer {{{WEIGHT}}}"
            )
            yield f"value_info {other} {name}", case
        for first, second in ((other, "float[2]"), ("float[2]", other)):
            declared = f"<{first} h, {second} h>"
            yield f"value_info {declared}", model(f"{HEAD} {declared} {{ h = Neg(x) y = Neg(h) }}")
        yield f"input returned as {other}", model(f"g (float[2] x) => ({other} x) {{}}")
        case = graph(f"g () => ({other} w) {{}}", f"initializer {{ {WEIGHT} }}")
        yield f"initializer returned as {other}", case
        yield f"outer value as {other}", branch(f"() => (float[2] p) <{other} x> {{ p = Neg(x) }}")
        case = graph(
            f"{HEAD} <{other} w> {{ y = Add(x, w) }}", f"sparse_initializer {{{sparse()}}}"
        )
        yield f"sparse initializer as {other}", case
    for broken in (
        "",
        "type {}",
        "type { tensor_type {} }",
        "type { tensor_type { elem_type: 0 shape {} } }",
        "type { tensor_type { elem_type: 99 shape {} } }",
        "type { sequence_type {} }",
        "type { sequence_type { elem_type { tensor_type {} } } }",
        "type { map_type { key_type: 1 value_type { tensor_type { elem_type: 1 } } } }",
        "type { opaque_type { name: 'o' } }",
    ):
        for field in ("input", "value_info"):
            yield f"unused {field} {broken}", graph(NEG, f"{field} {{ name: 'u' {broken} }}")
        for name in ("x", "y"):
            yield f"{name} again {broken}", graph(NEG, f"value_info {{ name: '{name}' {broken} }}")


def functions():
    simple = "F (p) => (q) { q = Neg(p) }"
    for use, call in (("called", "y = local.F(x)"), ("unused", "y = Neg(x)")):
        for bodies in (
            [simple, simple],
            ["F (p) => (q) { q = local.F(p) }"],
            ["F (p) => (q) { q = local.G(p) }", "G (p) => (q) { q = local.F(p) }"],
            ["F (p) => (p) {}"],
            ["F (p) => (q, p) { q = Neg(p) }"],
            ["F (p) => (q, q) { q = Neg(p) }"],
            ["F (p, u) => (q) { q = Neg(p) }"],
            ["F (p) => (q) { q = Neg(h)  h = Neg(p) }"],
            ["F (p) => (q) { [n] h = Neg(p)  [n] q = Neg(h) }"],
            ["F (p) => (q) { q = Neg(x) }"],
            ["F (p) => (q) { q = Elu<alpha: float = @a>(p) }"],
            ["F (p) => (q) { q = ai.onnx.ml.Binarizer(p) }"],
            ["F (p) => (q) { q = local.Missing(p) }"],
        ):
            yield f"{use} {bodies}", calling(bodies, call)
    for call in (
        "y = local.F(x, x)",
        "y, z = local.F(x)",
        "y = local.F()",
        "y = local.F<a = 1>(x)",
    ):
        yield call, calling([simple], call)
    two = "F (p, u) => (q, r) { q = Neg(p)  r = Neg(u) }"
    for call in ("y = local.F(x, x)", "y, z = local.F(x)", 'y, "" = local.F(x, x)'):
        yield f"{call} of two", calling([two], call)
    yield "output twice", calling(["F (p) => (q, q) { q = Neg(p) }"], "y, z = local.F(x)")
    yield "unused input given", calling(["F (p, u) => (q) { q = Neg(p) }"], "y = local.F(x, x)")
    ml = FUNCTION.replace('"local": 1', '"ai.onnx.ml": 3')
    body = f"{HEAD} {{ y = local.F(x) }} {ml} F (p) => (q) {{ q = ai.onnx.ml.Binarizer(p) }}"
    yield "only the function imports a domain", model(body, imports=LOCAL)
    passed = "F <v> (p) => (q) { k = Constant<value: tensor = @v>()  q = Add(p, k) }"
    yield "constant from an attribute", calling([passed], "y = local.F<v = float[2] {1, 2}>(x)")
    yield "function in IR 7", calling([simple], ir=7)


def imports():
    for domain in DOMAINS:
        function = FUNCTION.replace('"local",', f'"{domain}",')
        call = f"{HEAD} {{ y = {domain}.F(x) }} {function} F (p) => (q) {{ q = Neg(p) }}"
        yield f"function of {domain}, not imported", model(call)
        for version in (0, 2, 99):
            yield f"{domain} {version}", model(NEG, imports=f'"": 21, "{domain}": {version}')
    for call in ("ai.onnx.ml.Binarizer", "com.microsoft.Gelu", "com.example.Op"):
        yield f"{call}, not imported", model(f"{HEAD} {{ h = {call}(x)  y = {call}(h) }}")
    yield "only another domain", model(NEG, imports='"ai.onnx.ml": 3')
    for version in range(24, 29):
        yield f"opset {version}", model(NEG, imports=f'"": {version}')
    for ir in range(1, 16):
        yield f"IR {ir}", graph(ADD, f"initializer {{ {WEIGHT} }}", ir=ir)
    old = model(NEG, ir=2)
    old.ClearField("opset_import")
    yield "IR 2 without imports", old


def tensors():
    for more in (
        entries(prepacked_0="key|0;8;0"),
        entries(checksum="0"),
        entries(basepath="."),
        entries(location="w.data"),
        "raw_data: '12345678'",
        "float_data: [1, 2]",
    ):
        yield f"external with {more}", graph(ADD, f"initializer {{ {external()} {more} }}")
    for location in ("missing.data", "./w.data", "../w.data", "."):
        yield location, graph(ADD, f"initializer {{ {external(location=location)} }}")
    yield "two fields", graph(ADD, f"initializer {{ {WEIGHT} raw_data: '12345678' }}")
    strings = "initializer { name: 's' data_type: 8 string_data: 'a' raw_data: 'a' }"
    yield "strings in raw_data", graph("g () => (string t) { t = Identity(s) }", strings)
    for indices in (
        "data_type: 6 dims: 1 int32_data: 1",
        "data_type: 3 dims: 1 raw_data: '\\1'",
        "data_type: 7 dims: [1, 1] int64_data: 1",
        "data_type: 7 dims: [1, 2] int64_data: [1, 0]",
    ):
        yield f"indices {indices}", graph(ADD, f"sparse_initializer {{ {sparse('w', indices)} }}")
    for indices in ("[1, 0]", "[1, 1]"):
        two = "dims: 2 values { name: 'w' data_type: 1 dims: 2 float_data: [1, 2] }"
        two += f" indices {{ data_type: 7 dims: 2 int64_data: {indices} }}"
        yield f"indices {indices}", graph(ADD, f"sparse_initializer {{ {two} }}")
    both = f"initializer {{ {WEIGHT} }} sparse_initializer {{ {sparse()} }}"
    yield "dense and sparse", graph(ADD, both)
    yield "unnamed initializer", graph(NEG, "initializer { data_type: 1 float_data: 1 }")
    yield "unnamed input", graph(NEG, f"input {{ {TYPE} }}")


def faulty_models():
    for group in (scopes, types, functions, imports, tensors):
        yield from group()
