"""Making sequences, maps and optionals."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from onnxwire import _elements
from onnxwire._schema import MapProto, OptionalProto, SequenceProto, TensorProto


def field_for(elem_type: int, suffix: str) -> str:
    """Such as "tensor_values" in a sequence, or "map_value" in an optional."""
    if elem_type == SequenceProto.UNDEFINED or elem_type not in SequenceProto.DataType.values():
        raise TypeError(f"{elem_type!r} is not a kind of element")
    return f"{SequenceProto.DataType.Name(elem_type).lower()}_{suffix}"


def make_sequence(name: str, elem_type: int, values: Iterable[Any]) -> SequenceProto:
    sequence = SequenceProto(name=name, elem_type=elem_type)
    if elem_type != SequenceProto.UNDEFINED:
        getattr(sequence, field_for(elem_type, "values")).extend(values)
    return sequence


def make_map(name: str, key_type: int, keys: Iterable[Any], values: SequenceProto) -> MapProto:
    made = MapProto(name=name, key_type=key_type, values=values)
    if key_type == TensorProto.STRING:
        made.string_keys.extend(map(_elements.as_bytes, keys))
    elif np.issubdtype(_elements.dtype_of(key_type), np.integer):
        made.keys.extend(keys)
    else:
        raise TypeError("the keys of a map must be strings or integers")
    return made


def make_optional(name: str, elem_type: int, value: Any) -> OptionalProto:
    """`value` is None for one that holds nothing."""
    optional = OptionalProto(name=name, elem_type=elem_type)
    if elem_type != OptionalProto.UNDEFINED:
        field = field_for(elem_type, "value")
        if value is not None:
            getattr(optional, field).CopyFrom(value)
    return optional
