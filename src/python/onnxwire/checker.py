"""Finding the faults of a model."""

import os
import warnings

from onnxwire import _core, _files, helper
from onnxwire._core import ValidationError
from onnxwire._findings import summary
from onnxwire._schema import (
    AttributeProto,
    GraphProto,
    ModelProto,
    NodeProto,
    SparseTensorProto,
    TensorProto,
    ValueInfoProto,
)
from onnxwire.shape_inference import InferenceError

__all__ = [
    "MAXIMUM_PROTOBUF",
    "ValidationError",
    "ValidationWarning",
    "check_attribute",
    "check_model",
    "check_sparse_tensor",
    "check_tensor",
    "check_value_info",
]

MAXIMUM_PROTOBUF = 2**31


class ValidationWarning(UserWarning):
    """The model is against the specification, but ONNX Runtime runs it."""


def check_model(model: ModelProto | bytes | _files.FileName, full_check: bool = False) -> None:
    """Raises ValidationError for a fault of structure, or a node that does not fit its operator.

    `full_check` also raises InferenceError for types and shapes that disagree.
    """
    if isinstance(model, str | os.PathLike):
        model = _files.load(model, load_external_data=False)
    model = _files.as_model(model)
    findings = _core.check_structure(model) + _core.check_operators(model, False)
    if errors := [finding for finding in findings if finding[0]]:
        raise ValidationError(summary(errors))
    if full_check and (errors := [f for f in _core.check_operators(model, True) if f[0]]):
        raise InferenceError(summary(errors))
    if findings:
        warnings.warn(summary(findings), ValidationWarning, stacklevel=2)


def _check_part(graph: GraphProto, path: str) -> None:
    """Raises for any finding at or below `path`, in a model that is made around the graph."""
    findings = [
        (is_error, place.removeprefix(path).removeprefix("."), message)
        for is_error, place, message in _core.check_structure(helper.make_model(graph))
        if place.startswith(path)
    ]
    if findings:
        raise ValidationError(summary(findings))


def check_attribute(attr: AttributeProto) -> None:
    node = NodeProto(op_type="Any", output=["result"], attribute=[attr])
    _check_part(GraphProto(node=[node]), "graph.node[0].attribute[0]")


def check_value_info(value_info: ValueInfoProto) -> None:
    _check_part(GraphProto(input=[value_info]), "graph.input[0]")


def check_tensor(tensor: TensorProto) -> None:
    check_attribute(helper.make_attribute("value", tensor))


def check_sparse_tensor(sparse: SparseTensorProto) -> None:
    check_attribute(helper.make_attribute("sparse_value", sparse))
