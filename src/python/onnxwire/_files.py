"""Loading and saving."""

import contextlib
import io
import os
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import IO, Any

from onnxwire import _core, _data_files, _marked
from onnxwire._interop import take_onnx
from onnxwire._message import Message
from onnxwire._schema import ModelProto, TensorProto

__all__ = ["save", "save_tensor"]  # Those that take messages.

FileName = str | os.PathLike[str]


def _name_of(f: IO[bytes] | FileName) -> str:
    """Empty for a file object that has none, or one such as "<stdin>" that does not lead to it."""
    if isinstance(f, str | os.PathLike):
        return os.fsdecode(f)
    if isinstance(f, bytes | bytearray):
        raise TypeError("give a path or a file object; load_from_string takes bytes")
    try:
        is_named = os.path.isfile(f.name) and os.path.samefile(f.name, f.fileno())
        return os.fsdecode(f.name) if is_named else ""
    except (AttributeError, OSError, TypeError):
        return ""


def _format_named(format: str | None) -> str:
    return (format or "").lower()


def _bytes_in(keyword: str, size: Any) -> int:
    """It may be written as 2e9."""
    is_number = isinstance(size, Real)
    if not (is_number and 0 <= size < 2**64 and size % 1 == 0):
        raise ValueError(f"{keyword} must be a whole number of bytes, not {size!r}")
    return int(size)


def _limit_in(keyword: str, size: int | None) -> int | None:
    return None if size is None else _bytes_in(keyword, size)


def as_model(model: ModelProto | bytes) -> ModelProto:
    if isinstance(model, bytes):
        return load_from_string(model)
    if not isinstance(model, ModelProto):
        raise TypeError(f"expected ModelProto, not {type(model).__name__}")
    return model


def _parse(
    type_name: str, data: bytes | str, format: str | None, reading: _core.Reading, name: str = ""
) -> Any:
    encoded = data.encode() if isinstance(data, str) else data
    return _core.parse(type_name, encoded, _format_named(format), reading, os.fsencode(name))


def _read(
    type_name: str,
    f: IO[bytes] | FileName,
    format: str | None,
    inlines_data: bool = False,
    base_folder: FileName = "",
    **options: Any,
) -> Any:
    name = _name_of(f)
    is_path = isinstance(f, str | os.PathLike)
    folder_is_implied = bool(name) and not is_path and not base_folder
    if folder_is_implied:
        base_folder = os.path.dirname(os.path.abspath(name))
    reading = _core.Reading(
        inlines_data=inlines_data and bool(name or base_folder),
        base_folder=os.fsencode(base_folder),
        folder_is_implied=folder_is_implied,
        **options,
    )
    if not isinstance(f, str | os.PathLike):
        return _parse(type_name, f.read(), format, reading, name)
    os.stat(name)  # Its error has the `filename` that scripts look at.
    return _core.load(type_name, os.fsencode(name), _format_named(format), reading)


def _write(message: Message, f: IO[bytes] | FileName, format: str | None, **options: Any) -> None:
    name = os.fsencode(_name_of(f))
    if isinstance(f, str | os.PathLike):
        _core.save(message, name, _format_named(format), _core.Writing(**options))
        return
    takes_data = not options.get("keep_references") and _core.would_lose_data(message, name)
    writing = _core.Writing(moves_data_in=takes_data, **options)
    try:
        rest = _core.serialize(message, _format_named(format), writing, name)
    except ValueError as error:
        if takes_data:
            error.add_note(
                "A file object gets the contents of the data files too. Save to a path, or write "
                "only the references with keep_references=True."
            )
        raise
    while rest:
        taken = f.write(rest)
        rest = rest[taken:] if isinstance(f, io.RawIOBase) else b""  # That may take only a part.


def load(
    f: IO[bytes] | FileName,
    format: str | None = None,
    load_external_data: bool = True,
    *,
    base_folder: FileName = "",
    allowed_folders: FileName | Iterable[FileName] = (),
    allow_hard_links: bool = False,
    read_into_memory: bool = False,
    always_map: bool = False,
    max_depth: int = _core.default_max_depth,
    max_memory: int | None = None,
) -> ModelProto:
    """Opens a model, which stays as it is whatever becomes of its files. Large ones are mapped.

    `format` is "protobuf", "textproto", "json" or "onnxtxt"; by default the extension decides.
    With `load_external_data`, weights in data files appear as `raw_data`. Without, they stay
    references, which `to_array` and `save` can follow.

    A file that could be rewritten without warning is read instead. `always_map` maps it even so;
    it then must not change.
    """
    if read_into_memory and always_map:
        raise ValueError("give read_into_memory or always_map, not both")
    if isinstance(allowed_folders, str | os.PathLike):
        allowed_folders = [allowed_folders]
    model: ModelProto = _read(
        "ModelProto",
        f,
        format,
        bool(load_external_data),
        base_folder,
        allowed_folders=[os.fsencode(folder) for folder in allowed_folders],
        allow_hard_links=bool(allow_hard_links),
        read_into_memory=bool(read_into_memory),
        always_map=bool(always_map),
        max_depth=max_depth,
        max_memory=_limit_in("max_memory", max_memory),
    )
    return model


