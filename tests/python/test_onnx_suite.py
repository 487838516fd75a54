"""onnx's own tests pass, but for those that need what the manual says is missing or different."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

EXPECTED_FAILURES = {
    "its private functions": (r"_pack_[24]bitx|_attr_type_to_str", 37),
    "its reference runtime": (r"onnx\.reference", 26),
    "to_float8e8m0": (r"no numpy_helper\.to_float8e8m0", 2),
    "the wording of an error": (r"AssertionError: .* (does not match|not found in) ", 4),
    "the class of an error": (r"test_from_array_object_invalid_type: TypeError", 1),
    "a warning in place of an error": (r"test_model_metadata_props: .* not raised", 1),
    "unpacked bytes for a type that it lacks": (r"FLOAT6.*needs 5 bytes, not 6", 2),
}


class OnnxSuite(unittest.TestCase):
    def test_only_the_expected_tests_fail(self):
        command = [sys.executable, "-B", Path(__file__).with_name("onnx_own_tests.py")]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        failures = re.findall(r"^FAILED .*", done.stderr, re.MULTILINE)
        for reason, (pattern, count) in EXPECTED_FAILURES.items():
            explained = [line for line in failures if re.search(pattern, line)]
            self.assertEqual(len(explained), count, reason)
            failures = [line for line in failures if line not in explained]
        self.assertEqual(failures, [])
        self.assertEqual(re.findall(r"(\d+) passed", done.stdout), ["169", "29"])


if __name__ == "__main__":
    unittest.main()
