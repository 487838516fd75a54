"""The modules that tools import beside `helper`, the stand-in, and working with onnx's messages."""

import os
import subprocess
import sys
import unittest

import numpy as np
import onnx
import onnxwire
from onnx.tools.update_model_dims import update_inputs_outputs_dims as their_sizes
from onnxwire.tools.update_model_dims import update_inputs_outputs_dims as our_sizes
from support import SAMPLE, Case, ScriptCase, comparable, weighty_model

PLAIN = '<ir_version: 10, opset_import: ["": 21, "own": 1]>'
BRANCHING = """g (bool c, float[2] x) => (float[2] y) <float[2] w = {1, 2}> {
    s = Add(x, w)
    y = If(c) <then_branch = a () => (float[2] p) { p = Neg(s) },
               else_branch = b () => (float[2] q) { q = Abs(x) }>
}"""
CALLING = """g (float[2] x) => (float[2] y) { t = own.twice(x) y = own.outer(t) }
    <domain: "own", opset_import: ["": 21]> twice (a) => (b) { b = Add(a, a) }
    <domain: "own", opset_import: ["own": 1]> outer (a) => (b) { b = own.twice(a) }"""


def evaluated(model, **feeds):
    from onnx.reference import ReferenceEvaluator

    onnx.checker.check_model(theirs := onnxwire.to_onnx(model), full_check=True)
    return [each.tolist() for each in ReferenceEvaluator(theirs).run(None, feeds)]


