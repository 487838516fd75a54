"""Runs docs/examples/import_model.c. Under `tests/run sanitize`, that checks its memory too."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

MODEL = """\
<ir_version: 10, opset_import: ["": 21], producer_name: "hand">
g (bool c, float[n, 9] x) => (float[?, ?] y) <float[9] w = {1, 2, 3, 4, 5, 6, 7, 8, 9}> {
    h = If (c) <
        then_branch = a () => (float[n, 9] same) { same = Relu(x) },
        else_branch = b () => (float[n, 9] less) { less = LeakyRelu <alpha = 0.5> (x) }
    >
    sum = Add(h, w)
    y = Transpose <perm = [1, 0]> (sum)
}
"""
LISTING = """\
made by hand
input c
input x [n] [9]
weight w: 36 bytes
node If c -> h
  then_branch
node Relu x -> same
output same [n] [9]
  else_branch
node LeakyRelu x -> less
  alpha 0.5
output less [n] [9]
node Add h w -> sum
node Transpose sum -> y
  perm 1 0
value h [n] [9]
value sum [n] [9]
output y [9] [n]
"""


class Importer(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.model = self.folder / "m.onnx"
        self.write_model(MODEL)

    def write_model(self, text: str) -> None:
        (self.folder / "m.onnxtxt").write_text(text)
        flags = ["--from", "onnxtxt", "--external", "w.data", "--threshold", "0"]
        command = [os.environ["ONNXWIRE_COMMAND"], "repack", "m.onnxtxt", "m.onnx", *flags]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    def import_model(self) -> tuple[int, str, str]:
        command = [os.environ["ONNXWIRE_IMPORTER"], self.model]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout, done.stderr

    def check_refused(self, words: str) -> None:
        status, _, said = self.import_model()
        self.assertEqual((status, said.count("\n")), (1, 1), said)
        self.assertIn(words, said)

    def test_it_lists_all_of_a_model(self) -> None:
        self.assertEqual(self.import_model(), (0, LISTING, ""))

    def test_a_missing_data_file_is_named(self) -> None:
        (self.folder / "w.data").unlink()
        self.check_refused("w.data")

    def test_an_unknown_operator_is_refused(self) -> None:
        self.write_model(MODEL.replace("Add(", "Ad("))
        self.check_refused("'Ad'")

    def test_a_model_that_is_cut_short_is_refused(self) -> None:
        self.model.write_bytes(self.model.read_bytes()[:100])
        self.check_refused("truncated")


if __name__ == "__main__":
    unittest.main()
