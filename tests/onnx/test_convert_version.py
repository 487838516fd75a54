"""docs/examples/convert_version.cpp, beside the Python package, which is built on libprotobuf."""

import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper, version_converter

PROGRAM = os.environ["CONVERT_VERSION"]


def lookup_model(*initializers: TensorProto) -> onnx.ModelProto:
    """It needs the initializer `table`. After opset 10, the bounds of its Clip become inputs."""
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["table", "rows"], ["found"]),
            helper.make_node("Clip", ["found"], ["clipped"], min=0.0, max=6.0),
        ],
        "lookup",
        [helper.make_tensor_value_info("rows", TensorProto.INT64, [2])],
        [helper.make_tensor_value_info("clipped", TensorProto.FLOAT, [2, 1024])],
        initializers,
    )
    return helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 10)])


def field_start(number: int, size: int) -> bytes:
    """The tag and the length that come before `size` bytes."""
    start = [number << 3 | 2]
    while size >= 128:
        start.append(size & 127 | 128)
        size >>= 7
    return bytes([*start, size])


class ConvertVersion(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source, self.result = self.folder / "in.onnx", self.folder / "out/out.onnx"
        self.result.parent.mkdir()

    def convert(self) -> str:
        """What the program said, if it failed."""
        command = [PROGRAM, self.source, self.result, "18"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 1 if done.stderr else 0)
        return done.stderr

    def test_it_links_neither_libprotobuf_nor_libonnx(self) -> None:
        needs = subprocess.check_output(["readelf", "--dynamic", PROGRAM], text=True)
        self.assertIn("libstdc++", needs)
        self.assertNotRegex(needs, r"\[lib(protobuf|absl|onnx)")

    def test_it_converts_as_the_package_does(self) -> None:
        table = np.arange(4096, dtype=np.float32).reshape(4, 1024)
        for external in (False, True):
            with self.subTest(external=external):
                model = lookup_model(numpy_helper.from_array(table, "table"))
                expected = version_converter.convert_version(model, 18)
                onnx.save(model, self.source, save_as_external_data=external)
                self.assertEqual(self.convert(), "")
                converted = onnx.load(self.result)
                self.assertEqual(converted.graph.node, expected.graph.node)
                self.assertEqual(converted.graph.input, expected.graph.input)
                (weight,) = converted.graph.initializer
                np.testing.assert_array_equal(numpy_helper.to_array(weight), table)

    def test_the_checker_knows_the_ir_version_of_its_own_release(self) -> None:
        model = lookup_model(numpy_helper.from_array(np.zeros((4, 1024), np.float32), "table"))
        model.ir_version = onnx.IR_VERSION + 1
        onnx.save(model, self.source)
        self.assertIn("higher than the checker's", self.convert())

    def test_over_2_gib_of_weights_in_one_file(self) -> None:
        rows = 2**19 + 1000
        size = rows * 4096
        marks = {0: 1.5, 2**28 + 1: 2.5, 2**29 + 3: 3.5, rows * 1024 - 1: 4.5}

        # A second `graph` field merges into the first. The zeros are holes in the file.
        table = TensorProto(name="table", data_type=TensorProto.FLOAT, dims=[rows, 1024])
        start = table.SerializeToString() + field_start(TensorProto.RAW_DATA_FIELD_NUMBER, size)
        for number in onnx.GraphProto.INITIALIZER_FIELD_NUMBER, onnx.ModelProto.GRAPH_FIELD_NUMBER:
            start = field_start(number, len(start) + size) + start
        start = lookup_model().SerializeToString() + start
        with self.source.open("wb") as file:
            file.write(start)
            for index, value in marks.items():
                file.seek(len(start) + 4 * index)
                file.write(np.float32(value).tobytes())

        self.assertEqual(self.convert(), "")
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024, size / 10)
        onnx.checker.check_model(self.result, full_check=True)
        converted = onnx.load(self.result, load_external_data=False)
        self.assertEqual(converted.opset_import[0].version, 18)
        self.assertEqual(len(converted.graph.node[-1].input), 3)
        place = {entry.key: entry.value for entry in converted.graph.initializer[0].external_data}
        self.assertEqual(int(place["length"]), size)
        data = self.result.parent / place["location"]
        values = np.memmap(data, np.float32, "r", int(place.get("offset", 0)), rows * 1024)
        self.assertEqual({int(index): values[index] for index in np.flatnonzero(values)}, marks)


if __name__ == "__main__":
    unittest.main()
