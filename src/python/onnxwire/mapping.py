"""Tables of the element types, as older releases of onnx have them. `helper` has functions."""

from typing import Any, NamedTuple

import numpy as np

from onnxwire import helper

__all__ = [
    "NP_TYPE_TO_TENSOR_TYPE",
    "STORAGE_TENSOR_TYPE_TO_FIELD",
    "TENSOR_TYPE_MAP",
    "TENSOR_TYPE_TO_NP_TYPE",
    "TENSOR_TYPE_TO_STORAGE_TENSOR_TYPE",
    "TensorDtypeMap",
]


class TensorDtypeMap(NamedTuple):
    np_dtype: np.dtype[Any]
    storage_dtype: int
    name: str


TENSOR_TYPE_MAP = {
    number: TensorDtypeMap(
        helper.tensor_dtype_to_np_dtype(number),
        helper.tensor_dtype_to_storage_tensor_dtype(number),
        helper.tensor_dtype_to_string(number),
    )
    for number in helper.get_all_tensor_dtypes()
}
TENSOR_TYPE_TO_NP_TYPE = {number: row.np_dtype for number, row in TENSOR_TYPE_MAP.items()}
NP_TYPE_TO_TENSOR_TYPE = {row.np_dtype: number for number, row in TENSOR_TYPE_MAP.items()}
TENSOR_TYPE_TO_STORAGE_TENSOR_TYPE = {
    number: row.storage_dtype for number, row in TENSOR_TYPE_MAP.items()
}
STORAGE_TENSOR_TYPE_TO_FIELD = {
    number: helper.tensor_dtype_to_field(number) for number in TENSOR_TYPE_MAP
}
