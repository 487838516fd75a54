"""A model as a graph of values, nodes and scopes, for passes of your own.

An edit or a commit that is refused raises ValueError. Using an editor that is closed, or whose
model was edited by other means, raises RuntimeError.
"""

from collections.abc import Callable
from typing import Self

from onnxwire import _core
from onnxwire._core import GraphIndex, GraphNode, GraphScope, GraphUse, GraphValue
from onnxwire._interop import as_ours, overwrite, taking_onnx
from onnxwire._schema import ModelProto, ValueInfoProto

__all__ = ["GraphEditor", "GraphIndex", "GraphNode", "GraphScope", "GraphUse", "GraphValue"]


class GraphEditor(_core.GraphEditor):
    """An index that follows its own edits. The model changes only in the commit.

    A `with` block commits at its end, and drops the edits if it raises.
    """

    def __init__(self, model: ModelProto) -> None:
        self._given, self._edited = model, as_ours(model)
        super().__init__(self._edited)

    def commit(self) -> None:
        super().commit()
        if self._given is not self._edited:
            overwrite(self._given, self._edited)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, exception_type: object, *details: object) -> None:
        try:
            if exception_type is None and not self._is_closed():
                self.commit()
        finally:
            self._close()

    def replace_uses(
        self, old: GraphValue, new: GraphValue, stays: Callable[[GraphUse], object] | None = None
    ) -> None:
        """Makes all that reads `old` read `new`, but for the uses that `stays` picks."""
        self._replace_uses(old, new, [] if stays is None else list(filter(stays, old.uses)))

    def add_input(self, value: GraphValue, declaration: ValueInfoProto | None = None) -> None:
        """Makes it the main graph's last input. By default its type is `type_of(value)`."""
        self._add_input(value, declaration or self._declaration_of(value))

    def add_output(self, value: GraphValue, declaration: ValueInfoProto | None = None) -> None:
        """Makes it the main graph's last output. By default its type is `type_of(value)`."""
        self._add_output(value, declaration or self._declaration_of(value))

    def _declaration_of(self, value: GraphValue) -> ValueInfoProto:
        known = self.type_of(value)
        if known is None:
            raise ValueError(f"the type of {value.name!r} is unknown, so give a declaration")
        return ValueInfoProto(type=known)


_ADDING = ("add_constant", "add_input", "add_node", "add_node_before", "add_output")
for _name in (*_ADDING, "declare", "set_constant"):
    setattr(GraphEditor, _name, taking_onnx(getattr(GraphEditor, _name)))
