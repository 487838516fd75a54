"""Each interface words every Advice for which it has the option, and names only what it has."""

import re
import unittest

from support import ROOT

HEADER = (ROOT / "include/onnxwire/advice.hpp").read_text()
VALUES = set(re.findall(r"^  (\w+),", HEADER, re.MULTILINE)) - {"none"}

EDITS = {"raise_max_inlining_memory", "saturate", "skip_size_check", "allow_partial", "add_prefix"}
EDITS |= {"declare_type", "set_opset"}
OTHER_FORMATS = {
    *(f"read_as_{name}" for name in ("json", "onnx_syntax", "safetensors", "npy")),
    *("write_as_text", "drop_unknown_fields", "use_external_data"),
}
PRINTING = {"quote_unknown_fields", "print_in_full"}
NOT_IN_C_OR_STAND_IN = (
    EDITS | OTHER_FORMATS | PRINTING | {"raise_max_expansion", "allow_hard_links"}
)

# Each table, and the values for which its interface has no option.
LACKS = {
    "src/base/advice.cpp": set(),
    "src/cli/advice.cpp": {"allow_hard_links"},
    "src/python/errors.cpp": PRINTING | {"raise_max_expansion", "allow_links", "allow_partial"},
    "src/c/call.cpp": NOT_IN_C_OR_STAND_IN | {"read_as_binary", "read_as_text"},
    "src/pb/errors.cpp": NOT_IN_C_OR_STAND_IN | {"repair_location", "allow_links"},
}


def text_in(pattern: str, but: str = "") -> str:
    paths = [path for path in ROOT.glob(pattern) if path.name != but]
    assert paths, pattern
    return "\n".join(path.read_text() for path in paths)


def rows_of(table: str) -> dict[str, str]:
    """The words for each value. A row without any uses those of C++."""
    text = re.sub(r'"\s+"', "", (ROOT / table).read_text())
    rows = re.findall(r"(?:case |\{)Advice::(\w+)(?=(.*?)(?:;|\},)\n)", text, re.DOTALL)
    words = {name: " ".join(re.findall(r'"((?:[^"\\]|\\.)*)"', row)) for name, row in rows}
    words.pop("none", None)
    in_cpp = {} if table == "src/base/advice.cpp" else rows_of("src/base/advice.cpp")
    return {name: text or in_cpp[name] for name, text in words.items()}


class Advice(unittest.TestCase):
    def test_every_value_has_words_wherever_its_option_is(self) -> None:
        for table, lacks in LACKS.items():
            with self.subTest(table):
                self.assertEqual(set(rows_of(table)), VALUES - lacks)

    def test_each_interface_has_what_its_words_name(self) -> None:
        name = r"--[a-z0-9-]+|\b\w+_\w+|\b\w+(?==)|\b(?:[A-Z][a-z]+){2,}"
        for table, interface in {
            "src/base/advice.cpp": text_in("include/onnxwire/**/*.[hi][pn][pc]", but="advice.hpp"),
            "src/cli/advice.cpp": text_in("src/cli/*pp", but="advice.cpp"),
            "src/python/errors.cpp": text_in("src/python/onnxwire/**/*.py")
            + text_in("src/python/onnxwire/*.pyi"),
            "src/c/call.cpp": text_in("include/onnxwire/onnxwire.h") + text_in("include/**/*.inc"),
            "src/pb/errors.cpp": text_in("include/onnxwire/pb/**/*.h")
            + text_in("include/**/*.inc"),
        }.items():
            with self.subTest(table):
                used = set(re.findall(name, " ".join(rows_of(table).values())))
                self.assertGreater(len(used), 8)
                self.assertEqual(used - set(re.findall(r"--[a-z0-9-]+|\w+", interface)), set())

    def test_every_value_is_given_somewhere(self) -> None:
        tables = {ROOT / table for table in LACKS}
        sources = [path for path in ROOT.glob("src/**/*pp") if path not in tables]
        given = re.findall(r"Advice::(\w+)", "".join(path.read_text() for path in sources))
        self.assertEqual(VALUES - set(given), set())


if __name__ == "__main__":
    unittest.main()
