"""Element types as numpy has them."""

import functools
import importlib
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from onnxwire import _core


class ElementType(NamedTuple):
    numpy_name: str
    bits: int
    field: str
    storage_type: int


ELEMENT_TYPES = {number: ElementType(*row) for number, row in _core.element_types().items()}


@functools.cache
def dtype_of(data_type: int) -> np.dtype[Any]:
    """Raises KeyError for a type that is unknown. Only the narrow ones import ml_dtypes."""
    name = ELEMENT_TYPES[data_type].numpy_name
    is_narrow = name not in np.sctypeDict
    return np.dtype(getattr(importlib.import_module("ml_dtypes"), name) if is_narrow else name)


def data_type_of(dtype: npt.DTypeLike) -> int:
    described = np.dtype(dtype)
    data_type = _core.element_type_named("str" if described.kind in "ST" else described.name)
    if data_type not in ELEMENT_TYPES:
        raise ValueError(f"ONNX has no element type for {described}")
    return data_type


def is_packed(data_type: int) -> bool:
    """Whether its elements are narrower than a byte."""
    return ELEMENT_TYPES[data_type].bits % 8 != 0


def bytes_of(array: npt.NDArray[Any], byte_order: Any) -> memoryview:
    """The elements in row-major order, with no copy if they are already so."""
    if array.dtype.isbuiltin != 2:  # Those of ml_dtypes have no other order.
        array = array.astype(array.dtype.newbyteorder(byte_order), copy=False)
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


def as_values(array: npt.NDArray[Any]) -> tuple[memoryview, int]:
    """The bytes and the element type of an equal array that the library can read."""
    if is_packed(data_type_of(array.dtype)):
        array = array.astype(np.float32)
    return bytes_of(array, "="), data_type_of(array.dtype)


def raw_data_of(array: npt.NDArray[Any]) -> memoryview:
    data_type = data_type_of(array.dtype)
    if is_packed(data_type):
        return _core.pack(data_type, *as_values(array))
    return bytes_of(array, "<")


def as_bytes(text: object) -> bytes:
    if isinstance(text, str):
        return text.encode()
    if isinstance(text, bytes):
        return text
    raise TypeError(f"a string must be str or bytes, not {type(text).__name__}")
