"""Finding the faults of a model."""

import os
from dataclasses import dataclass, field

from onnxwire import _core, _files, _marked, defs, helper
from onnxwire._core import ValidationError
from onnxwire._findings import errors_in, summary, warn
from onnxwire._graphs import names_read_by
from onnxwire._interop import take_onnx
from onnxwire._schema import (
    AttributeProto,
    FunctionProto,
    GraphProto,
    ModelProto,
    NodeProto,
    SparseTensorProto,
    TensorProto,
    ValueInfoProto,
)
from onnxwire.shape_inference import InferenceError

__all__ = [
    "DEFAULT_CONTEXT",
    "MAXIMUM_PROTOBUF",
    "CheckerContext",
    "ValidationError",
    "ValidationWarning",
    "check_attribute",
    "check_function",
    "check_graph",
    "check_model",
    "check_node",
    "check_sparse_tensor",
    "check_tensor",
    "check_value_info",
]

MAXIMUM_PROTOBUF = 2**31


class ValidationWarning(UserWarning):
    """The model is against the specification, but ONNX Runtime runs it."""


@dataclass
class CheckerContext:
    """The versions that a part of a model is checked against."""

    ir_version: int = _core.default_model().ir_version
    opset_imports: dict[str, int] = field(default_factory=lambda: {"": defs.onnx_opset_version()})


DEFAULT_CONTEXT = CheckerContext()


def check_model(
    model: ModelProto | bytes | _files.FileName,
    full_check: bool = False,
    skip_opset_compatibility_check: bool = False,
    check_custom_domain: bool = False,
) -> None:
    """Raises ValidationError for a fault of structure, or a node that does not fit its operator.

    `full_check` also raises InferenceError for types and shapes that disagree. The last two
    arguments do nothing.
    """
    if isinstance(model, str | os.PathLike):
        model = _files.load(model, load_external_data=False)
    model = _marked.without_own_marks(_files.as_model(model))
    findings = _core.check_structure(model) + _core.check_operators(model, False)
    if errors := errors_in(findings):
        raise ValidationError(summary(errors))
    if full_check and (errors := errors_in(_core.check_operators(model, True))):
        raise InferenceError(summary(errors))
    if findings:
        warn(summary(findings), ValidationWarning)


def _check_part(
    graph: GraphProto, path: str, ctx: CheckerContext, with_operators: bool = False
) -> None:
    """Raises for any finding at or below `path`, in a model that is made around the graph."""
    imports = [helper.make_opsetid(*each) for each in ctx.opset_imports.items()]
    model = helper.make_model(graph, opset_imports=imports, ir_version=ctx.ir_version)
    found = _core.check_structure(model)
    if with_operators:
        found += errors_in(_core.check_operators(model, False))
    findings = [
        (is_error, place.removeprefix(path).removeprefix("."), message)
        for is_error, place, message in found
        if place.startswith(path)
    ]
    if findings:
        raise ValidationError(summary(findings))


def check_graph(
    graph: GraphProto, ctx: CheckerContext = DEFAULT_CONTEXT, lexical_scope_ctx: object = None
) -> None:
    _check_part(graph, "graph", ctx, with_operators=True)


def check_node(
    node: NodeProto, ctx: CheckerContext = DEFAULT_CONTEXT, lexical_scope_ctx: object = None
) -> None:
    """The values that it reads are taken to exist."""
    inputs = [ValueInfoProto(name=name) for name in names_read_by(node)]
    graph = GraphProto(node=[node], input=inputs)
    _check_part(graph, "graph.node[0]", ctx, with_operators=True)


def check_function(
    function: FunctionProto, ctx: CheckerContext | None = None, lexical_scope_ctx: object = None
) -> None:
    """It is checked against its own imports."""
    model = helper.make_model(GraphProto(), opset_imports=function.opset_import)
    model.functions.append(function)
    found = _core.check_structure(model) + _core.check_operators(model, False)
    if findings := [each for each in errors_in(found) if each[1].startswith("functions")]:
        raise ValidationError(summary(findings))


def check_attribute(
    attr: AttributeProto, ctx: CheckerContext = DEFAULT_CONTEXT, lexical_scope_ctx: object = None
) -> None:
    node = NodeProto(op_type="Any", output=["result"], attribute=[attr])
    _check_part(GraphProto(node=[node]), "graph.node[0].attribute[0]", ctx)


def check_value_info(value_info: ValueInfoProto, ctx: CheckerContext = DEFAULT_CONTEXT) -> None:
    _check_part(GraphProto(input=[value_info]), "graph.input[0]", ctx)


def check_tensor(tensor: TensorProto, ctx: CheckerContext = DEFAULT_CONTEXT) -> None:
    check_attribute(helper.make_attribute("value", tensor), ctx)


def check_sparse_tensor(sparse: SparseTensorProto, ctx: CheckerContext = DEFAULT_CONTEXT) -> None:
    check_attribute(helper.make_attribute("sparse_value", sparse), ctx)


take_onnx(globals())
