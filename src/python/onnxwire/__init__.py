"""Reads, writes and edits ONNX models of any size, under the names of the onnx package."""

from onnxwire import (
    _core,
    _schema,
    checker,
    defs,
    edit,
    graph,
    helper,
    numpy_helper,
    shape_inference,
)
from onnxwire._core import DecodeError
from onnxwire._files import (
    load,
    load_from_string,
    load_model,
    load_model_from_string,
    load_tensor,
    load_tensor_from_string,
    save,
    save_model,
    save_tensor,
)
from onnxwire._message import Message
from onnxwire._repeated import RepeatedField
from onnxwire._schema import *  # noqa: F403

__version__ = _core.version

__all__ = [
    "DecodeError",
    "Message",
    "RepeatedField",
    "checker",
    "defs",
    "edit",
    "graph",
    "helper",
    "load",
    "load_from_string",
    "load_model",
    "load_model_from_string",
    "load_tensor",
    "load_tensor_from_string",
    "numpy_helper",
    "save",
    "save_model",
    "save_tensor",
    "shape_inference",
]
__all__ += _schema.__all__
