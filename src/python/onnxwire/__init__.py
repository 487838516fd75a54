"""Reads, writes and edits ONNX models of any size, under the names of the onnx package."""

import importlib.util
from types import ModuleType

from onnxwire import (
    _core,
    _schema,
    checker,
    compose,
    defs,
    edit,
    external_data_helper,
    graph,
    helper,
    inliner,
    numpy_helper,
    onnx_pb,
    parser,
    printer,
    shape_inference,
    utils,
    version_converter,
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
from onnxwire._interop import from_onnx, to_onnx
from onnxwire._message import Message
from onnxwire._repeated import RepeatedField
from onnxwire._runtime import inference_session
from onnxwire._schema import *  # noqa: F403
from onnxwire.external_data_helper import (
    convert_model_to_external_data,
    load_external_data_for_model,
    write_external_data_tensors,
)

__version__ = _core.version

__all__ = [
    "DecodeError",
    "Message",
    "RepeatedField",
    "checker",
    "compose",
    "convert_model_to_external_data",
    "defs",
    "edit",
    "external_data_helper",
    "from_onnx",
    "graph",
    "helper",
    "inference_session",
    "inliner",
    "load",
    "load_external_data_for_model",
    "load_from_string",
    "load_model",
    "load_model_from_string",
    "load_tensor",
    "load_tensor_from_string",
    "numpy_helper",
    "onnx_pb",
    "parser",
    "printer",
    "save",
    "save_model",
    "save_tensor",
    "shape_inference",
    "to_onnx",
    "utils",
    "version_converter",
    "write_external_data_tensors",
]
__all__ += _schema.__all__


def __getattr__(name: str) -> ModuleType:
    """The modules that few scripts need are imported on first use."""
    if name.startswith("_") or not importlib.util.find_spec(f"onnxwire.{name}"):
        raise AttributeError(f"onnxwire has no {name!r}")
    return importlib.import_module(f"onnxwire.{name}")
