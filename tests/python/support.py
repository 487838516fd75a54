"""What the tests of the Python package share. Most run one script on onnx and on onnxwire."""

import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

import numpy as np
import onnx
import onnxwire

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "docs/examples/sample.onnx"
ONNX_DATA = Path(onnx.__file__).parent / "backend/test/data"
MAPPED = 9 << 20  # A file with so many floats is mapped, and a much smaller one is read.
MISUSE = (AttributeError, IndexError, KeyError, TypeError, ValueError)


def from_syntax(text):
    return onnxwire.load_from_string('<ir_version: 10, opset_import: ["": 21]>' + text, "onnxtxt")


def weighty_model(library=onnxwire, elements=1 << 18):
    helper = library.helper
    weight = library.numpy_helper.from_array(np.arange(elements, dtype=np.float32), "w")
    output = helper.make_tensor_value_info("y", library.TensorProto.FLOAT, [elements])
    graph = helper.make_graph([helper.make_node("Neg", ["w"], ["y"])], "g", [], [output], [weight])
    return helper.make_model(graph)


def comparable(value):
    """Equal for like results of the two packages."""
    if hasattr(value, "SerializeToString"):
        return type(value).__name__, value.SerializeToString()
    if isinstance(value, np.ndarray):
        return (
            value.dtype,
            value.shape,
            value.tolist() if value.dtype.hasobject else value.tobytes(),
        )
    if isinstance(value, dict):
        return {key: comparable(each) for key, each in value.items()}
    if isinstance(value, list | tuple) or hasattr(value, "extend"):
        return [comparable(each) for each in value]
    return type(value), value


class Case(unittest.TestCase):
    maxDiff = 2000

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_as_onnx(self, script):
        """`script(package)` must give the same, or raise an exception of the same kind."""
        try:
            expected = comparable(script(onnx))
        except MISUSE as error:
            self.assertRaises(type(error), script, onnxwire)
        else:
            self.assertEqual(comparable(script(onnxwire)), expected)

    def assert_lines_as_onnx(self, lines, names):
        """Each line is statements that end in an expression. `names(package)` gives the globals."""
        for line in lines.strip().splitlines():
            *statements, expression = line.strip().split("; ")

            def script(package, statements=statements, expression=expression):
                scope = {"np": np, **vars(package), **names(package)}
                exec("\n".join(statements), scope)
                return eval(expression, scope)

            with self.subTest(line.strip()):
                if line.strip().startswith("fails = "):
                    self.assertRaises(MISUSE, script, onnx)
                else:
                    script(onnx)
                self.assert_as_onnx(script)


class ScriptCase(Case):
    """For scripts that need a process of their own."""

    prelude = ""

    def run_script(self, script, under=()):
        start = f"""
import gc, os, random, shutil, signal, subprocess, sys, threading, time, warnings
import numpy as np
import onnxwire
from onnxwire import *

MAPPED = {MAPPED}

def raises(kind, call, *arguments):
    try:
        call(*arguments)
    except kind:
        return True
    return False
"""
        program = start + self.prelude + textwrap.dedent(script)
        command = [*under, sys.executable, "-B", "-X", "dev", "-c", program]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=300, check=False
        )
        self.assertEqual((done.returncode, done.stderr), (0, ""))
