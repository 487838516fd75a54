"""`print --format onnxtxt` and `repack --from onnxtxt`, against onnx.printer and parser."""

import unittest

import numpy as np
import onnx
from onnx import AttributeProto, TensorProto, helper, numpy_helper, parser, printer
from support import COMMAND, extra_models, onnx_test_models, run

KINDS = {
    "model": (onnx.ModelProto, parser.parse_model),
    "graph": (onnx.GraphProto, parser.parse_graph),
    "function": (onnx.FunctionProto, parser.parse_function),
}


def we_print(message, kind="model", *flags):
    words = ["print", "-", "--format", "onnxtxt", "--as", kind, *flags]
    return run(COMMAND, *words, stdin=message.SerializeToString()).decode()


def we_parse(text, kind="model"):
    words = ["repack", "-", "-", "--from", "onnxtxt", "--as", kind, "--keep-references"]
    return KINDS[kind][0].FromString(run(COMMAND, *words, stdin=text.encode()))


def all_messages(message):
    yield message
    for field, value in message.ListFields():
        if field.message_type is not None:
            for child in [value] if hasattr(value, "ListFields") else value:
                yield from all_messages(child)


def onnx_parses(text, kind="model"):
    """Without the integer that onnx.parser leaves beside `alpha: float = 1`."""
    parsed = KINDS[kind][1](text)
    for message in all_messages(parsed):
        if isinstance(message, AttributeProto) and message.type == AttributeProto.FLOAT:
            message.ClearField("i")
    return parsed


def what_the_syntax_holds(original):
    """Bytes that differ in all but storage, empty strings, and what the manual says is left out."""
    root = type(original).FromString(original.SerializeToString())
    for message in list(all_messages(root)):
        if isinstance(message, TensorProto) and message.data_type != TensorProto.STRING:
            name = message.name
            message.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(message), name))
        if isinstance(message, AttributeProto):
            if message.HasField("t") and not message.t.name.isidentifier():
                message.t.ClearField("name")
            if message.HasField("g"):
                message.g.name = "".join(filter(str.isalnum, message.g.name))
        if isinstance(message, onnx.ValueInfoProto) and not message.type.ListFields():
            message.ClearField("type")
    for message in list(all_messages(root)):
        dropped = {
            onnx.ModelProto: (),
            onnx.FunctionProto: ("metadata_props",),
        }.get(type(message), ("doc_string", "metadata_props", "denotation"))
        for field, value in message.ListFields():
            if field.name in dropped or (isinstance(value, str) and not value):
                message.ClearField(field.name)
    return root.SerializeToString()


def reference_models():
    for path in onnx_test_models() + extra_models("**/*.onnx"):
        yield path, onnx.load(path)


def operator_bodies():
    """The functions that define ONNX's own operators."""
    for schema in onnx.defs.get_all_schemas():
        if schema.has_function:
            yield schema.name, schema.function_body


