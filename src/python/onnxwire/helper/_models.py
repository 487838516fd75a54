"""Making nodes, graphs, functions and models."""

import contextlib
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from onnxwire import _core, defs
from onnxwire._schema import (
    AttributeProto,
    FunctionProto,
    GraphProto,
    ModelProto,
    NodeProto,
    OperatorSetIdProto,
    SparseTensorProto,
    StringStringEntryProto,
    TensorProto,
    TrainingInfoProto,
    ValueInfoProto,
)
from onnxwire.helper._attributes import make_attribute

HasMetadata = ModelProto | GraphProto | FunctionProto | NodeProto | TensorProto | ValueInfoProto


def make_node(
    op_type: str,
    inputs: Iterable[str],
    outputs: Iterable[str],
    name: str | None = None,
    doc_string: str | None = None,
    domain: str | None = None,
    overload: str | None = None,
    **kwargs: Any,
) -> NodeProto:
    """The other keywords are attributes, which are left out if they are None."""
    return NodeProto(
        op_type=op_type,
        input=inputs,
        output=outputs,
        name=name or None,
        doc_string=doc_string or None,
        domain=domain,
        overload=overload,
        attribute=[
            make_attribute(key, kwargs[key]) for key in sorted(kwargs) if kwargs[key] is not None
        ],
    )


def make_graph(
    nodes: Iterable[NodeProto],
    name: str,
    inputs: Iterable[ValueInfoProto],
    outputs: Iterable[ValueInfoProto],
    initializer: Iterable[TensorProto] | None = None,
    doc_string: str | None = None,
    value_info: Iterable[ValueInfoProto] | None = None,
    sparse_initializer: Iterable[SparseTensorProto] | None = None,
) -> GraphProto:
    return GraphProto(
        node=nodes,
        name=name,
        input=inputs,
        output=outputs,
        initializer=initializer,
        doc_string=doc_string or None,
        value_info=value_info,
        sparse_initializer=sparse_initializer,
    )


def make_opsetid(domain: str, version: int) -> OperatorSetIdProto:
    return OperatorSetIdProto(domain=domain, version=version)


make_operatorsetid = make_opsetid


def make_function(
    domain: str,
    fname: str,
    inputs: Iterable[str],
    outputs: Iterable[str],
    nodes: Iterable[NodeProto],
    opset_imports: Iterable[OperatorSetIdProto],
    attributes: Iterable[str] | None = None,
    attribute_protos: Iterable[AttributeProto] | None = None,
    doc_string: str | None = None,
    overload: str | None = None,
    value_info: Iterable[ValueInfoProto] | None = None,
) -> FunctionProto:
    return FunctionProto(
        domain=domain,
        name=fname,
        input=inputs,
        output=outputs,
        node=nodes,
        opset_import=opset_imports,
        attribute=attributes,
        attribute_proto=attribute_protos,
        doc_string=doc_string or None,
        overload=overload,
        value_info=value_info,
    )


def make_model(
    graph: GraphProto,
    *,
    opset_imports: Iterable[OperatorSetIdProto] | None = None,
    functions: Iterable[FunctionProto] | None = None,
    **kwargs: Any,
) -> ModelProto:
    """The other keywords are fields. The defaults are onnx 1.22's: opset 27 and IR version 13."""
    model = _core.default_model()
    model.graph.CopyFrom(graph)
    if opset_imports is not None:
        model.opset_import[:] = opset_imports
    model.functions.extend(() if functions is None else functions)
    for name, value in kwargs.items():
        setattr(model, name, value)
    return model


def find_min_ir_version_for(
    opsetidlist: Iterable[OperatorSetIdProto], ignore_unknown: bool = False
) -> int:
    return _core.min_ir_version(ModelProto(opset_import=opsetidlist), bool(ignore_unknown))


def _ir_versions() -> dict[tuple[str, int], int]:
    """The lowest for each domain and opset that the library knows."""
    versions = {}
    domains = ["ai.onnx", "ai.onnx.training", defs.ONNX_ML_DOMAIN, defs.AI_ONNX_PREVIEW_DOMAIN]
    for domain in [*domains, defs.AI_ONNX_PREVIEW_TRAINING_DOMAIN]:
        with contextlib.suppress(ValueError):  # The first opset that is unknown ends the count.
            for opset in itertools.count(1):
                versions[domain, opset] = find_min_ir_version_for([make_opsetid(domain, opset)])
    return versions


OP_SET_ID_VERSION_MAP = _ir_versions()


def make_model_gen_version(graph: GraphProto, **kwargs: Any) -> ModelProto:
    """As `make_model`, but by default with the lowest IR version that has the imports."""
    model = make_model(graph, **kwargs)
    if "ir_version" not in kwargs:
        model.ir_version = find_min_ir_version_for(model.opset_import)
    return model


def _entries(pairs: Iterable[tuple[str, str]]) -> list[StringStringEntryProto]:
    return [StringStringEntryProto(key=key, value=value) for key, value in pairs]


def set_metadata_props(proto: HasMetadata, dict_value: Mapping[str, str]) -> None:
    """Replaces them all."""
    proto.metadata_props[:] = _entries(dict_value.items())


def set_model_props(model: ModelProto, dict_value: Mapping[str, str]) -> None:
    set_metadata_props(model, dict_value)


def make_training_info(
    algorithm: GraphProto,
    algorithm_bindings: Iterable[tuple[str, str]],
    initialization: GraphProto | None,
    initialization_bindings: Iterable[tuple[str, str]] | None,
) -> TrainingInfoProto:
    return TrainingInfoProto(
        algorithm=algorithm,
        update_binding=_entries(algorithm_bindings),
        initialization=initialization,
        initialization_binding=_entries(initialization_bindings or ()),
    )
