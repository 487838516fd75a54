#!/usr/bin/env python3
"""Writes the library as onnxwire.hpp and onnxwire.cpp, with the optional layers beside them."""

import argparse
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PUBLIC = ROOT / "include"
PRIVATE = ROOT / "src"
OWN_INCLUDE = re.compile(r'#include "([^"]+)"')
NOTICE = "// Generated from onnxwire's sources by src/package/amalgamate.py. Do not edit.\n"
INCLUDE_HEADER = '#include "onnxwire.hpp"\n'

# Each needs those before it. All in one file would have more sections than Windows' objects hold.
OPTIONAL_SOURCES = {
    "onnxwire_shapes.cpp": ["shape"],
    "onnxwire_edit.cpp": ["pass", "compose"],
    "onnxwire_formats.cpp": [
        f"format/{name}" for name in ["any", "dot", "json", "npy", "onnx_syntax", "safetensors"]
    ],
    "onnxwire_c.cpp": ["c"],
}

# This has to come before the first system header.
LARGE_FILES = """\
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
"""


def expand(path: Path, written: set[Path]) -> str:
    """The file with our own headers in place of their includes. Adds them all to `written`."""
    if path in written:
        return ""
    written.add(path)
    text = f"\n// ---- {path.relative_to(ROOT).as_posix()}\n"
    for line in path.read_text(encoding="utf-8").splitlines(keepends=True):
        if include := OWN_INCLUDE.match(line):
            name = include[1]
            text += expand((PUBLIC if name.startswith("onnxwire/") else PRIVATE) / name, written)
        elif line != "#pragma once\n":
            text += line
    return text


def expand_all(paths: Iterable[Path], written: set[Path]) -> str:
    return "".join(expand(path, written) for path in sorted(paths))


def sources_in(*folders: str) -> set[Path]:
    return {path for folder in folders for path in (PRIVATE / folder).rglob("*.cpp")}


def library_source(in_header: set[Path]) -> str:
    """Both platforms come last, so that the system's macros reach nothing else."""
    windows, posix = sources_in("os/windows"), sources_in("os/posix")
    separate = sources_in("cli", "package", "pb", "python", *chain(*OPTIONAL_SOURCES.values()))
    written = set(in_header)
    portable = expand_all(sources_in(".") - windows - posix - separate, written)
    return (
        f"{LARGE_FILES}\n{INCLUDE_HEADER}{portable}\n"
        f"#if defined(_WIN32)\n{expand_all(windows, set(written))}\n"
        f"#else\n{expand_all(posix, set(written))}\n"
        "#endif\n"
    )


def optional_header(path: Path, optional: set[Path], in_header: set[Path]) -> str:
    """It includes the optional headers that it needs, so that a program can have them all."""
    needed = set(in_header)
    expand(path, needed)
    needed |= {header.parent.with_suffix(".hpp") for header in needed}  # edit.hpp has edit/*.hpp.
    others = sorted(needed & optional - {path})
    includes = "".join(f'#include "{other.name}"\n' for other in others)
    written = set(in_header)
    expand_all(others, written)
    return f"#pragma once\n\n{INCLUDE_HEADER}{includes}{expand(path, written)}"


def amalgamate() -> dict[str, str]:
    """The contents of each file, by name."""
    in_header: set[Path] = set()
    header = expand(PUBLIC / "onnxwire/onnxwire.hpp", in_header)
    optional = set((PUBLIC / "onnxwire").glob("*.hpp")) - in_header
    return {
        "onnxwire.hpp": f"#pragma once\n{header}",
        "onnxwire.h": expand(PUBLIC / "onnxwire/onnxwire.h", set()),
        "onnxwire.cpp": library_source(in_header),
        **{
            name: INCLUDE_HEADER + expand_all(sources_in(*folders), set(in_header))
            for name, folders in OPTIONAL_SOURCES.items()
        },
        **{path.name: optional_header(path, optional, in_header) for path in optional},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write them; made if it is missing")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in amalgamate().items():
        (folder / name).write_bytes((NOTICE + text).encode())


if __name__ == "__main__":
    main()
