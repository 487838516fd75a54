"""The shape of the sources: what may use what, and what must be written down where."""

import re
import unittest
from pathlib import Path

from support import BUILD, CXX, ROOT, run

SOURCES = ROOT / "src"
INCLUDE = ROOT / "include"
LAYERS = re.findall(r"'(\w+)'", (SOURCES / "meson.build").read_text().split("]")[0])
LAYERS += ["pb"]  # A library of its own, after them all.
STAND_IN = INCLUDE / "onnxwire/pb"
STRING_OR_COMMENT = re.compile(r"""'(?:[^'\\\n]|\\.)'|"((?:[^"\\\n]|\\.)*)"|//.*""")


def files_in(*folders: Path) -> list[Path]:
    paths = (path for folder in folders for path in folder.rglob("*"))
    return sorted(path for path in paths if path.suffix in (".cpp", ".hpp", ".h", ".inc"))


def includes(path: Path) -> list[str]:
    """Our own headers, in order."""
    names = re.findall(r'^#include ["<](.*)[">]', path.read_text(), re.MULTILINE)
    folders = (INCLUDE, SOURCES, path.parent)
    return [name for name in names if any((folder / name).is_file() for folder in folders)]


def implementing_layers() -> dict[str, int]:
    """A source file implements the public header that it includes first. If those of several layers
    do, as for Message, the header belongs to the earliest."""
    layer_of: dict[str, int] = {}
    for position, layer in enumerate(LAYERS):
        for source in (SOURCES / layer).rglob("*.cpp"):
            text = source.read_text()
            first = re.search(r'^#include ["<](.*)[">]', text, re.MULTILINE)
            if first and first[1].startswith("onnxwire/"):
                layer_of.setdefault(first[1], position)
    return layer_of


def with_public_includes(names: list[str]) -> set[str]:
    """`names`, and all that the public headers among them bring in."""
    found: set[str] = set()
    pending = list(names)
    while pending:
        name = pending.pop()
        if name not in found and name.startswith("onnxwire/"):
            pending += includes(INCLUDE / name)
        found.add(name)
    return found


