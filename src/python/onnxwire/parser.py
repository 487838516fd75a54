"""Reading ONNX's own text syntax."""

from typing import Any

from onnxwire import _core, _files
from onnxwire._schema import FunctionProto, GraphProto, ModelProto, NodeProto

__all__ = ["ParseError", "parse_function", "parse_graph", "parse_model", "parse_node"]


class ParseError(ValueError):
    """The text is not in that syntax."""


def _parse(type_name: str, text: str) -> Any:
    try:
        return _files._parse(type_name, text, "onnxtxt", _core.Reading())
    except ValueError as error:
        raise ParseError(str(error)) from None


def parse_model(model_text: str) -> ModelProto:
    model: ModelProto = _parse("ModelProto", model_text)
    return model


def parse_graph(graph_text: str) -> GraphProto:
    graph: GraphProto = _parse("GraphProto", graph_text)
    return graph


def parse_function(function_text: str) -> FunctionProto:
    function: FunctionProto = _parse("FunctionProto", function_text)
    return function


def parse_node(node_text: str) -> NodeProto:
    nodes = parse_graph(f"g () => () {{{node_text}\n}}").node
    if len(nodes) != 1:
        raise ParseError(f"expected one node, not {len(nodes)}")
    return nodes[0]