class Modules(Case):
    def test_every_schema_is_that_of_onnx(self):
        def facts(schema):
            sides = [
                [(p.name, p.type_str, int(p.option), p.types, p.is_homogeneous) for p in side]
                for side in (schema.inputs, schema.outputs)
            ]
            attributes = {
                name: (int(a.type), a.required, a.default_value.SerializeToString())
                for name, a in schema.attributes.items()
            }
            counts = schema.min_input, schema.max_input, schema.min_output, schema.max_output
            return schema.since_version, schema.deprecated, counts, sides, attributes

        schemas = onnx.defs.get_all_schemas_with_history()
        self.assertGreater(len(schemas), 600)
        for theirs in schemas:
            with self.subTest(name=theirs.name, version=theirs.since_version):
                ours = onnxwire.defs.get_schema(theirs.name, theirs.since_version, theirs.domain)
                self.assertEqual(facts(ours), facts(theirs))
        self.assertRaises(onnxwire.defs.SchemaError, onnxwire.defs.get_schema, "Gelu", 19)
        self.assertEqual([onnxwire.defs.has("Gelu", opset) for opset in (19, 20)], [False, True])

    def test_merging_reaches_into_subgraphs(self):
        model = onnxwire.parser.parse_model(PLAIN + BRANCHING)
        merged = onnxwire.compose.merge_models(model, model, [("y", "x")], prefix2="2/")
        x, yes, no = np.float32([1, -5]), np.array(True), np.array(False)
        self.assertEqual(evaluated(merged, **{"c": no, "x": x, "2/c": yes}), [[-2, -7]])
        self.assertRaisesRegex(
            ValueError, "prefix", onnxwire.compose.merge_models, model, model, []
        )
        wider = onnxwire.compose.expand_out_dim(model, -1)
        self.assertEqual(evaluated(wider, c=yes, x=x), [[[-2], [3]]])

    def test_a_function_stays_while_one_that_stays_calls_it(self):
        model = onnxwire.parser.parse_model(PLAIN + CALLING)
        for chosen, names in [("twice", ["outer", "twice"]), ("outer", ["twice"])]:
            inlined = onnxwire.inliner.inline_selected_functions(model, [("own", chosen)])
            self.assertEqual([function.name for function in inlined.functions], names)
            self.assertNotIn(chosen, [node.op_type for node in inlined.graph.node])
            inlined.functions.reverse()  # The evaluator needs callees first.
            self.assertEqual(evaluated(inlined, x=np.float32([1, 2])), [[4, 8]])

    def test_a_node_and_a_graph_are_checked_against_their_operators(self):
        onnxwire.checker.check_node(onnxwire.parser.parse_node("y = Relu(x)"))
        onnxwire.checker.check_node(onnxwire.parser.parse_graph(BRANCHING).node[1])
        for text in ("y = Relu(x, z)", "y = Reloo(x)", "y = Concat(x)"):
            node = onnxwire.parser.parse_node(text)
            self.assertRaises(onnxwire.checker.ValidationError, onnxwire.checker.check_node, node)

    def test_an_opset_has_the_ir_version_that_it_has_in_onnx(self):
        ours, theirs = onnxwire.helper.OP_SET_ID_VERSION_MAP, onnx.helper.OP_SET_ID_VERSION_MAP
        self.assertEqual({opset: ours.get(opset) for opset in theirs}, theirs)

    def test_a_saturating_cast_stops_at_the_ends(self):
        values = np.float32([-np.inf, -1e6, -2.5, -0.3, 0, 0.5, 1.5, 7.6, 449, 1e6, np.inf])
        for name in ("INT2", "UINT4", "INT8", "UINT16", "FLOAT8E4M3FN", "FLOAT8E5M2", "FLOAT16"):
            dtype = onnx.helper.tensor_dtype_to_np_dtype(getattr(onnx.TensorProto, name))
            ours, theirs = (each.numpy_helper.saturate_cast for each in (onnxwire, onnx))
            self.assertEqual(comparable(ours(values, dtype)), comparable(theirs(values, dtype)))
        ends = onnxwire.numpy_helper.saturate_cast(np.float32([-1e30, 1e30]), np.int32)
        self.assertEqual(ends.tolist(), [-(2**31), 2**31 - 1])

    def test_inputs_and_outputs_get_new_sizes_or_none_does(self):
        ours, theirs = (each.parser.parse_model(PLAIN + BRANCHING) for each in (onnxwire, onnx))
        for update, model in [(our_sizes, ours), (their_sizes, theirs)]:
            self.assertIs(update(model, {"c": [], "x": ["n"]}, {"y": [-1]}), model)
            self.assertRaises(ValueError, update, model, {"c": [], "x": ["n"]}, {"y": [-1]})
            update(model, {"c": [], "x": [2]}, {"y": []})
        self.assertRaises(ValueError, our_sizes, ours, {"c": [], "x": [3]}, {"y": []})
        self.assertRaises(KeyError, our_sizes, ours, {"c": [], "x": ["other"]}, {})
        for side in ("input", "output"):
            self.assertEqual(*(comparable(list(getattr(m.graph, side))) for m in (ours, theirs)))


