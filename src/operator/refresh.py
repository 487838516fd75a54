#!/usr/bin/env python3
"""Rewrites table.inc from the installed onnx and ONNX Runtime.

    reference=$(tests/reference/install)
    $reference/onnx/bin/python src/operator/refresh.py $reference/newest-runtime/bin/python

table.hpp describes the rows.
"""

import importlib
import itertools
import json
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

TABLE = Path(__file__).with_name("table.inc")

# A schema as plain data, which can pass from one Python to the other.
Schema = dict[str, Any]

# What onnx's repository has beyond its last release. Each is a release's schema with changes.
NEWEST_OPSET = 28
FLOATS = [f"tensor({name})" for name in ("bfloat16", "float16", "float", "double")]
UNRELEASED: list[tuple[str, int, str, Schema]] = [
    ("Attention", 25, "Attention", {"defaults": {"left_window_size": -1, "right_window_size": -1}}),
    ("Celu", 28, "Celu", {"constraints": {"T": FLOATS}}),
    ("SwiGLU", 28, "Celu", {"constraints": {"T": FLOATS}, "parameters": "A:T B:T > Y:T"}),
]

# ONNX Runtime adds operators to the default domain. The table keeps them apart.
UNOFFICIAL_DOMAIN = "(onnxruntime)"


def describe(schema: Any, domain: str, in_runtime: bool) -> Schema:
    def parameters(declared: list[Any], least_count: int) -> str:
        words = []
        for position, parameter in enumerate(declared):
            mark = "?" if parameter.option.name == "Optional" else ""
            if parameter.option.name == "Variadic":
                alike = parameter.isHomogeneous if in_runtime else parameter.is_homogeneous
                mark = f"{'*' if alike else '+'}{least_count - position}"
            kind = parameter.typeStr if in_runtime else parameter.type_str
            words.append(f"{parameter.name}{mark}:{kind}")
        return " ".join(words)

    inputs = parameters(schema.inputs, schema.min_input)
    return {
        "key": [domain, schema.name, schema.since_version],
        "deprecated": schema.deprecated,
        "parameters": f"{inputs} > {parameters(schema.outputs, schema.min_output)}".strip(),
        "constraints": {c.type_param_str: c.allowed_type_strs for c in schema.type_constraints},
        "attributes": [
            (name, a.type.name, a.required, a._default_value.hex())
            for name, a in sorted(schema.attributes.items())
        ],
    }


def unreleased_schemas() -> list[Schema]:
    onnx = importlib.import_module("onnx")
    schemas = []
    for name, version, model, changes in UNRELEASED:
        schema = describe(onnx.defs.get_schema(model), "", in_runtime=False) | changes
        for added, default in schema.pop("defaults", {}).items():
            encoded = onnx.helper.make_attribute(added, default).SerializeToString().hex()
            schema["attributes"] = sorted([*schema["attributes"], (added, "INT", False, encoded)])
        schemas.append(schema | {"key": ["", name, version]})
    return schemas


def runtime_schemas() -> list[Schema]:
    state = importlib.import_module("onnxruntime.capi.onnxruntime_pybind11_state")
    return [describe(s, s.domain, in_runtime=True) for s in state.get_all_operator_schema()]


def all_schemas(runtime_python: str) -> list[Schema]:
    onnx = importlib.import_module("onnx")
    schemas = [describe(s, s.domain, False) for s in onnx.defs.get_all_schemas_with_history()]
    schemas += unreleased_schemas()
    official = {tuple(schema["key"]) for schema in schemas}
    assert len(official) == len(schemas), "onnx has released what UNRELEASED lists"
    for schema in json.loads(subprocess.check_output([runtime_python, __file__])):
        if tuple(schema["key"]) not in official:
            schema["key"][0] = schema["key"][0] or UNOFFICIAL_DOMAIN
            schemas.append(schema)
    return sorted(schemas, key=lambda schema: tuple(schema["key"]))


def attribute_text(name: str, kind: str, required: bool, encoded: str) -> str:
    onnx, numpy = map(importlib.import_module, ["onnx", "numpy"])

    def spelled(value: Any) -> str:
        if isinstance(value, float):
            sign, digits, exponent = Decimal(str(numpy.float32(value))).as_tuple()
            return f"{'-' * sign}{''.join(map(str, digits))}e{exponent}"
        text = value.decode() if isinstance(value, bytes) else str(value)
        assert re.fullmatch(r"[\w-]*", text), text
        return text

    text = f"{name}{'!' if required else ''}:{kind}"
    default = onnx.AttributeProto.FromString(bytes.fromhex(encoded))
    if not default.type:
        return text
    value = onnx.helper.get_attribute_value(default)
    return f"{text}={','.join(map(spelled, value if isinstance(value, list) else [value]))}"


def type_set_text(types: list[str]) -> str:
    """Types that differ only in the innermost name share the rest: `tensor(float|double)`."""
    groups: dict[str, list[str]] = {}
    for text in sorted(types):
        opened = text.replace(" ", "").rstrip(")")
        name = re.split(r"[(,]", opened)[-1]
        groups.setdefault(opened.removesuffix(name), []).append(name)
    return " ".join(f"{s}{'|'.join(names)}{')' * s.count('(')}" for s, names in groups.items())


def table_text(runtime_python: str) -> str:
    schemas = all_schemas(runtime_python)
    type_sets: dict[str, int] = {}
    rows = []
    for _, versions in itertools.groupby(schemas, key=lambda schema: tuple(schema["key"][:2])):
        previous = None
        for schema in versions:
            constraints = " ".join(
                f"{name}={type_sets.setdefault(type_set_text(types), len(type_sets))}"
                for name, types in schema["constraints"].items()
            )
            attributes = [attribute_text(*attribute) for attribute in schema["attributes"]]
            form = " ".join([schema["parameters"], "|", *attributes]).removesuffix(" |")
            fields = [*schema["key"], constraints, "" if form == previous else form]
            fields += [True] * schema["deprecated"]
            rows.append(f"{{{json.dumps(fields)[1:-1]}}},")
            previous = form

    ranges = importlib.import_module("onnx").defs.C.schema_version_map()
    newest = {domain: last for domain, (_, last) in ranges.items()} | {"": NEWEST_OPSET}
    return "\n".join(
        [
            "// Written by refresh.py. Do not edit.",
            "// clang-format off",
            "constexpr StandardDomain standard_domain_table[] = {",
            *(f'{{"{domain}", {newest[domain]}}},' for domain in sorted(newest)),
            "};\n",
            "constexpr const char* type_set_table[] = {",
            *(f'/* {number} */ "{text}",' for text, number in type_sets.items()),
            "};\n",
            "constexpr SignatureRow signature_table[] = {",
            *rows,
            "};",
            "// clang-format on\n",
        ]
    )


if __name__ == "__main__":
    if len(sys.argv) == 2:
        TABLE.write_text(table_text(sys.argv[1]))
    else:
        print(json.dumps(runtime_schemas()))
