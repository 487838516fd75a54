"""Tensors as numpy arrays, and as DLPack."""

import ctypes
import gc
import itertools
import unittest
from pathlib import Path

import numpy as np
import onnx
import onnxwire
from onnxwire import TensorProto, helper
from onnxwire.numpy_helper import from_array, to_array
from support import MAPPED, ONNX_DATA, Case, comparable, weighty_model


def file_under(array):
    """The file whose mapping the array lies in, if any."""
    for line in Path("/proc/self/maps").read_text().splitlines():
        span, *_, name = line.split(maxsplit=5)
        start, end = (int(bound, 16) for bound in span.split("-"))
        if start <= array.ctypes.data < end:
            return Path(name)
    return None


class Arrays(Case):
    def test_the_reference_tensors_read_and_write_the_same(self):
        def read(package, data):
            array = package.numpy_helper.to_array(package.TensorProto.FromString(data))
            return array, package.numpy_helper.from_array(array, "t")

        types = set()
        for path in sorted(ONNX_DATA.glob("node/*/*/output_0.pb")):
            model = onnx.load(path.parents[1] / "model.onnx")
            if model.graph.output[0].type.HasField("tensor_type"):
                with self.subTest(path.parents[1].name):
                    data = path.read_bytes()
                    self.assertEqual(comparable(read(onnxwire, data)), comparable(read(onnx, data)))
                    types.add(TensorProto.FromString(data).data_type)
        self.assertGreater(len(types), 20)

    def test_every_bit_pattern_of_the_narrow_types_comes_back(self):
        for data_type in helper.get_all_tensor_dtypes():
            dtype = helper.tensor_dtype_to_np_dtype(data_type)
            if dtype.itemsize == 1 and dtype.kind != "b":
                with self.subTest(dtype.name):
                    bits = next(int(letter) for letter in dtype.name if letter.isdigit())
                    array = np.arange(1, 1 << bits, dtype=np.uint8).view(dtype)
                    self.assertEqual(comparable(to_array(from_array(array))), comparable(array))

    def test_any_layout_of_array_is_taken(self):
        square = np.arange(6, dtype=np.int32).reshape(2, 3)
        for array in (square.T, square[::-1, ::2], square.astype(">i4"), square[:0], square[0, 0]):
            self.assertEqual(to_array(from_array(array)).tolist(), array.tolist())
        self.assertEqual(to_array(from_array(np.array([["é"], ["b"]]))).tolist(), [["é"], ["b"]])

    def test_a_tensor_does_not_follow_the_array_that_it_was_made_from(self):
        array = np.zeros(5000)
        tensor = from_array(array)
        array += 1
        self.assertFalse(to_array(tensor).any())

    def test_an_array_views_the_file_and_outlives_everything(self):
        path = self.folder / "m.onnx"
        for is_external, is_loaded in [(False, True), (True, True), (True, False)]:
            onnxwire.save(weighty_model(elements=MAPPED), path, save_as_external_data=is_external)
            model = onnxwire.load(path, load_external_data=is_loaded)
            array = to_array(model.graph.initializer[0])
            self.assertEqual(file_under(array).name, "m.onnx.data" if is_external else "m.onnx")
            self.assertRaises(ValueError, array.setflags, write=True)
            model.Clear()
            del model
            gc.collect()
            for file in self.folder.iterdir():
                file.unlink()
            self.assertTrue((array == np.arange(MAPPED)).all())
        del array
        self.assertNotIn(str(self.folder), Path("/proc/self/maps").read_text())

    def test_writing_to_an_array_changes_nothing_else(self):
        tensors = [from_array(np.arange(size, dtype=np.float32)) for size in (9, 1 << 18)]
        tensors.append(TensorProto(data_type=1, dims=[999], float_data=range(999)))
        for size, is_external in itertools.product((1 << 18, MAPPED), (False, True)):
            path = self.folder / f"{len(tensors)}.onnx"
            model = weighty_model(elements=size)
            onnxwire.save(model, path, align=64, save_as_external_data=is_external)
            tensors.append(onnxwire.load(path, load_external_data=False).graph.initializer[0])
        for tensor, view in itertools.product(tensors, (to_array, np.from_dlpack)):
            with self.subTest(dims=tensor.dims, view=view.__name__):
                earlier, written = view(tensor), view(tensor)
                ctypes.c_float.from_address(written.ctypes.data + 4).value = -1  # As PyTorch does.
                self.assertEqual([written[1], earlier[1], view(tensor)[1]], [-1, 1, 1])

    def test_any_number_of_arrays_leaves_the_process_some_mappings(self):
        model = weighty_model(elements=MAPPED)
        model.graph.initializer.append(from_array(np.ones(16 << 10, np.uint8)))
        onnxwire.save(model, self.folder / "m.onnx")
        tensor = onnxwire.load(self.folder / "m.onnx").graph.initializer[1]
        arrays = [to_array(tensor) for _ in range(21_000)]
        self.assertLess(Path("/proc/self/maps").read_text().count("m.onnx"), 20_002)
        self.assertEqual(file_under(arrays[0]).name, "m.onnx")
        self.assertTrue(arrays[-1].all())
        arrays.clear()
        self.assertEqual(file_under(to_array(tensor)).name, "m.onnx")

    def test_an_array_keeps_its_values_when_its_tensor_is_edited(self):
        tensor = TensorProto(data_type=1, dims=[500], float_data=[1] * 500)
        array = to_array(tensor)
        tensor.float_data[0] = 2
        self.assertEqual((array[0], to_array(tensor)[0]), (1, 2))

    def test_a_faulty_tensor_is_an_error(self):
        for fields, words in [
            ({"data_type": 1, "dims": [2], "raw_data": b"abcd"}, "8 bytes"),
            ({"data_type": 1, "dims": [-1], "float_data": [1]}, "negative"),
            ({"data_type": 8, "dims": [2], "string_data": [b"a"]}, "2"),
            ({"data_type": 99}, "99"),
            ({}, "type"),
        ]:
            self.assertRaisesRegex(ValueError, words, to_array, TensorProto(**fields))

    def test_values_that_do_not_fit_are_an_error(self):
        self.assertRaisesRegex(ValueError, "fit UINT8", helper.make_tensor, "t", 2, [1], [300])
        self.assertRaises(TypeError, helper.make_tensor, "t", 1, [1], ["1"])


