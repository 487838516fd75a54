"""The helpers make the bytes that onnx's make."""

import importlib
import inspect
import unittest

import numpy as np
import onnx
import onnxwire
from support import Case

LINES = """
    make_node("Conv", ["x", "w"], ["y"], "n", "doc", "", "o", pads=(1, 2), alpha=0.5, none=None)
    make_node("Op", [], [], name="", mode="é", flag=True, mixed=[1, 2.5], texts=["a", b"b"])
    make_node("Op", ("a",), iter("b"), i=np.int64(3), f=np.float32(2), all=np.arange(3), g=graph)
    make_attribute("a", [tensor, tensor], "doc"), make_attribute("a", [graph])
    make_attribute("a", value.type), make_attribute("a", [value.type])
    make_attribute("a", sparse), make_attribute("a", [sparse])
    make_attribute("a", [], attr_type=AttributeProto.INTS)
    make_attribute("a", [1, 2], attr_type=AttributeProto.FLOATS)
    make_attribute_ref("a", AttributeProto.INT, "doc", ref_attr_name="b")
    [get_attribute_value(make_attribute("a", v)) for v in (1, 0.5, "s", ["s"], tensor, [graph])]
    get_attribute_value(AttributeProto()), get_node_attr_value(make_node("A", [], [], k=[1.0]), "k")
    make_graph([], "", [value], [value], [tensor], "doc", [value], [sparse])
    make_model(graph), make_model(graph, opset_imports=[], producer_name="p", ir_version=3)
    make_model_gen_version(graph, opset_imports=[make_opsetid("", 13)])
    make_function("d", "f", ["a"], ["b"], graph.node, [make_opsetid("", 9)], ["k"])
    make_function("", "f", [], [], [], [], None, [make_attribute("k", 1)], "doc", "", [value])
    make_model(graph, functions=[FunctionProto(name="f")])
    find_min_ir_version_for([make_operatorsetid("", 17), make_opsetid("mine", 1)], True)
    m = make_model(graph); set_model_props(m, {"a": "1"}); set_model_props(m, {"b": "2"}); m
    make_training_info(graph, [("a", "b")], graph, [("c", "d")])
    make_training_info(graph, [], None, None)
    [make_tensor_value_info("v", 1, shape) for shape in (None, [], (2, "n", None), [0, ""])]
    make_tensor_value_info("v", 1, [2, 3], "doc", ["A", "B"]), make_empty_tensor_value_info("v")
    make_sparse_tensor_value_info("v", 1, []), make_tensor_sequence_value_info("v", 1, None, "doc")
    make_value_info("v", make_optional_type_proto(make_map_type_proto(7, TypeProto())))
    make_tensor("", TensorProto.STRING, [2], ["a\\0b", "é"])
    make_tensor("t", TensorProto.INT64, [2], [2**63 - 1, -1])
    make_tensor("t", TensorProto.UINT64, [2], [2**64 - 1, 1])
    make_tensor("t", TensorProto.FLOAT, [], [2**70]), make_tensor("t", TensorProto.FLOAT, [0], [])
    make_tensor("t", TensorProto.INT32, [2, 2], [[1.5, 2], [3, 4]]), make_tensor("t", 1, [], 2)
    make_tensor("t", TensorProto.BOOL, [3], [True, 0, 2])
    make_tensor("t", TensorProto.COMPLEX64, [2], [1 + 2j, 3])
    make_tensor("t", TensorProto.FLOAT8E4M3FN, [2], [1e9, 0.3])
    make_tensor("t", TensorProto.FLOAT, [2], np.arange(4, dtype=">f4")[::2], raw=True)
    make_sequence("s", SequenceProto.TENSOR, [tensor]), make_sequence("s", 0, [])
    make_map("m", TensorProto.INT32, [1], make_sequence("s", 1, [tensor]))
    make_optional("o", OptionalProto.TENSOR, tensor), make_optional("o", 0, None)
    printable_node(graph.node[0]), printable_graph(graph), printable_value_info(value)
    numpy_helper.from_list([[np.ones(2)], []], "l"), numpy_helper.from_list([])
    numpy_helper.to_list(numpy_helper.from_list([{1: np.ones(2)}]))
    numpy_helper.to_dict(numpy_helper.from_dict({1: np.ones(1), 2: np.ones(2)}, "d"))
    numpy_helper.from_dict({np.int32(1): np.ones(1)})
    numpy_helper.from_optional(None), numpy_helper.from_optional([np.ones(1)], "o")
    numpy_helper.to_optional(numpy_helper.from_optional(np.ones(1)))
    [numpy_helper.create_random_int((3,), kind, 5) for kind in (np.uint8, np.int64)]
    defs.has("Relu"), defs.has("relu"), defs.has("ZipMap", defs.ONNX_ML_DOMAIN)
    defs.has("Upsample"), defs.onnx_opset_version()
    fails = make_attribute("a", []); 0
    fails = make_attribute("a", [1, "b"]); 0
    fails = make_attribute("a", object()); 0
    fails = make_attribute("a", 0.5, attr_type=AttributeProto.INT); 0
    fails = get_attribute_value(make_attribute_ref("a", 1)); 0
    fails = get_node_attr_value(graph.node[0], "none"); 0
    fails = make_model(graph, nothing=1); 0
    fails = find_min_ir_version_for([make_opsetid("mine", 1)]); 0
    fails = make_tensor_value_info("v", 1, [1.5]); 0
    fails = make_tensor_value_info("v", 1, [1], "", ["A", "B"]); 0
    fails = make_tensor("t", 1, [3], [1, 2]); 0
    fails = make_tensor("t", 1, [3], b"abcd", True); 0
    fails = make_tensor("t", TensorProto.STRING, [3], ["a"]); 0
    fails = tensor_dtype_to_np_dtype(99); 0
    fails = np_dtype_to_tensor_dtype(np.dtype("datetime64[s]")); 0
"""


