"""Valid models, and every way to change one field of them."""

from collections.abc import Iterator

import numpy as np
from google.protobuf import text_format
from google.protobuf.message import Message
from onnx import ModelProto, parser

DATA_FILE = "w.data"
DATA = np.arange(8, dtype=np.float32).tobytes()


def model(syntax: str, more: str = "", ir: int = 10, imports: str = '"": 21') -> ModelProto:
    """From ONNX's own syntax, and `more` in protobuf's text format."""
    parsed = parser.parse_model(f"<ir_version: {ir}, opset_import: [{imports}]> {syntax}")
    return text_format.Merge(more, parsed)


def entries(**values: object) -> str:
    return "".join(f"external_data {{ key: '{k}' value: '{v}' }} " for k, v in values.items())


def external(name: str = "w", **more: object) -> str:
    keys = entries(**{"location": DATA_FILE, "offset": 8, "length": 8, **more})
    return f"name: '{name}' data_type: 1 dims: 2 data_location: EXTERNAL {keys}"


def sparse(name: str = "w", indices: str = "data_type: 7 dims: 1 int64_data: 1") -> str:
    values = f"name: '{name}' data_type: 1 dims: 1 float_data: 1"
    return f"dims: 2 values {{ {values} }} indices {{ {indices} }}"


def in_branch(syntax: str, more: str, **options) -> ModelProto:
    """Adds `more` to the first subgraph of the first node."""
    parsed = model(syntax, **options)
    text_format.Merge(more, parsed.graph.node[0].attribute[0].g)
    return parsed


HEAD = "g (float[2] x) => (float[2] y)"
ADD = HEAD + "{ y = Add(x, w) }"
LOCAL = '"": 21, "local": 1'
FUNCTION = '<domain: "local", opset_import: ["": 21, "local": 1]>'
TYPE = "type { tensor_type { elem_type: 1 shape { dim { dim_value: 2 } } } }"

SOUND = {
    "chain": model(
        """g (float[2] x, float[2] d) => (float[2] y, float[N] h)
        <float[2] w = {1, 2}, float[2] d = {3, 4}, float[2] k> {
          [first] h = Add(x, w)  [second] k = Elu<alpha = 2.0>(h)  y = Mul(k, d) }""",
        "metadata_props { key: 'k' value: 'v' }",
    ),
    "old": model(
        "g (float[2] x, float[2] w) => (float[2] y) <float[2] w = {1, 2}> { y = Add(x, w) }",
        ir=3,
        imports='"": 8',
    ),
    "passed through": model("g (float[2] x) => (float[2] x, float[2] w) <float[2] w = {1, 2}> {}"),
    "constant": model(HEAD + "{ w = Constant<value = float[2] {1, 2}>()  y = Add(x, w) }"),
    "branches": model(
        """g (bool c, float[2] x) => (float[2] y) <float[2] h> { h = Neg(x)  y = If(c) <
          then_branch = a () => (float[2] p) <float[2] w = {1, 2}> { p = Add(h, w) },
          else_branch = b () => (float[2] q) <float[2] r> { r = Abs(x)  q = Neg(r) }> }"""
    ),
    "loop": model(
        """g (int64 n, bool c, float[2] x) => (float[2] y) { y = Loop(n, c, x) <
          body = b (int64 i, bool go, float[2] s) => (bool on, float[2] t) {
            on = Identity(go)  t = Add(s, x) }> }"""
    ),
    "functions": model(
        f"""{HEAD} {{ y = local.F<a = 2.0>(x) }}
        {FUNCTION} F <a> (p) => (q) {{ r = Elu<alpha: float = @a>(p)  q = local.G(r) }}
        {FUNCTION} G <b: float = 1.0> (s) => (t) {{ t = Elu<alpha: float = @b>(s) }}""",
        imports=LOCAL,
    ),
    "unused function": model(
        f"{HEAD} {{ y = Neg(x) }} {FUNCTION} F <a> (p) => (q) {{ q = Elu<alpha: float = @a>(p) }}",
        imports=LOCAL,
    ),
    "branches in a function": model(
        f"""g (bool c, float[2] x) => (float[2] y) {{ y = local.F(c, x) }}
        {FUNCTION} F (d, p) => (q) {{ q = If(d) <then_branch = a () => (r) {{ r = Neg(p) }},
                                               else_branch = b () => (s) {{ s = Abs(p) }}> }}""",
        imports=LOCAL,
    ),
    "containers": model(
        """g (seq(float[2]) s, optional(float[2]) o, map(int64, float[]) m)
           => (seq(float[2]) t, bool b, float[1, 1] v) <seq(float[2]) u> {
          u = Identity(s)  t = Identity(u)  b = OptionalHasElement(o)
          v = ai.onnx.ml.DictVectorizer<int64_vocabulary = [1]>(m) }""",
        imports='"": 21, "ai.onnx.ml": 3',
    ),
    "sparse": model(ADD, f"graph {{ sparse_initializer {{ {sparse()} }} }}"),
    "external": model(ADD, f"graph {{ initializer {{ {external()} }} }}"),
    "tensors in a branch": in_branch(
        """g (bool c) => (float[2] y) { y = If(c) <
          then_branch = a () => (float[2] p) {
            k = Constant<value = float[2] {1, 2}>()  h = Sum(k, v, w)  p = Elu<alpha = 2.0>(h) },
          else_branch = b () => (float[2] q) <float[2] q = {1, 2}> {}> }""",
        f"initializer {{ {external()} }} sparse_initializer {{ {sparse('v')} }}",
    ),
    "tensor attribute": model(
        "g () => (float[2] y) <int64[1] n = {2}> { y = ConstantOfShape<value = float[1] {1}>(n) }"
    ),
    "constant in a function": model(
        f"""{HEAD} {{ y = local.F(x) }} {FUNCTION} F (p) => (q) <float[2] r> {{
          k = Constant<value = float[2] {{1, 2}}>()  r = Elu<alpha = 2.0>(p)  q = Add(r, k) }}""",
        imports=LOCAL,
    ),
    "training": model(
        HEAD + "<float[2] w = {1, 2}> { y = Add(x, w) }",
        f"""training_info {{
          algorithm {{ name: 't' node {{ op_type: 'Neg' input: 'y' output: 'z' }}
                       output {{ name: 'z' {TYPE} }} }}
          update_binding {{ key: 'w' value: 'z' }} }}""",
    ),
}


