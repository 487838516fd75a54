"""Runs onnx's installed tests, unedited, on the stand-in: onnx_own_tests.py FILE...

It prints a line for each test that fails, with the exception, and then the counts.
"""

import collections
import importlib.util
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from onnxwire import external_data_helper, numpy_helper, stand_in
from onnxwire.reference import op_run


def missing(name):
    """Lets a test file import what onnxwire lacks, so that only the tests that use it fail."""
    if name.startswith("__"):
        raise AttributeError(name)

    def fail(*arguments, **keywords):
        raise NotImplementedError(f"onnxwire has no {name}")

    return fail


class Tally:
    def __init__(self):
        self.counts = collections.Counter()

    def pytest_collectreport(self, report):
        if report.failed:
            print(
                f"FAILED {report.nodeid}: {str(report.longrepr).splitlines()[-1]}",
                file=sys.__stderr__,
            )

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or report.failed:
            self.counts[Path(report.fspath).name, report.outcome] += 1
        if report.failed:
            reason = report.longrepr.reprcrash.message.partition("\n")[0]
            print(f"FAILED {report.nodeid}: {reason}", file=sys.__stderr__)


def main():
    folder = Path(importlib.util.find_spec("onnx").origin).parent / "test"
    stand_in.install()
    for module in (external_data_helper, numpy_helper, op_run):
        module.__getattr__ = missing
    tally = Tally()
    with tempfile.TemporaryDirectory() as scratch:
        files = [shutil.copy(folder / name, scratch) for name in sys.argv[1:]]
        options = ["-p", "no:terminal", "-p", "no:cacheprovider", "--capture=sys"]
        pytest.main([*options, "--continue-on-collection-errors", *files], [tally])
    for (file, outcome), count in sorted(tally.counts.items()):
        print(f"{file}: {count} {outcome}")


if __name__ == "__main__":
    main()
