"""The evaluator's operators, by name alone."""

from onnxwire.reference import _refuse

__all__ = ["load_op"]

load_op = _refuse
