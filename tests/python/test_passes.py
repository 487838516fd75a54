"""The passes over a whole model, and binding checkpoints."""

import json
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator
from onnxwire import TensorProto, edit, numpy_helper
from support import Case, from_syntax

W = np.array([[1, 2], [3, 4]], np.float32)


def layer():
    return from_syntax("""g (float[1, 2] x, float[2, 2] w) => (float[1, 2] y)
        <float[2, 2] w = {1, 2, 3, 4}> { t = Transpose(w) h = MatMul(x, t) y = Gelu(h) }""")


def result_of(model, x):
    return ReferenceEvaluator(onnx.load_from_string(model.SerializeToString())).run(None, {"x": x})[
        0
    ]


class PassesTest(Case):
    def test_the_passes_report_and_keep_the_results(self):
        model, x = layer(), np.array([[0.5, -1], [0.25, 0.125]], np.float32)
        wanted = np.concatenate([result_of(model, row[None]) for row in x])
        self.assertEqual([*edit.freeze_weights(model).changed.values()], [["w"]])
        changed = {"folded into constants": ["t"], "removed as no output needs them": ["w"]}
        self.assertEqual(edit.simplify(model), (3, 2, changed, {}))
        edit.set_batch(model, np.int64(2))
        edit.set_opset(model, 13)
        edit.set_ir_version(model, 7)
        report = edit.compute_in(model, TensorProto.FLOAT16, keep="erf")
        self.assertEqual(len(report.left["FLOAT, as was asked"]), 1)
        self.assertEqual((model.ir_version, model.opset_import[0].version), (7, 13))
        np.testing.assert_allclose(result_of(model, x), wanted, atol=3e-3)

    def test_a_refusal_leaves_the_messages_in_the_model(self):
        model = layer()
        node = model.graph.node[0]
        with self.assertRaisesRegex(ValueError, "opset 99"):
            edit.set_opset(model, 99)
        with self.assertRaisesRegex(ValueError, "a size of 1 or more"):
            edit.set_batch(model, 0)
        node.name = "still"
        self.assertEqual(model.graph.node[0].name, "still")

    def test_weights_come_from_arrays_dicts_and_files(self):
        model = layer()

        def weight():
            return numpy_helper.to_array(model.graph.initializer[0])

        edit.set_weight(model, "w", W.astype(np.float64).T)
        np.testing.assert_array_equal(weight(), W.T)
        self.assertEqual(edit.set_weights(model, {"w": 2 * W}), (1, [], []))
        np.testing.assert_array_equal(weight(), 2 * W)

        file = Path(self.enterContext(tempfile.TemporaryDirectory()), "tuned.safetensors")
        header = json.dumps({"fc": {"dtype": "F32", "shape": [2, 2], "data_offsets": [0, 16]}})
        file.write_bytes(len(header).to_bytes(8, "little") + header.encode() + (-W).tobytes())
        with self.assertRaisesRegex(ValueError, "as when an exporter renames them"):
            edit.set_weights(model, file)
        self.assertEqual(edit.set_weights(model, file, {"fc": 2 * W.T.astype(np.float16)}).bound, 1)
        np.testing.assert_array_equal(weight(), -W.T)

    def test_merge_shares_inputs_and_warns_of_a_newer_opset(self):
        first = from_syntax("g (int32[2] x) => (int32[2] y) { y = Neg(x) }")
        edit.set_opset(first, 13)
        second = from_syntax("g (int32[2] x) => (int32[2] z) { z = BitwiseNot(x) }")
        with self.assertWarnsRegex(UserWarning, "opset 18"):
            edit.merge(first, second, shared_inputs="x")
        self.assertEqual([each.name for each in first.graph.input], ["x"])


if __name__ == "__main__":
    unittest.main()
