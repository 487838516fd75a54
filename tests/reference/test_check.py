"""The severity of each fault: what ONNX Runtime accepts is at most a warning."""

import tempfile
import unittest
from pathlib import Path

import onnx
from google.protobuf import text_format
from support import drive, onnxruntime_digests

FLOAT = "type { tensor_type { elem_type: 1 shape { dim { dim_value: 1 } } } }"
INPUT = f"input {{ name: 'x' {FLOAT} }}"
OUTPUT = f"output {{ name: 'y' {FLOAT} }}"
WEIGHT = "initializer { name: 'w' data_type: 1 dims: 1 float_data: 1 }"
ALPHA = "attribute { name: 'alpha' type: FLOAT f: 1 }"


def node(source, target, more=""):
    return f"node {{ op_type: 'Elu' input: '{source}' output: '{target}' {more} }}"


def branching(body, result):
    branches = "".join(
        f"attribute {{ name: '{name}' type: GRAPH"
        f" g {{ name: 'b' {body} output {{ name: '{result}' {FLOAT} }} }} }}"
        for name in ("then_branch", "else_branch")
    )
    condition = "initializer { name: 'c' data_type: 9 int32_data: 1 }"
    return f"{condition} node {{ op_type: 'If' input: 'c' output: 'y' {branches} }}"


def model(body, rest="", name="name: 'g'", output=OUTPUT):
    graph = f"graph {{ {name} {INPUT} {output} {body} }}"
    return f"ir_version: 10 opset_import {{ version: 21 }} {rest} {graph}"


SOUND = node("x", "y")
MODELS = {
    "sound": model(SOUND),
    "sound subgraph": model(branching(node("x", "z"), "z")),
    "unnamed graph": model(SOUND, name=""),
    "untyped output": model(SOUND, output="output { name: 'y' }"),
    "out of order": model(node("z", "y") + node("x", "z")),
    "out of order for a subgraph": model(branching(node("v", "z"), "z") + node("x", "v")),
    "import twice": model(SOUND, "opset_import { version: 21 }"),
    "metadata twice": model(SOUND, "metadata_props [{ key: 'k' }, { key: 'k' }]"),
    "undefined": model(node("z", "y")),
    "cycle": model(node("z", "y") + node("y", "z")),
    "output twice": model(SOUND + SOUND),
    "input twice": model(INPUT + SOUND),
    "input overwritten": model(WEIGHT + node("w", "x") + SOUND),
    "initializer twice": model(WEIGHT + WEIGHT + node("w", "y")),
    "unnamed initializer": model(SOUND + "initializer { data_type: 1 float_data: 1 }"),
    "outer value overwritten": model(node("x", "v") + branching(node("x", "v"), "v")),
    "untyped input": model(SOUND + "input { name: 'u' }" + node("u", "v")),
    "attribute twice": model(node("x", "y", ALPHA + ALPHA)),
    "attribute of another type": model(node("x", "y", ALPHA.replace("f: 1", "i: 1"))),
    "attribute with two values": model(node("x", "y", ALPHA.replace("f: 1", "f: 1 i: 1"))),
    "short tensor": model(WEIGHT.replace("dims: 1", "dims: 2") + node("w", "y")),
}


class CheckTest(unittest.TestCase):
    def test_we_fail_exactly_what_the_runtime_refuses(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        paths = [folder / f"{name}.onnx" for name in MODELS]
        for path, text in zip(paths, MODELS.values(), strict=True):
            onnx.save(text_format.Parse(text, onnx.ModelProto()), path)

        errors = drive("check", [("ModelProto", path) for path in paths])
        for name, error, digest in zip(MODELS, errors, onnxruntime_digests(paths), strict=True):
            with self.subTest(name):
                self.assertEqual(bool(error), digest.startswith("refused"), (error, digest))


if __name__ == "__main__":
    unittest.main()