def load_tensor(f: IO[bytes] | FileName, format: str | None = None) -> TensorProto:
    tensor: TensorProto = _read("TensorProto", f, format)
    return tensor


def load_from_string(s: bytes | str, format: str = "protobuf") -> ModelProto:
    model: ModelProto = _parse("ModelProto", s, format, _core.Reading())
    return model


def load_tensor_from_string(s: bytes | str, format: str = "protobuf") -> TensorProto:
    tensor: TensorProto = _parse("TensorProto", s, format, _core.Reading())
    return tensor


def _is_free_or_own(data_file: str, path: FileName) -> bool:
    """Whether there is no such file yet, or it belongs to the model that is being replaced."""
    folder = os.path.dirname(path)
    if not os.path.lexists(os.path.join(folder, data_file)):
        return True
    try:
        old = load(path, load_external_data=False) if os.path.isfile(path) else ModelProto()
    except ValueError:
        return False
    used = map(_marked.location_of, _core.tensors_in(old, True))
    return os.path.normpath(data_file) in map(os.path.normpath, used)


def _file_for_all(marked: list[TensorProto], path: FileName, shards: bool) -> str | None:
    """The `data_file` for the library to put them in, and empty if it is to choose the name.

    None if they need files or offsets of their own, or their file has their data already.
    """
    name, *others = set(map(_marked.named_file_of, marked))
    if not (name or others):
        return ""
    is_usable = not others and _is_free_or_own(name, path)
    if shards:
        return name if is_usable else ""
    if not is_usable or any(_marked.given_offset_of(tensor) is not None for tensor in marked):
        return None
    return None if _data_files.holds(os.path.join(os.path.dirname(path), name), marked) else name


@contextlib.contextmanager
def _placing_marked(
    model: ModelProto, f: IO[bytes] | FileName, options: dict[str, Any], shard_size: int | None
) -> Iterator[ModelProto]:
    """Gives a copy that has no marked tensors, and changes the options to put their data right."""
    copy = model.__copy__()
    marked = _marked.marked_in(copy)
    if not isinstance(f, str | os.PathLike) or options["moves_data_out"]:
        for tensor in marked:
            _marked.unmark(tensor)
        yield copy
    elif (data_file := _file_for_all(marked, f, shard_size is not None)) is not None:
        if shard_size is None and len(set(map(_marked.location_of, marked))) > 1:
            shard_size = 1
        options.update(threshold=0, shard_size=shard_size)
        options["data_file"] = os.fsencode(data_file) or options["data_file"]
        for tensor in marked:
            _core.take_data(tensor, _marked.unmarked_copy(tensor))
        yield copy
    else:
        with _data_files.in_new_files(marked, os.path.dirname(os.path.abspath(f))):
            yield copy


def save(
    proto: ModelProto | bytes,
    f: IO[bytes] | FileName,
    format: str | None = None,
    *,
    save_as_external_data: bool = False,
    all_tensors_to_one_file: bool = True,
    location: FileName | None = None,
    size_threshold: int = 1024,
    convert_attribute: bool = False,
    shard_size: int | None = None,
    align: int | None = None,
    keep_references: bool = False,
    allow_over_2gib: bool = False,
    force: bool = False,
    remove_old_data: bool = False,
    max_depth: int = _core.default_max_depth,
) -> None:
    """Writes a model, and does not change it. Given a path, it streams, and replaces safely.

    References to data files stay only if they will lead to their data. Otherwise that goes along:
    to a data file beside a path, or into the model for a file object.

    Tensors in attributes move out whatever `convert_attribute` says, if ONNX Runtime can read them
    from a data file. Those that `external_data_helper` has marked go to the files that it named.
    """
    if save_as_external_data and (keep_references or not isinstance(f, str | os.PathLike)):
        raise ValueError("save_as_external_data needs a path, and no keep_references")
    proto = proto if isinstance(proto, Message) else as_model(proto)
    if not all_tensors_to_one_file and os.path.basename(location or "") in ("", "."):
        location = None  # onnx ignores it here, and tools pass "./".
    shard_size = _limit_in("shard_size", shard_size)
    options = {
        "moves_data_out": bool(save_as_external_data),
        "keep_references": bool(keep_references),
        "data_file": os.fsencode(location or ""),
        "threshold": _bytes_in("size_threshold", size_threshold),
        "shard_size": shard_size if all_tensors_to_one_file else 1,
        "align": _limit_in("align", align),
        "allow_over_2gib": bool(allow_over_2gib),
        "max_depth": max_depth,
        "force": bool(force),
        "remove_old_data": bool(remove_old_data),
    }
    if isinstance(proto, ModelProto) and not keep_references and _marked.marked_in(proto):
        with _placing_marked(proto, f, options, shard_size) as placed:
            _write(placed, f, format, **options)
    else:
        _write(proto, f, format, **options)


def save_tensor(proto: TensorProto, f: IO[bytes] | FileName, format: str | None = None) -> None:
    _write(proto, f, format)


take_onnx(globals())

load_model = load
load_model_from_string = load_from_string
save_model = save
