"""`check` against onnx's checker and ONNX Runtime, on models whose structure has been changed.

What both refuse is an error, what only the runtime refuses is at least a warning, and what it runs
is at most a warning. The exceptions are those that docs/checking.md states.
"""

import json
import random
import re
import subprocess
import tempfile
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import onnx
from faults import faulty_models
from mutants import DATA, DATA_FILE, SOUND, mutants_of
from support import COMMAND, REFERENCE, onnx_test_models

CRASHED = "crashed"

# Refusals that take knowing an operator: its signature, its types and shapes, or its kernel.
NEEDS_OPERATOR = re.compile(
    r"No Op registered|is not a registered function/op|Could not find an implementation"
    r"|with schema\(|marked single|Too many inputs for op|_M_range_check"
    r"|Unrecognized attribute|Required attribute|Mismatched attribute type"
    r"|Op \(\w+\) \[\w+InferenceError\]|\(op_type:|Type Error: Type |is not compatible with the"
    r"|providers/cpu/|Non-zero status code returned while running|bad_alloc"
    r"|PrepareCompute|number of dimensions must be within"
)
IN_FUNCTION = re.compile(r"Op \([FG]\) \[|local:[FG]\(-1\)")

# What depends on the release of the runtime, or on what is registered with it.
NEWER_IR = re.compile(r"Unsupported model IR version")
UP_TO_THE_RUNTIME = re.compile(
    r"IR version: 14,|Opset 2[78] is under|domain com.ms.internal.nhwc is till"
    r"|MLDataType for: opaque|do not support dims higher than 2"
)

# Errors in models that the runtime runs: a tensor that it never reads, and a function that uses a
# value of its caller's.
UNREADABLE_TENSOR = re.compile(r"(sparse |unnamed )?tensor\b(?!.*(also has|indices are|twice))")


def is_excused(finding: dict) -> bool:
    in_function = finding["field_path"].startswith("functions")
    message = finding["message"]
    return bool(UNREADABLE_TENSOR.match(message)) or (in_function and "is undefined" in message)


def verdicts(environment: str, paths: list[Path]) -> list[str]:
    """One process judges them all, unless a model crashes it."""
    python = REFERENCE / environment / "bin" / "python"
    reasons: list[str] = []
    while len(reasons) < len(paths):
        lines = "".join(f"{path}\n" for path in paths[len(reasons) :]).encode()
        command = [python, Path(__file__).with_name("judge.py"), environment]
        done = subprocess.run(command, input=lines, capture_output=True, check=False)
        assert done.returncode <= 0, done.stderr
        reasons += map(json.loads, done.stdout.splitlines())
        reasons += [CRASHED] * (done.returncode < 0)
    return reasons


def our_findings(path: Path) -> list[dict]:
    done = subprocess.run([COMMAND, "check", "--json", path], capture_output=True, check=False)
    assert done.returncode in (0, 1), (path, done.returncode, done.stderr)
    return json.loads(done.stdout)["findings"]


def least_severity(checker: str, runtime: str) -> str:
    """What `check` owes a model that the runtime refuses."""
    checker_sees_structure = checker and not NEEDS_OPERATOR.search(checker)
    if UP_TO_THE_RUNTIME.search(runtime):
        return "none"
    if runtime == CRASHED or NEEDS_OPERATOR.search(runtime):
        # The runtime finds most faults of a function only as it infers the types of a call.
        hidden = runtime == CRASHED or IN_FUNCTION.search(runtime)
        return "error" if checker_sees_structure and hidden else "none"
    return "error" if checker_sees_structure and not NEWER_IR.search(runtime) else "warning"


def disagreement(checker: str, runtime: str, findings: list[dict]) -> str | None:
    errors = [finding for finding in findings if finding["severity"] == "error"]
    if not runtime:
        return None if all(map(is_excused, errors)) else "an error, but it runs"
    owed = least_severity(checker, runtime)
    if owed == "error" and not errors:
        return "no error"
    return "no finding" if owed == "warning" and not findings else None


class CheckTest(unittest.TestCase):
    def judge(self, models: dict[str, bytes]) -> dict[str, tuple[str, str, list[dict]]]:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / DATA_FILE).write_bytes(DATA)
        paths = [folder / f"{number}.onnx" for number in range(len(models))]
        for path, data in zip(paths, models.values(), strict=True):
            path.write_bytes(data)
        with ThreadPoolExecutor() as pool:
            theirs = [pool.submit(verdicts, name, paths) for name in ("onnx", "runtime")]
            ours = list(map(our_findings, paths))
            rows = zip(theirs[0].result(), theirs[1].result(), ours, strict=True)
        return dict(zip(models, rows, strict=True))

    def assert_agreement(self, models: dict[str, bytes]) -> None:
        rows = self.judge(models)
        wrong = [
            f"{name}: {fault}\n  onnx: {row[0][:200]!r}\n  runtime: {row[1][-300:]!r}\n  {row[2]}"
            for name, row in rows.items()
            if (fault := disagreement(*row))
        ]
        self.assertFalse(len(wrong), "\n" + "\n".join(wrong[:40]))
        owed = Counter(least_severity(*row[:2]) if row[1] else "runs" for row in rows.values())
        print(len(rows), "models:", dict(owed))
        # The exceptions must leave enough to compare.
        self.assertGreater(min(owed["error"], owed["runs"]), len(rows) // 12)

    def test_sound_models_run_and_have_no_findings(self):
        rows = self.judge({name: model.SerializeToString() for name, model in SOUND.items()})
        for name, (_, runtime, findings) in rows.items():
            self.assertEqual((runtime, findings), ("", []), name)

    def test_every_change_of_one_field(self):
        self.assert_agreement(
            {f"{n}: {change}": data for n, m in SOUND.items() for change, data in mutants_of(m)}
        )

    def test_targeted_faults(self):
        self.assert_agreement({name: model.SerializeToString() for name, model in faulty_models()})

    def test_random_changes_of_the_reference_models(self):
        rng = random.Random(11)
        small = [path for path in onnx_test_models() if path.stat().st_size < 700]
        models = {str(path): path.read_bytes() for path in rng.sample(small, 60)}
        changed = {}
        for name, (checker, runtime, _) in self.judge(models).items():
            if not checker and not runtime:
                mutants = list(mutants_of(onnx.load(name)))
                changed |= {f"{name}: {change}": data for change, data in rng.sample(mutants, 30)}
        self.assert_agreement(changed)


if __name__ == "__main__":
    unittest.main()
