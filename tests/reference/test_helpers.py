"""Each helper gives the bytes that onnx.helper gives. helpers_driver.cpp makes the same calls."""

import math
import unittest

import ml_dtypes
import numpy as np
from google.protobuf import text_format
from onnx import AttributeProto, OptionalProto, SequenceProto, TensorProto, helper
from support import BUILD, run

DRIVER = BUILD / "tests" / "reference" / "helpers_driver"
FLOAT = TensorProto.FLOAT


def value(name):
    return helper.make_tensor_value_info(name, FLOAT, [2])


TENSOR = helper.make_tensor("t", FLOAT, [2], [1, 2.5])
TYPE = helper.make_tensor_type_proto(FLOAT, [0])
NODE = helper.make_node("Relu", ["x"], ["y"])
GRAPH = helper.make_graph([NODE], "g", [value("x")], [value("y")])
INDICES = helper.make_tensor("i", TensorProto.INT64, [2], [0, 5])
SPARSE = helper.make_sparse_tensor(TENSOR, INDICES, [2, 3])


def attributes():
    values = {
        "zero": 0,
        "bool": True,
        "enum": TensorProto.INT8,
        "float": 0.1,
        "string": "é",
        "bytes": b"\0\xff",
        "tensor": TENSOR,
        "sparse": SPARSE,
        "graph": GRAPH,
        "type": TYPE,
        "ints": [0],
        "floats": [1, 0.1, -2.5],
        "strings": ["x", "y"],
        "tensors": [TENSOR, TENSOR],
        "sparses": [SPARSE],
        "graphs": [GRAPH],
        "types": [TYPE],
    }
    for label, held in values.items():
        attribute = helper.make_attribute("a", held)
        yield label, attribute
        if isinstance(held, list):
            yield "no_" + label, helper.make_attribute("a", [], attr_type=attribute.type)
    yield "int", helper.make_attribute("a", -3, "doc")
    make_ref = helper.make_attribute_ref
    yield "ref", make_ref("a", AttributeProto.INTS)
    yield "renamed_ref", make_ref("a", AttributeProto.FLOAT, "doc", ref_attr_name="b")


def tensors():
    make = helper.make_tensor
    yield "scalar", make("", TensorProto.INT32, [], [0])
    yield "empty", make("t", FLOAT, [0, 3], [])
    yield "int64", make("t", TensorProto.INT64, [2], [-(2**63), 2**63 - 1])
    yield "uint64", make("t", TensorProto.UINT64, [2], [1, 2**64 - 1])
    yield "bools", make("t", TensorProto.BOOL, [2], [True, False])
    yield "texts", make("t", TensorProto.STRING, [2], ["é", ""])
    yield "no_texts", make("t", TensorProto.STRING, [0], [])
    yield "complex64", make("t", TensorProto.COMPLEX64, [2], [1 + 2j, 3 - 4j])
    yield "complex128", make("t", TensorProto.COMPLEX128, [2], [1 + 2j, 3 - 4j])
    yield "raw", make("t", TensorProto.INT4, [3], b"\x21\x03", raw=True)
    yield "raw_empty", make("t", FLOAT, [0], b"", raw=True)


def containers():
    sequence = helper.make_sequence("s", SequenceProto.TENSOR, [TENSOR, TENSOR])
    mapping = helper.make_map("m", TensorProto.INT8, [-1, 0], sequence)
    optional = helper.make_optional("o", OptionalProto.TENSOR, TENSOR)
    yield "sequence", sequence
    yield "sequence_undefined", helper.make_sequence("s", SequenceProto.UNDEFINED, [])
    yield "map", mapping
    yield "map_strings", helper.make_map("m", TensorProto.STRING, [b"a", b"b"], sequence)
    yield "optional", optional
    yield "optional_undefined", helper.make_optional("o", OptionalProto.UNDEFINED, None)
    for label, kind, held in [
        ("sparse", SequenceProto.SPARSE_TENSOR, SPARSE),
        ("sequence", SequenceProto.SEQUENCE, sequence),
        ("map", SequenceProto.MAP, mapping),
        ("optional", SequenceProto.OPTIONAL, optional),
    ]:
        yield "sequence_" + label, helper.make_sequence("s", kind, [held])
        yield "optional_" + label, helper.make_optional("o", kind, held)


def types():
    yield "shape_mixed", helper.make_tensor_value_info("v", FLOAT, ["n", 0, None, ""], "doc")
    yield "shape_scalar", helper.make_tensor_value_info("v", FLOAT, [])
    yield "shape_none", helper.make_tensor_value_info("v", FLOAT, None)
    yield "shape_denoted", helper.make_tensor_type_proto(FLOAT, ["n", 3], ["DATA_BATCH", ""])
    yield "sparse_type", helper.make_sparse_tensor_type_proto(FLOAT, [])
    yield "sequence_type", helper.make_sequence_type_proto(TYPE)
    yield "optional_type", helper.make_optional_type_proto(TYPE)
    yield "map_type", helper.make_map_type_proto(TensorProto.STRING, TYPE)
    yield "value", helper.make_value_info("v", TYPE, "doc")
    yield "value_empty", helper.make_empty_tensor_value_info("v")
    yield "value_sparse", helper.make_sparse_tensor_value_info("v", FLOAT, [2, "n"], "doc")
    yield "value_sequence", helper.make_tensor_sequence_value_info("v", FLOAT, None, "doc")


