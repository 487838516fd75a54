"""onnx's own tests pass, but for those that need what the manual says is missing or different."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

PASSES = {
    "checker_test.py": 45,
    "compose_test.py": 30,
    "helper_test.py": 169,
    "inliner_test.py": 2,
    "numpy_helper_test.py": 29,
    "parser_test.py": 50,
    "printer_test.py": 4,
    "schema_test.py": 25,
    "test_external_data.py": 57,
    "utils_test.py": 1,
    "version_converter_test.py": 91,
}
EXPECTED_FAILURES = {
    "its private names": (r"_pack_[24]bitx|_attr_type_to_str|_tar_members|allowed_keys|'C'$", 40),
    "its reference runtime": (r"no evaluator", 26),
    "to_float8e8m0": (r"no to_float8e8m0", 2),
    "the wording of an error": (r"AssertionError: .* (does not match|not found in) ", 6),
    "the class or the moment of an error": (
        r"invalid_type: TypeError|invalid_single_file|OutsideModelDirectory|symlink_target|"
        r"rejects_(missing|malformed)",
        11,
    ),
    "a warning in place of an error": (r"test_model_metadata_props: .* not raised", 1),
    "unpacked bytes for a type that it lacks": (r"FLOAT6.*needs 5 bytes, not 6", 2),
    "registering schemas": (r"TestOpSchemaRegister", 24),
    "function bodies, determinism and read-only names of schemas": (
        r"function_body|node_determinism|no bodies|schema_test.*TypeError not raised",
        7,
    ),
    "a save that changes the model, or moves other tensors": (r"data\.py.*test_save_model_", 6),
    "what it cannot do, and onnxwire can": (r"inference_with_external|size_over_limit", 3),
    "a check that is stricter": (r"test_check_graph:|packed_subbyte", 2),
    "the axis that it declares for -1": (r"test_expand_out_dim:", 1),
    "inlining within a function that stays": (r"test_selective_", 2),
    "opsets below 7": (r"only as far as opset 7", 13),
    "a file that a tensor's name chooses": (r"test_convert_model_to_external_data_.*attribute", 6),
    "a conversion that is refused": (r"ConvertError", 9),
    "a conversion that it refuses": (r"version_converter_test.*RuntimeError not raised", 4),
    "other nodes for a conversion": (r"version_converter_test.*(assert |IndexError)", 15),
}


class OnnxSuite(unittest.TestCase):
    def test_only_the_expected_tests_fail(self):
        command = [sys.executable, "-B", Path(__file__).with_name("onnx_own_tests.py"), *PASSES]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        failures = re.findall(r"^FAILED .*", done.stderr, re.MULTILINE)
        for reason, (pattern, count) in EXPECTED_FAILURES.items():
            explained = [line for line in failures if re.search(pattern, line)]
            self.assertEqual(len(explained), count, reason)
            failures = [line for line in failures if line not in explained]
        self.assertEqual(failures, [])
        passes = re.findall(r"(\S+): (\d+) passed", done.stdout)
        self.assertEqual(dict(passes), {name: str(count) for name, count in PASSES.items()})


if __name__ == "__main__":
    unittest.main()
