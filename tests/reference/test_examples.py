"""The models that docs/examples writes are valid, and compute what numpy says they should."""

import re
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from support import BUILD, COMMAND, REFERENCE, run

HERE = Path(__file__).parent
EXAMPLES = BUILD / "docs" / "examples"
SAMPLE = HERE.parent.parent / "docs" / "examples" / "sample.onnx"


def weights(*shape):
    return ((np.arange(np.prod(shape)) * 7 % 17 - 8) / 16).reshape(shape)


def convnet(images):
    padded = np.pad(images[:, 0], [(0, 0), (1, 1), (1, 1)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(1, 2))
    features = np.einsum("nyxij,cij->ncyx", windows, weights(4, 3, 3))
    active = np.maximum(features + np.reshape([0.5, -0.25, 0, 1], (4, 1, 1)), 0)
    pooled = active.reshape(-1, 4, 4, 2, 4, 2).max(axis=(3, 5))
    return pooled.reshape(-1, 64) @ weights(10, 64).T


def random_pixels(batch):
    return np.random.default_rng(1).integers(0, 256, (batch, 1, 8, 8)).astype(np.float32)


def model_that_optimisers_rewrite():
    """ONNX Runtime reorders the Conv's weight, and folds the Transpose of the other."""
    nodes = [
        helper.make_node("Conv", ["x", "kernel"], ["features"], pads=[1, 1, 1, 1]),
        helper.make_node("Flatten", ["features"], ["flat"]),
        helper.make_node("Transpose", ["rows"], ["columns"]),
        helper.make_node("MatMul", ["flat", "columns"], ["y"]),
    ]
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, ["batch", 16, 8, 8])
    y = helper.make_tensor_value_info("y", TensorProto.FLOAT, ["batch", 64])
    shapes = {"kernel": (32, 16, 3, 3), "rows": (64, 2048)}
    tensors = [numpy_helper.from_array(weights(*s).astype("f"), name) for name, s in shapes.items()]
    graph = helper.make_graph(nodes, "rewritten", [x], [y], tensors)
    return helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 21)])


class Examples(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.model = self.folder / "model.onnx"

    def check_and_run(self, expected, **inputs):
        onnx.checker.check_model(self.model, full_check=True)
        given, output = self.folder / "inputs.npz", self.folder / "output.npy"
        np.savez(given, **inputs)
        python = REFERENCE / "runtime" / "bin" / "python"
        run(python, HERE / "run_in_onnxruntime.py", self.model, given, output)
        np.testing.assert_allclose(np.load(output), expected, atol=1e-4)

    def test_build_convnet(self):
        run(EXAMPLES / "build_convnet", self.model)
        image = random_pixels(1) / 255
        self.check_and_run(convnet(image), image=image)

    def test_the_sample_is_what_build_convnet_writes(self):
        run(EXAMPLES / "build_convnet", self.model)
        self.assertEqual(self.model.read_bytes(), SAMPLE.read_bytes())

    def test_edit_model(self):
        run(EXAMPLES / "edit_model", SAMPLE, self.model)
        pixels = random_pixels(3)
        self.check_and_run(convnet(pixels / 255), pixels=pixels)
        metadata = {entry.key: entry.value for entry in onnx.load(self.model).metadata_props}
        self.assertEqual(metadata, {"pixel_range": "0-255", "batch": "dynamic"})

    def test_onnxruntime_computes_the_same_from_lent_weights(self):
        onnx.save(model_that_optimisers_rewrite(), self.model)
        aligned = self.folder / "aligned.onnx"
        for source, lent, outputs in [(SAMPLE, 1, 10), (self.model, 2, 64)]:
            run(COMMAND, "repack", source, aligned, "--align", 64)
            report = run(EXAMPLES / "onnxruntime_zero_copy", aligned).decode()
            self.assertEqual(report.count(f"{lent} tensors lent, {outputs} outputs equal"), 2)

    def test_onnxruntime_is_measured_four_ways(self):
        table = run(EXAMPLES / "onnxruntime_zero_copy", "--measure", SAMPLE).decode()
        self.assertEqual(len(re.findall(r"ms \| [1-9]\d* MiB \| [1-9]\d* MiB", table)), 4)


if __name__ == "__main__":
    unittest.main()
