"""The base of an evaluator's operators, by name alone."""

from onnxwire.reference import ReferenceEvaluator

__all__ = ["OpRun"]


class OpRun(ReferenceEvaluator):
    """It can be derived from, and making one says that there is no evaluator."""
