"""Writing ONNX's own text syntax."""

from onnxwire import _core
from onnxwire._interop import take_onnx
from onnxwire._schema import FunctionProto, GraphProto, ModelProto, NodeProto

__all__ = ["to_text"]


def to_text(proto: ModelProto | FunctionProto | GraphProto | NodeProto) -> str:
    if isinstance(proto, NodeProto):
        graph = to_text(GraphProto(name="g", node=[proto]))
        return graph[graph.index("{") + 1 : graph.rindex("}")].strip()
    if not isinstance(proto, ModelProto | FunctionProto | GraphProto):
        raise TypeError(f"expected a model, function, graph or node, not {type(proto).__name__}")
    return _core.serialize(proto, "onnxtxt", _core.Writing()).decode()


take_onnx(globals())