class Syntax(unittest.TestCase):
    def check_onnx_reads_ours(self, message, kind="model", *flags):
        text = we_print(message, kind, *flags)
        theirs = onnx_parses(text, kind)
        self.assertTrue(what_the_syntax_holds(theirs) == what_the_syntax_holds(message))
        self.assertTrue(we_parse(text, kind).SerializeToString() == theirs.SerializeToString())

    def check_we_read_as_onnx(self, text, kind="model"):
        theirs = onnx_parses(text, kind)
        self.assertTrue(we_parse(text, kind).SerializeToString() == theirs.SerializeToString())

    def test_onnx_reads_what_we_write(self):
        for path, model in reference_models():
            with self.subTest(path):
                self.check_onnx_reads_ours(model)

    def test_we_read_what_onnx_writes(self):
        compared = refused = 0
        for path, model in reference_models():
            text = printer.to_text(model)
            with self.subTest(path):
                try:
                    parser.parse_model(text)
                except (parser.ParseError, IndexError):  # The second is for subnormal numbers.
                    refused += 1
                    if "..." not in text:
                        self.assertEqual(len(we_parse(text).graph.node), len(model.graph.node))
                    continue
                self.check_we_read_as_onnx(text)
                compared += 1
        print(f"{compared} texts compared; onnx.parser refuses {refused} of onnx.printer's")
        self.assertGreater(compared, 1800)

    def test_graphs_and_functions_alone(self):
        cases = [("graph", path, onnx.load(path).graph) for path in onnx_test_models()[::40]]
        cases += [("function", *each) for each in operator_bodies()]
        self.assertGreater(len(cases), 60)
        for kind, name, message in cases:
            with self.subTest(name):
                self.check_onnx_reads_ours(message, kind)
                self.check_we_read_as_onnx(printer.to_text(message), kind)

    def test_weights_of_every_type_keep_their_bits(self):
        random = np.random.default_rng(1)
        tensors = []
        for number in set(TensorProto.DataType.values()) - {0, TensorProto.STRING}:
            dtype = helper.tensor_dtype_to_np_dtype(number)
            values = np.frombuffer(random.bytes(5001 * dtype.itemsize), dtype)
            if number == TensorProto.BOOL:
                values = values.view(np.uint8) > 127
            if dtype.name in ("float32", "float64", "complex64", "complex128"):
                values = values[~np.isnan(values)]
            tensors.append(numpy_helper.from_array(values, f"w{number}"))
        for dtype in (np.float32, np.float64):
            info = np.finfo(dtype)
            edges = [0, np.inf, np.nan, info.max, info.tiny, info.smallest_subnormal, 7.038531e-26]
            edges = np.array([*edges, info.tiny - info.smallest_subnormal], dtype)
            tensors.append(numpy_helper.from_array(np.concatenate([edges, -edges]), dtype.__name__))
        self.check_onnx_reads_ours(helper.make_graph([], "g", [], [], tensors), "graph")

    def test_awkward_names_and_strings(self):
        names = ["float", "seq", "inf", "nan_1", "0", "a/b", 'q"\\', "a\nb\r\n", "é\u3000", "#"]
        for name in names:
            value = helper.make_tensor_value_info(name, TensorProto.FLOAT, [name, None])
            untyped = onnx.ValueInfoProto(name=name)
            body = helper.make_graph([], name.replace("é", ""), [untyped], [value])
            tensor = helper.make_tensor(name, TensorProto.STRING, [1], [name.encode()])
            node = helper.make_node("Op", ["", name, ""], [name], name, s=name, g=body, f=1.0)
            graph = helper.make_graph([node], name, [value], [untyped], [tensor])
            with self.subTest(name):
                self.check_onnx_reads_ours(helper.make_model(graph, doc_string=name))

    def test_onnx_refuses_escaped_strings_and_reads_verbatim_ones(self):
        graph = helper.make_graph([helper.make_node("Op", [], [], s="\x1b[2J")], "g", [], [])
        with self.assertRaises(parser.ParseError):
            parser.parse_graph(we_print(graph, "graph"))
        self.check_onnx_reads_ours(graph, "graph", "--verbatim")

    def test_the_forms_that_only_people_write(self):
        self.check_we_read_as_onnx("""
            <ir_version: 10, opset_import: ["" : 21], metadata_props: [], model_version: -007>
            g (float[2] x = {1, 02.5e0}, map(int64, seq(optional(bool[]))) m, any) => ()  # note
            <sparse_tensor(int8[?, N, "a b"]) s, uint64 w = ["location": "w.bin"]> {
              [] , a, = com . example.Op:fast(, x, , "",) <i = -1, f = 1., l = [1.5, 2], n = -INF>
              = Op <t = int64[1] {3}, u = float named = {1}, p = float[3], s = ["a\\n", "\\""]> ()
              b = If(a) <then_branch = t => (z) { z = Id(x) }, e: floats = [], k: floats = [1]>
            }
            <domain: "d", overload: "o", doc_string: "two
            lines"> f <a, b = 2, "c d": float = 3> (float[N] x, y) => (int8 z) <bool t> {
              z = Op <p = @a, q: ints = @"c d"> (x)
            }
            bare () => () {}
        """)


if __name__ == "__main__":
    unittest.main()