class InferringParts(Case):
    def test_each_node_of_a_model_gives_the_types_that_onnx_gives(self):
        for model in (onnx.load(SAMPLE), onnx.parser.parse_model(PLAIN + BRANCHING)):
            data = {tensor.name: tensor for tensor in model.graph.initializer}
            types = {value.name: value.type for value in model.graph.input}
            for name, tensor in data.items():
                types[name] = onnx.helper.make_tensor_type_proto(tensor.data_type, tensor.dims)
            for node in model.graph.node:
                schema = onnx.defs.get_schema(node.op_type, model.opset_import[0].version)
                arguments = schema, node, types, data, None, list(model.opset_import)
                expected = onnx.shape_inference.infer_node_outputs(*arguments)
                actual = onnxwire.shape_inference.infer_node_outputs(*arguments)
                self.assertEqual(list(actual), list(node.output))
                self.assertEqual(comparable(actual), comparable(expected))
                types.update(expected)

    def test_a_size_that_depends_on_values_gets_no_name(self):
        make = onnxwire.helper.make_tensor_type_proto
        for text, shape in [("y = NonZero(x)", [2, None]), ("y = Transpose(x)", [None, "n"])]:
            node = onnxwire.parser.parse_node(text)
            schema = onnxwire.defs.get_schema(node.op_type)
            types = {"x": make(onnxwire.TensorProto.INT64, ["n", None])}
            actual = onnxwire.shape_inference.infer_node_outputs(schema, node, types)
            self.assertEqual(actual, {"y": make(onnxwire.TensorProto.INT64, shape)})

    def test_the_schema_decides_and_a_subgraph_of_another_opset_is_no_fault(self):
        make, infer = (
            onnxwire.helper.make_tensor_type_proto,
            onnxwire.shape_inference.infer_node_outputs,
        )
        types = {"c": make(9, []), "x": make(1, [2, 3]), "axes": make(7, [1])}
        node = onnxwire.parser.parse_node("y = Unsqueeze<axes = [0]>(x)")
        imports = [onnxwire.helper.make_opsetid("", 21)]
        actual = infer(onnxwire.defs.get_schema("Unsqueeze", 11), node, types, None, None, imports)
        self.assertEqual(actual, {"y": make(1, [1, 2, 3])})
        with self.assertRaises(onnxwire.checker.ValidationError):
            infer(onnxwire.defs.get_schema("Unsqueeze", 13), node, types)

        branch = "b () => (float[?, ?] p) { p = ReduceMean(x, axes) }"
        node = onnxwire.parser.parse_node(f"y = If(c) <then_branch={branch}, else_branch={branch}>")
        (actual,) = infer(onnxwire.defs.get_schema("If", 18), node, types).values()
        self.assertEqual(actual.tensor_type.elem_type, 1)
        self.assertFalse(any(dim.HasField("dim_value") for dim in actual.tensor_type.shape.dim))

    def test_a_function_gives_the_types_that_onnx_gives(self):
        function = onnx.parser.parse_function("""<domain: "", opset_import: ["": 21]>
            Add <to> (a, low) => (b, c) { c = Clip(a, low) b = Cast<to: int = @to>(c) }""")
        make, to = onnx.helper.make_tensor_type_proto, onnx.helper.make_attribute("to", 7)
        for low in (make(1, []), onnx.TypeProto()):
            arguments = function, [make(1, ["n", 3]), low], [to]
            self.assertEqual(
                comparable(onnxwire.shape_inference.infer_function_output_types(*arguments)),
                comparable(onnx.shape_inference.infer_function_output_types(*arguments)),
            )
        with self.assertRaises(onnxwire.shape_inference.InferenceError):
            wrong = [make(1, [2]), make(7, [])]
            onnxwire.shape_inference.infer_function_output_types(function, wrong, [to])