def messages_in(message: Message, path: str = "") -> Iterator[tuple[str, Message]]:
    yield path, message
    for field, value in message.ListFields():
        if field.message_type and field.is_repeated:
            for i, child in enumerate(value):
                yield from messages_in(child, f"{path}{field.name}[{i}].")
        elif field.message_type:
            yield from messages_in(value, f"{path}{field.name}.")


def other_values(field, old, names: list[str]) -> list:
    if field.enum_type:
        values = [value.number for value in field.enum_type.values]
    elif field.type == field.TYPE_BYTES:
        values = [b"", b"12345678"]
    elif field.type != field.TYPE_STRING:
        if field.type == field.TYPE_UINT64 or field.name in ("f", "i", "model_version"):
            return [1]
        values = [0, -1, old + 1, 99]
    elif field.name == "name" and field.containing_type.name not in (
        "ValueInfoProto",
        "TensorProto",
    ):
        values = ["", "other", "first"]
    elif field.name in ("input", "output", "name"):
        values = ["", "other", *names]
    else:
        values = ["", "other", "ai.onnx"] if field.name == "domain" else ["", "other"]
    return list(dict.fromkeys(values))


def edits_of(message: Message, field, names: list[str]) -> Iterator[tuple[str, object]]:
    """Pairs of a description, and a function that edits a copy of the message."""
    name = field.name
    old = getattr(message, name)
    if len(old) if field.is_repeated else message.HasField(name):
        yield "cleared", lambda m: m.ClearField(name)
    if field.is_repeated:
        for i in range(len(old)):
            yield f"[{i}] removed", lambda m, i=i: getattr(m, name).pop(i)
            yield f"[{i}] repeated", lambda m, i=i: getattr(m, name).append(old[i])
            for new in [] if field.message_type else other_values(field, old[i], names):
                yield f"[{i}] = {new!r}", lambda m, i=i, v=new: getattr(m, name).__setitem__(i, v)
        yield "reversed", lambda m: getattr(m, name).reverse()
        if field.message_type:
            yield "gains {}", lambda m: getattr(m, name).add()
        else:
            for new in other_values(field, 0, [])[: 2 if field.type == field.TYPE_STRING else 1]:
                yield f"gains {new!r}", lambda m, v=new: getattr(m, name).append(v)
    elif field.message_type:
        yield "= {}", lambda m: (m.ClearField(name), getattr(m, name).SetInParent())
    else:
        for new in other_values(field, old, names):
            yield f"= {new!r}", lambda m, v=new: setattr(m, name, v)


def mutants_of(sound: ModelProto) -> Iterator[tuple[str, bytes]]:
    """Each distinct model that differs in one field, with a description."""
    nodes = [m for _, m in messages_in(sound) if m.DESCRIPTOR.name == "NodeProto"]
    names = sorted({name for node in nodes for name in [*node.input, *node.output]})
    seen = {sound.SerializeToString()}
    for path, message in messages_in(sound):
        for field in message.DESCRIPTOR.fields:
            if field.name in ("doc_string", "denotation"):
                continue
            for description, edit in edits_of(message, field, names):
                copy = ModelProto()
                copy.CopyFrom(sound)
                edit(next(m for where, m in messages_in(copy) if where == path))
                if (data := copy.SerializeToString()) not in seen:
                    seen.add(data)
                    yield f"{path}{field.name} {description}", data
