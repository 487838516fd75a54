"""Cutting a part out of a model."""

import os
from collections.abc import Iterable

from onnxwire import _files, checker, edit
from onnxwire._interop import as_ours
from onnxwire._schema import ModelProto

__all__ = ["Extractor", "extract_model"]


class Extractor:
    def __init__(self, model: ModelProto) -> None:
        self.model = _files.as_model(as_ours(model))
        self.graph = self.model.graph

    def extract_model(self, input_names: Iterable[str], output_names: Iterable[str]) -> ModelProto:
        """A copy, which shares the weights, cut down as by `edit.extract`."""
        part = self.model.__copy__()
        edit.extract(part, input_names, output_names)
        part.producer_name = "onnx.utils.extract_model"
        return part


def extract_model(
    input_path: _files.FileName,
    output_path: _files.FileName,
    input_names: list[str],
    output_names: list[str],
    check_model: bool = True,
    infer_shapes: bool = True,
) -> None:
    """The same from file to file. Shapes are always inferred, so `infer_shapes` does nothing."""
    if not os.path.exists(input_path):
        raise ValueError(f"there is no model at {os.fspath(input_path)!r}")
    if not (output_path and input_names and output_names):
        raise ValueError("the output path, the input names and the output names must not be empty")
    if len(set(input_names)) < len(input_names) or len(set(output_names)) < len(output_names):
        raise ValueError("a name is given twice")
    part = Extractor(_files.load(input_path)).extract_model(input_names, output_names)
    if check_model:
        checker.check_model(part)
    is_large = part.ByteSize() >= checker.MAXIMUM_PROTOBUF
    _files.save(part, output_path, save_as_external_data=is_large)
