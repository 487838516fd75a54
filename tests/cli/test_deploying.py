"""The steps that take a model to a runtime, and `tensors --stats`."""

import math
import unittest

from support import CommandTest, floats, model, weight

SYNTAX = b"""<ir_version: 10, opset_import: ["": 21]>
g (float[1, 2] x, float[2, 2] w) => (float[1, 2] y) <float[2, 2] w = {1, 2, 3, 4}> {
  t = Transpose(w) "h\x1b" = MatMul(x, t) i = Identity("h\x1b") y = Gelu(i)
}"""


class DeployingTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.onnxtxt", SYNTAX)

    def edit(self, *steps):
        """What the command reports, and the result in ONNX's syntax."""
        report = self.command("edit", "in.onnxtxt", "out.onnxtxt", *steps).stderr.decode()
        self.command("check", "out.onnxtxt", "--full")
        return report, self.read("out.onnxtxt").decode()

    def test_the_steps_work_in_turn_and_each_reports(self):
        report, text = self.edit(
            *(
                "--freeze-weights",
                "--simplify",
                "--set-batch",
                " batch ",
                "--compute-in",
                "FLOAT16",
            ),
            *("--convert-io", "--set-ir-version", 7, "--set-opset", 13),
        )
        self.assertIn(
            "--simplify: 4 nodes before, 2 after\n  changed: folded into constants (1): 't'", report
        )
        self.assertIn("rewritten from Gelu (1): 'y'", report)
        self.assertNotIn("\x1b", report)
        self.assertIn('ir_version: 7,\n  opset_import: ["": 13]', text)
        self.assertIn("g (float16[batch, 2] x) => (float16[batch, 2] y)", text)

    def test_what_is_left_is_said(self):
        report, _ = self.edit("--simplify", "--compute-in", "float16", "--keep-float", "gelu")
        self.assertIn("left: weights that are inputs too, until they are frozen (1): 'w'", report)
        self.assertIn("left: FLOAT, as was asked (1): 'y'", report)
        self.assertIn("--set-opset: nothing changed", self.edit("--set-opset", 21)[0])

    def test_mistyped_steps_are_found_before_any_file_is_read(self):
        for cause, *steps in (
            ("takes a whole number", "--set-opset", "13.0"),
            ("a size of 1 or more", "--set-batch", "0"),
            ("a size of 1 or more", "--set-batch", "-1"),
            ("needs --compute-in", "--simplify", "--convert-io"),
            ("needs IR version 9", "--set-opset", 20, "--set-ir-version", 8),
            ("needs --set-tensors", "--simplify", "--base", "b.safetensors"),
        ):
            self.fails(cause, "edit", "absent.onnx", "out.onnx", *steps, status=2)

    def test_statistics(self):
        data = {"a": floats(0.1, math.nan, -math.inf, -2), "b": floats(math.nan)}
        self.write("m.onnx", model(b"".join(weight(*each) for each in data.items())))
        listed = self.json("tensors", "m.onnx", "--stats")["tensors"]
        found = [[each[key] for key in ("min", "max", "nans", "infinities")] for each in listed]
        self.assertEqual(found, [[-2, 0.1, 1, 1], [None, None, 1, 0]])
        self.assertRegex(
            self.output("tensors", "m.onnx", "--stats"), r"a .* -2 +0\.1 +1 +1 +inline"
        )
        self.assertNotIn("nans", self.output("tensors", "m.onnx"))


if __name__ == "__main__":
    unittest.main()
