"""Edited models give the original's outputs in ONNX Runtime, and pass onnx's checker."""

import pickle
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
from cases import Runner, variants
from onnx import helper, numpy_helper
from support import COMMAND, extra_models_or_skip, onnx_test_models, onnxruntime_digests, run

TIDYING = ("--inline-functions", "--lift-constants", "--dedupe", "--prune", "--sort")


def has_subgraphs(model):
    return any(each.HasField("g") for node in model.graph.node for each in node.attribute)


def as_function(model):
    """The same model, with its nodes in a function that another function calls."""
    graph = model.graph
    inputs = [each.name for each in (*graph.input, *graph.initializer)]
    inputs, outputs = list(dict.fromkeys(inputs)), [each.name for each in graph.output]
    imports = [*model.opset_import, helper.make_opsetid("local", 1)]
    call = helper.make_node("Inner", inputs, outputs, domain="local")
    wrapped = onnx.ModelProto(
        ir_version=max(model.ir_version, 8), graph=graph, opset_import=imports
    )
    wrapped.functions.append(
        helper.make_function("local", "Inner", inputs, outputs, graph.node, imports)
    )
    wrapped.functions.append(
        helper.make_function("local", "Outer", inputs, outputs, [call], imports)
    )
    del wrapped.graph.node[:], wrapped.graph.value_info[:]
    wrapped.graph.node.append(helper.make_node("Outer", inputs, outputs, domain="local"))
    return wrapped


def renamings(model):
    """Steps that give the inner values of the main graph the names used in its subgraphs."""
    outputs = {each.name for each in model.graph.output}
    made = [name for node in model.graph.node for name in node.output if name]
    graphs = [each.g for node in model.graph.node for each in node.attribute]
    inner = {name for graph in graphs for node in graph.node for name in node.output if name}
    olds = [name for name in made if name not in outputs]
    news = [*sorted(inner - set(made)), "renamed"]
    return [word for pair in zip(olds, news, strict=False) for word in ("--rename", *pair)]


class EditsTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source, self.edited = self.scratch / "source.onnx", self.scratch / "edited.onnx"

    def test_reference_models_with_control_flow_and_functions(self):
        runner, inputs = self.enterContext(Runner()), self.scratch / "inputs.pickle"
        ran = with_subgraphs = with_functions = 0
        for number, path in enumerate(onnx_test_models()):
            if not has_subgraphs(onnx.load(path)) and number % 12 != 0:
                continue
            for how, plain, arrays in variants(path):
                inputs.write_bytes(pickle.dumps(arrays))
                for model in (plain, as_function(plain)):
                    onnx.save(model, self.source)
                    expected = runner.outputs(self.source, inputs)
                    if expected.startswith("refused") or "light" in path.parts:
                        continue
                    ran += 1
                    with_subgraphs += has_subgraphs(plain)
                    with_functions += bool(model.functions)
                    with self.subTest(
                        model=path.parent.name, how=how, functions=len(model.functions)
                    ):
                        run(COMMAND, "edit", self.source, self.edited, *renamings(model), *TIDYING)
                        self.assertEqual(runner.outputs(self.edited, inputs), expected)
                        self.assertFalse(onnx.load(self.edited).functions)
                        onnx.checker.check_model(self.edited)
        print(f"{ran} ran: {with_subgraphs} with subgraphs, {with_functions} with functions")
        self.assertGreater(with_subgraphs, 60)
        self.assertGreater(with_functions, 150)

    def test_real_models(self):
        for path in extra_models_or_skip("**/*.onnx"):
            with self.subTest(model=path.name):
                model = onnx.load(path, load_external_data=False)
                run(COMMAND, "edit", path, self.edited, *renamings(model), *TIDYING)
                narrow, rounded = self.scratch / "narrow.onnx", self.scratch / "rounded.onnx"
                run(COMMAND, "edit", self.edited, narrow, "--store-as", "float16", "--inline")
                onnx.save(self.widened(onnx.load(narrow)), rounded)
                digests = onnxruntime_digests([path, self.edited, narrow, rounded])
                self.assertEqual(digests[0], digests[1])
                self.assertEqual(digests[2], digests[3])
                self.assertNotIn("refused", digests[2])
                run(COMMAND, "check", narrow)

    def widened(self, narrow):
        """With NumPy's rounding of the original weights in place of each stored one."""
        originals = {each.name: each for each in onnx.load(self.edited).graph.initializer}
        for tensor in narrow.graph.initializer:
            if tensor.name not in originals:
                original = numpy_helper.to_array(originals[tensor.name.removesuffix("_float16")])
                with np.errstate(over="ignore"):
                    tensor.CopyFrom(
                        numpy_helper.from_array(original.astype(np.float16), tensor.name)
                    )
        return narrow

    def test_real_models_cut_in_two_and_joined(self):
        first, second = self.scratch / "first.onnx", self.scratch / "second.onnx"
        for path in extra_models_or_skip("exports/*dynamo.onnx"):
            with self.subTest(model=path.name):
                graph = onnx.load(path, load_external_data=False).graph
                half = len(graph.node) // 2
                known = {name for node in graph.node[:half] for name in node.output}
                known |= {each.name for each in graph.input}
                read = [name for node in graph.node[half:] for name in node.input]
                read += [each.name for each in graph.output]
                cut = [name for name in dict.fromkeys(read) if name in known]
                run(COMMAND, "extract", path, first, *(w for n in cut for w in ("--output", n)))
                run(COMMAND, "extract", path, second, *(w for n in cut for w in ("--input", n)))
                links = [word for name in cut for word in ("--connect", name, name)]
                run(COMMAND, "merge", first, second, self.edited, *links, "--inline")
                for part in (first, second, self.edited):
                    onnx.checker.check_model(part)
                self.assertEqual(*onnxruntime_digests([path, self.edited]))

    def test_arrays_as_numpy_writes_them(self):
        numbers = np.arange(24).reshape(2, 3, 1, 4)
        kinds = ["?", "i1", "u2", "i4", "u8", "f2", "f4", "f8", "c8", "c16"]
        arrays = [numbers.astype(order + kind) for kind in kinds for order in "<>"]
        arrays += [np.array([["é", ""], ["𝄞 b", "c"]], kind) for kind in ("<U3", ">U4")]
        arrays += [np.array([b"a", b"bc"]), np.array(1.5, "f4"), np.zeros((0, 3), ">f4")]
        arrays.append(np.random.default_rng(0).random((2100, 2101), np.float32))
        file = self.scratch / "array.npy"
        for number, array in enumerate(arrays):
            native = array.astype(array.dtype.newbyteorder("="))
            expected = native.astype(object) if array.dtype.kind in "SU" else native
            blank = np.full_like(expected, "" if expected.dtype == object else 0)
            graph = helper.make_graph([], "g", [], [], [numpy_helper.from_array(blank, "w")])
            onnx.save(helper.make_model(graph), self.source)
            for order in "CF":
                with self.subTest(dtype=array.dtype.str, order=order), file.open("wb") as stream:
                    np.lib.format.write_array(stream, array.copy(order), (1 + number % 3, 0))
                    stream.flush()
                    run(COMMAND, "edit", self.source, self.edited, "--set-tensor", "w", file)
                    stored = onnx.load(self.edited).graph.initializer[0]
                    self.assertEqual(stored, numpy_helper.from_array(expected, "w"))


if __name__ == "__main__":
    unittest.main()
