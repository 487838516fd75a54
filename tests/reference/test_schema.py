"""Our field tables against the reference package's descriptors."""

import unittest

from google.protobuf.descriptor_pb2 import FieldDescriptorProto
from onnx import onnx_data_pb2, onnx_ml_pb2, onnx_operators_ml_pb2
from support import CORPUS_DRIVER, run


def short(descriptor):
    return descriptor.full_name.removeprefix("onnx.") if descriptor else ""


def enum_lines(enums):
    return {f"enum {short(e)} {value.name} {value.number}" for e in enums for value in e.values}


def message_lines(message):
    lines = enum_lines(message.enum_types)
    for field in message.fields:
        label = "packed" if field.is_packed else "repeated" if field.is_repeated else "optional"
        kind = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
        target = short(field.message_type) + short(field.enum_type)
        oneof = field.containing_oneof.name if field.containing_oneof else ""
        lines.add(
            f"field {short(message)} {field.name} {field.number} {label} {kind} {target}/{oneof}"
        )
    return lines.union(*map(message_lines, message.nested_types))


class SchemaTest(unittest.TestCase):
    def test_tables_are_the_reference_schema_plus_ir_14(self):
        expected = set()
        for module in (onnx_ml_pb2, onnx_operators_ml_pb2, onnx_data_pb2):
            expected |= enum_lines(module.DESCRIPTOR.enum_types_by_name.values())
            for message in module.DESCRIPTOR.message_types_by_name.values():
                expected |= message_lines(message)

        expected.remove("enum Version IR_VERSION 13")
        expected |= {
            "enum Version IR_VERSION_2025_11_06 13",
            "enum Version IR_VERSION 14",
            "enum TensorProto.DataType FLOAT6E2M3 27",
            "enum TensorProto.DataType FLOAT6E3M2 28",
        }
        self.assertEqual(set(run(CORPUS_DRIVER, "schema").decode().splitlines()), expected)


if __name__ == "__main__":
    unittest.main()
