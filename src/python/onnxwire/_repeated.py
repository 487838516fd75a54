"""Repeated fields as sequences."""

import operator
import sys
from collections.abc import Callable, Iterable, Iterator, MutableSequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar, overload

from onnxwire import _core

T = TypeVar("T")


# An extension's class can have no second base, so at run time it is only registered as a sequence.
if TYPE_CHECKING:

    class _Repeated(_core.Repeated[T], MutableSequence[T]): ...
else:
    _Repeated = _core.Repeated


class RepeatedField(_Repeated[T]):
    """A live view of a repeated field. A message that is put in is copied.

    An edit that fails changes nothing. A message that is removed stays usable.
    """

    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]

    def add(self, **fields: Any) -> T:
        """Appends a message with these fields, and returns it."""
        element_class = self._element_class()
        return self._add(element_class(**fields) if fields else None)

    def extend(self, values: Iterable[T]) -> None:
        self._splice(sys.maxsize, sys.maxsize, tuple(values))

    def MergeFrom(self, other: Iterable[T]) -> None:
        self.extend(other)

    def insert(self, index: SupportsIndex, value: T) -> None:
        position = slice(index, None).indices(len(self))[0]
        self._splice(position, position, (value,))

    @overload
    def __setitem__(self, key: SupportsIndex, value: T) -> None: ...
    @overload
    def __setitem__(self, key: slice, value: Iterable[T]) -> None: ...
    def __setitem__(self, key: SupportsIndex | slice, value: Any) -> None:
        if not isinstance(key, slice):
            return self._replace(key, value)
        values = tuple(value)
        positions = range(len(self))[key]
        if positions.step == 1:
            return self._splice(positions.start, positions.stop, values)
        order = list(range(len(self)))
        order[key] = range(len(order), len(order) + len(values))
        self.extend(values)
        self._select(order)

    def __delitem__(self, key: SupportsIndex | slice) -> None:
        positions = range(len(self))[key]
        if isinstance(positions, int):
            self._splice(positions, positions + 1, ())
        elif positions.step == 1:
            self._splice(positions.start, positions.stop, ())
        else:
            self._select([position for position in range(len(self)) if position not in positions])

    def pop(self, index: SupportsIndex = -1) -> T:
        value = self[index]
        del self[index]
        return value

    def remove(self, value: T) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        if self:
            del self[:]

    def reverse(self) -> None:
        self._select(range(len(self))[::-1])

    def sort(self, *, key: Callable[[T], Any] | None = None, reverse: bool = False) -> None:
        """No message is copied, so those that you hold are still the field's own."""
        keys: list[Any] = list(self if key is None else map(key, self))
        if len(keys) != len(self):
            raise ValueError("the list changed while it was being sorted")
        if keys:
            self._select(sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse))

    def index(self, value: T, start: int = 0, stop: int = sys.maxsize) -> int:
        for position in range(len(self))[start:stop]:
            if self[position] == value:
                return position
        raise ValueError("the value is not in the list")

    def count(self, value: T) -> int:
        return operator.countOf(self, value)

    def __contains__(self, value: object) -> bool:
        return any(element == value for element in self)

    def __reversed__(self) -> Iterator[T]:
        return reversed(list(self))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, RepeatedField | list):
            return list(self) == list(other)
        return NotImplemented

    def __copy__(self) -> list[T]:
        return list(self)

    def __deepcopy__(self, memo: object = None) -> list[T]:
        return deepcopy(list(self))

    def __repr__(self) -> str:
        return repr(list(self))


MutableSequence.register(RepeatedField)
_core.use_list_class(RepeatedField)
