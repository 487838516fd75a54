"""Replacing the calls of a model's functions by their bodies."""

from collections.abc import Iterable

from onnxwire import _files, edit
from onnxwire._core import ValidationError
from onnxwire._graphs import nodes_below
from onnxwire._interop import take_onnx
from onnxwire._schema import FunctionProto, ModelProto

__all__ = ["inline_local_functions", "inline_selected_functions"]


def inline_local_functions(model: ModelProto, convert_version: bool = False) -> ModelProto:
    """A copy, as by `edit.inline_functions`, which always converts a body of another opset."""
    return inline_selected_functions(model, [], exclude=True)


def inline_selected_functions(
    model: ModelProto,
    function_ids: Iterable[tuple[str, str]],
    exclude: bool = False,
    inline_schema_functions: bool = False,
) -> ModelProto:
    """The same for those of this domain and name, or with `exclude` for the others.

    One that is chosen stays if a function that was not chosen calls it.
    """
    if inline_schema_functions:
        raise NotImplementedError("onnxwire has no bodies for the standard operators")
    named = {(domain, name) for domain, name in function_ids}
    inlined = _files.as_model(model).__copy__()
    functions = list(inlined.functions)

    def is_chosen(function: FunctionProto) -> bool:
        return ((function.domain, function.name) in named) != bool(exclude)

    inlined.functions[:] = filter(is_chosen, functions)
    imports = [each.__copy__() for each in inlined.opset_import]
    try:
        edit.inline_functions(inlined)
    except ValueError as error:
        raise ValidationError(str(error)) from None

    staying = [function for function in functions if not is_chosen(function)]
    unused = {
        (each.domain, each.name, each.overload): each for each in filter(is_chosen, functions)
    }
    for function in staying:
        called = ((node.domain, node.op_type, node.overload) for node in nodes_below(function))
        staying += [unused.pop(key) for key in called if key in unused]
    inlined.functions[:] = staying
    present = {each.domain for each in inlined.opset_import}
    needed = {function.domain for function in staying} - present
    inlined.opset_import.extend(each for each in imports if each.domain in needed)
    return inlined


take_onnx(globals())
