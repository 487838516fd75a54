"""Editing a model's graphs in place, subgraphs and functions included.

An edit that is refused raises ValueError, and changes nothing. A call takes time in proportion to
the graph, so give many changes to one call where it takes several.
"""

import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from onnxwire import _core, helper, numpy_helper
from onnxwire._files import FileName
from onnxwire._findings import summary, warn
from onnxwire._graphs import nodes_of
from onnxwire._interop import as_ours, overwrite, take_onnx
from onnxwire._schema import GraphProto, ModelProto, NodeProto, TensorProto, TypeProto
from onnxwire.helper._models import HasMetadata
from onnxwire.helper._types import Shape
from onnxwire.shape_inference import InferenceWarning

__all__ = [
    "BindingReport",
    "KeptWeight",
    "NarrowingReport",
    "PassReport",
    "add_output",
    "add_outputs",
    "compute_in",
    "declare_type",
    "dedupe_weights",
    "extract",
    "freeze_weights",
    "inline_functions",
    "insert_node",
    "insert_nodes",
    "lift_constants",
    "merge",
    "prune",
    "remove_node",
    "remove_nodes",
    "remove_output",
    "remove_outputs",
    "rename_value",
    "rename_values",
    "replace_all_uses",
    "set_attribute",
    "set_batch",
    "set_dim",
    "set_dims",
    "set_ir_version",
    "set_metadata",
    "set_opset",
    "set_shape",
    "set_weight",
    "set_weights",
    "simplify",
    "sort_nodes",
    "store_weights_as",
]

Pairs = Mapping[str, str] | Iterable[tuple[str, str]]
Checkpoint = FileName | Mapping[str, TensorProto | npt.ArrayLike] | Iterable[TensorProto]


def _pairs(given: Pairs) -> list[tuple[str, str]]:
    return list(given.items() if isinstance(given, Mapping) else given)


