"""Going through subgraphs."""

from collections.abc import Iterator

from onnxwire._schema import FunctionProto, GraphProto, ModelProto, NodeProto


def subgraphs_of(node: NodeProto) -> Iterator[GraphProto]:
    for attribute in node.attribute:
        yield from [attribute.g] if attribute.HasField("g") else attribute.graphs


def nodes_below(body: GraphProto | FunctionProto) -> Iterator[NodeProto]:
    """Its nodes, and those of its subgraphs at any depth."""
    nodes = list(body.node)
    for node in nodes:
        nodes += (inner for graph in subgraphs_of(node) for inner in graph.node)
        yield node


def nodes_of(model: ModelProto) -> Iterator[NodeProto]:
    """Those of its functions too."""
    yield from nodes_below(model.graph)
    for function in model.functions:
        yield from nodes_below(function)


def graphs_from(graph: GraphProto) -> Iterator[GraphProto]:
    """It, and its subgraphs at any depth."""
    yield graph
    for node in nodes_below(graph):
        yield from subgraphs_of(node)


def names_read_by(node: NodeProto) -> list[str]:
    """Its inputs, and the values outside it that its subgraphs read."""
    read: set[str] = set()
    made: set[str] = set()
    for graph in (inner for outer in subgraphs_of(node) for inner in graphs_from(outer)):
        read.update(name for inner in graph.node for name in inner.input)
        made.update(name for inner in graph.node for name in inner.output)
        made.update([each.name for each in graph.input], [each.name for each in graph.initializer])
    return sorted(((read - made) | set(node.input)) - {"", *node.output})