class Layers(unittest.TestCase):
    maxDiff = None

    def test_every_folder_is_a_layer(self) -> None:
        folders = {path.name for path in SOURCES.iterdir() if path.is_dir()}
        self.assertEqual(folders - {"cli", "package", "python"}, set(LAYERS))

    def test_a_layer_includes_nothing_of_a_later_one(self) -> None:
        layer_of = implementing_layers()
        self.assertEqual(LAYERS[layer_of["onnxwire/save.hpp"]], "save")
        for position, layer in enumerate(LAYERS):
            for path in files_in(SOURCES / layer):
                layer_of[path.relative_to(SOURCES).as_posix()] = position
        faults = [
            f"{path.relative_to(ROOT)} includes {name}"
            for position, layer in enumerate(LAYERS)
            for path in files_in(SOURCES / layer)
            for name in sorted(with_public_includes(includes(path)))
            if name.startswith("cli/")
            or layer_of.get(name, 0) > position
            or (name.startswith("onnxwire/pb/") and layer != "pb")
        ]
        self.assertEqual(faults, [])

    def test_a_layer_links_to_nothing_of_a_later_one(self) -> None:
        defined: dict[str, int] = {}
        needed: list[tuple[int, str, str]] = []
        for line in run("nm", "-AgC", BUILD / "src/libonnxwire.a").splitlines():
            if found := re.search(r"(?:\.p/|:)(([a-z]+)_[\w.]+\.o):[0-9a-f ]+ (\w) (.*)", line):
                member, layer, kind, symbol = found.groups()
                if kind == "U":
                    needed.append((LAYERS.index(layer), member, symbol))
                elif kind in "TDRB":
                    defined[symbol] = LAYERS.index(layer)
        self.assertTrue(any(symbol in defined for _, _, symbol in needed))
        faults = [f"{user} needs {name}" for at, user, name in needed if defined.get(name, 0) > at]
        self.assertEqual(faults, [])

    def test_the_command_the_package_and_the_public_headers_use_only_those(self) -> None:
        faults = [
            f"{path.relative_to(ROOT)} includes {name}"
            for path in files_in(SOURCES / "cli", SOURCES / "python", INCLUDE)
            if STAND_IN not in path.parents
            for name in includes(path)
            if ".." in name or not (name.startswith("onnxwire/") or (path.parent / name).is_file())
        ]
        self.assertEqual(faults, [])

    def test_the_command_and_the_package_use_nothing_internal(self) -> None:
        clients = files_in(SOURCES / "cli", SOURCES / "python")
        self.assertGreater(len(clients), 50)
        faults = [
            f"{path.relative_to(ROOT)}: {line.strip()}"
            for path in clients
            for line in path.read_text().splitlines()
            if re.search(r"onnxwire/detail/|(?<!nb::)\bdetail::|(\.|->)internal\b", line)
        ]
        self.assertEqual(faults, [])

    def test_a_pass_includes_only_the_documented_headers(self) -> None:
        passes = files_in(SOURCES / "pass")
        self.assertGreater(len(passes), 10)
        faults = [
            f"{path.relative_to(ROOT)} includes {name}"
            for path in passes
            for name in includes(path)
            if not name.startswith(("onnxwire/", "pass/")) or "/detail/" in name
        ]
        faults += [str(path) for path in passes if "detail::" in path.read_text()]
        self.assertEqual(faults, [])

    def test_the_stand_ins_headers_use_only_each_other_and_the_schemas_lists(self) -> None:
        used = {
            (path.parent / name).resolve() for path in files_in(STAND_IN) for name in includes(path)
        }
        schema = INCLUDE / "onnxwire/schema"
        lists = {*schema.glob("*.inc"), schema / "enum_values.hpp", schema / "message_list.hpp"}
        self.assertEqual({path for path in used if STAND_IN not in path.parents}, lists)

    def test_the_library_names_no_flag(self) -> None:
        faults = [
            f"{path.relative_to(ROOT)}: {text}"
            for path in files_in(INCLUDE, *(SOURCES / layer for layer in LAYERS))
            for text in STRING_OR_COMMENT.findall(path.read_text())
            if re.search(r"(?<![\w-])--[a-z]", text)
        ]
        self.assertEqual(faults, [])

    def test_every_abort_is_tested(self) -> None:
        library = "".join(path.read_text() for path in files_in(SOURCES, INCLUDE))
        messages = re.findall(r'panic\(\s*("[^"]*")', library)
        self.assertTrue(messages)
        tested = (ROOT / "tests/failure/abort_test.cpp").read_text()
        self.assertEqual([message for message in messages if message not in tested], [])

    def test_each_field_has_its_meaning_and_its_accessors_beside_it(self) -> None:
        kinds = "NUMBERS?|ENUM|STRINGS?|BYTES|BYTES_LIST|RAW_DATA|CHILD|CHILDREN|WEIGHTS|ONEOF"
        declaration = re.compile(rf"(.*)\n  (ONNXWIRE_({kinds})\([^)]*\))((?:\s*// .*)*)")
        schema = "".join(path.read_text() for path in files_in(INCLUDE / "onnxwire/schema"))
        fields = [match.groups() for match in declaration.finditer(schema)]
        self.assertEqual(len(fields), len(re.findall(rf"ONNXWIRE_(?:{kinds})\(", schema)))

        # The preprocessor says which accessors there really are.
        text = '#include "onnxwire/detail/fields.hpp"\n'
        text += "".join(f"NEXT_FIELD {macro}\n" for _, macro, _, _ in fields)
        output = run(*CXX, "-E", "-P", "-I", INCLUDE, "-xc++", "-", given=text)
        expansions = output.split("NEXT_FIELD")[1:]
        for (above, macro, kind, comment), code in zip(fields, expansions, strict=True):
            with self.subTest(macro):
                name = re.search(r"void clear_(\w+)\(", code)[1]
                accessors = set(re.findall(rf"(?<![:.\w])([a-z]+_{name}|{name}_[a-z]+)\(", code))
                self.assertEqual(set(re.findall(r"(\w+)\(\)", comment)), accessors)
                self.assertTrue(kind == "ONEOF" or above.startswith("  /// "))
                capitals = "".join(part.capitalize() for part in name.split("_"))
                self.assertTrue(kind == "ONEOF" or re.search(rf" {name},\s+{capitals}\b", macro))


if __name__ == "__main__":
    unittest.main()
