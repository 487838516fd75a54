"""Runs onnx's installed helper_test.py and numpy_helper_test.py, unedited, on onnxwire.

It prints a line for each test that fails, with the exception, and then the counts.
"""

import collections
import importlib.util
import shutil
import sys
import tempfile
import types
from pathlib import Path

import onnxwire
import pytest


class Missing(types.ModuleType):
    """Lets a test file import what onnxwire lacks, so that only the tests that use it fail."""

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)

        def fail(*arguments, **keywords):
            raise NotImplementedError(f"onnxwire has no {self.__name__}.{name}")

        return fail


class Tally:
    def __init__(self):
        self.counts = collections.Counter()

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or report.failed:
            self.counts[Path(report.fspath).name, report.outcome] += 1
        if report.failed:
            reason = report.longrepr.reprcrash.message.splitlines()[0]
            print(f"FAILED {report.nodeid.partition('::')[2]}: {reason}", file=sys.__stderr__)


def main():
    folder = Path(importlib.util.find_spec("onnx").origin).parent / "test"
    sys.modules["onnx"] = onnxwire
    for name in ("checker", "defs", "helper", "numpy_helper"):
        sys.modules[f"onnx.{name}"] = getattr(onnxwire, name)
    for name in ("onnx.reference", "onnx.reference.op_run"):
        sys.modules[name] = Missing(name)
    onnxwire.reference = sys.modules["onnx.reference"]
    onnxwire.numpy_helper.__getattr__ = Missing("numpy_helper").__getattr__

    tally = Tally()
    with tempfile.TemporaryDirectory() as scratch:
        files = [
            shutil.copy(folder / f"{name}_test.py", scratch) for name in ("helper", "numpy_helper")
        ]
        pytest.main(
            ["-p", "no:terminal", "-p", "no:cacheprovider", "--capture=sys", *files], [tally]
        )
    for (file, outcome), count in sorted(tally.counts.items()):
        print(f"{file}: {count} {outcome}")


if __name__ == "__main__":
    main()
