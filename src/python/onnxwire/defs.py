"""Which operators there are, and their schemas. These have no prose and no function bodies."""

import enum
import functools
import re
from collections.abc import Iterable
from copy import copy
from typing import Any, ClassVar, overload

from onnxwire import _core
from onnxwire._schema import AttributeProto

__all__ = [
    "AI_ONNX_PREVIEW_DOMAIN",
    "AI_ONNX_PREVIEW_TRAINING_DOMAIN",
    "ONNX_DOMAIN",
    "ONNX_ML_DOMAIN",
    "OpSchema",
    "SchemaError",
    "get_all_schemas",
    "get_all_schemas_with_history",
    "get_schema",
    "has",
    "onnx_ml_opset_version",
    "onnx_opset_version",
    "schema_version_map",
]

ONNX_DOMAIN = ""
ONNX_ML_DOMAIN = "ai.onnx.ml"
AI_ONNX_PREVIEW_DOMAIN = "ai.onnx.preview"
AI_ONNX_PREVIEW_TRAINING_DOMAIN = "ai.onnx.preview.training"

_UNLIMITED = 2**31 - 1
_enum_of: Any = enum.IntEnum


class SchemaError(LookupError):
    """There is no such operator in that opset."""


class OpSchema:
    """One version of an operator."""

    class FormalParameterOption(enum.IntEnum):
        Single = 0
        Optional = 1
        Variadic = 2

    class DifferentiationCategory(enum.IntEnum):
        Unknown = 0
        Differentiable = 1
        NonDifferentiable = 2

    class SupportType(enum.IntEnum):
        COMMON = 0
        EXPERIMENTAL = 1

    AttrType: ClassVar[Any] = _enum_of("AttrType", AttributeProto.AttributeType.items())

    class FormalParameter:
        def __init__(
            self,
            name: str,
            type_str: str,
            description: str = "",
            *,
            param_option: int = 0,
            is_homogeneous: bool = True,
            min_arity: int = 1,
            differentiation_category: int = 0,
        ) -> None:
            self.name, self.type_str, self.description = name, type_str, description
            self.option = OpSchema.FormalParameterOption(param_option)
            self.is_homogeneous, self.min_arity = is_homogeneous, min_arity
            self.differentiation_category = OpSchema.DifferentiationCategory(
                differentiation_category
            )
            self.types = {type_str}

    class TypeConstraintParam:
        def __init__(
            self, type_param_str: str, allowed_type_strs: Iterable[str], description: str = ""
        ) -> None:
            self.type_param_str, self.description = type_param_str, description
            self.allowed_type_strs = list(allowed_type_strs)

    class Attribute:
        def __init__(
            self,
            name: str,
            type: int | AttributeProto | None = None,
            description: str = "",
            *,
            required: bool = True,
            default_value: AttributeProto | None = None,
        ) -> None:
            """A default value can take the place of the type."""
            given = type if isinstance(type, AttributeProto) else default_value
            self._default = AttributeProto() if given is None else given
            self.name, self.description = name, description
            self.type = OpSchema.AttrType(type if given is None else given.type)
            self.required = required and given is None

        @property
        def default_value(self) -> AttributeProto:
            """Empty if there is none."""
            return self._default.__copy__()

    deprecated = False
    support_level = SupportType.COMMON
    has_function = has_context_dependent_function = False

    def __init__(
        self,
        name: str,
        domain: str,
        since_version: int,
        doc: str = "",
        *,
        inputs: Iterable[FormalParameter] = (),
        outputs: Iterable[FormalParameter] = (),
        type_constraints: Iterable[tuple[str, Iterable[str], str]] = (),
        attributes: Iterable[Attribute] = (),
    ) -> None:
        self.name, self.domain, self.since_version, self.doc = name, domain, since_version, doc
        self.inputs, self.outputs = list(map(copy, inputs)), list(map(copy, outputs))
        self.type_constraints = [OpSchema.TypeConstraintParam(*each) for each in type_constraints]
        self.attributes = {attribute.name: attribute for attribute in attributes}
        allowed = {each.type_param_str: each.allowed_type_strs for each in self.type_constraints}
        for parameter in self.inputs + self.outputs:
            kinds = allowed.get(parameter.type_str, [parameter.type_str])
            parameter.types = {re.sub(r", (\w+)", r",tensor(\1)", kind) for kind in kinds}

    def __repr__(self) -> str:
        return f"OpSchema({self.name!r}, {self.domain!r}, {self.since_version})"

    @property
    def min_input(self) -> int:
        return _fewest(self.inputs)

    @property
    def max_input(self) -> int:
        return _most(self.inputs)

    @property
    def min_output(self) -> int:
        return _fewest(self.outputs)

    @property
    def max_output(self) -> int:
        return _most(self.outputs)

    @staticmethod
    def is_infinite(v: int) -> bool:
        """Whether a maximum stands for any number."""
        return v == _UNLIMITED


