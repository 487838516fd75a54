"""Reading and setting the marks that send a tensor's data to a file.

A tensor that is marked external and still has its `raw_data` is written to that file by `save`.
"""

import os
import re
import uuid
import warnings
from collections.abc import Iterator

from onnxwire import _core, _data_files, _marked
from onnxwire._graphs import graphs_from
from onnxwire._interop import take_onnx
from onnxwire._marked import Folder
from onnxwire._schema import ModelProto, TensorProto

__all__ = [
    "ExternalDataInfo",
    "convert_model_from_external_data",
    "convert_model_to_external_data",
    "load_external_data_for_model",
    "load_external_data_for_tensor",
    "remove_external_data_field",
    "save_external_data",
    "set_external_data",
    "uses_external_data",
    "write_external_data_tensors",
]


class ExternalDataInfo:
    """The entries of a tensor's `external_data`."""

    def __init__(self, tensor: TensorProto) -> None:
        entries = {entry.key: entry.value for entry in tensor.external_data}
        self.location = entries.pop("location", "")
        self.checksum = entries.pop("checksum", None)
        self.basepath = entries.pop("basepath", "")
        self.offset, self.length = (
            int(entries.pop(key)) if key in entries else None for key in ("offset", "length")
        )
        if (self.offset or 0) < 0 or (self.length or 0) < 0:
            raise ValueError(f"the offset and length of {tensor.name!r} must be non-negative")
        if entries:
            warnings.warn(f"unknown external data keys: {sorted(entries)[:10]}", stacklevel=2)


def uses_external_data(tensor: TensorProto) -> bool:
    return tensor.data_location == TensorProto.EXTERNAL


def set_external_data(
    tensor: TensorProto,
    location: str,
    offset: int | None = None,
    length: int | None = None,
    checksum: str | None = None,
    basepath: str | None = None,
) -> None:
    """Marks a tensor that has `raw_data`."""
    if not tensor.HasField("raw_data"):
        raise ValueError(f"tensor {tensor.name!r} has no raw_data to move to a data file")
    _marked.refer_to(tensor, location, offset, length, checksum=checksum, basepath=basepath)
    _marked.remember_mark(tensor, script_named_it=True)


def remove_external_data_field(tensor: TensorProto, field_key: str) -> None:
    tensor.external_data[:] = [entry for entry in tensor.external_data if entry.key != field_key]


def _get_all_tensors(model: ModelProto) -> Iterator[TensorProto]:
    return iter(_core.tensors_in(model, False))


def _get_initializer_tensors(model: ModelProto) -> Iterator[TensorProto]:
    return (tensor for graph in graphs_from(model.graph) for tensor in graph.initializer)


def convert_model_to_external_data(
    model: ModelProto,
    all_tensors_to_one_file: bool = True,
    location: str | None = None,
    size_threshold: int = 1024,
    convert_attribute: bool = False,
) -> None:
    """Marks the initializers with so much `raw_data`, and with `convert_attribute` all tensors.

    Without `all_tensors_to_one_file`, each is marked for a file of its own, which `save` names.
    """
    if location and os.path.isabs(location):
        raise ValueError("location must be a relative path, from the model's folder")
    common = os.fspath(location or f"{uuid.uuid1()}.data")
    for tensor in (_get_all_tensors if convert_attribute else _get_initializer_tensors)(model):
        if tensor.HasField("raw_data") and _core.raw_data_size(tensor) >= size_threshold:
            own = tensor.name if re.fullmatch(r"\w[\w.-]{0,200}", tensor.name) else uuid.uuid1()
            _marked.refer_to(tensor, common if all_tensors_to_one_file else str(own), None, None)
            _marked.remember_mark(tensor, script_named_it=all_tensors_to_one_file)


def convert_model_from_external_data(model: ModelProto) -> None:
    """Takes the marks off. Each marked tensor must have its data."""
    for tensor in _core.tensors_in(model, True):
        if not tensor.HasField("raw_data"):
            raise ValueError(f"the data of tensor {tensor.name!r} has not been loaded")
        _marked.unmark(tensor)


def load_external_data_for_tensor(tensor: TensorProto, base_dir: Folder) -> None:
    """Makes the data look inline, as `load` does, and takes the marks off."""
    _core.take_data(tensor, _marked.looking_in(base_dir, tensor))
    _marked.unmark(tensor)


def load_external_data_for_model(model: ModelProto, base_dir: Folder) -> None:
    for tensor in _core.tensors_in(model, True):
        load_external_data_for_tensor(tensor, base_dir)


def save_external_data(tensor: TensorProto, base_path: Folder) -> None:
    """Appends a marked tensor's `raw_data` to its file, and notes the offset and length."""
    if not tensor.HasField("raw_data"):
        raise _core.ValidationError(f"tensor {tensor.name!r} has no raw_data to write")
    _data_files.append([tensor], base_path)


def write_external_data_tensors(model: ModelProto, filepath: Folder) -> ModelProto:
    """Does that for each marked tensor, in the folder `filepath`, and clears its `raw_data`."""
    marked = _marked.marked_in(model)
    growing = set(map(_marked.named_file_of, marked))
    folder = os.fsencode(os.path.realpath(filepath))
    neighbours = [
        tensor
        for tensor in _core.tensors_in(model, True)
        if not tensor.HasField("raw_data")
        and _marked.location_of(tensor) in growing
        and _core.data_folder(tensor) == folder
    ]
    for tensor in neighbours:
        _core.checked_dims(tensor)  # It raises if someone else has changed the file.
    _data_files.append(marked, filepath)
    for tensor in neighbours:
        tensor.CopyFrom(_marked.looking_in(filepath, tensor))
    for tensor in marked:
        tensor.ClearField("raw_data")
    return model


_READING = {"uses_external_data"}
take_onnx(globals(), editing=set(__all__) - _READING)
