"""Which operators there are."""

from onnxwire import _core

__all__ = ["ONNX_DOMAIN", "ONNX_ML_DOMAIN", "has", "onnx_opset_version"]

ONNX_DOMAIN = ""
ONNX_ML_DOMAIN = "ai.onnx.ml"


def has(op_type: str, domain: str = ONNX_DOMAIN) -> bool:
    """Whether any opset of the domain has the operator."""
    return _core.has_operator(domain, op_type)


def onnx_opset_version() -> int:
    """The opset that `helper.make_model` imports by default."""
    return _core.default_model().opset_import[0].version
