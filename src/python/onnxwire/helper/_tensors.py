"""Making tensors, and facts about their element types."""

from collections.abc import Iterable, KeysView
from typing import Any

import numpy as np
import numpy.typing as npt

from onnxwire import _core, _elements
from onnxwire._elements import ELEMENT_TYPES
from onnxwire._schema import SparseTensorProto, TensorProto


def _numbers_in(values: Any, data_type: int) -> npt.NDArray[Any]:
    array = np.asarray(values)
    is_wide = data_type in (TensorProto.INT64, TensorProto.UINT64)
    # numpy's own choice for large integers may be float64, which rounds them.
    if array.dtype.kind == "O" or (is_wide and array is not values and array.dtype.kind == "f"):
        return np.asarray(values, _elements.dtype_of(data_type))
    return array


def make_tensor(
    name: str, data_type: int, dims: Iterable[int], vals: Any, raw: bool = False
) -> TensorProto:
    """`vals` are converted to `data_type`. With `raw` they are its bytes, or an array of it."""
    tensor = TensorProto(name=name, data_type=data_type, dims=dims)
    if raw and data_type == TensorProto.STRING:
        raise TypeError("raw_data cannot hold strings")
    if raw:
        is_array = isinstance(vals, np.ndarray)
        _core.set_tensor_bytes(tensor, _elements.raw_data_of(vals) if is_array else vals)
    elif tensor.data_type == TensorProto.STRING:
        tensor.string_data.extend(map(_elements.as_bytes, np.asarray(vals, object).ravel()))
        _core.checked_dims(tensor)
    else:
        values = _elements.as_values(_numbers_in(vals, data_type))
        return _core.tensor_of_values(tensor, *values)
    return tensor


def make_sparse_tensor(
    values: TensorProto, indices: TensorProto, dims: Iterable[int]
) -> SparseTensorProto:
    return SparseTensorProto(values=values, indices=indices, dims=dims)


def get_all_tensor_dtypes() -> KeysView[int]:
    return ELEMENT_TYPES.keys()


def tensor_dtype_to_np_dtype(tensor_dtype: int) -> np.dtype[Any]:
    return _elements.dtype_of(tensor_dtype)


def np_dtype_to_tensor_dtype(np_dtype: npt.DTypeLike) -> int:
    return _elements.data_type_of(np_dtype)


def tensor_dtype_to_storage_tensor_dtype(tensor_dtype: int) -> int:
    return ELEMENT_TYPES[tensor_dtype].storage_type


def tensor_dtype_to_field(tensor_dtype: int) -> str:
    return ELEMENT_TYPES[tensor_dtype].field


def tensor_dtype_to_string(tensor_dtype: int) -> str:
    return f"TensorProto.{TensorProto.DataType.Name(tensor_dtype)}"