_Option = OpSchema.FormalParameterOption


def _fewest(parameters: list[OpSchema.FormalParameter]) -> int:
    """An optional one that comes before a needed one takes a place too."""
    places = [
        place + (each.min_arity if each.option == _Option.Variadic else 1)
        for place, each in enumerate(parameters)
        if each.option != _Option.Optional
    ]
    return max(places, default=0)


def _most(parameters: list[OpSchema.FormalParameter]) -> int:
    is_variadic = any(each.option == _Option.Variadic for each in parameters)
    return _UNLIMITED if is_variadic else len(parameters)


def _schema_from(row: tuple[Any, ...]) -> OpSchema:
    name, domain, since, deprecated, inputs, outputs, constraints, attributes = row

    def parameters(rows: list[tuple[str, str, int, bool, int]]) -> list[OpSchema.FormalParameter]:
        return [
            OpSchema.FormalParameter(
                own, kind, param_option=option, is_homogeneous=is_alike, min_arity=least
            )
            for own, kind, option, is_alike, least in rows
        ]

    schema = OpSchema(
        name,
        domain,
        since,
        inputs=parameters(inputs),
        outputs=parameters(outputs),
        type_constraints=[(own, kinds, "") for own, kinds in constraints],
        attributes=[
            OpSchema.Attribute(own, kind, required=required, default_value=default)
            for own, kind, required, default in attributes
        ],
    )
    schema.deprecated = deprecated
    return schema


@functools.cache
def _history() -> dict[tuple[str, str], list[OpSchema]]:
    """Those of ONNX's own domains by domain and name, the oldest first."""
    versions: dict[tuple[str, str], list[OpSchema]] = {}
    for schema in map(_schema_from, _core.signatures()):
        if schema.domain == ONNX_DOMAIN or schema.domain.startswith("ai.onnx"):
            versions.setdefault((schema.domain, schema.name), []).append(schema)
    return versions


def get_all_schemas_with_history() -> list[OpSchema]:
    return [schema for versions in _history().values() for schema in versions]


def get_all_schemas() -> list[OpSchema]:
    """The newest version of each operator."""
    return [versions[-1] for versions in _history().values()]


@overload
def get_schema(op_type: str, domain: str = ..., /) -> OpSchema: ...
@overload
def get_schema(op_type: str, max_inclusive_version: int = ..., domain: str = ...) -> OpSchema: ...
def get_schema(
    op_type: str, max_inclusive_version: int | str = _UNLIMITED, domain: str = ONNX_DOMAIN
) -> OpSchema:
    """The version that an opset of the domain has, and by default the newest."""
    if isinstance(max_inclusive_version, str):
        return get_schema(op_type, domain=max_inclusive_version)
    for schema in reversed(_history().get((domain, op_type), [])):
        if schema.since_version <= max_inclusive_version:
            return schema
    raise SchemaError(f"domain {domain!r} has no operator {op_type!r} in that opset")


@overload
def has(op_type: str, domain: str = ..., /) -> bool: ...
@overload
def has(op_type: str, max_inclusive_version: int = ..., domain: str = ...) -> bool: ...
def has(
    op_type: str, max_inclusive_version: int | str = _UNLIMITED, domain: str = ONNX_DOMAIN
) -> bool:
    """Whether an opset of the domain up to that one has the operator."""
    if isinstance(max_inclusive_version, str):
        return has(op_type, domain=max_inclusive_version)
    return _core.has_operator(domain, op_type, max_inclusive_version)


def onnx_opset_version() -> int:
    """The opset that `helper.make_model` imports by default."""
    return _core.default_model().opset_import[0].version


def schema_version_map() -> dict[str, tuple[int, int]]:
    """The first and the last opset of each domain."""
    schemas = sorted(get_all_schemas(), key=lambda schema: schema.since_version)
    last = {schema.domain: schema.since_version for schema in schemas}
    return {domain: (1, opset) for domain, opset in (last | {"": onnx_opset_version()}).items()}


def onnx_ml_opset_version() -> int:
    return schema_version_map()[ONNX_ML_DOMAIN][1]
