"""Tensors to and from numpy's arrays, and sequences, maps and optionals of them."""

import importlib
import os
from typing import Any, TypeVar

import numpy as np
import numpy.typing as npt

from onnxwire import _core, _elements, _marked, helper
from onnxwire._interop import take_onnx
from onnxwire._schema import MapProto, OptionalProto, SequenceProto, TensorProto
from onnxwire.helper._containers import field_for

__all__ = [
    "create_random_int",
    "from_array",
    "from_dict",
    "from_list",
    "from_optional",
    "saturate_cast",
    "to_array",
    "to_dict",
    "to_list",
    "to_optional",
    "tobytes_little_endian",
]

_Container = TypeVar("_Container", SequenceProto, MapProto, OptionalProto)


def to_array(tensor: TensorProto, base_dir: str | os.PathLike[str] = "") -> npt.NDArray[Any]:
    """A read-only array that shares nothing with the model. From a mapped file it costs no copy.

    A tensor that was loaded from a path finds its data file without `base_dir`.
    """
    if _marked.is_marked_here(tensor):
        tensor = _marked.unmarked_copy(tensor)
    if (
        tensor.data_location == TensorProto.EXTERNAL
        and base_dir
        and os.path.realpath(os.fsencode(base_dir)) != _core.data_folder(tensor)
    ):
        tensor = _marked.looking_in(base_dir, tensor)
    data_type = tensor.data_type
    dims = _core.checked_dims(tensor)
    dtype = _elements.dtype_of(data_type)
    if data_type == TensorProto.STRING:
        array = np.array([text.decode() for text in tensor.string_data], dtype)
    elif _elements.is_packed(data_type):
        wide = np.float32 if dtype.name.startswith("float") else np.int8
        array = np.frombuffer(_core.tensor_elements(tensor), wide).astype(dtype)
    else:
        stored = dtype if np.little_endian else dtype.newbyteorder("<")
        array = np.frombuffer(_core.tensor_elements(tensor), stored)
    array.setflags(write=False)
    return array.reshape(dims)


def from_array(array: npt.NDArray[Any] | np.generic, /, name: str | None = None) -> TensorProto:
    """A tensor with a copy of the elements."""
    values = np.asarray(array)
    data_type = _elements.data_type_of(values.dtype)
    tensor = TensorProto(name=name or None, dims=values.shape, data_type=data_type)
    if data_type == TensorProto.STRING:
        tensor.string_data.extend(map(_elements.as_bytes, values.ravel()))
    else:
        _core.set_tensor_bytes(tensor, _elements.raw_data_of(values))
    return tensor


def tobytes_little_endian(array: npt.NDArray[Any]) -> bytes:
    """The elements in row-major order. Those narrower than a byte are not packed."""
    return bytes(_elements.bytes_of(array, "<"))


def saturate_cast(x: npt.NDArray[Any], dtype: npt.DTypeLike) -> npt.NDArray[Any]:
    """Rounds to the nearest value of `dtype`. One that is out of range gives the nearest end."""
    ml_dtypes = importlib.import_module("ml_dtypes")
    if "int" not in np.dtype(dtype).name:
        floats = ml_dtypes.finfo(dtype)
        return np.asarray(np.clip(x, floats.min, floats.max)).astype(dtype)
    integers = ml_dtypes.iinfo(dtype)
    clipped = np.clip(np.round(x), integers.min, integers.max)
    is_largest = clipped >= integers.max  # As a float, that may have been rounded out of range.
    cast = np.where(is_largest, 0, clipped).astype(dtype)
    cast[is_largest] = integers.max
    return cast


def create_random_int(
    input_shape: tuple[int, ...], dtype: npt.DTypeLike, seed: int = 1
) -> npt.NDArray[Any]:
    """Seeded integers that fit both `dtype` and int32."""
    if not np.issubdtype(dtype, np.integer):
        raise TypeError(f"{dtype} is not a type of integer")
    own, widest = np.iinfo(np.dtype(dtype).name), np.iinfo(np.int32)
    bounds = max(own.min, widest.min), min(own.max, widest.max)
    return np.random.RandomState(seed).randint(*bounds, input_shape).astype(dtype)


def _named(container: _Container, name: str | None) -> _Container:
    if name:
        container.name = name
    else:
        container.ClearField("name")
    return container


def _to_python(message: object) -> Any:
    if isinstance(message, TensorProto):
        return to_array(message)
    if isinstance(message, SequenceProto):
        return to_list(message)
    if isinstance(message, MapProto):
        return to_dict(message)
    if isinstance(message, OptionalProto):
        return to_optional(message)
    raise TypeError(f"a {type(message).__name__} has no form in numpy")


def _kind_of(value: object) -> int:
    if isinstance(value, dict):
        return SequenceProto.MAP
    return SequenceProto.SEQUENCE if isinstance(value, list) else SequenceProto.TENSOR


def _to_message(value: Any, kind: int) -> Any:
    if kind == SequenceProto.TENSOR:
        return from_array(value)
    if kind == SequenceProto.SEQUENCE:
        return from_list(value)
    if kind == SequenceProto.MAP:
        return from_dict(value)
    raise TypeError("the elements must be tensors, sequences or maps")


def to_list(sequence: SequenceProto) -> list[Any]:
    field = field_for(sequence.elem_type, "values")
    return [_to_python(element) for element in getattr(sequence, field)]


def from_list(lst: list[Any], name: str | None = None, dtype: int | None = None) -> SequenceProto:
    """`dtype` is a `SequenceProto.DataType`. By default the first element decides."""
    if any(not isinstance(element, type(lst[0])) for element in lst):
        raise TypeError("the elements of a sequence must all have one type")
    kind = dtype or _kind_of(lst[0] if lst else None)
    sequence = helper.make_sequence("", kind, [_to_message(element, kind) for element in lst])
    return _named(sequence, name)


def to_dict(map_proto: MapProto) -> dict[Any, Any]:
    """Keys that are strings come as bytes."""
    keys = map_proto.string_keys if map_proto.key_type == TensorProto.STRING else map_proto.keys
    values = to_list(map_proto.values)
    if len(keys) != len(values):
        raise IndexError(f"the numbers of keys ({len(keys)}) and values ({len(values)}) differ")
    return dict(zip(keys, values, strict=True))


def from_dict(dict_: dict[Any, Any], name: str | None = None) -> MapProto:
    if not dict_:
        raise ValueError("an empty dict does not say what type its keys have")
    key_types = {_elements.data_type_of(np.asarray(key).dtype) for key in dict_}
    value_types = {getattr(value, "dtype", type(value)) for value in dict_.values()}
    if len(key_types) != 1 or len(value_types) != 1:
        raise TypeError("the keys of a map must all have one type, and so must the values")
    values = from_list(list(dict_.values()))
    return _named(helper.make_map("", key_types.pop(), list(dict_), values), name)


def to_optional(optional: OptionalProto) -> Any:
    if optional.elem_type == OptionalProto.UNDEFINED:
        return None
    field = field_for(optional.elem_type, "value")
    return _to_python(getattr(optional, field)) if optional.HasField(field) else None


def from_optional(opt: Any, name: str | None = None, dtype: int | None = None) -> OptionalProto:
    """`dtype` is an `OptionalProto.DataType`. By default the value decides."""
    kind = dtype or (OptionalProto.UNDEFINED if opt is None else _kind_of(opt))
    value = None if opt is None else _to_message(opt, kind)
    return _named(helper.make_optional("", kind, value), name)


take_onnx(globals())
