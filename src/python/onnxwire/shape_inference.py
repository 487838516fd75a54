"""Inferring the type and shape of every value."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from onnxwire import _core, _files, defs, helper
from onnxwire._core import ValidationError
from onnxwire._findings import Finding, errors_in, summary, warn
from onnxwire._graphs import names_read_by, subgraphs_of
from onnxwire._interop import take_onnx
from onnxwire._schema import (
    AttributeProto,
    FunctionProto,
    GraphProto,
    ModelProto,
    NodeProto,
    OperatorSetIdProto,
    SparseTensorProto,
    TensorProto,
    TensorShapeProto,
    TypeProto,
)

__all__ = [
    "InferenceError",
    "InferenceWarning",
    "infer_function_output_types",
    "infer_node_outputs",
    "infer_shapes",
    "infer_shapes_path",
]


class InferenceError(ValueError):
    """Types or shapes disagree, or a node does not fit its operator."""


class InferenceWarning(UserWarning):
    """The same without `strict_mode`. What was inferred has replaced what was declared."""


def infer_shapes(
    model: ModelProto | bytes,
    check_type: bool = False,
    strict_mode: bool = False,
    data_prop: bool = False,
    *,
    dimensions: Mapping[str, int] | None = None,
) -> ModelProto:
    """A copy, which shares the weights, with all that can be inferred declared in it.

    A size may be an expression, such as "past + sequence". `dimensions` gives sizes to such names.
    With `strict_mode` a fault is an InferenceError, and otherwise an InferenceWarning. Types are
    always checked and small constants always followed, so `check_type` and `data_prop` do nothing.
    """
    inferred, findings = _core.with_shapes(_files.as_model(model), dict(dimensions or {}))
    if errors := errors_in(findings):
        if strict_mode:
            raise InferenceError(summary(errors))
        warn(summary(errors), InferenceWarning)
    return inferred


def infer_shapes_path(
    model_path: _files.FileName,
    output_path: _files.FileName = "",
    check_type: bool = False,
    strict_mode: bool = False,
    data_prop: bool = False,
) -> None:
    """The same from file to file, or in place."""
    model = _files.load(model_path, load_external_data=False)
    _files.save(infer_shapes(model, strict_mode=strict_mode), output_path or model_path)


def _dimensions_in(type_proto: TypeProto) -> Iterator[TensorShapeProto.Dimension]:
    match type_proto.WhichOneof("value"):
        case "tensor_type" | "sparse_tensor_type" as kind:
            yield from getattr(type_proto, kind).shape.dim
        case "sequence_type" | "optional_type" as kind:
            yield from _dimensions_in(getattr(type_proto, kind).elem_type)
        case "map_type":
            yield from _dimensions_in(type_proto.map_type.value_type)


def _raise_for(findings: list[Finding], kind: type[ValueError]) -> None:
    """A node's subgraphs may be of another opset than was assumed, so their faults do not count."""
    in_subgraph = "graph.node[0].attribute"
    errors = [
        each
        for each in errors_in(findings)
        if not (each[1].startswith(in_subgraph) and ".g." in each[1])
    ]
    if errors:
        raise kind(summary(errors))


def _output_types(model: ModelProto) -> dict[str, TypeProto]:
    """Of its only node. New names for sizes go, as the next call could use them for others."""
    inferred, findings = _core.with_shapes(model, {})
    _raise_for(findings, InferenceError)
    given = {dim.dim_param for value in model.graph.input for dim in _dimensions_in(value.type)}
    types = {value.name: value.type.__copy__() for value in inferred.graph.value_info}
    for type_proto in types.values():
        for dim in _dimensions_in(type_proto):
            if dim.HasField("dim_param") and dim.dim_param not in given:
                dim.ClearField("dim_param")
    return {name: types[name] for name in model.graph.node[0].output if name in types}


def infer_node_outputs(
    schema: defs.OpSchema,
    node: NodeProto,
    input_types: Mapping[str, TypeProto],
    input_data: Mapping[str, TensorProto] | None = None,
    input_sparse_data: Mapping[str, SparseTensorProto] | None = None,
    opset_imports: Iterable[OperatorSetIdProto] | None = None,
    ir_version: int = _core.default_model().ir_version,
) -> dict[str, TypeProto]:
    """The types of a node's outputs, by name. `input_types` also has what its subgraphs read.

    `opset_imports` are for those subgraphs. Raises ValidationError if the node does not fit the
    schema. `input_sparse_data` does nothing.
    """
    graph = GraphProto()
    graph.node.append(node)
    graph.node[0].op_type, graph.node[0].domain = schema.name, schema.domain
    for name in names_read_by(node):
        if input_data and name in input_data:
            graph.initializer.append(input_data[name])
            graph.initializer[-1].name = name
        elif name in node.input or name in input_types:
            graph.input.add(name=name, type=input_types[name])
    opsets = {schema.domain: schema.since_version}
    if list(subgraphs_of(node)):
        opsets.update((opset.domain, opset.version) for opset in opset_imports or ())
    imports = [helper.make_opsetid(*each) for each in opsets.items()]
    model = ModelProto(graph=graph, opset_import=imports, ir_version=ir_version)
    _raise_for(_core.check_operators(model, False), ValidationError)
    return _output_types(model)


def infer_function_output_types(
    function: FunctionProto, input_types: Sequence[TypeProto], attributes: Sequence[AttributeProto]
) -> list[TypeProto]:
    """The types of a call's outputs. An empty type is an input that is left out, or unknown."""
    function = function.__copy__()
    function.domain = "onnxwire.inferred"  # In its own, an operator of that name would come first.
    call = NodeProto(op_type=function.name, domain=function.domain, overload=function.overload)
    call.attribute.extend(attributes)
    call.output.extend(f"output{n}" for n in range(len(function.output)))
    graph = GraphProto()
    for n, type_proto in enumerate(input_types):
        call.input.append(f"input{n}" if type_proto.WhichOneof("value") else "")
        if call.input[n]:
            graph.input.add(name=call.input[n], type=type_proto)
    graph.node.append(call)
    imports = [helper.make_opsetid(function.domain, 1), *function.opset_import]
    types = _output_types(helper.make_model(graph, opset_imports=imports, functions=[function]))
    return [types.get(name, TypeProto()) for name in call.output]


take_onnx(globals())