def _names(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def rename_value(model: ModelProto, old: str, new: str) -> None:
    """Renames a value wherever it is seen."""
    rename_values(model, {old: new})


def rename_values(model: ModelProto, changes: Pairs) -> None:
    """All at once, so that two values can swap their names."""
    _core.rename_values(model, _pairs(changes))


def replace_all_uses(model: ModelProto, old: str | Pairs, new: str | None = None) -> None:
    """Makes all that reads `old` read `new`. For several, give only a dict of old to new."""
    if isinstance(old, str) and new is not None:
        _core.replace_all_uses(model, [(old, new)])
    elif isinstance(old, str) or new is not None:
        raise TypeError("give two names, or one dict of names")
    else:
        _core.replace_all_uses(model, _pairs(old))


def insert_node(model: ModelProto, node: NodeProto, replaced: str = "") -> None:
    """Adds a copy in its right place. Other uses of `replaced` then read its first output."""
    insert_nodes(model, [(node, replaced)])


def insert_nodes(
    model: ModelProto, insertions: Iterable[NodeProto | tuple[NodeProto, str]]
) -> None:
    """Each is a node, or a node and the value that it replaces."""
    pairs = [each if isinstance(each, tuple | list) else (each, "") for each in insertions]
    _core.insert_nodes(model, [(as_ours(node), replaced) for node, replaced in pairs])


def remove_node(model: ModelProto, node: NodeProto) -> None:
    """What read its first output then reads its first input."""
    remove_nodes(model, [node])


def remove_nodes(model: ModelProto, nodes: Iterable[NodeProto]) -> None:
    ours = as_ours(model)
    if ours is model:
        return _core.remove_nodes(model, tuple(nodes))
    # The nodes of onnx's model are at the same places in our copy.
    pairs = list(zip(nodes_of(model), nodes_of(ours), strict=True))
    copies = {id(theirs): copy for theirs, copy in pairs}
    _core.remove_nodes(ours, tuple(copies.get(id(node)) or as_ours(node) for node in nodes))
    overwrite(model, ours)


def sort_nodes(model: ModelProto) -> None:
    """Puts each node after those that make its inputs."""
    _core.sort_nodes(model)


def prune(model: ModelProto, *, remove_inputs: bool = False) -> None:
    """Removes the nodes, initializers and functions that no output needs."""
    _core.prune(model, bool(remove_inputs))


def add_output(model: ModelProto, name: str, type_proto: TypeProto | None = None) -> None:
    """Makes a value the last output. By default its type is the declared or inferred one."""
    if type_proto is None:
        add_outputs(model, [name])
    else:
        _core.add_typed_output(model, name, type_proto)


def declare_type(model: ModelProto, name: str, type_proto: TypeProto) -> None:
    """Gives a node's output a type, where none can be inferred."""
    _core.declare_type(model, name, type_proto)


def add_outputs(model: ModelProto, names: Iterable[str]) -> None:
    _core.add_outputs(model, _names(names))


def remove_output(model: ModelProto, name: str) -> None:
    """The nodes that make it stay, until `prune`."""
    remove_outputs(model, [name])


def remove_outputs(model: ModelProto, names: Iterable[str]) -> None:
    _core.remove_outputs(model, _names(names))


def _warn_of(misfits: list[tuple[str, str]]) -> None:
    if misfits:
        findings = [(False, path, text) for path, text in misfits]
        warn(summary(findings), InferenceWarning)


def set_dim(model: ModelProto, name: str, size: int, *, check: bool = True) -> None:
    """Gives every dimension of that name the size. `check` is as in `set_shape`."""
    _warn_of(_core.set_dims(model, {name: size}, bool(check)))


def set_dims(model: ModelProto, sizes: Mapping[str, int], *, check: bool = True) -> None:
    """The same for several at once."""
    _warn_of(_core.set_dims(model, dict(sizes), bool(check)))


def set_shape(model: ModelProto, name: str, shape: Shape, *, check: bool = True) -> None:
    """Declares a new shape for an input, and infers those of the outputs again.

    With `check`, it refuses a shape with which the model cannot run, or would mix samples. A node
    that only may fail is an InferenceWarning.
    """
    declared = helper.make_tensor_type_proto(TensorProto.UNDEFINED, shape)
    _warn_of(_core.set_shape(model, name, declared.tensor_type, bool(check)))


def extract(model: ModelProto, inputs: Iterable[str] = (), outputs: Iterable[str] = ()) -> None:
    """Cuts the model down to what computes the outputs from the inputs. By default, its own.

    Names take `*` and `?`, and may be those of one branch of an If.
    """
    _core.extract(model, _names(inputs), _names(outputs))


def merge(
    first: ModelProto,
    second: ModelProto,
    connections: Pairs = (),
    *,
    first_prefix: str = "",
    second_prefix: str = "",
    shared_inputs: Iterable[str] = (),
) -> None:
    """Adds `second` to `first`. A connection is an output of the first, and the input it feeds.

    It warns if the result cannot have the first model's opsets and IR version.
    """
    links, shared = _pairs(connections), _names(shared_inputs)
    for note in _core.merge(first, second, links, first_prefix, second_prefix, shared):
        warn(note)


def inline_functions(model: ModelProto, *, max_memory: int = _core.default_inlining_memory) -> None:
    """Replaces every call of one of the model's functions by its body."""
    _core.inline_functions(model, max_memory)


def dedupe_weights(model: ModelProto) -> None:
    """Keeps one of each set of equal weights."""
    _core.dedupe_weights(model)


def lift_constants(model: ModelProto) -> None:
    """Turns Constant nodes into initializers."""
    _core.lift_constants(model)


class KeptWeight(NamedTuple):
    """A weight that stays FLOAT."""

    name: str
    bytes: int
    reason: str


class NarrowingReport(NamedTuple):
    narrowed: int
    narrowed_bytes: int
    kept: list[KeptWeight]


def store_weights_as(
    model: ModelProto, data_type: int, *, scratch_folder: FileName = ""
) -> NarrowingReport:
    """Stores FLOAT weights as FLOAT16 or BFLOAT16 where that is safe, each with a Cast back.

    With a `scratch_folder`, large results are kept in a nameless file there instead of in memory.
    """
    count, size, kept = _core.store_weights_as(model, data_type, os.fsencode(scratch_folder))
    return NarrowingReport(count, size, [KeptWeight(*each) for each in kept])


def _tensor(values: TensorProto | npt.ArrayLike) -> TensorProto:
    values = as_ours(values)
    return (
        values if isinstance(values, TensorProto) else numpy_helper.from_array(np.asarray(values))
    )


def set_weight(
    model: ModelProto,
    name: str,
    values: TensorProto | npt.ArrayLike,
    *,
    saturate: bool = False,
    scratch_folder: FileName = "",
) -> dict[str, int]:
    """Gives a weight new elements, converted to its type.

    A value that overflows is refused, unless `saturate` is set; the result then has their count
    under the weight's name. `scratch_folder` is as in `store_weights_as`.
    """
    folder = os.fsencode(scratch_folder)
    return _core.set_weight(model, name, _tensor(values), bool(saturate), folder)


class BindingReport(NamedTuple):
    bound: int
    missing: list[str]
    """The weights that got nothing."""
    left_over: list[str]
    """The new tensors that no weight took."""


def _checkpoint(given: Checkpoint) -> GraphProto:
    if isinstance(given, str | bytes | os.PathLike):
        return _core.load_checkpoint(os.fsencode(given))
    if not isinstance(given, Mapping):
        return GraphProto(initializer=list(given))
    graph = GraphProto()
    for name, values in given.items():
        graph.initializer.append(_tensor(values))
        graph.initializer[-1].name = name
    return graph


def set_weights(
    model: ModelProto,
    tensors: Checkpoint,
    base: Checkpoint | None = None,
    *,
    allow_partial: bool = False,
    scratch_folder: FileName = "",
) -> BindingReport:
    """Gives each weight the tensor of its name, from a safetensors file, a dict or a list.

    With `base`, the checkpoint that the model was exported from, each weight is found in that by
    its contents instead. A checkpoint that fits only in part is refused, unless `allow_partial`.
    """
    new, old = _checkpoint(tensors), [] if base is None else [_checkpoint(base)]
    folder = os.fsencode(scratch_folder)
    report = BindingReport(*_core.set_weights(model, new, old, bool(allow_partial), folder))
    if report.bound == 0 and report.left_over:
        raise ValueError("no tensor of the checkpoint is named like a weight of the model")
    return report


class PassReport(NamedTuple):
    """What a pass did and left, in words, each with the names of the values that it concerns."""

    nodes_before: int
    nodes_after: int
    changed: dict[str, list[str]]
    left: dict[str, list[str]]


def simplify(model: ModelProto, *, scratch_folder: FileName = "") -> PassReport:
    """Folds constants and shape arithmetic, and removes what does nothing or is repeated."""
    return PassReport(*_core.simplify(model, os.fsencode(scratch_folder)))


def compute_in(
    model: ModelProto,
    data_type: int,
    *,
    convert_io: bool = False,
    keep: Iterable[str] = (),
    scratch_folder: FileName = "",
) -> PassReport:
    """Narrows weights and computation to FLOAT16 or BFLOAT16, but for what needs FLOAT.

    `keep` names nodes, their outputs or operators that stay FLOAT too.
    """
    folder = os.fsencode(scratch_folder)
    return PassReport(*_core.compute_in(model, data_type, bool(convert_io), _names(keep), folder))


def set_opset(model: ModelProto, version: int) -> PassReport:
    """Converts the nodes of the default domain to this opset, up or down."""
    return PassReport(*_core.set_opset(model, operator.index(version)))


def set_ir_version(model: ModelProto, version: int) -> PassReport:
    """Converts the model to this IR version, and lowers its opsets if they are newer than that."""
    return PassReport(*_core.set_ir_version(model, operator.index(version)))


def set_batch(model: ModelProto, batch: int | str) -> PassReport:
    """Gives the batch a size or a name, and rewrites the constants that hold the old size."""
    size, name = (0, batch) if isinstance(batch, str) else (operator.index(batch), "")
    return PassReport(*_core.set_batch(model, size, name))


def freeze_weights(model: ModelProto) -> PassReport:
    """Takes the initializers off the list of inputs."""
    return PassReport(*_core.freeze_weights(model))


def set_attribute(node: NodeProto, name: str, value: Any, attr_type: int | None = None) -> None:
    """Replaces the attribute of that name where it stands, or adds it."""
    _core.set_attribute(node, helper.make_attribute(name, value, attr_type=attr_type))


def set_metadata(message: HasMetadata, key: str, value: str) -> None:
    """Sets one key of `metadata_props`."""
    _core.set_metadata(message, key, value)


take_onnx(globals(), editing=__all__, but=["remove_node", "remove_nodes"])
