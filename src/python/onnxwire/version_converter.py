"""Converting a model to another opset."""

from onnxwire import _files, edit
from onnxwire._interop import take_onnx
from onnxwire._schema import ModelProto

__all__ = ["ConvertError", "convert_version"]


class ConvertError(RuntimeError):
    """A node has no equal in that opset."""


def convert_version(model: ModelProto, target_version: int) -> ModelProto:
    """A copy, which shares the weights, converted as by `edit.set_opset`."""
    converted = _files.as_model(model).__copy__()
    try:
        edit.set_opset(converted, target_version)
    except ValueError as error:
        raise ConvertError(str(error)) from None
    return converted


take_onnx(globals())
