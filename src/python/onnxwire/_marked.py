"""Marked tensors: those that are external and still hold their data. That is onnx's way to move it.

A model from a stranger can have marks too, and names for its tensors. It must not choose which
files are written, or how large they become, so only the names and offsets that the script gave
are used.
"""

import os

from onnxwire import _core
from onnxwire._schema import ModelProto, TensorProto

Folder = str | os.PathLike[str]

# The location of each mark that was made here, and whether the script named it.
_made_here: dict[str, bool] = {}
# The location and the offset of each of those.
_places_given: set[tuple[str, str]] = set()


def _entry_of(tensor: TensorProto, key: str) -> str:
    return {entry.key: entry.value for entry in tensor.external_data}.get(key, "")


def location_of(tensor: TensorProto) -> str:
    return _entry_of(tensor, "location")


def _place_of(tensor: TensorProto) -> tuple[str, str]:
    return location_of(tensor), _entry_of(tensor, "offset")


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
    _made_here[location_of(tensor)] = script_named_it
    _places_given.add(_place_of(tensor))


def is_marked_here(tensor: TensorProto) -> bool:
    holds_data = tensor.data_location == TensorProto.EXTERNAL and tensor.HasField("raw_data")
    return holds_data and location_of(tensor) in _made_here


def named_file_of(tensor: TensorProto) -> str:
    """Empty unless the script named it."""
    location = location_of(tensor)
    return location if _made_here.get(location) else ""


def given_offset_of(tensor: TensorProto) -> int | None:
    """None if the mark has none, or the model brought it."""
    _, offset = place = _place_of(tensor)
    return int(offset) if offset and place in _places_given else None


def _is_marked(tensor: TensorProto) -> bool:
    """One that was loaded beside the file that it refers to has two values, and is not marked."""
    if is_marked_here(tensor):
        return True
    if _core.raw_data_size(tensor) == 0:
        return False
    folder = os.fsdecode(_core.data_folder(tensor))
    return not (folder and os.path.lexists(os.path.join(folder, location_of(tensor))))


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
    """A copy whose reference starts at that folder. An ordinary copy would remember its own."""
    bare = unmarked_copy(tensor)
    bare.ClearField("raw_data")
    reading = _core.Reading(base_folder=os.fsencode(folder or "."), for_one_tensor=True)
    moved: TensorProto = _core.parse("TensorProto", bare.SerializeToString(), "protobuf", reading)
    # The reference comes after the parse, which would note the file as it is now. It may yet grow.
    moved.external_data.extend(tensor.external_data)
    moved.data_location = TensorProto.EXTERNAL
    return moved
