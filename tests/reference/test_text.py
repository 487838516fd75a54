"""`onnxwire print` and `repack --from text`, against protoc and onnx.helper."""

import os
import random
import struct
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path
from unittest import mock

import onnx
from google.protobuf import text_format
from onnx import AttributeProto, TensorProto, helper, numpy_helper
from support import (
    COMMAND,
    ONNX_PACKAGE,
    REFERENCE,
    TEST_DATA,
    extra_models,
    onnx_test_models,
    run,
)

PYTHON_TYPE = helper.printable_type
PYTHON_ATTRIBUTE = helper.printable_attribute


def varint(value: int, size: int = 0) -> bytes:
    """Padded to `size` bytes if it is shorter."""
    if value < 0x80 and size <= 1:
        return bytes([value])
    return bytes([value & 0x7F | 0x80]) + varint(value >> 7, size - 1)


def field(number: int, payload: bytes) -> bytes:
    return varint(number << 3 | 2) + varint(len(payload)) + payload


def protoc_texts(type_name: str, messages: list[bytes]) -> list[bytes]:
    """What `protoc --decode` prints for each message. One run takes all, as it starts slowly."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "batch.proto").write_text(
            'syntax = "proto2"; import "onnx/onnx-ml.proto"; import "onnx/onnx-data.proto";'
            "option optimize_for = LITE_RUNTIME;"
            f"message Batch {{ repeated onnx.{type_name} item = 1; }}"
        )
        text = run(
            REFERENCE / "onnx/bin/protoc",
            f"-I{folder}",
            f"-I{ONNX_PACKAGE.parent}",
            "--decode=Batch",
            "batch.proto",
            stdin=b"".join(field(1, message) for message in messages),
        )
    items = (b"\n" + text).split(b"\nitem {")[1:]
    return [item.removesuffix(b"\n").replace(b"\n  ", b"\n")[1:-1] for item in items]


def print_text(message: bytes, kind: str, *flags: str) -> bytes:
    return run(COMMAND, "print", "-", "--format", "text", "--as", kind, *flags, stdin=message)


def parse_text(text: bytes, kind: str) -> bytes:
    return run(COMMAND, "repack", "-", "-", "--from", "text", "--as", kind, stdin=text)


def spelled_out_type(proto: onnx.TypeProto) -> str:
    kind = proto.WhichOneof("value")
    if kind in ("sequence_type", "optional_type"):
        return f"{kind.removesuffix('_type')}({spelled_out_type(getattr(proto, kind).elem_type)})"
    if kind == "map_type":
        key = TensorProto.DataType.Name(proto.map_type.key_type)
        return f"map({key}, {spelled_out_type(proto.map_type.value_type)})"
    return PYTHON_TYPE(proto)


def attribute_with_raw_scalars(attribute: AttributeProto, subgraphs: bool = False):
    if attribute.t.dims or not attribute.t.raw_data:
        return PYTHON_ATTRIBUTE(attribute, subgraphs)
    value = numpy_helper.to_array(attribute.t).item()
    shown = int(value) if isinstance(value, bool) else value
    text = f"{attribute.name} = <Scalar Tensor [{shown}]>"
    return (text, []) if subgraphs else text


def python_listing(graph: onnx.GraphProto) -> bytes:
    """printable_graph, with the documented differences that real models meet."""
    with (
        warnings.catch_warnings(),
        mock.patch.object(helper, "printable_type", spelled_out_type),
        mock.patch.object(helper, "printable_attribute", attribute_with_raw_scalars),
    ):
        warnings.simplefilter("ignore", DeprecationWarning)
        return (helper.printable_graph(graph) + "\n").encode()


def random_unknown_fields(rng: random.Random, depth: int, padding: int = 0) -> bytes:
    """Any wire type. Inside a length-delimited field, tags may be padded and bytes arbitrary."""
    out = b""
    for _ in range(rng.randrange(1, 3)):
        number = rng.choice([15, 17, 300, 2**29 - 1])
        wire_type = rng.choice([0, 1, 5, 2, 2, 2, 2, 3] if depth else [0, 1, 5])
        out += varint(number << 3 | wire_type, padding)
        if wire_type == 0:
            out += varint(rng.getrandbits(rng.choice([3, 32, 64])))
        elif wire_type == 2:
            inner = random_unknown_fields(rng, depth - 1, rng.choice([0, 0, 0, 5, 10, 11]))
            payload = rng.choice([inner] * 5 + [inner[:-1], rng.randbytes(rng.randrange(5))])
            out += varint(len(payload)) + payload
        elif wire_type == 3:
            out += random_unknown_fields(rng, depth - 1) + varint(number << 3 | 4)
        else:
            out += rng.randbytes(8 if wire_type == 1 else 4)
    return out


def random_numbers(rng: random.Random, code: str, count: int) -> list[float]:
    """Of any bits but a NaN's, and the same rounded to about as many digits as protoc tries."""
    size = struct.calcsize(code)
    numbers = struct.unpack(f"<{count}{code}", rng.randbytes(count * size))
    numbers = [number for number in numbers if abs(number) < (3e38 if size == 4 else 1e308)]
    numbers += [rng.random() * 10 ** rng.randrange(-6, 18) for _ in range(count)]
    return numbers + [float(f"{number:.{rng.randrange(1, 2 * size + 1)}g}") for number in numbers]


