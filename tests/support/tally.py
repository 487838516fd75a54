"""Adds up the test cases in Meson's logs, for the last line of tests/run."""

import argparse
import json
import re
import sys
from pathlib import Path


def number_in(output: str, pattern: str) -> int:
    return sum(int(number) for number in re.findall(pattern, output, re.MULTILINE))


def count_cases(output: str) -> tuple[int, int, int]:
    """How many cases Catch2, GoogleTest or unittest says that it had, failed and skipped."""
    ran = number_in(output, r"^(?:Ran|test cases:|All tests passed \(.* in) +(\d+)")
    ran += number_in(output, r"^\[=+\] Running (\d+) test")
    failed = number_in(output, r"^test cases:.* (\d+) failed(?: \||$)")
    failed += number_in(output, r"^ *(\d+) FAILED TESTS?$")
    failed += len(set(re.findall(r"^(?:FAIL|ERROR): \w+ \S+", output, re.MULTILINE)))
    skipped = number_in(output, r"^test cases:.* (\d+) skipped")
    skipped += number_in(output, r"^\[ +SKIPPED \] (\d+) tests?,")
    skipped += number_in(output, r"^(?:OK|FAILED) \(.*skipped=(\d+)")
    return ran, failed, skipped


def count_log(log: Path) -> tuple[int, int, int]:
    """Passes, failures and skips. A program that gives no count, or that crashes, is one case."""
    passes = failures = skips = 0
    for line in log.read_text(encoding="utf-8").splitlines():
        test = json.loads(line)
        output = test["stdout"] + "\n" + test.get("stderr", "")
        ran, failed, skipped = count_cases(output)
        ran_nothing = re.search(r"^(No tests ran|Ran 0 tests)", output, re.MULTILINE)
        if test["result"] == "SKIP":
            skipped = max(skipped, 1)
        elif test["result"] != "OK" or (ran_nothing and not skipped):
            failed = max(failed, 1)
        passes += max(max(ran, 1) - failed - skipped, 0)
        failures += failed
        skips += skipped
    return passes, failures, skips


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path, help="a folder with CONFIGURATION*.json")
    parser.add_argument("configurations", nargs="+")
    parser.add_argument("--failed", nargs="*", default=[], help="those whose commands failed")
    arguments = parser.parse_args()

    all_passes = all_failures = all_skips = 0
    for name in arguments.configurations:
        log = next(arguments.logs.glob(f"{name}*.json"), None)
        passes, failures, skips = count_log(log) if log else (0, 0, 0)
        if name in arguments.failed or passes == 0:
            failures = max(failures, 1)
        if failures:
            print(f"{name} FAILED")
        all_passes += passes
        all_failures += failures
        all_skips += skips
    print(f"{all_passes} passed, {all_failures} failed, {all_skips} skipped")
    return 1 if all_failures else 0


if __name__ == "__main__":
    sys.exit(main())
