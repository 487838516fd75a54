"""onnx's evaluator by name alone, so that tools which import it can start."""

from typing import Any, NoReturn

__all__ = ["ReferenceEvaluator"]


def _refuse(*arguments: Any, **keywords: Any) -> NoReturn:
    raise NotImplementedError(
        "onnxwire has no evaluator; run the model with onnxwire.inference_session"
    )


class ReferenceEvaluator:
    def __new__(cls, *arguments: Any, **keywords: Any) -> NoReturn:
        _refuse()
