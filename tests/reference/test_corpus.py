"""Every file of onnx's test data: rewriting it, checking it, and reading its tensors."""

import unittest

import numpy as np
import onnx
from onnx import numpy_helper
from support import TEST_DATA, drive, extra_models, onnx_test_models

MESSAGES = {
    "tensor_type": onnx.TensorProto,
    "sequence_type": onnx.SequenceProto,
    "optional_type": onnx.OptionalProto,
    "map_type": onnx.MapProto,
}


def message_in(path):
    """The model beside a data set says what each of its inputs and outputs is."""
    model = path.parent.parent / "model.onnx"
    if not model.exists():
        return onnx.TensorProto
    direction, number = path.stem.rsplit("_", 1)
    values = getattr(onnx.load(model).graph, direction)
    return MESSAGES[values[int(number)].type.WhichOneof("value")]


def tensors_in(message):
    if isinstance(message, onnx.TensorProto):
        yield message
    for field, value in message.ListFields():
        if field.message_type:
            for child in value if field.is_repeated else [value]:
                yield from tensors_in(child)


class CorpusTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        data_files = sorted(TEST_DATA.rglob("*.pb"))
        assert len(data_files) == 6356
        cls.models = onnx_test_models() + extra_models()
        cls.files = [(onnx.ModelProto, path) for path in cls.models]
        cls.files += [(message_in(path), path) for path in data_files]
        cls.named = [(message.DESCRIPTOR.name, path) for message, path in cls.files]

    def test_every_file_comes_back_byte_for_byte(self):
        for (_, path), written in zip(self.files, drive("rewrite", self.named), strict=True):
            self.assertTrue(bytes.fromhex(written) == path.read_bytes(), path)

    def test_check_passes_what_the_reference_checker_passes(self):
        errors = drive("check", self.named[: len(self.models)])
        for path, error in zip(self.models, errors, strict=True):
            if error:
                with self.assertRaises(onnx.checker.ValidationError, msg=f"{path}: {error}"):
                    onnx.checker.check_model(path)

    def test_every_tensor_reads_as_to_array_does(self):
        types = set()
        for (message, path), ours in zip(self.files, drive("tensors", self.named), strict=True):
            theirs = tensors_in(message.FromString(path.read_bytes()))
            for tensor, parts in zip(theirs, ours, strict=True):
                types.add(tensor.data_type)
                self.compare(numpy_helper.to_array(tensor), list(map(bytes.fromhex, parts)), path)
        self.assertEqual(types, set(range(1, 27)) - {14, 15})  # The data has no complex tensor.

    def compare(self, array, parts, path):
        if array.dtype == object:
            self.assertEqual(parts, [text.encode() for text in array.flat], path)
            return
        raw, doubles = parts
        self.assertTrue(raw == numpy_helper.from_array(array).raw_data, path)
        same = np.array_equal(np.frombuffer(doubles), array.astype(float).ravel(), equal_nan=True)
        self.assertTrue(same, path)


if __name__ == "__main__":
    unittest.main()
