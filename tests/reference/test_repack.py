"""Every reference model that ONNX Runtime runs still runs, with equal outputs, after a repack.

Most of them have no weights, so each is also tried with its inputs made into initializers, and into
Constant nodes. That puts a stored tensor at every input of every operator.
"""

import pickle
import shutil
import tempfile
import unittest
from pathlib import Path

import onnx
from cases import Runner, variants
from support import COMMAND, onnx_test_models, run


class RepackTest(unittest.TestCase):
    def test_models_still_run(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/dev/shm")))
        source, inputs = scratch / "source.onnx", scratch / "inputs.pickle"
        runner = self.enterContext(Runner())
        ran = moved = 0
        for path in onnx_test_models():
            for how, model, arrays in variants(path):
                onnx.save(model, source)
                inputs.write_bytes(pickle.dumps(arrays))
                expected = runner.outputs(source, inputs)
                if expected.startswith("refused"):
                    continue
                ran += 1
                (scratch / "out").mkdir()
                external, aligned = scratch / "out/external.onnx", scratch / "out/aligned.onnx"
                run(COMMAND, "repack", source, external, "--external", "w", "--threshold", 0)
                inline = ("--inline", "--align", 64, "--threshold", 0)
                run(COMMAND, "repack", external, aligned, *inline)
                moved += (scratch / "out/w").exists()
                for copy in (external, aligned):
                    with self.subTest(model=path.parent.name, inputs=how, copy=copy.stem):
                        self.assertEqual(runner.outputs(copy, inputs), expected)
                shutil.rmtree(scratch / "out")
        print(f"{ran} models ran, and {moved} had data that moved")
        self.assertGreater(moved, 2000)


if __name__ == "__main__":
    unittest.main()
