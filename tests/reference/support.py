"""What the comparisons with the reference implementations share."""

import json
import os
import subprocess
import unittest
from pathlib import Path

import onnx

BUILD = Path(os.environ["ONNXWIRE_BUILD"])
REFERENCE = Path(os.environ["ONNXWIRE_REFERENCE"])
COMMAND = BUILD / "src" / "onnxwire"
CORPUS_DRIVER = BUILD / "tests" / "reference" / "corpus_driver"
ONNX_PACKAGE = Path(onnx.__file__).parent
TEST_DATA = ONNX_PACKAGE / "backend" / "test" / "data"


def onnx_test_models() -> list[Path]:
    models = sorted(TEST_DATA.rglob("*.onnx"))
    assert len(models) == 1914, "expected the test data of onnx 1.22"
    return models


def extra_models(pattern: str = "*.onnx") -> list[Path]:
    """Real models to compare on too: those in the folder that ONNXWIRE_MODELS names, if any."""
    folder = os.environ.get("ONNXWIRE_MODELS")
    assert not folder or Path(folder).is_dir(), f"ONNXWIRE_MODELS names no folder: {folder}"
    return sorted(Path(folder).glob(pattern)) if folder else []


def extra_models_or_skip(pattern: str) -> list[Path]:
    """For a test that has no other input."""
    models = extra_models(pattern)
    if not models:
        raise unittest.SkipTest(f"ONNXWIRE_MODELS names no folder that has {pattern}")
    return models


def run(*arguments: object, stdin: bytes | None = None, status: int = 0) -> bytes:
    """Runs a program, checks its exit status, and returns its standard output."""
    words = [str(argument) for argument in arguments]
    done = subprocess.run(words, input=stdin, capture_output=True, check=False)
    assert done.returncode == status, (words, done.returncode, done.stderr, done.stdout[:2000])
    return done.stdout


def drive(mode: str, files: list[tuple[str, Path]]) -> list:
    """What corpus_driver reports for each pair of a message type's name and a file."""
    lines = "".join(f"{name} {path}\n" for name, path in files).encode()
    reports = [json.loads(line) for line in run(CORPUS_DRIVER, mode, stdin=lines).splitlines()]
    assert len(reports) == len(files)
    return reports


def onnxruntime_digests(models: list[Path]) -> list[str]:
    """For each model, a digest of its outputs in ONNX Runtime, or why it was refused."""
    script = Path(__file__).with_name("digest_in_onnxruntime.py")
    return json.loads(run(REFERENCE / "runtime" / "bin" / "python", script, *models))
