"""Making types, and the values that have them."""

from collections.abc import Iterable, Sequence
from typing import SupportsIndex

from onnxwire._schema import TensorShapeProto, TypeProto, ValueInfoProto

# Sizes, names, and None for unknown sizes. None for the whole is an unknown rank.
Shape = Iterable[SupportsIndex | str | None] | None
Denotations = Sequence[str] | None


def _shape_of(shape: Shape, denotations: Denotations) -> TensorShapeProto | None:
    if shape is None:
        return None
    sizes = list(shape)
    if denotations and len(denotations) != len(sizes):
        raise ValueError(f"there are {len(denotations)} denotations for {len(sizes)} dimensions")
    made = TensorShapeProto()
    for axis, size in enumerate(sizes):
        dim = made.dim.add()
        if isinstance(size, str):
            dim.dim_param = size
        elif isinstance(size, SupportsIndex):
            dim.dim_value = size.__index__()
        elif size is not None:
            raise ValueError(f"a dimension must be an integer, a name or None, not {size!r}")
        if denotations:
            dim.denotation = denotations[axis]
    return made


def make_tensor_type_proto(
    elem_type: int, shape: Shape, shape_denotation: Denotations = None
) -> TypeProto:
    dims = _shape_of(shape, shape_denotation)
    return TypeProto(tensor_type=TypeProto.Tensor(elem_type=elem_type, shape=dims))


def make_sparse_tensor_type_proto(
    elem_type: int, shape: Shape, shape_denotation: Denotations = None
) -> TypeProto:
    dims = _shape_of(shape, shape_denotation)
    return TypeProto(sparse_tensor_type=TypeProto.SparseTensor(elem_type=elem_type, shape=dims))


def make_sequence_type_proto(inner_type_proto: TypeProto) -> TypeProto:
    return TypeProto(sequence_type=TypeProto.Sequence(elem_type=inner_type_proto))


def make_optional_type_proto(inner_type_proto: TypeProto) -> TypeProto:
    return TypeProto(optional_type=TypeProto.Optional(elem_type=inner_type_proto))


def make_map_type_proto(key_type: int, value_type: TypeProto) -> TypeProto:
    return TypeProto(map_type=TypeProto.Map(key_type=key_type, value_type=value_type))


def make_value_info(name: str, type_proto: TypeProto, doc_string: str = "") -> ValueInfoProto:
    return ValueInfoProto(name=name, type=type_proto, doc_string=doc_string or None)


def make_empty_tensor_value_info(name: str) -> ValueInfoProto:
    return ValueInfoProto(name=name)


def make_tensor_value_info(
    name: str,
    elem_type: int,
    shape: Shape,
    doc_string: str = "",
    shape_denotation: Denotations = None,
) -> ValueInfoProto:
    declared = make_tensor_type_proto(elem_type, shape, shape_denotation)
    return make_value_info(name, declared, doc_string)


def make_sparse_tensor_value_info(
    name: str,
    elem_type: int,
    shape: Shape,
    doc_string: str = "",
    shape_denotation: Denotations = None,
) -> ValueInfoProto:
    declared = make_sparse_tensor_type_proto(elem_type, shape, shape_denotation)
    return make_value_info(name, declared, doc_string)


def make_tensor_sequence_value_info(
    name: str,
    elem_type: int,
    shape: Shape,
    doc_string: str = "",
    elem_shape_denotation: Denotations = None,
) -> ValueInfoProto:
    element = make_tensor_type_proto(elem_type, shape, elem_shape_denotation)
    return make_value_info(name, make_sequence_type_proto(element), doc_string)
