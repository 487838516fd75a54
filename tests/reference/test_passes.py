"""The passes over a whole model give the original's results in ONNX Runtime."""

import os
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
from compare_passes import STEPS, Subject, all_nodes, assert_close, compare, feeds_for, session
from onnx import parser
from support import COMMAND, REFERENCE, extra_models_or_skip, run

TEST_DATA = next(REFERENCE.glob("onnx/lib/python3.*/site-packages/onnx/backend/test/data"))
EVERY = int(os.environ["ONNXWIRE_EVERY"])
# With three axes and grouped heads, the runtime's FLOAT16 attention gives wrong results.
RUNTIME_FAULTS = ("test_attention_3d_gqa",)
PRODUCTS = ("Conv", "Gemm", "MatMul")


class PassesTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.out = self.scratch / "out.onnx"

    def edited(self, path, *steps):
        run(COMMAND, "edit", path, self.out, *steps)
        return onnx.load(self.out)

    def test_reference_models(self):
        paths = sorted(TEST_DATA.glob("*/*/model.onnx"))[::EVERY]
        counts, failures = compare(COMMAND, paths)
        print({step: dict(outcomes) for step, outcomes in counts.items()})
        failures = [
            line
            for line in failures
            if not (": float16:" in line and any(name in line for name in RUNTIME_FAULTS))
        ]
        self.assertEqual(failures, [])
        for step, least in {
            "float16": 1400,
            "opset13": 1200,
            "opset21": 1400,
            "batch": 600,
        }.items():
            self.assertGreater(counts[step]["ok"], 0.85 * least / EVERY, step)
        self.assertGreater(counts["simplify, constant"]["fewer nodes"], 250 / EVERY)

    def test_light_models(self):
        """Their weights are all alike, so their results overflow FLOAT16."""
        paths = sorted(TEST_DATA.glob("light/*.onnx"))
        paths = paths if EVERY == 1 else [path for path in paths if "shufflenet" in path.name]
        counts, failures = compare(COMMAND, paths, ("simplify", "opset21", "batch"))
        self.assertEqual(failures, [])
        self.assertEqual(counts["opset21"], {"ok": len(paths)})
        self.assertEqual(counts["batch"], {"ok": len(paths)})

    def test_real_models(self):
        paths = extra_models_or_skip("**/*.onnx")
        steps = STEPS if EVERY == 1 else ("simplify", "float16", "opset13", "opset21", "batch")
        counts, failures = compare(COMMAND, paths, steps)
        self.assertEqual(failures, [])
        for step in ("float16", "opset13", "opset21", "batch"):
            self.assertEqual(counts[step], {"ok": len(paths)}, step)

    def test_a_torchscript_export_comes_near_its_dynamo_twin(self):
        for path in extra_models_or_skip("**/*torchscript.onnx"):
            twin = path.with_name(path.name.replace("torchscript", "dynamo"))
            ours, theirs = (
                len(self.edited(each, "--simplify").graph.node) for each in (path, twin)
            )
            self.assertLess(ours, 1.2 * theirs, path.name)

    def test_an_export_with_its_batch_in_constants_takes_another(self):
        for path in extra_models_or_skip("exports/*.onnx"):
            with self.subTest(path.name):
                length = ("--set-dim", "sequence", 6) * ("mobilenet" not in path.name)
                model = self.edited(path, "--set-dim", "batch", 1, *length, "--simplify")
                subject = Subject(COMMAND, model, feeds_for(model, path), self.scratch)
                self.assertEqual(subject.batch(), "ok")

    def test_the_decoder_stays_exact_at_late_positions_in_float16(self):
        for path in extra_models_or_skip("decoder/*.onnx"):
            feed = dict(np.load(path.with_name("inputs.npz")))
            narrow = self.edited(path, "--compute-in", "float16")
            for optimise in (False, True):
                assert_close(
                    session(path).run(None, feed), session(narrow, optimise).run(None, feed), 0.01
                )
            graph = onnx.shape_inference.infer_shapes(narrow).graph
            types = {each.name: each.type.tensor_type.elem_type for each in graph.value_info}
            made = [types[node.output[0]] for node in all_nodes(narrow) if node.op_type in PRODUCTS]
            self.assertGreater(made.count(onnx.TensorProto.FLOAT16), 0.9 * len(made))

    def test_the_decoder_takes_a_tuned_checkpoint(self):
        for path in extra_models_or_skip("decoder/*.onnx"):
            base, tuned = (path.with_name(f"{name}.safetensors") for name in ("base", "tuned"))
            model = self.edited(path, "--set-tensors", tuned, "--base", base)
            logits = session(model).run(None, dict(np.load(path.with_name("inputs.npz"))))[0]
            assert_close(np.load(path.with_name("tuned_logits.npy")), logits, 1e-4)

    def test_sizes_that_inference_would_assume_away(self):
        cases = {
            "s = Shape(y) r = Reshape(x, s) z = Shape(r)": ((2, 6), (0, 6)),
            "s = Shape(x) c = Cast <to = 6> (s) z = Cast <to = 7> (c)": ((0, 2**31 + 5), (1, 1)),
            "s = Shape(x) c = Cast <to = 1> (s) z = Cast <to = 7> (c)": ((0, 2**24 + 1), (1, 1)),
            "c = Concat <axis = 0> (x, y) z = Shape(c)": ((0, 5), (2, 3)),
            "a = Shape(x) b = Shape(y) z = Sub(a, b)": ((1, 2), (3, 4)),
        }
        for nodes, shapes in cases.items():
            with self.subTest(nodes):
                model = parser.parse_model(
                    '<ir_version: 8, opset_import: ["": 18]>'
                    f"g (float[n, m] x, float[n, m] y) => (int64[2] z) {{ {nodes} }}"
                )
                feed = {name: np.ones(shape, "f") for name, shape in zip("xy", shapes, strict=True)}
                Subject(COMMAND, model, [feed], self.scratch).simplify()

    def test_operators_that_no_reference_model_has_in_an_old_opset(self):
        cases = [
            (9, "z = ImageScaler <scale = 2.0, bias = [1.0, -1.0]> (x)"),
            (9, "z = Upsample(x, up)"),
            (9, 'z = Upsample <mode = "linear"> (x, up)'),
            (10, "z = Resize(x, both)"),
            (10, "z = Pad <pads = [0, 0, 1, 0, 0, 0, 0, 2], value = 3.0> (x)"),
            (11, "z = LogSoftmax <axis = 2> (x)"),
            (
                11,
                "z = AveragePool <count_include_pad = 1, kernel_shape = [3, 3], "
                "pads = [0, 1, 2, 2]> (x)",
            ),
            (
                11,
                "z = AveragePool <count_include_pad = 1, kernel_shape = [2, 4], "
                'auto_pad = "SAME_LOWER"> (x)',
            ),
        ]
        feed = {"x": np.random.default_rng(0).random((1, 2, 5, 7), np.float32)}
        for opset, node in cases:
            with self.subTest(node):
                model = parser.parse_model(
                    f'<ir_version: 6, opset_import: ["": {opset}]>'
                    "g (float[1, 2, h, w] x) => (float[1, 2, a, b] z)"
                    "<float[4] up = {1, 1, 2, 1.5}, float[4] both = {1, 1, 0.6, 1.7}>"
                    f"{{ {node} }}"
                )
                self.assertEqual(Subject(COMMAND, model, [feed], self.scratch).convert(21), "ok")


if __name__ == "__main__":
    unittest.main()