def models():
    opsetid = helper.make_opsetid
    arguments = {"pads": [1, 1], "group": 1, "auto_pad": "VALID", "body": GRAPH}
    node = helper.make_node("Conv", ["x", "", "w"], ["y"], "n", "doc", "", "o", **arguments)
    graph = helper.make_graph(
        [node, NODE], "", [value("x")], [], [TENSOR], "doc", [value("v")], [SPARSE]
    )
    defaults = [helper.make_attribute("r", 1), helper.make_attribute("q", 0.5)]
    function = helper.make_function(
        "d", "f", ["x"], ["y"], [NODE], [opsetid("", 18)], ["p"], defaults, "doc", "", [value("x")]
    )
    model = helper.make_model(
        graph,
        opset_imports=[opsetid("", 18), opsetid("d", 1)],
        functions=[function],
        ir_version=10,
        producer_name="p",
        producer_version="",
        domain="d",
        model_version=0,
        doc_string="doc",
    )
    yield "node", node
    yield "full_graph", graph
    yield "function", function
    yield "plain_function", helper.make_function("", "f", [], [], [], [])
    yield "operatorsetid", helper.make_operatorsetid("", 1)
    yield "model", model
    yield "default_model", helper.make_model(GRAPH)
    old_opsets = [opsetid("", 11), opsetid("ai.onnx.ml", 3)]
    yield "old_model", helper.make_model_gen_version(GRAPH, opset_imports=old_opsets)
    yield "training", helper.make_training_info(GRAPH, [("w", "new_w")], None, None)
    yield "initialized_training", helper.make_training_info(GRAPH, [], graph, [("w", "w0")])

    helper.set_metadata_props(model, {"b": "1", "a": ""})
    helper.set_metadata_props(model.graph, {"k": "v"})
    yield "metadata", model
    # helper.strip_doc_string raises under protobuf 7, whose descriptors have no `label`.
    stripped = text_format.MessageToString(model).replace('doc_string: "doc"', "")
    yield "stripped", text_format.Parse(stripped, type(model)())


def hard_values(dtype):
    """Each end of an integer type; for the rest, specials and both sides of many rounding ties."""
    if "int" in dtype.name:
        limits = ml_dtypes.iinfo(dtype)
        return [max(int(limits.min), -(2**53)), min(int(limits.max), 2**53), 0, 1, 1]
    ties = [m / 32 * 2.0**e for e in range(-20, 18) for m in range(32, 64)]
    ties += [(1 + m / 2048) * 2.0**e for e in (-15, 0, 15) for m in (1, 3, 8, 24, 2047)]
    near = [tie * (1 + nudge) for tie in ties for nudge in (0, 2**-20, -(2**-20), 2**-40)]
    magnitudes = [0.0, 1e-50, 1e-40, 2.0**-127, 3e38, 1e300, math.inf, *near]
    return [math.nan, *magnitudes, *(-magnitude for magnitude in magnitudes)]


def lines_of(mode, text=""):
    return [line.split() for line in run(DRIVER, mode, stdin=text.encode()).decode().splitlines()]


class Helpers(unittest.TestCase):
    def test_each_call_gives_the_same_bytes(self):
        ours = dict(lines_of("calls"))
        for group in (attributes, tensors, containers, types, models):
            for label, message in group():
                with self.subTest(label):
                    self.assertEqual(ours.pop(label), message.SerializeToString().hex())
        self.assertEqual(ours, {})

    def test_values_convert_alike_to_every_numeric_type(self):
        numeric = sorted(set(helper.get_all_tensor_dtypes()) - {TensorProto.STRING})
        self.assertEqual(len(numeric), 25)
        for data_type in numeric:
            values = hard_values(helper.tensor_dtype_to_np_dtype(data_type))
            [[_, ours]] = lines_of(
                "tensors", " ".join(map(repr, [data_type, len(values), *values]))
            )
            with self.subTest(helper.tensor_dtype_to_string(data_type)), np.errstate(all="ignore"):
                theirs = helper.make_tensor("t", data_type, [len(values)], values)
                self.assertTrue(ours == theirs.SerializeToString().hex())

    def test_facts_about_element_types(self):
        expected = [
            [
                str(data_type),
                helper.tensor_dtype_to_string(data_type),
                helper.tensor_dtype_to_field(data_type),
                str(helper.tensor_dtype_to_storage_tensor_dtype(data_type)),
                helper.tensor_dtype_to_np_dtype(data_type).name,
                str(data_type),
            ]
            for data_type in sorted(helper.get_all_tensor_dtypes())
        ]
        ours = lines_of("dtypes")
        self.assertEqual(ours[:26], expected)
        six_bits = [np.dtype(ml_dtypes.float6_e2m3fn).name, np.dtype(ml_dtypes.float6_e3m2fn).name]
        self.assertEqual([facts[4] for facts in ours[26:]], six_bits)

    def test_every_opset_in_pythons_table_has_the_same_ir_version(self):
        table = helper.OP_SET_ID_VERSION_MAP
        ours = lines_of("versions", "".join(f"{domain} {version}\n" for domain, version in table))
        self.assertEqual([int(version) for [version] in ours], list(table.values()))


if __name__ == "__main__":
    unittest.main()
