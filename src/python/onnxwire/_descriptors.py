"""The schema as data, in the small part of protobuf's form that scripts use."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, eq=False)
class FieldDescriptor:
    name: str
    number: int
    is_repeated: bool
    message_type: "Descriptor | None"


@dataclass(frozen=True, eq=False)
class Descriptor:
    """A type of message. Its fields are in the order of their numbers."""

    name: str
    full_name: str
    fields_by_name: dict[str, FieldDescriptor] = field(default_factory=dict, repr=False)

    @property
    def fields(self) -> list[FieldDescriptor]:
        return list(self.fields_by_name.values())


@dataclass(frozen=True)
class EnumValueDescriptor:
    name: str
    number: int


class EnumDescriptor:
    def __init__(self, name: str, numbers: dict[str, int]) -> None:
        self.name = name
        self.values = [EnumValueDescriptor(*each) for each in numbers.items()]
        self.values_by_name = {value.name: value for value in self.values}
        self.values_by_number = {value.number: value for value in self.values}


class EnumType(type):
    """The kind of class that `TensorProto.DataType` is. Its values are plain integers."""

    _numbers: dict[str, int]

    @property
    def DESCRIPTOR(cls) -> EnumDescriptor:
        return EnumDescriptor(cls.__name__, cls._numbers)

    def Name(cls, number: int) -> str:
        for name, known in cls._numbers.items():
            if known == number:
                return name
        raise ValueError(f"{cls.__name__} has no value {number!r}")

    def Value(cls, name: str) -> Any:
        if name not in cls._numbers:
            raise ValueError(f"{cls.__name__} has no value named {name!r}")
        return cls._numbers[name]

    def keys(cls) -> list[str]:
        return list(cls._numbers)

    def values(cls) -> list[int]:
        return list(cls._numbers.values())

    def items(cls) -> list[tuple[str, int]]:
        return list(cls._numbers.items())