class DLPack(Case):
    def test_numpy_takes_each_type_that_it_has(self):
        for dtype in "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16".split():
            for shape in [(2, 3), (), (0, 2)]:
                array = np.arange(np.prod(shape, dtype=int)).astype(dtype).reshape(shape)
                typed = helper.make_tensor("t", from_array(array).data_type, shape, array)
                for tensor in (from_array(array), typed):
                    self.assertEqual(comparable(np.from_dlpack(tensor)), comparable(array))

    def test_an_aligned_weight_is_lent_in_place_and_read_only(self):
        path = self.folder / "m.onnx"
        onnxwire.save(weighty_model(elements=MAPPED), path, align=64)
        array = np.from_dlpack(onnxwire.load(path).graph.initializer[0], copy=False)
        gc.collect()
        self.assertEqual((file_under(array), array.flags.writeable, array[5]), (path, False, 5))

    def test_whoever_might_write_gets_a_copy(self):
        tensor = from_array(np.zeros(5000))

        class Unversioned:
            def __dlpack__(self, stream=None):
                return tensor.__dlpack__()

        self.assertFalse(np.shares_memory(np.from_dlpack(Unversioned()), to_array(tensor)))
        np.from_dlpack(tensor, copy=True)[0] = 1
        self.assertFalse(to_array(tensor).any())

    def test_what_cannot_be_lent_is_a_buffer_error(self):
        varints = TensorProto.FromString(
            helper.make_tensor("t", 7, [999], [1] * 999).SerializeToString()
        )
        self.assertRaises(BufferError, np.from_dlpack, varints, copy=False)
        self.assertRaises(BufferError, np.from_dlpack, from_array(np.ones(MAPPED)), copy=False)
        self.assertRaises(BufferError, varints.__dlpack__, dl_device=(2, 0))
        self.assertRaises(BufferError, np.from_dlpack, from_array(np.array(["a"])))

    def test_a_loan_that_nobody_takes_ends(self):
        path = self.folder / "m.onnx"
        onnxwire.save(weighty_model(elements=MAPPED), path, align=64)
        capsule = onnxwire.load(path).graph.initializer[0].__dlpack__(max_version=(1, 0))
        self.assertIn(str(path), Path("/proc/self/maps").read_text())
        del capsule
        self.assertNotIn(str(path), Path("/proc/self/maps").read_text())


if __name__ == "__main__":
    unittest.main()
