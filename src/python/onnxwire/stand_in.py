"""Making `import onnx` give onnxwire, so that tools which were written for onnx run on it.

python -m onnxwire.stand_in script.py [ARGUMENT...]
python -m onnxwire.stand_in -m module [ARGUMENT...]
"""

import importlib
import importlib.abc
import importlib.metadata
import importlib.util
import os
import runpy
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

import onnxwire
from onnxwire.version import version

__all__ = ["install"]

# onnx's private modules that tools import, and where their contents are here.
_PRIVATE = {
    "onnx._mapping": "onnxwire.mapping",
    "onnx.onnx_cpp2py_export": "onnxwire",
    "onnx.onnx_cpp2py_export.checker": "onnxwire.checker",
    "onnx.onnx_cpp2py_export.defs": "onnxwire.defs",
    "onnx.onnx_cpp2py_export.shape_inference": "onnxwire.shape_inference",
}


def _our_name(name: str) -> str:
    return _PRIVATE.get(name, "onnxwire" + name.removeprefix("onnx"))


def _import_on_use(name: str) -> ModuleType:
    if name.startswith("__") or not importlib.util.find_spec(f"onnx.{name}"):
        raise AttributeError(f"onnxwire's stand-in for onnx has no {name!r}")
    return importlib.import_module(f"onnx.{name}")


class _Distribution(importlib.metadata.Distribution):
    """For tools that ask which onnx is installed."""

    def read_text(self, filename: str) -> str | None:
        return f"Name: onnx\nVersion: {version}\n" if filename == "METADATA" else None

    def locate_file(self, path: Any) -> Any:
        return Path(onnxwire.__file__).parents[1] / path


class _Finder(importlib.metadata.DistributionFinder, importlib.abc.Loader):
    """Gives each module below `onnx` that of the same name below `onnxwire`."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_ours = name.startswith("onnx.") and importlib.util.find_spec(_our_name(name))
        return ModuleSpec(name, self) if is_ours else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(_our_name(module.__name__))

    def find_distributions(self, context: Any = None) -> Iterable[importlib.metadata.Distribution]:
        return [_Distribution()] if getattr(context, "name", None) == "onnx" else []


def install() -> None:
    """From now on `import onnx` gives onnxwire. Raises RuntimeError if it is too late for that."""
    present = sys.modules.get("onnx")
    if getattr(present, "load", None) is onnxwire.load:
        return
    if present is not None:
        raise RuntimeError(
            "onnx has already been imported, so onnxwire cannot stand in for it; call install() "
            "before any import that uses onnx, or run python -m onnxwire.stand_in script.py"
        )
    onnx = importlib.util.module_from_spec(ModuleSpec("onnx", None, is_package=True))
    vars(onnx).update({name: getattr(onnxwire, name) for name in onnxwire.__all__})
    vars(onnx).update(
        __all__=onnxwire.__all__,
        __doc__=onnxwire.__doc__,
        __file__=onnxwire.__file__,
        __version__=version,
        __getattr__=_import_on_use,
        IR_VERSION=onnxwire.onnx_pb.IR_VERSION,
        ONNX_ML=True,
    )
    sys.modules["onnx"] = onnx
    sys.meta_path.insert(0, _Finder())


def _main() -> None:
    words = sys.argv[1:]
    if words[:1] in ([], ["-h"], ["--help"]) or words == ["-m"]:
        print(__doc__, file=sys.stdout if words[:1] in (["-h"], ["--help"]) else sys.stderr)
        sys.exit(0 if words[:1] in (["-h"], ["--help"]) else 2)
    install()
    if words[0] == "-m":
        sys.argv = words[1:]
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
    elif os.path.exists(words[0]):
        sys.argv = words
        sys.path[0] = os.path.dirname(os.path.realpath(words[0]))
        runpy.run_path(words[0], run_name="__main__")
    else:
        sys.exit(f"onnxwire.stand_in: there is no script {words[0]!r}")


if __name__ == "__main__":
    _main()
