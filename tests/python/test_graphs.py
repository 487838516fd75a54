"""Checking, inferring shapes, and the edits."""

import copy
import unittest
import warnings

import numpy as np
import onnx
import onnxwire
from onnx.reference import ReferenceEvaluator
from onnxwire import TensorProto, checker, edit, helper, numpy_helper, shape_inference
from support import ONNX_DATA, SAMPLE, Case, from_syntax


def chain():
    return from_syntax("""g (float[n, 2] x, float unused) => (float[n, 2] y) <float[2] w = {1, 2}> {
        h = Add(x, w)
        k = Constant <value = float[2] {1, 2}> ()
        r = Relu(h)
        y = Mul(r, k)
    }""")


def nodes_of(model):
    return "; ".join(helper.printable_node(node).replace("%", "") for node in model.graph.node)


def shape_of(value):
    return [dim.dim_param or dim.dim_value for dim in value.type.tensor_type.shape.dim]


class Checking(Case):
    def test_what_onnx_passes_passes(self):
        warnings.simplefilter("ignore", checker.ValidationWarning)
        paths = sorted(ONNX_DATA.glob("node/*/model.onnx"))[::7]
        self.assertGreater(len(paths), 200)
        for path in paths:
            checker.check_model(path, full_check=True)
        checker.check_model(SAMPLE.read_bytes())

    def test_each_fault_has_the_exception_that_onnx_gives(self):
        for body, full, name, words in [
            ("y = Relu(nothing)", False, "ValidationError", "'nothing'"),
            ("y = SoftMax(x)", False, "ValidationError", "did you mean 'Softmax'"),
            ("y = Add(x)", False, "ValidationError", "input"),
            ("y = Relu <axis = 1> (x)", False, "ValidationError", "axis"),
            ("y = MatMul(x, x)", True, "InferenceError", "inner sizes"),
        ]:
            with self.subTest(body):
                model = from_syntax(f"g (float[2, 3] x) => (float[2, 3] y) {{ {body} }}")
                for package, checked in [(onnx, model.SerializeToString()), (onnxwire, model)]:
                    if full:
                        package.checker.check_model(checked)
                    with self.assertRaises(Exception) as caught:
                        package.checker.check_model(checked, full_check=full)
                    self.assertEqual(type(caught.exception).__name__, name)
                self.assertIn(words, str(caught.exception))

    def test_what_a_runtime_forgives_is_a_warning(self):
        model = chain()
        model.graph.node.reverse()
        with self.assertWarnsRegex(checker.ValidationWarning, r"graph\.node\[0\]"):
            checker.check_model(model)

    def test_parts_are_checked_alone(self):
        checker.check_tensor(numpy_helper.from_array(np.ones(2)))
        checker.check_value_info(helper.make_tensor_value_info("x", 1, []))
        for check, part in [
            (checker.check_tensor, TensorProto(data_type=1, dims=[2])),
            (checker.check_value_info, helper.make_empty_tensor_value_info("x")),
            (checker.check_attribute, onnxwire.AttributeProto(name="a", type=1, i=1)),
        ]:
            self.assertRaises(checker.ValidationError, check, part)


class Inference(Case):
    def test_a_copy_gets_the_shapes(self):
        model = from_syntax(
            "g (float[a] x, float[b] y) => (float[?] z) { z = Concat <axis = 0> (x, y) }"
        )
        before = copy.copy(model)
        self.assertEqual(shape_of(shape_inference.infer_shapes(model).graph.output[0]), ["a + b"])
        sized = shape_inference.infer_shapes(model, dimensions={"a": 2, "b": 3})
        self.assertEqual((shape_of(sized.graph.output[0]), model), ([5], before))

        path = self.folder / "m.onnx"
        onnxwire.save(model, path)
        shape_inference.infer_shapes_path(path)
        self.assertEqual(shape_of(onnx.load(path).graph.output[0]), ["a + b"])

    def test_a_fault_is_an_error_only_in_strict_mode(self):
        model = from_syntax("g (float[2, 3] x) => (float[2, 3] y) { y = MatMul(x, x) }")
        with self.assertWarnsRegex(shape_inference.InferenceWarning, "inner sizes"):
            self.assertEqual(shape_inference.infer_shapes(model).graph.node, model.graph.node)
        with self.assertRaisesRegex(shape_inference.InferenceError, "inner sizes"):
            shape_inference.infer_shapes(model, strict_mode=True)


