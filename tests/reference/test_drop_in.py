"""Code written for onnx_pb.h behaves the same when it is built on compat.hpp."""

import unittest

from support import BUILD, extra_models, onnx_test_models, run

PROGRAMS = BUILD / "tests" / "reference" / "drop_in"
MODELS_PER_PROCESS = 200


class DropIn(unittest.TestCase):
    def compare(self, program, once_per_model):
        models = onnx_test_models() + extra_models()
        for first in range(0, len(models), MODELS_PER_PROCESS):
            batch = models[first : first + MODELS_PER_PROCESS]
            ours = run(PROGRAMS / f"{program}_onnxwire", *batch)
            theirs = run(PROGRAMS / f"{program}_libonnx", *batch)
            self.assertTrue(ours == theirs, f"they differ between {batch[0]} and {batch[-1]}")
            self.assertEqual(ours.count(once_per_model), len(batch))

    def test_the_importer_learns_the_same(self):
        self.compare("importer", b"imported ")

    def test_the_exporter_writes_the_same_bytes(self):
        self.compare("exporter", b"\x12\x08exporter")

    def test_both_libraries_link_into_one_program(self):
        self.assertEqual(run(PROGRAMS / "side_by_side").split(), [b"Relu", b"Tanh"])


if __name__ == "__main__":
    unittest.main()