class Marks(Case):
    def test_marked_tensors_go_to_their_files(self):
        expected = weighty_model(elements=8)
        expected.graph.initializer.append(onnxwire.numpy_helper.from_array(np.ones(9), "v"))
        shards = [f"m.onnx-0000{n}-of-00002.data" for n in (1, 2)]
        for library in (onnxwire, onnx):
            for one_file, names in [(True, ["w"]), (False, shards)]:
                folder = self.folder / f"{library.__name__}{one_file}"
                folder.mkdir()
                model = library.load_from_string(expected.SerializeToString())
                onnxwire.convert_model_to_external_data(model, one_file, "w", size_threshold=0)
                for _ in range(2):
                    onnxwire.save(model, folder / "m.onnx")
                self.assertEqual(set(os.listdir(folder)), {"m.onnx", *names})
                saved = onnx.load(folder / "m.onnx").graph.initializer
                self.assertEqual(
                    comparable([onnx.numpy_helper.to_array(each) for each in saved]),
                    comparable(
                        list(map(onnxwire.numpy_helper.to_array, expected.graph.initializer))
                    ),
                )

    def assert_holds(self, path, model):
        (saved,), (weight,) = onnx.load(path).graph.initializer, model.graph.initializer
        self.assertEqual(saved.raw_data, weight.raw_data)

    def test_a_model_cannot_choose_the_file_that_a_save_writes(self):
        helper = onnxwire.external_data_helper
        (self.folder / "old.bin").write_bytes(b"kept")
        for location in ("conftest.py", "old.bin", "new.bin"):
            marked = weighty_model(onnx, 4)
            onnx.external_data_helper.set_external_data(marked.graph.initializer[0], location)
            named = weighty_model(elements=4)
            named.graph.initializer[0].name = location
            helper.convert_model_to_external_data(named, False, size_threshold=0)
            for model in (onnxwire.load_from_string(marked.SerializeToString()), named):
                onnxwire.save(model, self.folder / "m.onnx")
                self.assert_holds(self.folder / "m.onnx", model)
                helper.write_external_data_tensors(model, self.folder)
        others = {p.name: p.read_bytes() for p in self.folder.iterdir() if p.suffix != ".data"}
        self.assertEqual(set(others), {"old.bin", "m.onnx"})
        self.assertEqual(others["old.bin"], b"kept")

    def test_a_model_cannot_choose_the_size_of_a_file(self):
        helper = onnxwire.external_data_helper
        for offset in (1 << 40, "far"):
            for write in (
                lambda model: onnxwire.save(model, self.folder / "m.onnx"),
                lambda model: helper.write_external_data_tensors(model, self.folder),
            ):
                marked = weighty_model(onnx, 4)
                onnx.external_data_helper.set_external_data(marked.graph.initializer[0], "w.bin")
                marked.graph.initializer[0].external_data.add(key="offset", value=str(offset))
                model = onnxwire.load_from_string(marked.SerializeToString())
                model.graph.initializer.append(onnxwire.numpy_helper.from_array(np.ones(9), "v"))
                helper.set_external_data(model.graph.initializer[1], "w.bin")
                write(model)
                self.assertLess(max(p.stat().st_size for p in self.folder.iterdir()), 1 << 16)

    def test_marked_tensors_go_into_shards_of_the_size_that_save_is_given(self):
        model, path = weighty_model(elements=1024), self.folder / "m.onnx"
        model.graph.initializer.append(onnxwire.numpy_helper.from_array(np.ones(512), "v"))
        expected = [tensor.raw_data for tensor in model.graph.initializer]
        onnxwire.convert_model_to_external_data(model, location="w.bin")
        onnxwire.save(model, path, shard_size=5000)
        self.assertEqual([p.stat().st_size for p in self.folder.glob("w-*.bin")], [4096, 4096])
        (self.folder / "w.bin").write_bytes(b"kept")
        onnxwire.save(model, path, shard_size=1 << 30)
        self.assertEqual((self.folder / "w.bin").read_bytes(), b"kept")
        self.assertEqual([each.raw_data for each in onnx.load(path).graph.initializer], expected)

    def test_a_file_that_is_not_the_model_s_own_is_left(self):
        notes = self.folder / "notes.txt"
        notes.write_bytes(b"kept")
        onnxwire.save(weighty_model(elements=4), self.folder / "source.onnx")
        model = onnxwire.load(self.folder / "source.onnx")
        onnxwire.convert_model_to_external_data(model, location=notes.name, size_threshold=0)
        self.assertRaises(ValueError, onnxwire.save, model, self.folder / "m.onnx", "no format")
        self.assertEqual(set(os.listdir(self.folder)), {"source.onnx", notes.name})
        for name in ("m.onnx", "n.onnx", "m.onnx"):
            onnxwire.save(model, self.folder / name)
        for name in ("m.onnx", "n.onnx"):
            self.assert_holds(self.folder / name, model)
        self.assertEqual(notes.read_bytes(), b"kept")
        self.assertEqual({p.name for p in self.folder.glob("*.txt")}, {notes.name, "notes-2.txt"})

    def test_data_that_a_script_wrote_itself_is_what_the_saved_model_has(self):
        helper, source = onnxwire.external_data_helper, self.folder / "source.onnx"
        model = weighty_model(elements=1024)
        model.graph.initializer.append(onnxwire.numpy_helper.from_array(np.ones(512), "v"))
        onnxwire.save(model, source, save_as_external_data=True, location="w.bin")
        (self.folder / "other").mkdir()
        for folder in (self.folder / "other", self.folder):
            model = onnxwire.load(source)
            for tensor in model.graph.initializer:
                tensor.raw_data = b"\x07" * 4096
                helper.set_external_data(tensor, "w.bin", offset=1 << 16)
                helper.save_external_data(tensor, folder)
                tensor.ClearField("raw_data")
            onnxwire.save(model, folder / "m.onnx")
            saved = onnx.load(folder / "m.onnx").graph.initializer
            self.assertEqual([tensor.raw_data for tensor in saved], [b"\x07" * 4096] * 2)
            self.assertEqual((folder / "w.bin").stat().st_size, (1 << 16) + 2 * 4096)

    def test_nothing_is_appended_to_a_model(self):
        model, path = weighty_model(elements=4), self.folder / "m.onnx"
        onnxwire.save(model, path)
        onnxwire.convert_model_to_external_data(model, location=path.name, size_threshold=0)
        self.assertRaises(ValueError, onnxwire.write_external_data_tensors, model, self.folder)
        self.assert_holds(path, model)

    def test_a_marked_model_is_read_checked_and_written_to_a_file_object(self):
        model = onnxwire.parser.parse_model(PLAIN + BRANCHING)
        model.graph.initializer[0].CopyFrom(
            onnxwire.numpy_helper.from_array(np.float32([1, 2]), "w")
        )
        onnxwire.convert_model_to_external_data(model, location="w.data", size_threshold=0)
        onnxwire.checker.check_model(model)
        self.assertEqual(list(onnxwire.numpy_helper.to_array(model.graph.initializer[0])), [1, 2])
        with open(self.folder / "m.onnx", "wb") as file:
            onnxwire.save(model, file)
        self.assert_holds(self.folder / "m.onnx", model)

    def test_a_file_for_each_tensor_needs_no_location(self):
        model, path = weighty_model(elements=1024), self.folder / "m.onnx"
        onnxwire.save(
            model, path, save_as_external_data=True, all_tensors_to_one_file=False, location="./"
        )
        self.assert_holds(path, model)

    def test_no_mark_leads_out_of_the_folder(self):
        helper, inner = onnxwire.external_data_helper, self.folder / "inner"
        inner.mkdir()
        (inner / "link").symlink_to(self.folder)
        for location in ("../w", str(self.folder / "w"), "link/w"):
            model = weighty_model(elements=4)
            helper.set_external_data(model.graph.initializer[0], location)
            self.assertRaises(ValueError, helper.write_external_data_tensors, model, inner)
            self.assertRaises(ValueError, onnxwire.save, model, inner / "m.onnx")
        self.assertEqual(os.listdir(self.folder), ["inner"])