class Edits(Case):
    def assert_computes(self, model, expected, **inputs):
        theirs = onnx.load_from_string(model.SerializeToString())
        onnx.checker.check_model(theirs, full_check=True)
        given = inputs or {"x": [[-2, 1]], "unused": 0}
        feed = {name: np.array(value, np.float32) for name, value in given.items()}
        self.assertEqual([y.tolist() for y in ReferenceEvaluator(theirs).run(None, feed)], expected)

    def test_values_and_nodes(self):
        model = chain()
        relu = model.graph.node[2]
        edit.rename_value(model, "h", "sum")
        self.assertEqual(relu.input, ["sum"])
        edit.remove_node(model, relu)
        edit.insert_node(model, helper.make_node("Neg", ["sum"], ["negated"]), "sum")
        edit.replace_all_uses(model, "k", "w")
        edit.rename_values(model, {"negated": "sum", "sum": "negated"})
        model.graph.node.reverse()
        edit.sort_nodes(model)
        edit.prune(model, remove_inputs=True)
        self.assertEqual(
            nodes_of(model), "negated = Add(x, w); sum = Neg(negated); y = Mul(sum, w)"
        )
        self.assertEqual(len(model.graph.input), 1)
        self.assert_computes(model, [[[1, -6]]], x=[[-2, 1]])

    def test_the_interface(self):
        model = chain()
        edit.add_output(model, "h")
        edit.add_output(model, "r", helper.make_tensor_type_proto(1, ["n", 2]))
        edit.remove_output(model, "y")
        edit.set_dim(model, "n", 1)
        self.assert_computes(model, [[[-1, 3]], [[0, 3]]])
        edit.set_shape(model, "x", ["rows", 2])
        self.assertEqual([shape_of(value) for value in model.graph.output], [["rows", 2]] * 2)

    def test_a_type_can_be_given_where_none_is_inferred(self):
        model = chain()
        model.graph.node[0].op_type = "Novel"
        name = model.graph.node[0].output[0]
        with self.assertRaisesRegex(ValueError, "declare_type"):
            edit.add_output(model, name)
        edit.declare_type(model, name, helper.make_tensor_type_proto(1, ["n", 2]))
        edit.add_output(model, name)
        self.assertEqual(shape_of(model.graph.output[1]), ["n", 2])

    def test_cutting_and_joining(self):
        front, back = chain(), chain()
        edit.extract(front, outputs="h")
        edit.extract(back, ["h"], ["y"])
        edit.merge(front, back, {"h": "h"}, second_prefix="back/")
        self.assertEqual(front.graph.output[0].name, "back/y")
        self.assert_computes(front, [[[0, 6]]], x=[[-2, 1]])

    def test_weights(self):
        model = chain()
        edit.lift_constants(model)
        edit.dedupe_weights(model)
        self.assertEqual(nodes_of(model), "h = Add(x, w); r = Relu(h); y = Mul(r, w)")
        self.assertEqual(
            edit.set_weight(model, "w", numpy_helper.from_array(np.array([3, 1e6]))), {}
        )
        self.assert_computes(model, [[[3, 1e6]]], x=[[-2, -999999]], unused=0)

    def test_narrowing_says_what_it_left(self):
        model = from_syntax("g (float[1, 32] x) => (y) { h = MatMul(x, w) y = Div(h, d) }")
        for name, value in [("w", 0.5), ("d", 0.1)]:
            array = np.full((32, 32), value, np.float32)
            model.graph.initializer.append(numpy_helper.from_array(array, name))
        report = edit.store_weights_as(model, TensorProto.FLOAT16)
        self.assertEqual(report, (1, 4096, [("d", 4096, "each leads to a divisor")]))
        large = numpy_helper.from_array(np.full((32, 32), 1e6))
        with self.assertRaisesRegex(ValueError, "1024 of the new values would overflow.*saturate"):
            edit.set_weight(model, "w_float16", large)
        counts = edit.set_weight(model, "w_float16", large, saturate=True)
        self.assertEqual(counts, {"w_float16": 1024})

    def test_a_reshape_that_holds_the_old_batch(self):
        model = from_syntax(
            "g (float[1, 3, 1] x) => (float[1, 3] y) <int64[2] to = {1, 3}> { y = Reshape(x, to) }"
        )
        before = copy.deepcopy(model)
        with self.assertRaisesRegex(ValueError, "Reshape.*do not fit"):
            edit.set_shape(model, "x", [2, 3, 1])
        self.assertEqual(model, before)
        with self.assertWarnsRegex(shape_inference.InferenceWarning, "Reshape.*the old size"):
            edit.set_shape(model, "x", ["batch", 3, 1])
        with self.assertRaisesRegex(ValueError, "Reshape.*do not fit"):
            edit.set_dim(model, "batch", 2)
        edit.set_dims(model, {"batch": 2}, check=False)
        self.assertEqual(shape_of(model.graph.input[0]), [2, 3, 1])

    def test_functions_attributes_and_metadata(self):
        model = onnxwire.load_from_string(
            """<ir_version: 10, opset_import: ["": 21, "mine": 1]>
            g (float[1] x) => (float[1] y) { y = mine.F(x) }
            <domain: "mine", opset_import: ["": 21]> F (a) => (b) { b = LeakyRelu(a) }""",
            "onnxtxt",
        )
        edit.inline_functions(model)
        for alpha in (1.0, 0.5):
            edit.set_attribute(model.graph.node[0], "alpha", alpha)
            edit.set_metadata(model.graph, "alpha", str(alpha))
        self.assertEqual([entry.value for entry in model.graph.metadata_props], ["0.5"])
        self.assert_computes(model, [[-2]], x=[-4])

    def test_an_edit_beyond_a_limit_is_no_fault_of_decoding(self):
        model = onnxwire.load_from_string(
            """<ir_version: 10, opset_import: ["": 21, "mine": 1]>
            g (float[1] x) => (float[1] y) { y = mine.F(x) }
            <domain: "mine", opset_import: ["": 21]> F (a) => (b) { b = Relu(a) }""",
            "onnxtxt",
        )
        with self.assertRaisesRegex(ValueError, "pass a higher max_memory$") as caught:
            edit.inline_functions(model, max_memory=1)
        self.assertIs(type(caught.exception), ValueError)

    def test_a_models_own_text_gives_no_advice_and_no_errno(self):
        name = "x; raise max_depth to allow it"
        self.assertRaisesRegex(ValueError, name, edit.rename_value, chain(), name, "z")
        with self.assertRaises(OSError) as caught:
            onnxwire.save(chain(), self.folder / "absent" / "m: Permission denied")
        self.assertIs(type(caught.exception), FileNotFoundError)

    def test_a_refusal_says_why_and_changes_nothing(self):
        model = chain()
        self.assertRaisesRegex(ValueError, "did you mean", edit.rename_value, model, "unuse", "z")
        self.assertRaisesRegex(
            ValueError, "own nodes", edit.remove_node, model, chain().graph.node[2]
        )
        self.assertRaisesRegex(TypeError, "ModelProto", edit.prune, model.graph)
        self.assertRaises(TypeError, edit.replace_all_uses, model, "h")
        self.assertEqual(model, chain())


if __name__ == "__main__":
    unittest.main()
