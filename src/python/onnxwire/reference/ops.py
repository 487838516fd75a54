"""The evaluator's operators, by name alone."""

from typing import Any, NoReturn

from onnxwire.reference import ReferenceEvaluator

__all__ = ["load_op"]


def load_op(domain: str, op_type: str, *arguments: Any, **keywords: Any) -> NoReturn:
    """Says that there is no evaluator."""
    ReferenceEvaluator()
