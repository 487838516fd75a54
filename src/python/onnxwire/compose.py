"""Joining graphs and models, and giving their names a prefix, by onnx's rules.

`edit.merge` also renames what clashes, and converts between opsets.
"""

from collections.abc import Iterable, MutableMapping
from typing import Any

from onnxwire import _files, checker, edit, helper
from onnxwire._graphs import graphs_from, nodes_below, nodes_of
from onnxwire._interop import take_onnx
from onnxwire._schema import GraphProto, ModelProto, TensorProto

__all__ = [
    "add_prefix",
    "add_prefix_graph",
    "check_overlapping_names",
    "expand_out_dim",
    "expand_out_dim_graph",
    "merge_graphs",
    "merge_models",
]

Links = list[tuple[str, str]]


def _names(messages: Iterable[Any]) -> list[str]:
    return [message.name for message in messages]


def _sparse_parts(graph: GraphProto) -> list[TensorProto]:
    return [part for each in graph.sparse_initializer for part in (each.values, each.indices)]


def _sparse_names(graph: GraphProto) -> list[str]:
    return _names(_sparse_parts(graph))


def _edges(graph: GraphProto) -> set[str]:
    return {name for node in graph.node for name in (*node.input, *node.output) if name}


def check_overlapping_names(
    g1: GraphProto, g2: GraphProto, io_map: Links | None = None
) -> list[tuple[str, list[str]]]:
    """The names that both have, by kind. The inputs of `g2` that `io_map` feeds do not count."""
    if not isinstance(g1, GraphProto) or not isinstance(g2, GraphProto):
        raise TypeError("g1 and g2 must be graphs")
    fed = {second for _, second in io_map or ()}
    kinds = {
        "edge": (sorted(_edges(g1)), _edges(g2) - fed),
        "value_info": (_names(g1.value_info), set(_names(g2.value_info))),
        "initializer": (_names(g1.initializer), set(_names(g2.initializer))),
        "sparse_initializer": (_sparse_names(g1), set(_sparse_names(g2))),
    }
    shared = {kind: [name for name in one if name in other] for kind, (one, other) in kinds.items()}
    return [(kind, names) for kind, names in shared.items() if names]


def _rename(graph: GraphProto, names: MutableMapping[str, str], declarations: bool = True) -> None:
    """Changes each mention of those names, in subgraphs too."""
    for node in nodes_below(graph):
        node.input[:] = [names.get(name, name) for name in node.input]
        node.output[:] = [names.get(name, name) for name in node.output]
    for each in list(graphs_from(graph))[0 if declarations else 1 :]:
        values: list[Any] = [*each.input, *each.output, *each.value_info, *each.initializer]
        for named in values + _sparse_parts(each):
            if named.name in names:
                named.name = names[named.name]


def add_prefix_graph(
    graph: GraphProto,
    prefix: str,
    rename_nodes: bool | None = True,
    rename_edges: bool | None = True,
    rename_inputs: bool | None = True,
    rename_outputs: bool | None = True,
    rename_initializers: bool | None = True,
    rename_value_infos: bool | None = True,
    inplace: bool | None = False,
    name_map: dict[str, str] | None = None,
) -> GraphProto:
    """An edge is any output of a node but the graph's own. `name_map` gains the changes."""
    if not isinstance(graph, GraphProto):
        raise TypeError("graph must be a graph")
    graph = graph if inplace else graph.__copy__()
    graphs, outputs = list(graphs_from(graph)), set(_names(graph.output))
    chosen: list[str] = []
    if rename_edges:
        chosen += {name for node in nodes_below(graph) for name in node.output} - outputs
        chosen += (name for inner in graphs[1:] for name in _names(inner.input))
    chosen += _names(graph.input) if rename_inputs else ()
    chosen += outputs if rename_outputs else ()
    for each in graphs:
        chosen += _names(each.initializer) + _sparse_names(each) if rename_initializers else ()
        chosen += _names(each.value_info) if rename_value_infos else ()
    names = {} if name_map is None else name_map
    names.update({name: prefix + name for name in chosen if name})
    _rename(graph, names)
    for node in nodes_below(graph) if rename_nodes else ():
        if node.name:
            node.name = prefix + node.name
    return graph


def add_prefix(
    model: ModelProto,
    prefix: str,
    rename_nodes: bool | None = True,
    rename_edges: bool | None = True,
    rename_inputs: bool | None = True,
    rename_outputs: bool | None = True,
    rename_initializers: bool | None = True,
    rename_value_infos: bool | None = True,
    rename_functions: bool | None = True,
    inplace: bool | None = False,
) -> ModelProto:
    model = _files.as_model(model) if inplace else _files.as_model(model).__copy__()
    kinds = rename_nodes, rename_edges, rename_inputs, rename_outputs, rename_initializers
    add_prefix_graph(model.graph, prefix, *kinds, rename_value_infos, inplace=True)
    if rename_functions:
        own = {(function.domain, function.name) for function in model.functions}
        for node in nodes_of(model):
            if (node.domain, node.op_type) in own:
                node.op_type = prefix + node.op_type
        for function in model.functions:
            function.name = prefix + function.name
    return model


def _part_of(graph: GraphProto, inputs: list[str], outputs: list[str]) -> GraphProto:
    """What the outputs need. The inputs stay, whether it needs them or not."""
    model = ModelProto(graph=graph)
    model.graph.input[:] = [each for each in graph.input if each.name in inputs]
    model.graph.output[:] = [each for each in graph.output if each.name in outputs]
    if len(model.graph.output) < len(graph.output):
        edit.prune(model)
    return model.graph


