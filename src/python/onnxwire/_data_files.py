"""Writing marked tensors to the files that their marks name."""

import contextlib
import itertools
import os
import uuid
from collections.abc import Iterator

from onnxwire import _core, _marked
from onnxwire._core import ValidationError
from onnxwire._marked import Folder
from onnxwire._schema import TensorProto


def _path_within(folder: Folder, location: str) -> str:
    real_folder = os.path.realpath(folder)
    path = os.path.normpath(os.path.join(real_folder, location))
    is_within = os.path.commonpath([real_folder, path]) == real_folder
    is_linked = os.path.realpath(path) != path or (
        os.path.exists(path) and os.stat(path).st_nlink > 1
    )
    if os.path.isabs(location) or not is_within or is_linked:
        raise ValidationError(f"data file {location!r} is outside the model's folder, or is a link")
    if path.lower().endswith((".onnx", ".safetensors")):
        raise ValidationError(f"bare weights cannot be added to {location!r}; name another file")
    return path


def _by_file(tensors: list[TensorProto]) -> dict[str, list[TensorProto]]:
    """A file that the script did not name gets a new name."""
    fresh = {_marked.location_of(tensor): f"{uuid.uuid4()}.data" for tensor in tensors}
    files: dict[str, list[TensorProto]] = {}
    for tensor in tensors:
        location = _marked.named_file_of(tensor) or fresh[_marked.location_of(tensor)]
        files.setdefault(os.path.normpath(location), []).append(tensor)
    return files


def _offsets(tensors: list[TensorProto], start: int) -> Iterator[int]:
    """Each follows the last, unless the script asked for a later place."""
    for tensor in tensors:
        start = max(start, _marked.given_offset_of(tensor) or 0)
        yield start
        start += _core.raw_data_size(tensor)


def _point(tensors: list[TensorProto], folder: Folder, location: str, start: int) -> None:
    for tensor, offset in zip(tensors, list(_offsets(tensors, start)), strict=True):
        pointing = _marked.looking_in(folder, tensor)
        _core.take_data(pointing, _marked.unmarked_copy(tensor))
        _marked.refer_to(pointing, location, offset, _core.raw_data_size(tensor))
        _marked.remember_mark(pointing, script_named_it=True)
        tensor.CopyFrom(pointing)


def _append(tensors: list[TensorProto], path: str, undo: contextlib.ExitStack) -> int:
    """Returns the size that the file had. No byte of that changes."""
    is_new = not os.path.exists(path)
    with open(path, "ab") as file:
        start = file.tell()
        undo.callback(lambda: os.remove(path) if is_new else os.truncate(path, start))
        for tensor, offset in zip(tensors, _offsets(tensors, start), strict=True):
            file.flush()
            file.truncate(offset)
            file.write(tensor.raw_data)
    return start


def holds(path: str, tensors: list[TensorProto]) -> bool:
    """Whether the file has their data already, where it would be written."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        for tensor, offset in zip(tensors, _offsets(tensors, 0), strict=True):
            file.seek(offset)
            if file.read(_core.raw_data_size(tensor)) != tensor.raw_data:
                return False
    return True


def append(tensors: list[TensorProto], folder: Folder) -> None:
    """Appends the `raw_data` of all or of none, and notes where it is."""
    files = _by_file(tensors)
    with contextlib.ExitStack() as undo:
        starts = {name: _append(files[name], _path_within(folder, name), undo) for name in files}
        undo.pop_all()
    for location, start in starts.items():
        _point(files[location], folder, location, start)


@contextlib.contextmanager
def in_new_files(tensors: list[TensorProto], folder: Folder) -> Iterator[None]:
    """Leaves only references, and changes no file. An exception removes the new ones.

    A name that is taken gets a number, unless that file has the same data.
    """
    with contextlib.ExitStack() as undo:
        for name, group in _by_file(tensors).items():
            stem, suffix = os.path.splitext(name)
            for number in itertools.count(1):
                location = name if number == 1 else f"{stem}-{number}{suffix}"
                path = _path_within(folder, location)
                if not os.path.exists(path):
                    _append(group, path, undo)
                    break
                if holds(path, group):
                    break
            _point(group, folder, location, 0)
        for tensor in tensors:
            tensor.ClearField("raw_data")
        yield
        undo.pop_all()
