"""Marked tensors: those that are external and still hold their data. That is onnx's way to move it.

A model from a stranger can have marks too, and names for its tensors. It must not choose which
files are written, so only a name that the script gave is used.
"""

import contextlib
import os
import uuid
from collections.abc import Iterator

from onnxwire import _core
from onnxwire._core import ValidationError
from onnxwire._schema import ModelProto, TensorProto

Folder = str | os.PathLike[str]

# For the tensor's name and the location of each mark that was made here: did the script name it?
_made_here: dict[tuple[str, str], bool] = {}


def location_of(tensor: TensorProto) -> str:
    return {entry.key: entry.value for entry in tensor.external_data}.get("location", "")


def refer_to(
    tensor: TensorProto, location: str, offset: int | None, length: int | None, **rest: str | None
) -> None:
    entries = {"location": location, "offset": offset, "length": length, **rest}
    tensor.ClearField("external_data")
    for key, value in entries.items():
        if value is not None:
            tensor.external_data.add(key=key, value=str(value))
    tensor.data_location = TensorProto.EXTERNAL


def unmark(tensor: TensorProto) -> None:
    tensor.ClearField("external_data")
    tensor.data_location = TensorProto.DEFAULT


def remember_mark(tensor: TensorProto, script_named_it: bool) -> None:
    _made_here[tensor.name, location_of(tensor)] = script_named_it


def is_marked_here(tensor: TensorProto) -> bool:
    holds_data = tensor.data_location == TensorProto.EXTERNAL and tensor.HasField("raw_data")
    return holds_data and (tensor.name, location_of(tensor)) in _made_here


def named_file_of(tensor: TensorProto) -> str:
    """Empty unless the script named it."""
    location = location_of(tensor)
    return location if _made_here.get((tensor.name, location)) else ""


def _is_marked(tensor: TensorProto) -> bool:
    """One that was loaded beside the file that it refers to has two values, and is not marked."""
    folder = os.fsdecode(_core.data_folder(tensor))
    has_file = bool(folder) and os.path.lexists(os.path.join(folder, location_of(tensor)))
    return is_marked_here(tensor) or (_core.raw_data_size(tensor) > 0 and not has_file)


def marked_in(model: ModelProto) -> list[TensorProto]:
    return list(filter(_is_marked, _core.tensors_in(model, True)))


def unmarked_copy(tensor: TensorProto) -> TensorProto:
    inline = tensor.__copy__()
    unmark(inline)
    return inline


def without_own_marks(model: ModelProto) -> ModelProto:
    """The model itself if no mark was made here, and otherwise a copy."""
    if not _made_here or not any(map(is_marked_here, _core.tensors_in(model, True))):
        return model
    copy = model.__copy__()
    for tensor in filter(is_marked_here, _core.tensors_in(copy, True)):
        unmark(tensor)
    return copy


def looking_in(folder: Folder, tensor: TensorProto) -> TensorProto:
    """The reference, from that folder. A copy would remember its own, so it is built afresh."""
    reference = TensorProto(**{field.name: value for field, value in tensor.ListFields()})
    reading = _core.Reading(base_folder=os.fsencode(folder), for_one_tensor=True)
    moved: TensorProto = _core.parse(
        "TensorProto", reference.SerializeToString(), "protobuf", reading
    )
    return moved


def leave_reference(tensor: TensorProto, folder: Folder) -> None:
    tensor.ClearField("raw_data")
    tensor.CopyFrom(looking_in(folder, tensor))


def _path_within(folder: Folder, location: str) -> str:
    real_folder = os.path.realpath(folder)
    path = os.path.normpath(os.path.join(real_folder, location))
    is_within = os.path.commonpath([real_folder, path]) == real_folder
    is_linked = os.path.realpath(path) != path or (
        os.path.exists(path) and os.stat(path).st_nlink > 1
    )
    if os.path.isabs(location) or not is_within or is_linked:
        raise ValidationError(f"data file {location!r} is outside the model's folder, or is a link")
    return path


@contextlib.contextmanager
def appended(tensors: list[TensorProto], folder: Folder) -> Iterator[None]:
    """Appends their `raw_data` to their files, and notes where. An exception undoes the writing.

    No byte that a file has changes, so a model that uses it stays whole.
    """
    fresh = {location_of(tensor): f"{uuid.uuid4()}.data" for tensor in tensors}
    locations = [named_file_of(tensor) or fresh[location_of(tensor)] for tensor in tensors]
    paths = {location: _path_within(folder, location) for location in locations}
    old_sizes = {path: os.path.getsize(path) for path in paths.values() if os.path.exists(path)}
    try:
        places = []
        for tensor, location in zip(tensors, locations, strict=True):
            with open(paths[location], "ab") as file:
                places.append((location, file.tell(), file.write(tensor.raw_data)))
        for tensor, place in zip(tensors, places, strict=True):
            refer_to(tensor, *place)
            remember_mark(tensor, script_named_it=True)
        yield
    except BaseException:
        for path in paths.values():
            with contextlib.suppress(OSError):
                if path in old_sizes:
                    os.truncate(path, old_sizes[path])
                else:
                    os.remove(path)
        raise
