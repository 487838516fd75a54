"""Every class of message, and the enums. onnx spreads them over this module and its kin."""

from onnxwire import _core
from onnxwire._schema import *  # noqa: F403

# Tools write it into their models, and runtimes refuse the newer one that the schema has.
IR_VERSION = _core.default_model().ir_version  # type: ignore[assignment, misc]
