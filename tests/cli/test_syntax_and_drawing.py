"""`print --format onnxtxt|dot` and `repack --from onnxtxt`."""

import os
import pty
import unittest

from support import CommandTest, field, floats, model, weight

TEXT = b"""<ir_version: 10, opset_import: ["": 21]>
g (float[N, 2] x) => (y) <float[2] w = {1, 2}> {
  t = Mul(x, w)
  y = Transpose(t)
}
"""


class SyntaxAndDrawing(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("m.onnxtxt", TEXT)
        self.command("repack", "m.onnxtxt", "m.onnx", "--from", "onnxtxt")

    def test_a_model_goes_there_and_back(self):
        text = self.command("print", "m.onnx", "--format", "onnxtxt").stdout
        self.assertIn(b"\n  t = Mul(x, w)\n", text)
        self.command("repack", "-", "again.onnx", "--from", "onnxtxt", input=text)
        self.assertEqual(self.read("again.onnx"), self.read("m.onnx"))

    def test_data_files_are_found_beside_the_text(self):
        self.command("repack", "m.onnx", "e.onnx", "--external", "w.data", "--threshold", "1")
        self.write("e.onnxtxt", self.command("print", "e.onnx", "--format", "onnxtxt").stdout)
        self.assertIn(b'"location": "w.data"', self.read("e.onnxtxt"))
        self.command("repack", "e.onnxtxt", "whole.onnx", "--from", "onnxtxt", "--inline")
        self.command("diff", "m.onnx", "whole.onnx")

    def test_refusals_name_the_flag(self):
        self.fails("--from onnxtxt", "info", "m.onnxtxt", "--from", "binary")
        self.fails("--from onnxtxt", "repack", "m.onnxtxt", "o.onnx", "--from", "text")
        self.fails("it is binary", "repack", "m.onnx", "o.onnx", "--from", "onnxtxt")
        self.write("sparse.onnx", model(field(15, b"")))
        self.fails("with --format text", "print", "sparse.onnx", "--format", "onnxtxt")
        self.fails("or function", "print", "m.onnx", "--format", "dot", "--as", "node", status=2)
        self.write("bad.onnxtxt", TEXT.replace(b"Mul(", b"Mul["))
        self.fails("line 3, column 10", "repack", "bad.onnxtxt", "o.onnx", "--from", "onnxtxt")

    def test_a_terminal_gets_short_and_safe_text(self):
        self.write("long.onnx", model(weight("\x1b[2J", floats(*range(100)))))
        words = ["print", "long.onnx", "--format", "onnxtxt"]
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.command(*words, stdout=theirs)
        os.close(theirs)
        shown = b""
        while not shown.endswith(b"\n}\r\n"):
            shown += os.read(ours, 4096)
        self.assertIn(b"(68 more)", shown)
        self.assertIn(rb'$"\x1b[2J"', shown)
        self.assertIn('"\x1b[2J"', self.output(*words, "--verbatim"))

    def test_a_drawing_has_inferred_types(self):
        done = self.command("print", "m.onnx", "--format", "dot")
        self.assertIn(b"FLOAT[2, N]", done.stdout)
        self.assertEqual(done.stderr, b"")

    def test_a_large_drawing_says_how_to_extract(self):
        self.write("large.onnx", model(field(1, field(4, "Unknown")) * 501))
        done = self.command("print", "large.onnx", "--format", "dot")
        self.assertEqual(done.stdout.count(b"Unknown"), 501)
        self.assertIn(b"onnxwire extract", done.stderr)


if __name__ == "__main__":
    unittest.main()
