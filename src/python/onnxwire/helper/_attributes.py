"""Making and reading attributes."""

import numbers
from collections.abc import Iterable
from typing import Any

from onnxwire import _core, _elements
from onnxwire._schema import (
    AttributeProto,
    GraphProto,
    NodeProto,
    SparseTensorProto,
    TensorProto,
    TypeProto,
)

_FIELDS = _core.attribute_fields()
_TYPES = AttributeProto.AttributeType

# The first that fits wins. A list of them has the same name, with an S.
_CLASSES: dict[str, Any] = {
    "INT": numbers.Integral,
    "FLOAT": numbers.Real,
    "STRING": str | bytes,
    "TENSOR": TensorProto,
    "SPARSE_TENSOR": SparseTensorProto,
    "GRAPH": GraphProto,
    "TYPE_PROTO": TypeProto,
}


def _type_for(key: str, values: list[Any], suffix: str, wanted: int | None) -> int:
    fitting: list[int] = [
        _TYPES.Value(name + suffix)
        for name, kind in _CLASSES.items()
        if all(isinstance(value, kind) for value in values)
    ]
    if wanted in fitting:
        return wanted
    if not fitting:
        kinds = ", ".join(sorted({type(value).__name__ for value in values}))
        failure = ValueError if suffix else TypeError
        raise failure(f"the attribute {key!r} cannot hold {kinds}")
    if wanted is not None:
        found = _TYPES.Name(fitting[0]) if values else "an empty list"
        raise TypeError(f"the attribute {key!r} is to be {_TYPES.Name(wanted)}, not {found}")
    if not values:
        raise ValueError(f"the attribute {key!r} is an empty list, so give its attr_type")
    return fitting[0]


def make_attribute(
    key: str, value: Any, doc_string: str | None = None, attr_type: int | None = None
) -> AttributeProto:
    """`value` is a number, string, tensor, graph or type, or any number of one of these."""
    is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    values = list(value) if is_list else [value]
    found = _type_for(key, values, "S" if is_list else "", attr_type)
    if found in (AttributeProto.STRING, AttributeProto.STRINGS):
        values = [_elements.as_bytes(text) for text in values]
    held: dict[str, Any] = {_FIELDS[found]: values if is_list else values[0]}
    return AttributeProto(name=key, type=found, doc_string=doc_string or None, **held)


def make_attribute_ref(
    name: str, attr_type: int, doc_string: str | None = None, *, ref_attr_name: str | None = None
) -> AttributeProto:
    """For a node in a function: one whose value is the function's `ref_attr_name`, or `name`."""
    reference = name if ref_attr_name is None else ref_attr_name
    if not reference:
        raise ValueError("the name of the attribute to refer to is empty")
    return AttributeProto(
        name=name, type=attr_type, doc_string=doc_string or None, ref_attr_name=reference
    )


def get_attribute_value(attr: AttributeProto) -> Any:
    """Strings come as bytes. None if it has neither type nor value."""
    if attr.ref_attr_name:
        raise ValueError(f"the attribute {attr.name!r} only refers to {attr.ref_attr_name!r}")
    field = _FIELDS.get(_core.attribute_type(attr))
    value = None if field is None else getattr(attr, field)
    return list(value) if isinstance(value, _core.Repeated) else value


def get_node_attr_value(node: NodeProto, attr_name: str) -> Any:
    named = [attribute for attribute in node.attribute if attribute.name == attr_name]
    if len(named) != 1:
        raise ValueError(f"the node has {len(named)} attributes named {attr_name!r}")
    return get_attribute_value(named[0])