class BesideOnnx(Case):
    def test_a_message_crosses_over_whole(self):
        theirs = weighty_model(onnx, 1 << 20)
        theirs.graph.input.add().type.tensor_type.shape.SetInParent()
        for message in (theirs, theirs.graph.node[0]):
            message.MergeFromString(b"\xf8\x07\x01")  # A field that the schema lacks.
        for message in (theirs, theirs.graph, theirs.graph.input[0].type.tensor_type):
            ours = onnxwire.from_onnx(message)
            self.assertTrue(ours.SerializeToString() == message.SerializeToString())
            self.assertTrue(onnxwire.to_onnx(ours) == message)

    def test_functions_and_fields_take_its_messages(self):
        theirs, ours = onnx.load(SAMPLE), onnxwire.load(SAMPLE)
        for call in [
            lambda m: onnxwire.shape_inference.infer_shapes(model=m),
            lambda m: onnxwire.numpy_helper.to_array(m.graph.initializer[0]),
            lambda m: onnxwire.helper.make_graph(m.graph.node, "g", list(m.graph.input), []),
            lambda m: onnxwire.helper.make_node("If", [], [], body=m.graph, all=[m.graph]),
            lambda m: onnxwire.helper.make_model(m.graph),
            lambda m: onnxwire.helper.printable_graph(m.graph),
            lambda m: onnxwire.printer.to_text(m),
            lambda m: onnxwire.version_converter.convert_version(m, 21),
            lambda m: len(list(onnxwire.graph.GraphIndex(m).nodes())),
        ]:
            self.assertEqual(comparable(call(theirs)), comparable(call(ours)))

    def test_an_edit_reaches_its_message(self):
        theirs, ours = onnx.load(SAMPLE), onnxwire.load(SAMPLE)
        for model in (theirs, ours):
            onnxwire.edit.rename_value(model, "image", "pixels")
            onnxwire.helper.set_model_props(model=model, dict_value={"a": "b"})
            onnxwire.edit.remove_node(
                model, next(n for n in model.graph.node if n.op_type == "Relu")
            )
            with onnxwire.graph.GraphEditor(model) as graph:
                graph.rename(graph.find_one("pooled"), "less")
        self.assertEqual(theirs.graph.input[0].name, "pixels")
        self.assertEqual(comparable(theirs), comparable(ours))


