"""The schema as data, in the small part of protobuf's form that scripts use."""

from dataclasses import dataclass, field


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


class EnumType:
    """Such as `TensorProto.DataType`. Its values are plain integers."""

    def __init__(self, name: str, numbers: dict[str, int]) -> None:
        self._name = name
        self._numbers = numbers

    def Name(self, number: int) -> str:
        for name, known in self._numbers.items():
            if known == number:
                return name
        raise ValueError(f"{self._name} has no value {number!r}")

    def Value(self, name: str) -> int:
        if name not in self._numbers:
            raise ValueError(f"{self._name} has no value named {name!r}")
        return self._numbers[name]

    def keys(self) -> list[str]:
        return list(self._numbers)

    def values(self) -> list[int]:
        return list(self._numbers.values())

    def items(self) -> list[tuple[str, int]]:
        return list(self._numbers.items())

    def __getattr__(self, name: str) -> int:
        numbers: dict[str, int] = vars(self).get("_numbers", {})
        if name not in numbers:
            raise AttributeError(name)
        return numbers[name]
