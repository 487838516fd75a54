"""Inferring the type and shape of every value."""

from collections.abc import Mapping

from onnxwire import _core, _files
from onnxwire._findings import summary, warn
from onnxwire._interop import take_onnx
from onnxwire._schema import ModelProto

__all__ = ["InferenceError", "InferenceWarning", "infer_shapes", "infer_shapes_path"]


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
    if errors := [finding for finding in findings if finding[0]]:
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


take_onnx(globals())