class StandIn(ScriptCase):
    def test_a_script_gets_onnxwire_and_its_arguments(self):
        (self.folder / "beside.py").write_text("import onnx.helper as helper")
        (self.folder / "tool.py").write_text(
            "import sys, onnx, onnx.onnx_ml_pb2, importlib.metadata as installed, beside\n"
            "from onnx.external_data_helper import uses_external_data\n"
            "print(__name__, sys.argv[1:], onnx.__version__, installed.version('onnx'))\n"
            "print(onnx.IR_VERSION, beside.helper.__name__, 'google' in sys.modules)\n"
            "sys.exit(3)"
        )
        command = [sys.executable, "-B", "-m", "onnxwire.stand_in", self.folder / "tool.py", "-h"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        expected = f"__main__ ['-h'] {onnx.__version__} {onnx.__version__}\n{onnx.IR_VERSION} "
        self.assertEqual((done.stdout, done.returncode), (expected + "onnxwire.helper False\n", 3))

    def test_it_needs_no_onnx_and_has_no_evaluator(self):
        self.run_script("""
            sys.path[:] = [folder for folder in sys.path if not os.path.isdir(folder + "/onnx")]
            from onnxwire import stand_in
            stand_in.install(), stand_in.install()
            from onnx.reference import ReferenceEvaluator
            assert raises(NotImplementedError, ReferenceEvaluator, None)
            assert raises(ModuleNotFoundError, __import__, "onnx.backend")
        """)

    def test_it_refuses_to_come_late(self):
        self.run_script("import onnx\nassert raises(RuntimeError, onnxwire.stand_in.install)")

    def test_large_new_weights_wait_on_disk_or_else_in_memory(self):
        self.run_script("""
            def anonymous():
                with open("/proc/self/status") as status:
                    return int(status.read().split("RssAnon:")[1].split()[0]) << 10

            values = np.arange(1 << 22, dtype=np.float32)
            before = anonymous()
            tensors = [numpy_helper.from_array(values, str(n)) for n in range(8)]
            assert anonymous() - before < values.nbytes
            os.environ["TMPDIR"] = "missing"
            tensors.append(numpy_helper.from_array(values, "last"))
            os.umask(0o022)
            save(helper.make_model(helper.make_graph([], "g", [], [], tensors)), "m.onnx")
            assert os.stat("m.onnx").st_mode & 0o777 == 0o644
            for tensor in load("m.onnx").graph.initializer:
                assert (numpy_helper.to_array(tensor) == values).all()
        """)


if __name__ == "__main__":
    unittest.main()
