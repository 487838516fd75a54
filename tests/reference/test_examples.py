"""The models that docs/examples writes are valid, and compute what numpy says they should."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
from support import BUILD, REFERENCE, run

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


if __name__ == "__main__":
    unittest.main()