class TextFormat(unittest.TestCase):
    def assert_same(self, actual: bytes, expected: bytes) -> None:
        """Shows only the first difference, as a whole diff of megabytes takes too long."""
        if actual != expected:
            start = max(0, len(os.path.commonprefix([actual, expected])) - 80)
            self.assertEqual(actual[start : start + 160], expected[start : start + 160])

    def compare_files(self, paths: list[Path], kind: str, message_type: type) -> None:
        self.assertTrue(paths)
        messages = [path.read_bytes() for path in paths]
        texts = protoc_texts(message_type.__name__, messages)
        for path, message, text in zip(paths, messages, texts, strict=True):
            with self.subTest(path):
                self.assert_same(print_text(message, kind), text)
                canonical = message_type.FromString(message).SerializeToString()
                self.assert_same(parse_text(text, kind), canonical)

    def test_models_print_as_protoc_does_and_parse_back(self):
        self.compare_files(onnx_test_models() + extra_models(), "model", onnx.ModelProto)

    def test_other_kinds_print_as_protoc_does_and_parse_back(self):
        for kind, test, message_type in [
            ("tensor", "test_string_concat*", TensorProto),
            ("sequence", "test_identity_sequence", onnx.SequenceProto),
            ("optional", "test_identity_opt", onnx.OptionalProto),
        ]:
            self.compare_files(sorted(TEST_DATA.glob(f"node/{test}/*/*.pb")), kind, message_type)

    def test_numbers_and_bytes(self):
        rng = random.Random(1)
        tensor = TensorProto(
            float_data=random_numbers(rng, "f", 10_000) + [2.0**n for n in range(-149, 128)],
            double_data=random_numbers(rng, "d", 10_000) + [2.0**n for n in range(-1074, 1024)],
            int32_data=[-(2**31), 2**31 - 1] * 100,
            uint64_data=[2**64 - 1],
            raw_data=bytes(range(256)),
            name="é模😀'\"\\\n",
        )
        message = tensor.SerializeToString()
        text = print_text(message, "tensor")
        self.assert_same(text, protoc_texts("TensorProto", [message])[0])
        self.assert_same(parse_text(text, "tensor"), message)

    def test_unknown_fields(self):
        rng = random.Random(2)
        message = b"".join(random_unknown_fields(rng, 13) for _ in range(500))
        self.assert_same(print_text(message, "tensor"), protoc_texts("TensorProto", [message])[0])

        without_groups = b"".join(field(15, random_unknown_fields(rng, 3)) for _ in range(100))
        text = print_text(without_groups, "tensor", "--no-guess")
        self.assert_same(parse_text(text, "tensor"), without_groups)

    def test_text_that_python_writes_parses(self):
        styles = [
            {},
            {"as_utf8": False, "as_one_line": True, "use_short_repeated_primitives": True},
            {"pointy_brackets": True, "use_index_order": True, "force_colon": True},
        ]
        for path in onnx_test_models()[::100]:
            model = onnx.load(path)
            model.doc_string = "é模😀'\"\\\n"
            for style in styles:
                with self.subTest(path, **style):
                    text = text_format.MessageToString(model, **style).encode()
                    self.assert_same(parse_text(text, "model"), model.SerializeToString())

    def test_models_list_as_printable_graph_does(self):
        for path in onnx_test_models() + extra_models():
            with self.subTest(path):
                self.assert_same(run(COMMAND, "print", path), python_listing(onnx.load(path).graph))

    def test_attributes_list_as_printable_graph_does(self):
        rng = random.Random(3)
        values = [random_numbers(rng, "f", 500), ["é" * 63, "é" * 64, "'" * 65, "'\"\\\0\x85模"]]
        values += [
            helper.make_tensor("", TensorProto.DOUBLE, [], [number])
            for number in random_numbers(rng, "d", 500) + [0.0, -0.0, 1e-4, 1e16, float("inf")]
        ]
        values.append(helper.make_tensor("", TensorProto.STRING, [], [bytes(range(1, 256))]))
        nodes = [helper.make_node("Op", [], [], value=value) for value in values]
        graph = helper.make_graph(nodes, "g", [], [])
        listing = run(COMMAND, "print", "-", "--as", "graph", stdin=graph.SerializeToString())
        self.assert_same(listing, python_listing(graph))

    def test_the_default_format_follows_the_kind(self):
        branch = helper.make_graph([], "b", [], [])
        node = helper.make_node("If", ["x"], ["y"], then_branch=branch).SerializeToString()
        self.assertEqual(
            run(COMMAND, "print", "-", "--as", "node", stdin=node),
            b"%y = If[then_branch = <graph b>](%x)\n\ngraph b {\n  return\n}\n",
        )
        tensor = TensorProto(name="t", data_type=TensorProto.INT8, dims=[2]).SerializeToString()
        self.assertEqual(
            run(COMMAND, "print", "-", "--as", "tensor", stdin=tensor), b"%t[INT8, 2]\n"
        )
        named = field(1, b"m")
        self.assertEqual(run(COMMAND, "print", "-", "--as", "map", stdin=named), b'name: "m"\n')
        run(COMMAND, "print", "-", "--as", "map", "--format", "graph", stdin=named, status=2)
        run(COMMAND, "print", "-", stdin=tensor, status=1)

    def test_data_is_shortened_only_on_a_terminal(self):
        def on_terminal(*flags: str) -> bytes:
            screen, terminal = os.openpty()
            words = [COMMAND, "print", "-", "--as", "tensor", "--format", "text", *flags]
            subprocess.run(words, input=tensor, stdout=terminal, check=True)
            with open(screen, "rb") as lines, open(terminal, "wb"):
                return lines.readline().replace(b"\r", b"")

        tensor = field(9, b"a" * 40)
        whole = b'raw_data: "' + b"a" * 40 + b'"\n'
        self.assertEqual(print_text(tensor, "tensor"), whole)
        self.assertEqual(on_terminal("--full"), whole)
        self.assertEqual(on_terminal(), b'raw_data: "' + b"a" * 32 + b'"... (8 more bytes)\n')


if __name__ == "__main__":
    unittest.main()
