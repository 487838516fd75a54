"""What all messages have in common."""

import os
from typing import Any, ClassVar, Self

from onnxwire import _core
from onnxwire._descriptors import Descriptor, FieldDescriptor

BytesLike = bytes | bytearray | memoryview

_READING = _core.Reading()
_WRITING = _core.Writing()
_DLPACK_CPU = (1, 0)


class Message(_core.Message):
    """The base of ModelProto, NodeProto and the rest."""

    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]

    DESCRIPTOR: ClassVar[Descriptor]
    _type_name: ClassVar[str]

    def __init__(self, **fields: Any) -> None:
        """Sets the fields that are not None. A dict may stand for a message."""
        super().__init__(self._type_name)
        for name, value in fields.items():
            field = self.DESCRIPTOR.fields_by_name.get(name)
            if field is None:
                raise ValueError(f"{self._type_name} has no field {name!r}")
            if value is not None:
                self._fill(field, value)

    def _fill(self, field: FieldDescriptor, value: Any) -> None:
        def as_message(given: Any) -> Any:
            if field.message_type is None or not isinstance(given, dict):
                return given
            return CLASSES[field.message_type](**given)

        if field.is_repeated:
            items = value if field.message_type is None else map(as_message, value)
            getattr(self, field.name).extend(items)
        elif field.message_type is not None:
            getattr(self, field.name).CopyFrom(as_message(value))
        else:
            setattr(self, field.name, value)

    @classmethod
    def FromString(cls, serialized: BytesLike) -> Self:
        message = cls()
        message.ParseFromString(serialized)
        return message

    def ParseFromString(self, serialized: BytesLike) -> int:
        """Returns the number of bytes. If they are refused, nothing changes."""
        self._clear_and_merge_from(self._parsed(serialized))
        return memoryview(serialized).nbytes

    def MergeFromString(self, serialized: BytesLike) -> int:
        self.MergeFrom(self._parsed(serialized))
        return memoryview(serialized).nbytes

    def _parsed(self, serialized: BytesLike) -> Any:
        return _core.parse(self._type_name, serialized, "protobuf", _READING)

    def SerializeToString(self, *, deterministic: bool | None = None) -> bytes:
        """The bytes that protobuf writes. They are always deterministic."""
        return _core.serialize(self, "protobuf", _WRITING)

    def IsInitialized(self) -> bool:
        """ONNX has no required fields."""
        return True

    def ByteSize(self) -> int:
        return _core.serialized_size(self)

    def ListFields(self) -> list[tuple[FieldDescriptor, Any]]:
        """The fields that are set or have elements, with their values."""
        return [
            (field, getattr(self, field.name))
            for field in self.DESCRIPTOR.fields
            if self._size_of(field.name)
        ]

    def __copy__(self) -> Self:
        """A deep copy, which shares the weights."""
        copy = type(self)()
        copy.CopyFrom(self)
        return copy

    def __deepcopy__(self, memo: object = None) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (type(self), self.SerializeToString(), _core.common_data_folder(self))

    def __str__(self) -> str:
        return _core.describe(self, None).decode()

    def __repr__(self) -> str:
        """As `str`, but with only the start of long data."""
        return _core.describe(self, 32).decode()


def _unpickled(kind: type[Message], serialized: bytes, folder: bytes) -> Any:
    """Its references lead into the folder that they did, if this machine has that."""
    known = folder if os.path.isdir(folder) else b""
    reading = _core.Reading(base_folder=known, folder_is_implied=True)
    return _core.parse(kind._type_name, serialized, "protobuf", reading)


class TensorMessage(Message):
    """What TensorProto has beside its fields."""

    __slots__ = ()

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Lends the elements, read-only unless `copy` is true."""
        if stream is not None or dl_device not in (None, _DLPACK_CPU):
            raise BufferError("a tensor is on the CPU, and has no stream")
        if max_version is not None and max_version[0] >= 1:
            return _core.lend(self, True, copy)
        if copy is False:
            raise BufferError("before version 1, DLPack cannot say that an array is read-only")
        return _core.lend(self, False, True)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_CPU


CLASSES: dict[Descriptor, type[Message]] = {}
