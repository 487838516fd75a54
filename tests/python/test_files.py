"""Loading and saving, to and from onnx."""

import io
import json
import pickle
import shutil
import time
import unittest

import numpy as np
import onnx
import onnxwire
from onnxwire.checker import ValidationError
from onnxwire.numpy_helper import to_array
from support import SAMPLE, Case, comparable, weighty_model


class Files(Case):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "m.onnx"

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def assert_has_the_weight(self, path):
        array = onnx.numpy_helper.to_array(onnx.load(path).graph.initializer[0])
        self.assertEqual(
            comparable(array), comparable(to_array(weighty_model().graph.initializer[0]))
        )

    def test_each_format_goes_both_ways(self):
        for extension in ("onnx", "json", "textproto", "onnxtxt"):
            for writer, reader in [(onnx, onnxwire), (onnxwire, onnx)]:
                with self.subTest(extension=extension, writer=writer.__name__):
                    path = self.folder / f"{writer.__name__}.{extension}"
                    writer.save(weighty_model(writer, 4), path)
                    self.assert_as_onnx(lambda package, path=path: package.load(path).graph.output)
                    self.assertEqual(reader.load(str(path)).graph.node[0].op_type, "Neg")

    def test_a_text_file_may_be_saved_as_windows_does(self):
        path = self.folder / "M.JSON"
        path.write_bytes(b'\xef\xbb\xbf{\r\n"irVersion": 7\r\n}')
        self.assertEqual(onnxwire.load(path).ir_version, 7)

    def test_file_objects_and_bytes(self):
        data = SAMPLE.read_bytes()
        stream = io.BytesIO()
        onnxwire.save(onnxwire.load(io.BytesIO(data)), stream)
        onnxwire.save_model(data, self.path)
        self.assertEqual([stream.getvalue(), self.path.read_bytes()], [data, data])
        tensor = onnxwire.load_model_from_string(data).graph.initializer[0]
        onnxwire.save_tensor(tensor, self.folder / "t.pb")
        self.assertEqual(onnxwire.load_tensor(self.folder / "t.pb"), tensor)
        self.assertEqual(onnxwire.load_tensor_from_string(tensor.SerializeToString()), tensor)

    def test_external_data_loads_as_it_does_in_onnx(self):
        onnx.save(weighty_model(onnx), self.path, save_as_external_data=True, location="w")
        self.assert_as_onnx(lambda package: package.load(self.path))
        self.assert_as_onnx(lambda package: package.load(self.path, load_external_data=False))
        with self.path.open("rb") as file:
            self.assertEqual(onnxwire.load(file), onnxwire.load(self.path))

        homeless = onnxwire.load_from_string(self.path.read_bytes()).graph.initializer[0]
        self.assertRaises(ValidationError, to_array, homeless)
        self.assertEqual(to_array(homeless, self.folder)[7], 7)
        (self.folder / "w").unlink()
        self.assertRaisesRegex(ValidationError, "'w'", onnxwire.load, self.path)

    def test_saving_moves_data_out_and_in_and_leaves_the_model_alone(self):
        model = weighty_model()
        onnxwire.save(model, self.path, save_as_external_data=True, location="w.bin")
        self.assertEqual((model, self.names()), (weighty_model(), ["m.onnx", "w.bin"]))
        again = onnxwire.load(self.path)
        onnxwire.save(again, self.path, save_as_external_data=True, location="w.bin")
        self.assert_has_the_weight(self.path)
        onnxwire.save(again, self.path, remove_old_data=True)
        self.assertEqual(self.names(), ["m.onnx"])
        self.assert_has_the_weight(self.path)

    def test_each_tensor_can_get_a_file(self):
        model = weighty_model()
        model.graph.initializer.append(
            onnxwire.numpy_helper.from_array(to_array(model.graph.initializer[0]) + 1, "v")
        )
        onnxwire.save(model, self.path, save_as_external_data=True, all_tensors_to_one_file=False)
        self.assertEqual(len(self.names()), 3)
        self.assert_has_the_weight(self.path)

    def test_references_leave_the_data_file_alone_or_take_it_along(self):
        onnxwire.save(weighty_model(), self.path, save_as_external_data=True)
        before = (self.folder / "m.onnx.data").stat()
        model = onnxwire.load(self.path, load_external_data=False)
        onnxwire.save(model, self.path)
        self.assertEqual((self.folder / "m.onnx.data").stat().st_mtime_ns, before.st_mtime_ns)
        (self.folder / "away").mkdir()
        onnxwire.save(model, self.folder / "away/m.onnx")
        self.assert_has_the_weight(self.folder / "away/m.onnx")

    def test_references_are_written_whatever_became_of_the_models_own_file(self):
        model = weighty_model()
        value = model.graph.initializer.pop()
        model.graph.node.insert(0, onnxwire.helper.make_node("Constant", [], ["w"], value=value))
        onnxwire.save(model, self.path, save_as_external_data=True, location="w")
        expected = self.path.read_bytes()
        model = onnxwire.load(self.path, load_external_data=False)
        with self.path.open("wb") as file:
            file.write(model.SerializeToString())
        self.assertEqual(to_array(model.graph.node[0].attribute[0].t)[7], 7)
        with (self.folder / "w").open("ab") as file:
            file.write(b"more")
        self.assertEqual([self.path.read_bytes(), model.SerializeToString()], [expected] * 2)

    def test_a_pickled_model_knows_where_its_data_is(self):
        model = weighty_model(elements=999)
        expected = to_array(model.graph.initializer[0])
        onnxwire.save(model, self.path, save_as_external_data=True, location="w")
        other = self.folder / "other"
        other.mkdir()
        (other / "w").write_bytes(bytes((self.folder / "w").stat().st_size))
        sent = pickle.loads(pickle.dumps(onnxwire.load(self.path, load_external_data=False)))
        onnxwire.save(sent, other / "m.onnx")
        saved = to_array(onnxwire.load(other / "m.onnx").graph.initializer[0])
        self.assertTrue(expected.any() and np.array_equal(saved, expected))

    def test_references_into_a_replaced_file_are_never_written(self):
        onnxwire.save(weighty_model(elements=999), self.path, save_as_external_data=True)
        backup = shutil.copytree(self.folder, self.folder / "backup")
        model = onnxwire.load(self.path, load_external_data=False)
        self.assertEqual(model.SerializeToString(), self.path.read_bytes())
        model.graph.initializer.insert(0, onnxwire.numpy_helper.from_array(np.ones(999), "first"))
        for _ in range(2):  # The third file may get the number of the first.
            onnxwire.save(model, self.path, save_as_external_data=True)
        for write in (
            model.SerializeToString,
            lambda: pickle.dumps(model),
            lambda: onnxwire.save(model, io.BytesIO(), keep_references=True),
            lambda: onnxwire.save(model, io.BytesIO(), "textproto", keep_references=True),
            lambda: onnxwire.save(model, self.folder / "m.json", keep_references=True),
        ):
            self.assertRaisesRegex(ValidationError, "load the model again", write)
        self.assertTrue(str(model).endswith("}\n"))
        for folder in (self.folder, backup):
            self.assertEqual(to_array(model.graph.initializer[1], folder)[7], 7)

    def test_references_into_a_file_that_was_rewritten_in_place_are_never_written(self):
        onnxwire.save(weighty_model(elements=999), self.path, save_as_external_data=True)
        model = onnxwire.load(self.path, load_external_data=False)
        data = self.folder / "m.onnx.data"
        time.sleep(0.02)  # A file's times may be as coarse as the system's tick.
        data.write_bytes(data.read_bytes()[::-1])
        self.assertRaisesRegex(ValidationError, "load the model again", model.SerializeToString)

    def test_what_is_saved_never_reads_another_models_weights(self):
        def to_file_object(save, message, path):
            with path.open("wb") as file:
                save(message, file)

        def through_memory(save, message, path):
            stream = io.BytesIO()
            save(message, stream, "json" if path.suffix == ".json" else None)
            path.write_bytes(stream.getvalue())

        other = weighty_model(elements=999)
        other.graph.initializer[0].raw_data = bytes(3996)
        (self.folder / "other").mkdir()
        onnxwire.save(other, self.folder / "other/m.onnx", save_as_external_data=True)
        onnxwire.save(weighty_model(elements=999), self.path, save_as_external_data=True)
        model = onnxwire.load(self.path, load_external_data=False)
        ways = [lambda save, message, path: save(message, path), to_file_object, through_memory]
        for number, write in enumerate(ways):
            for extension in ("onnx", "json"):
                with self.subTest(way=number, extension=extension):
                    path = self.folder / f"other/model{number}.{extension}"
                    write(onnxwire.save, model, path)
                    self.assertEqual(to_array(onnxwire.load(path).graph.initializer[0])[7], 7)
                    path = path.with_stem(f"tensor{number}")
                    write(onnxwire.save_tensor, model.graph.initializer[0], path)
                    self.assertEqual(to_array(onnxwire.load_tensor(path))[7], 7)
        inferred = self.folder / "other/inferred.textproto"
        onnxwire.shape_inference.infer_shapes_path(self.path, inferred)
        self.assertEqual(to_array(onnxwire.load(inferred).graph.initializer[0])[7], 7)
        self.assertEqual(
            onnxwire.load(self.folder / "other/m.onnx").graph.initializer[0].raw_data, bytes(3996)
        )

    def test_a_file_object_keeps_references_beside_their_data_or_on_request(self):
        onnxwire.save(weighty_model(), self.path, save_as_external_data=True)
        expected = self.path.read_bytes()
        model = onnxwire.load(self.path, load_external_data=False)
        with self.path.open("wb") as file:
            onnxwire.save(model, file)
        asked, parsed = io.BytesIO(), io.BytesIO()
        onnxwire.save(model, asked, keep_references=True)
        onnxwire.save(onnxwire.load_from_string(expected), parsed)
        self.assertEqual(
            [self.path.read_bytes(), asked.getvalue(), parsed.getvalue()], [expected] * 3
        )
        (self.folder / "m.onnx.data").unlink()
        with self.assertRaises(ValidationError) as caught:
            onnxwire.save(model, io.BytesIO())
        self.assertIn("keep_references=True", caught.exception.__notes__[0])

    def test_a_data_file_is_safetensors_if_its_name_says_so(self):
        for name in ("w.safetensors", "V.SafeTensors"):
            onnxwire.save(weighty_model(), self.path, save_as_external_data=True, location=name)
            data = (self.folder / name).read_bytes()
            header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
            self.assertEqual(header["w"]["shape"], [1 << 18])
            self.assert_has_the_weight(self.path)

    def test_a_hard_link_is_no_data_file_unless_asked(self):
        onnxwire.save(weighty_model(), self.path, save_as_external_data=True, location="w")
        (self.folder / "private").hardlink_to(self.folder / "w")
        self.assertRaises(onnx.checker.ValidationError, onnx.load, self.path)
        lazy = onnxwire.load(self.path, load_external_data=False)
        homeless = onnxwire.load_from_string(self.path.read_bytes())
        for read in (
            lambda: onnxwire.load(self.path),
            lambda: onnxwire.checker.check_model(self.path),
            lambda: to_array(lazy.graph.initializer[0]),
            lambda: to_array(homeless.graph.initializer[0], self.folder),
            lambda: onnxwire.save(lazy, io.BytesIO()),
        ):
            self.assertRaisesRegex(ValidationError, "allow_hard_links=True", read)
        model = onnxwire.load(self.path, allow_hard_links=True)
        self.assertEqual(to_array(model.graph.initializer[0])[7], 7)

    def test_hidden_data_is_read_but_copied_only_if_its_folder_is_named(self):
        for folder in (".private", "out"):
            (self.folder / folder).mkdir()
        onnx.save(weighty_model(onnx), self.path, save_as_external_data=True, location=".private/w")
        copy = self.folder / "out/m.onnx"
        for is_loaded in (True, False):
            model = onnxwire.load(self.path, load_external_data=is_loaded)
            self.assertEqual(to_array(model.graph.initializer[0])[7], 7)
            for each in (model, onnxwire.shape_inference.infer_shapes(model)):
                for target in (copy, copy.with_suffix(".json"), io.BytesIO()):
                    with self.subTest(is_loaded=is_loaded, target=target):
                        self.assertRaisesRegex(
                            ValidationError, "allowed_folders", onnxwire.save, each, target
                        )
        self.assertEqual(list(copy.parent.iterdir()), [])
        onnxwire.save(onnxwire.load(self.path, allowed_folders=self.folder / ".private"), copy)
        self.assert_has_the_weight(copy)

    def test_a_file_object_does_not_name_the_folder_of_hidden_data(self):
        onnx.save(weighty_model(onnx), self.path, save_as_external_data=True, location=".netrc")
        with self.path.open("rb") as file:
            model = onnxwire.load(file)
        self.assertEqual(to_array(model.graph.initializer[0])[7], 7)
        self.assertRaisesRegex(ValidationError, "hidden", onnxwire.save, model, io.BytesIO())
        onnxwire.save(onnxwire.load(self.path, base_folder=self.folder), io.BytesIO())

    def test_a_new_data_file_is_not_taken_for_the_old_one_whose_number_it_got(self):
        onnxwire.save(weighty_model(elements=999), self.path, save_as_external_data=True)
        model = onnxwire.load(self.path, load_external_data=False)
        data = self.folder / "m.onnx.data"
        other = data.read_bytes()[::-1]
        time.sleep(0.02)  # A file's times may be as coarse as the system's tick.
        data.unlink()
        data.write_bytes(other)
        self.assertRaisesRegex(ValidationError, "load the model again", model.SerializeToString)

    def test_one_allowed_folder_is_not_taken_letter_by_letter(self):
        (self.folder / "store").mkdir()
        (self.folder / "model").mkdir()
        path = self.folder / "model/m.onnx"
        onnxwire.save(weighty_model(), path, save_as_external_data=True, location="w")
        data = self.folder / "model/w"
        data.symlink_to(data.rename(self.folder / "store/w"))
        with self.assertRaisesRegex(ValidationError, "allowed_folders"):
            onnxwire.load(path, allowed_folders=str(self.folder / "model"))
        model = onnxwire.load(path, allowed_folders=str(self.folder / "store"))
        self.assertEqual(to_array(model.graph.initializer[0])[7], 7)

    def test_advice_names_what_python_has(self):
        def advice(call, *arguments):
            with self.assertRaises(ValueError) as caught:
                call(*arguments)
            return str(caught.exception)

        onnxwire.save(weighty_model(), self.folder / "m.json")
        self.assertIn('format="json"', advice(onnxwire.load, self.folder / "m.json", "protobuf"))
        onnxwire.save(weighty_model(), self.path, save_as_external_data=True)
        homeless = onnxwire.load_from_string(self.path.read_bytes())
        self.assertIn("base_dir", advice(to_array, homeless.graph.initializer[0]))
        self.assertIn("give load a path", advice(onnxwire.checker.check_model, homeless))
        model = onnxwire.load(self.path, load_external_data=False)
        model.graph.initializer[0].raw_data = b"new"
        self.assertIn("ClearField", advice(onnxwire.save, model, self.path))
        model = weighty_model()
        model.graph.initializer.extend(list(model.graph.initializer) * 2048)
        self.assertIn("save_as_external_data=True", advice(model.SerializeToString))

    def test_another_models_data_is_not_overwritten_unless_forced(self):
        options = {"save_as_external_data": True, "location": "w"}
        onnxwire.save(weighty_model(), self.path, **options)
        other = self.folder / "other.onnx"
        with self.assertRaisesRegex(ValueError, "m.onnx"):
            onnxwire.save(weighty_model(elements=999), other, **options)
        self.assert_has_the_weight(self.path)
        onnxwire.save(weighty_model(elements=999), other, force=True, **options)
        self.assertEqual((self.folder / "w").stat().st_size, 3996)

    def test_bad_input_names_its_cause(self):
        load = onnxwire.load
        self.assertRaises(FileNotFoundError, load, self.path)
        self.assertRaisesRegex(TypeError, "load_from_string", load, SAMPLE.read_bytes())
        self.assertRaisesRegex(ValueError, "format", load, SAMPLE, "yaml")
        self.assertRaisesRegex(onnxwire.DecodeError, "max_depth", load, SAMPLE, max_depth=1)
        self.path.write_bytes(SAMPLE.read_bytes()[:-9])
        self.assertRaisesRegex(onnxwire.DecodeError, "m.onnx.*truncated", load, self.path)
        self.assertRaises(FileNotFoundError, onnxwire.save, load(SAMPLE), self.folder / "no/m.onnx")
        self.assertRaisesRegex(TypeError, "ModelProto, not str", onnxwire.save, "m", load(SAMPLE))
        self.assertRaisesRegex(ValueError, "max_memory", load, SAMPLE, max_memory="2 GB")
        self.assertEqual(load(SAMPLE, max_memory=2e9), load(SAMPLE))
        with self.assertRaisesRegex(ValueError, "needs a path"):
            onnxwire.save(load(SAMPLE), io.BytesIO(), save_as_external_data=True)


if __name__ == "__main__":
    unittest.main()
