"""Repacked models and exported tensors, as onnx, ONNX Runtime and numpy read them."""

import tempfile
import unittest
from pathlib import Path

import ml_dtypes
import numpy as np
import onnx
from onnx import helper, numpy_helper
from support import COMMAND, extra_models, onnxruntime_digests, run

SAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "sample.onnx"


def with_raw_data(message):
    """Stores each numeric tensor below `message` in one way, so that models can be compared."""
    if isinstance(message, onnx.TensorProto):
        message.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(message), message.name))
    for field, value in message.ListFields():
        if field.message_type:
            for child in value if field.is_repeated else [value]:
                with_raw_data(child)
    return message


class StorageTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def repack(self, source, name, *flags):
        (self.folder / name).mkdir(exist_ok=True)
        target = self.folder / name / "model.onnx"
        run(COMMAND, "repack", source, target, *flags)
        return target

    def test_every_layout_is_the_same_model(self):
        for model in [SAMPLE, *extra_models("**/*.onnx")]:
            threshold = ["--threshold", "100"] if model == SAMPLE else []
            shard_size = model.stat().st_size // 16
            external = self.repack(model, "external", "--external", "w.data", *threshold)
            sharded = self.repack(
                model, "sharded", "--external", "w.data", "--shard-size", shard_size, *threshold
            )
            copies = [
                external,
                sharded,
                self.repack(external, "along"),
                self.repack(model, "all", "--external", "w.data", "--threshold", 0),
                self.repack(model, "64", "--align", 64, *threshold),
                self.repack(sharded, "4096", "--inline", "--align", "4K", *threshold),
                self.repack(sharded, "inline", "--inline"),
            ]
            self.assertGreater(len(list(sharded.parent.glob("w-*.data"))), 1)

            expected = with_raw_data(onnx.load(model))
            for copy in copies:
                onnx.checker.check_model(copy)
                self.assertTrue(with_raw_data(onnx.load(copy)) == expected, (model, copy))
                run(COMMAND, "diff", model, copy)
            digests = onnxruntime_digests([model, *copies])
            self.assertNotIn("refused", digests[0])
            self.assertEqual(digests, digests[:1] * len(digests))

    def test_external_data_that_onnx_writes_is_read(self):
        path = self.folder / "model.onnx"
        onnx.save(
            with_raw_data(onnx.load(SAMPLE)),
            path,
            save_as_external_data=True,
            all_tensors_to_one_file=False,
            size_threshold=0,
        )
        self.assertGreater(len(list(self.folder.iterdir())), 2)
        run(COMMAND, "diff", SAMPLE, path)

    def test_npy_files_hold_the_same_array(self):
        values = np.arange(6).reshape(2, 3) % 2
        arrays = [
            values.astype(helper.tensor_dtype_to_np_dtype(data_type))
            for data_type in helper.get_all_tensor_dtypes()
            if data_type not in (onnx.TensorProto.STRING, onnx.TensorProto.FLOAT8E8M0)
        ]
        arrays += [np.array(-3, ml_dtypes.int4), np.zeros((0, 2)), np.array([1 + 2j])]
        for array in [*arrays, np.array([b"ab", b""], object)]:
            tensor = numpy_helper.from_array(array, "t").SerializeToString()
            out = self.folder / "t.npy"
            run(COMMAND, "tensor", "-", "t", "--as", "tensor", "--npy", out, stdin=tensor)
            loaded = np.load(out)
            self.assertEqual((loaded.shape, loaded.tolist()), (array.shape, array.tolist()))
            if array.dtype.isbuiltin == 1 and array.dtype != object:
                self.assertEqual(loaded.dtype, array.dtype)


if __name__ == "__main__":
    unittest.main()