def fresh_names(package):
    helper = package.helper
    tensor = helper.make_tensor("t", 1, [1], [0.5])
    value = helper.make_tensor_value_info("x", 1, ["n"])
    graph = helper.make_graph([helper.make_node("Elu", ["x"], ["y"], alpha=2.0)], "g", [value], [])
    sparse = helper.make_sparse_tensor(tensor, helper.make_tensor("i", 7, [1], [2]), [4])
    return {**vars(helper), "tensor": tensor, "value": value, "graph": graph, "sparse": sparse}


class Helpers(Case):
    def test_each_line_does_what_it_does_with_onnx(self):
        self.assert_lines_as_onnx(LINES, fresh_names)

    def test_every_element_type_is_described_and_made_alike(self):
        for data_type in onnx.helper.get_all_tensor_dtypes():

            def script(package, data_type=data_type):
                helper = package.helper
                dtype = helper.tensor_dtype_to_np_dtype(data_type)
                values = ["a", "", "c"] if dtype.hasobject else [1, 0.25, 1]
                typed = np.array(values).astype(dtype)
                return [
                    helper.np_dtype_to_tensor_dtype(dtype),
                    helper.tensor_dtype_to_field(data_type),
                    helper.tensor_dtype_to_storage_tensor_dtype(data_type),
                    helper.tensor_dtype_to_string(data_type),
                    helper.make_tensor("t", data_type, [3], typed.tolist()),
                    helper.make_tensor("t", data_type, [3], typed),
                    dtype.hasobject or helper.make_tensor("t", data_type, [3], typed, raw=True),
                ]

            with self.subTest(data_type):
                script(onnx)
                self.assert_as_onnx(script)

    def test_what_fails_in_onnx_works(self):
        helper, numpy_helper = onnxwire.helper, onnxwire.numpy_helper
        self.assertEqual(helper.make_tensor("t", 8, [2], ["a", b"\xff"]).string_data[1], b"\xff")
        self.assertEqual(numpy_helper.to_dict(numpy_helper.from_dict({"a": np.ones(1)})), {b"a": 1})
        model = helper.make_model(onnxwire.GraphProto(doc_string="doc"), doc_string="doc")
        helper.strip_doc_string(model)
        self.assertEqual(model, helper.make_model(onnxwire.GraphProto()))

    def test_arguments_have_onnxs_names(self):
        def names_of(function):
            parameters = inspect.signature(function).parameters.values()
            return [each.name for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD]

        compared = 0
        modules = """checker compose external_data_helper helper inliner numpy_helper parser printer
            shape_inference utils version_converter"""
        for module in modules.split():
            ours, theirs = getattr(onnxwire, module), importlib.import_module(f"onnx.{module}")
            for name in ours.__all__:
                if inspect.isfunction(inspect.unwrap(getattr(ours, name))):
                    self.assertEqual(names_of(getattr(ours, name)), names_of(getattr(theirs, name)))
                    compared += 1
        self.assertGreater(compared, 70)


if __name__ == "__main__":
    unittest.main()
