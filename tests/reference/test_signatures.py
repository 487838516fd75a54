"""The table of signatures against the installed onnx and ONNX Runtime."""

import json
import runpy
import unittest
from pathlib import Path

import onnx
from google.protobuf import text_format
from support import BUILD, REFERENCE, run

REFRESH = Path(__file__).parents[2] / "src/operator/refresh.py"


def parameters_of(declared: list, least_count: int) -> list[list]:
    rows = []
    for position, parameter in enumerate(declared):
        arity = ["Single", "Optional", "Variadic"].index(parameter.option.name)
        least = least_count - position if arity == 2 else 1
        arity += arity == 2 and not parameter.is_homogeneous
        rows.append([parameter.name, parameter.type_str, arity, least])
    return rows


def as_onnx_has_it(schema: onnx.defs.OpSchema) -> list:
    none = onnx.AttributeProto()
    return [
        schema.deprecated,
        parameters_of(schema.inputs, schema.min_input),
        parameters_of(schema.outputs, schema.min_output),
        {c.type_param_str: sorted(c.allowed_type_strs) for c in schema.type_constraints},
        {
            name: (int(a.type), a.required, a.default_value if a.default_value.type else none)
            for name, a in schema.attributes.items()
        },
    ]


def as_we_have_it(deprecated, inputs, outputs, constraints, attributes) -> list:
    return [
        deprecated,
        inputs,
        outputs,
        {name: sorted(types) for name, types in constraints},
        {
            name: (kind, required, text_format.Parse(default, onnx.AttributeProto()))
            for name, kind, required, default in attributes
        },
    ]


class SignatureTest(unittest.TestCase):
    maxDiff = None

    def test_the_table_is_what_the_script_writes(self) -> None:
        script = runpy.run_path(str(REFRESH))
        written = script["table_text"](str(REFERENCE / "newest-runtime/bin/python"))
        self.assertEqual(script["TABLE"].read_text().splitlines(), written.splitlines())

    def test_the_library_gives_every_schema_of_onnx(self) -> None:
        rows = map(
            json.loads, run(BUILD / "tests/reference/shapes_driver", "signatures").splitlines()
        )
        ours = {tuple(row[:3]): row[3:] for row in rows if not row[0].startswith("com.")}
        theirs = {
            (schema.domain, schema.name, schema.since_version): schema
            for schema in onnx.defs.get_all_schemas_with_history()
        }
        unreleased = [("", *row[:2]) for row in runpy.run_path(str(REFRESH))["UNRELEASED"]]
        self.assertEqual(sorted(ours), sorted([*theirs, *unreleased]))
        for key, schema in theirs.items():
            self.assertEqual(as_we_have_it(*ours[key]), as_onnx_has_it(schema), key)


if __name__ == "__main__":
    unittest.main()
