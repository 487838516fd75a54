"""Handing a model to ONNX Runtime."""

import importlib
import os
import shutil
import tempfile
import weakref
from typing import IO, Any

from onnxwire import _core, _files, _marked
from onnxwire._graphs import graphs_from
from onnxwire._interop import as_ours
from onnxwire._schema import ModelProto, TensorProto

# ONNX Runtime cannot infer shapes from values in a file, and such values are far smaller than this.
_SMALLEST_IN_FILE = 16 << 10


def _goes_in_a_file(tensor: TensorProto) -> bool:
    return tensor.data_type != TensorProto.STRING and _core.byte_size(tensor) >= _SMALLEST_IN_FILE


def _weights_of(model: ModelProto) -> list[TensorProto]:
    weights: list[TensorProto] = []
    for graph in graphs_from(model.graph):
        weights += graph.initializer
        constants = (node for node in graph.node if node.op_type == "Constant")
        weights += (each.t for node in constants for each in node.attribute if each.HasField("t"))
    return weights


def _fill_raw_data(tensor: TensorProto) -> None:
    """From a data file or a typed field, wherever its elements are."""
    _core.take_data(tensor, tensor)


def _refer_to_file(tensor: TensorProto, spare: IO[bytes]) -> bytes:
    """Leaves only a reference, from the root folder, and returns the file's path.

    If no file has the data, `spare` gets it.
    """
    size, position = _core.byte_size(tensor), _core.position_in_file(tensor)
    if position is None:
        padding = -spare.tell() % _core.default_align
        position = os.fsencode(spare.name), spare.seek(padding, os.SEEK_CUR)
        _fill_raw_data(tensor)
        spare.write(tensor.raw_data)
    for field in TensorProto.DESCRIPTOR.fields_by_name:
        if field.endswith("_data"):
            tensor.ClearField(field)
    _marked.refer_to(tensor, os.fsdecode(position[0]).lstrip("/"), position[1], size)
    return position[0]


def _state_of(path: bytes) -> tuple[int, int, int]:
    status = os.stat(path)
    return status.st_ino, status.st_size, status.st_mtime_ns


def _session_class(runtime: Any, paths: set[bytes]) -> Any:
    """The runtime opens the files again when its providers change, and must find the same ones."""
    states = {path: _state_of(path) for path in paths}

    def set_providers(self: Any, *given: Any, **named: Any) -> None:
        for path, state in states.items():
            if _state_of(path) != state:
                raise OSError(f"{os.fsdecode(path)!r} has changed since the session was made")
        runtime.InferenceSession.set_providers(self, *given, **named)

    return type("InferenceSession", (runtime.InferenceSession,), {"set_providers": set_providers})


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # A forked child leaves it to its parent.
        shutil.rmtree(folder, ignore_errors=True)


def inference_session(model: ModelProto, sess_options: Any = None, *rest: Any, **named: Any) -> Any:
    """An `onnxruntime.InferenceSession` for a model of any size. The other arguments are its own.

    The runtime maps the weights that have not changed from the files that they were loaded from.
    The others go to a temporary file, which lasts as long as the session.
    """
    runtime = importlib.import_module("onnxruntime")
    graph_only = _files.as_model(as_ours(model)).__copy__()
    for tensor in _marked.marked_in(graph_only):
        _marked.unmark(tensor)
    large = list(filter(_goes_in_a_file, _weights_of(graph_only)))
    stay_in_files = set(map(id, large))
    for tensor in _core.tensors_in(graph_only, True):
        if id(tensor) not in stay_in_files:
            _fill_raw_data(tensor)
            _marked.unmark(tensor)

    options = sess_options or runtime.SessionOptions()
    if options.optimized_model_filepath:
        raise ValueError(
            "the model at optimized_model_filepath would refer to temporary files; save the model, "
            "and give its path to onnxruntime.InferenceSession"
        )
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", "/")
    folder = os.path.realpath(tempfile.mkdtemp(prefix="onnxwire-"))
    try:
        with open(os.path.join(folder, "weights"), "wb") as spare:
            paths = {_refer_to_file(tensor, spare) for tensor in large}
        kind = _session_class(runtime, paths)
        session = kind(graph_only.SerializeToString(), options, *rest, **named)
    except BaseException:
        shutil.rmtree(folder)
        raise
    weakref.finalize(session, _remove, folder, os.getpid())
    return session