def merge_graphs(
    g1: GraphProto,
    g2: GraphProto,
    io_map: Links,
    inputs: list[str] | None = None,
    outputs: list[str] | None = None,
    prefix1: str | None = None,
    prefix2: str | None = None,
    name: str | None = None,
    doc_string: str | None = None,
) -> GraphProto:
    """Each pair of `io_map` is an output of `g1`, and the input of `g2` that it feeds.

    By default the result has all other inputs and outputs. Names that both have are refused.
    """
    g1, g2 = (
        add_prefix_graph(graph, prefix) if prefix else graph
        for graph, prefix in ((g1, prefix1), (g2, prefix2))
    )
    links = [((prefix1 or "") + made, (prefix2 or "") + fed) for made, fed in io_map]
    if overlaps := check_overlapping_names(g1, g2, links):
        raise ValueError(f"both graphs have these names, so give one a prefix: {overlaps}")
    for made, fed in links:
        if made not in _names(g1.output) or fed not in _names(g2.input):
            raise ValueError(f"{made!r} is no output of g1, or {fed!r} is no input of g2")
    source_of = {fed: made for made, fed in links}

    second = g2.__copy__()
    for field in (second.input, second.initializer, second.value_info):
        field[:] = [each for each in field if each.name not in source_of]  # type: ignore[misc]
    _rename(second, source_of)
    merged = g1.__copy__()
    merged.MergeFrom(second)
    if not outputs:
        linked = set(source_of.values())
        outputs = [each for each in _names(g1.output) if each not in linked] + _names(second.output)
    declared = set(_names(merged.value_info)) | set(outputs)
    merged.value_info.extend(
        each for each in g1.output if each.name in source_of.values() and each.name not in declared
    )
    merged = _part_of(merged, inputs or _names(merged.input), outputs)
    merged.name = f"{g1.name}_{g2.name}" if name is None else name
    merged.doc_string = f"{g1.name}, then {g2.name}" if doc_string is None else doc_string
    return merged


def _agreed(what: str, pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if values.setdefault(key, value) != value:
            raise ValueError(f"the models differ in {what} {key!r}: {values[key]!r} and {value!r}")
    return values


def merge_models(
    m1: ModelProto,
    m2: ModelProto,
    io_map: Links,
    inputs: list[str] | None = None,
    outputs: list[str] | None = None,
    prefix1: str | None = None,
    prefix2: str | None = None,
    name: str | None = None,
    doc_string: str | None = None,
    producer_name: str | None = "onnx.compose.merge_models",
    producer_version: str | None = "1.0",
    domain: str | None = "",
    model_version: int | None = 1,
) -> ModelProto:
    """As `merge_graphs`. The models must agree in IR version, opsets and metadata."""
    both = [
        add_prefix(model, prefix) if prefix else _files.as_model(model)
        for model, prefix in ((m1, prefix1), (m2, prefix2))
    ]
    _agreed("the field", [("ir_version", model.ir_version) for model in both])
    opsets = _agreed("the opset of", [(i.domain, i.version) for m in both for i in m.opset_import])
    metadata = _agreed("the entry", [(e.key, e.value) for m in both for e in m.metadata_props])
    if shared := set(_names(both[0].functions)) & set(_names(both[1].functions)):
        raise ValueError(
            f"both models have these functions, so give one a prefix: {sorted(shared)}"
        )

    links = [((prefix1 or "") + made, (prefix2 or "") + fed) for made, fed in io_map]
    first, second = (model.graph for model in both)
    merged = ModelProto(
        graph=merge_graphs(first, second, links, inputs, outputs, name=name, doc_string=doc_string),
        ir_version=both[0].ir_version,
        opset_import=[helper.make_opsetid(*each) for each in opsets.items()],
        functions=[function for model in both for function in model.functions],
        producer_name=producer_name,
        producer_version=producer_version,
        domain=domain,
        model_version=model_version,
    )
    helper.set_metadata_props(merged, metadata)
    checker.check_model(merged)
    return merged


def expand_out_dim_graph(
    graph: GraphProto, dim_idx: int, inplace: bool | None = False
) -> GraphProto:
    """Gives every output one more axis, of size 1. It needs opset 13 or later."""
    if not isinstance(graph, GraphProto):
        raise TypeError("graph must be a graph")
    graph = graph if inplace else graph.__copy__()
    before = {each.name: f"{each.name}_collapsed_dim_{dim_idx}" for each in graph.output}
    _rename(graph, before, declarations=False)
    axes = helper.make_tensor("", TensorProto.INT64, [1], [dim_idx])
    axes_name = f"{graph.name}_expand_out_dim_idx"
    graph.node.append(helper.make_node("Constant", [], [axes_name], value=axes))
    for output in graph.output:
        name, sizes = output.name, output.type.tensor_type.shape.dim
        graph.node.append(helper.make_node("Unsqueeze", [before[name], axes_name], [name]))
        if output.type.tensor_type.HasField("shape"):
            place = dim_idx % (len(sizes) + 1)
            sizes.insert(place, type(output.type.tensor_type.shape).Dimension(dim_value=1))
    return graph


def expand_out_dim(model: ModelProto, dim_idx: int, inplace: bool | None = False) -> ModelProto:
    model = _files.as_model(model) if inplace else _files.as_model(model).__copy__()
    expand_out_dim_graph(model.graph, dim_idx, inplace=True)
    return model


take_onnx(globals(), editing=[name for name in __all__ if name.startswith(("add_", "expand_"))])
