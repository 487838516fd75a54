"""Compiles every ```cpp block of README.md and docs/*.md.

A block with `main(` is a whole program. Any other is the body of a function that returns int, after
PRELUDE and its own #include lines.
"""

import re
import textwrap
import unittest
from collections.abc import Iterator

from support import CXX, ROOT, Case, run

PRELUDE = """\
#include <iostream>
#include <onnxwire/onnxwire.hpp>
#include <vector>
"""
BLOCK = re.compile(r"^ *```cpp\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
INCLUDE = re.compile(r"^#include.*$", re.MULTILINE)


def blocks() -> Iterator[str]:
    """Each starts with a #line, so that errors point into the page."""
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            line = text.count("\n", 0, block.start(1)) + 1
            yield f'#line {line} "{page}"\n{textwrap.dedent(block[1])}'


def join_fragments(fragments: list[str]) -> str:
    includes = [line + "\n" for fragment in fragments for line in INCLUDE.findall(fragment)]
    functions = [
        f"int fragment_{number}() {{\n{INCLUDE.sub('', fragment)}return 0;\n}}\n"
        for number, fragment in enumerate(fragments)
    ]
    return "".join([PRELUDE, *includes, "using namespace onnxwire;\n", *functions])


class Manual(Case):
    def test_the_code_compiles(self) -> None:
        code = list(blocks())
        self.assertTrue(code)
        texts = [block for block in code if "main(" in block]
        texts.append(join_fragments([block for block in code if "main(" not in block]))
        sources = [self.write(f"{number}.cpp", text) for number, text in enumerate(texts)]
        run(*CXX, "-fsyntax-only", "-Werror=unused-result", "-I", ROOT / "include", *sources)


if __name__ == "__main__":
    unittest.main()
