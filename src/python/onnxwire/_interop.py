"""Passing messages to and from the onnx package."""

import functools
import importlib
import inspect
import operator
from collections.abc import Callable, Iterable
from typing import Any

from onnxwire import _schema  # noqa: F401  It makes the classes.
from onnxwire._message import CLASSES, Message

_CLASS_NAMED = {descriptor.full_name: kind for descriptor, kind in CLASSES.items()}
_PLAIN = (str, int, float, bytes, type(None), Message)


def _is_foreign(value: object) -> bool:
    if isinstance(value, _PLAIN):
        return False
    descriptor = getattr(type(value), "DESCRIPTOR", None)
    return getattr(descriptor, "full_name", None) in _CLASS_NAMED


def as_ours(value: Any) -> Any:
    """Converts one of onnx's messages, or a list that starts with one. Anything else stays."""
    if _is_foreign(value):
        return from_onnx(value)
    if type(value) in (list, tuple) and value and _is_foreign(value[0]):
        return [as_ours(each) for each in value]
    return value


def _copy_fields(target: Any, source: Any, copy_message: Callable[[Any, Any], None]) -> None:
    for field, value in source.ListFields():
        is_repeated = hasattr(value, "extend")
        if field.message_type is not None and is_repeated:
            for element in value:
                copy_message(getattr(target, field.name).add(), element)
        elif field.message_type is not None:
            getattr(target, field.name).SetInParent()
            copy_message(getattr(target, field.name), value)
        elif is_repeated:
            getattr(target, field.name).extend(value)
        else:
            setattr(target, field.name, value)


def _fill_ours(target: Any, source: Any) -> None:
    """It goes down to each tensor, so that no more than one is in memory twice."""
    unknown = importlib.import_module("google.protobuf.unknown_fields").UnknownFieldSet(source)
    name = source.DESCRIPTOR.name
    if name == "NodeProto":
        holds_weights = any(each.HasField("t") or each.HasField("g") for each in source.attribute)
    else:
        holds_weights = name not in ("ValueInfoProto", "StringStringEntryProto")
    if holds_weights and not len(unknown):
        _copy_fields(target, source, _fill_ours)
    else:
        target.MergeFromString(source.SerializeToString())


def from_onnx(message: Any) -> Any:
    """A copy of a message of the onnx package, of any size, as one of ours."""
    if isinstance(message, Message):
        return message.__copy__()
    if not _is_foreign(message):
        raise TypeError(f"expected a message of the onnx package, not {type(message).__name__}")
    ours = _CLASS_NAMED[message.DESCRIPTOR.full_name]()
    _fill_ours(ours, message)
    return ours


def _fill_theirs(target: Any, source: Message) -> None:
    largest_whole = 1 << 20
    if source.ByteSize() <= largest_whole:
        target.MergeFromString(source.SerializeToString())
        return
    _copy_fields(target, source, _fill_theirs)
    unknown = source.__copy__()
    for field in source.DESCRIPTOR.fields:
        unknown.ClearField(field.name)
    target.MergeFromString(unknown.SerializeToString())


def to_onnx(message: Message) -> Any:
    """A copy of one of our messages, of any size, as one of the onnx package."""
    if not isinstance(message, Message):
        raise TypeError(f"expected a message of onnxwire, not {type(message).__name__}")
    theirs = operator.attrgetter(message._type_name)(importlib.import_module("onnx"))()
    _fill_theirs(theirs, message)
    return theirs


def overwrite(theirs: Any, ours: Message) -> None:
    theirs.Clear()
    _fill_theirs(theirs, ours)


def _first_parameter_of(function: Callable[..., Any]) -> str:
    """The only compiled function that edits calls it `proto`."""
    return function.__code__.co_varnames[0] if inspect.isfunction(function) else "proto"


def taking_onnx(function: Callable[..., Any], edits_first: bool = False) -> Callable[..., Any]:
    """The function, for onnx's messages too. `edits_first` passes its edits on to the original."""

    @functools.wraps(function)
    def converting(*arguments: Any, **keywords: Any) -> Any:
        ours = [as_ours(each) for each in arguments]
        named = {name: as_ours(each) for name, each in keywords.items()}
        result = function(*ours, **named)
        if edits_first:
            first = "" if arguments else _first_parameter_of(function)
            given, edited = (keywords[first], named[first]) if first else (arguments[0], ours[0])
            if given is not edited:
                overwrite(given, edited)
        return result

    return converting


def take_onnx(module: dict[str, Any], editing: Iterable[str] = (), but: Iterable[str] = ()) -> None:
    """Applies `taking_onnx` to each function in `__all__`, given the module's `globals()`."""
    editing = set(editing)
    for name in set(module["__all__"]).difference(but):
        if callable(module[name]) and not isinstance(module[name], type):
            module[name] = taking_onnx(module[name], name in editing)
