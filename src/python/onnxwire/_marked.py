"""Tensors that are marked external while they hold their data, which is onnx's way to move it."""

import os

from onnxwire import _core
from onnxwire._core import ValidationError
from onnxwire._schema import ModelProto, TensorProto

Folder = str | os.PathLike[str]

# A model from a stranger can have marks too, and must not choose which files a save writes.
named_by_script: set[str] = set()
_DATA_SUFFIXES = (".bin", ".data", ".onnx_data", ".weights")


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


def _may_write(tensor: TensorProto, folder: Folder) -> bool:
    location = location_of(tensor)
    if location in named_by_script:
        return True
    folders = (folder, os.fsdecode(_core.data_folder(tensor)) or folder)
    exists = any(os.path.lexists(os.path.join(each, location)) for each in folders)
    if location.endswith(_DATA_SUFFIXES) and not exists:
        named_by_script.add(location)
        return True
    return False


def marked_in(model: ModelProto, folder: Folder) -> list[TensorProto]:
    """Those whose data may be written there. `save` refuses any other that it would lose."""
    holding = [each for each in _core.tensors_in(model, True) if each.HasField("raw_data")]
    return [tensor for tensor in holding if _may_write(tensor, folder)]


def _data_of(tensor: TensorProto) -> TensorProto:
    inline = tensor.__copy__()
    unmark(inline)
    return inline


def append_to_file(tensor: TensorProto, folder: Folder) -> None:
    """No byte that the file has changes, so a model that uses it stays whole."""
    location = location_of(tensor)
    if not tensor.HasField("raw_data") or not _may_write(tensor, folder):
        raise ValidationError(f"mark tensor {tensor.name!r} with set_external_data first")
    real_folder = os.path.realpath(folder)
    path = os.path.normpath(os.path.join(real_folder, location))
    is_within = os.path.commonpath([real_folder, path]) == real_folder
    is_linked = os.path.realpath(path) != path or (
        os.path.exists(path) and os.stat(path).st_nlink > 1
    )
    if os.path.isabs(location) or not is_within or is_linked:
        raise ValidationError(f"data file {location!r} is outside the model's folder, or is a link")
    with open(path, "ab") as file:
        offset = file.tell()
        refer_to(tensor, location, offset, file.write(tensor.raw_data))


def append_to_files(model: ModelProto, folder: Folder) -> None:
    for tensor in marked_in(model, folder):
        append_to_file(tensor, folder)
        tensor.ClearField("raw_data")


def ready_to_save(model: ModelProto, folder: Folder, moves_all: bool) -> tuple[ModelProto, str]:
    """A model that `save` can write, and the one data file that its marks name, if there is one.

    With `moves_all`, the caller says where all data goes.
    """
    if not marked_in(model, folder):
        return model, ""
    copy = model.__copy__()
    marked = marked_in(copy, folder)
    locations = {location_of(tensor) for tensor in marked}
    if len(locations) > 1 and not moves_all:
        append_to_files(copy, folder)
        return copy, ""
    for tensor in marked:
        _core.take_data(tensor, _data_of(tensor))
    return copy, "" if moves_all else locations.pop()
