"""A class for each type of message, and the enums, all made from the library's tables."""

from typing import Any

from onnxwire import _core, _repeated  # noqa: F401  The lists need their class too.
from onnxwire._descriptors import Descriptor, EnumType, FieldDescriptor
from onnxwire._message import CLASSES, Message, TensorMessage

__all__: list[str] = []


def _define(name: str, value: object) -> None:
    """Puts "Outer.Inner" in its class, and any other name in this module."""
    outer, _, inner = name.rpartition(".")
    if outer:
        setattr(globals()[outer], inner, value)
    else:
        globals()[name] = value
        __all__.append(name)


def _define_messages() -> None:
    types = _core.message_types()
    descriptors = {name: Descriptor(name.rpartition(".")[2], f"onnx.{name}") for name in types}
    for name, rows in types.items():
        descriptor = descriptors[name]
        members: dict[str, Any] = {
            "__module__": "onnxwire",
            "__qualname__": name,
            "__slots__": (),
            "_type_name": name,
            "DESCRIPTOR": descriptor,
        }
        for field, number, is_repeated, held in rows:
            described = FieldDescriptor(field, number, is_repeated, descriptors.get(held))
            descriptor.fields_by_name[field] = described
            members[field] = property(*_core.accessors(name, field), doc="")
        base = TensorMessage if name == "TensorProto" else Message
        CLASSES[descriptor] = type(descriptor.name, (base,), members)
        _core.use_class(name, CLASSES[descriptor])
        _define(name, CLASSES[descriptor])


def _define_enums() -> None:
    for name, numbers in _core.enum_types().items():
        outer, dot, own = name.rpartition(".")
        members = {**numbers, "_numbers": numbers, "__module__": "onnxwire", "__qualname__": name}
        _define(name, EnumType(own, (int,), members))
        for constant, number in numbers.items():
            if not constant.startswith("_"):
                _define(outer + dot + constant, number)


_define_messages()
_define_enums()
