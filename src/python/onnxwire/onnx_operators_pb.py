"""Another name for `onnx_pb`."""

from onnxwire.onnx_pb import *  # noqa: F403
