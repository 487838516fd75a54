"""Runs the code in README.md and docs/*.md, and follows their links.

A ```cpp block with `main(` is a whole file. If that is only in a comment, on why it has none, the
file is only compiled. Any other block is the body of a function that returns int, after PRELUDE and
its own #include lines. Each must return zero in a folder of its own, which has the sample model
under the names in SAMPLES. A ```c++ block is the body of a C++11 program on the stand-in,
and a ```c block a whole program in C. tests/python runs the blocks in Python.
"""

import re
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from collections.abc import Iterator
from pathlib import Path

from support import BUILD, CC, CXX, ROOT, STRICT, Case, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SAMPLES = ["docs/examples/sample.onnx", "sample.onnx", "model.onnx"]
PRELUDE = """\
#include <iostream>
#include <onnxwire/onnxwire.hpp>
#include <vector>
"""
BLOCK = re.compile(r"^ *```cpp\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
INCLUDE = re.compile(r"^#include.*$", re.MULTILINE)
CODE = re.compile(r"^ *```.*?^ *```$|`[^`\n]*`", re.MULTILINE | re.DOTALL)

# A line that calls the command, or prepares for it. A synopsis has placeholders in capitals.
COMMAND = re.compile(r"^ *(?:\$ )?(?:(?:\./run|(?:build/src/)?onnxwire)( [a-z]+ .*)|(mkdir \S+))$")
PLACEHOLDER = re.compile(r" (FILE|IN|OUT|A B)\b")


def blocks() -> Iterator[tuple[str, str]]:
    """Where each is, and its code after a #line, so that errors point into the page."""
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            line = text.count("\n", 0, block.start(1)) + 1
            yield f"{page.name}:{line}", f'#line {line} "{page}"\n{textwrap.dedent(block[1])}'


def one_program(code: list[str]) -> str:
    """Runs the block whose number is in $BLOCK. A whole program gets a namespace to itself."""
    includes = [line + "\n" for block in code for line in INCLUDE.findall(block)]
    text = "".join([PRELUDE, "#include <cstdlib>\n", *includes])
    cases = ""
    for number, block in enumerate(code):
        body = INCLUDE.sub("", block)
        if "main(" in body:
            body = body.rstrip().removesuffix("}") + "return 0;\n}\n"
        else:
            body = f"using namespace onnxwire;\nint main() {{\n{body}return 0;\n}}\n"
        text += f"namespace block_{number} {{\n{body}}}\n"
        arguments = "" if "main()" in body else "argc, argv"
        cases += f"case {number}: return block_{number}::main({arguments});\n"
    switch = f'switch (std::atoi(std::getenv("BLOCK"))) {{\n{cases}}}\n'
    return f"{text}int main(int argc, char** argv) {{\n{switch}return 1;\n}}\n"


def commands_in(page: Path) -> Iterator[str]:
    """The lines of ```sh blocks and indented ones that can be typed as they are."""
    in_shell_block = False
    for line in page.read_text(encoding="utf-8").splitlines():
        if line.startswith("```"):
            in_shell_block = line == "```sh"
        found = COMMAND.match(line)
        if found and (in_shell_block or line.startswith("    ")) and not PLACEHOLDER.search(line):
            yield found[2] or f'"{BUILD}/src/onnxwire"{found[1]}'


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them from headings."""
    text = re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_in(page: Path) -> list[str]:
    links = re.findall(r"\]\(([^)\s]+)\)", CODE.sub("", page.read_text(encoding="utf-8")))
    return [link for link in links if "://" not in link]


class Manual(Case):
    maxDiff = None

    def folder_with_samples(self) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        (folder / "docs/examples").mkdir(parents=True)
        for name in SAMPLES:
            shutil.copy(ROOT / SAMPLES[0], folder / name)
        return folder

    def test_the_code_runs(self) -> None:
        compiler = [*CXX, "-Werror=unused-result", "-I", ROOT / "include"]
        files = {place: text for place, text in blocks() if "main(" in text}
        sources = [self.write(f"{n}.cpp", text) for n, text in enumerate(files.values())]
        run(*compiler, "-fsyntax-only", *sources)  # Alone, so that each needs its own includes.

        code = {at: text for at, text in blocks() if at not in files or "\nint main(" in text}
        self.assertTrue(code)
        program = self.folder / "blocks"
        source = self.write("blocks.cpp", one_program(list(code.values())))
        run(*compiler, source, BUILD / "src/libonnxwire.a", "-pthread", "-o", program)
        for number, place in enumerate(code):
            with self.subTest(place):
                folder = self.folder_with_samples()
                (folder / "out").mkdir()
                run(program, cwd=folder, BLOCK=number)

    def test_the_code_for_the_stand_in_runs(self) -> None:
        text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
        code = re.findall(r"(?ms)^```c\+\+\n(.*?)^```$", text)
        self.assertTrue(code)
        body = "".join(f"{{\n{block}}}\n" for block in code)
        source = self.write("stand_in.cpp", f"#include <onnx.pb.h>\nint main() {{\n{body}}}\n")
        libraries = [next(BUILD.glob("src/**/libonnxwire-pb.a")), BUILD / "src/libonnxwire.a"]
        program = self.folder / "stand_in"
        headers = ROOT / "include/onnxwire/pb"
        run("g++", "-std=c++11", "-I", headers, source, *libraries, "-pthread", "-o", program)
        run(program, cwd=self.folder_with_samples())

    def test_the_code_in_c_runs(self) -> None:
        text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
        code = re.findall(r"(?ms)^```c\n(.*?)^```$", text)
        self.assertTrue(code)
        libraries = [BUILD / "src/libonnxwire.a", "-pthread", "-lstdc++", "-lm"]
        program = self.folder / "in_c"
        for block in code:
            source = self.write("block.c", block)
            run(*CC, *STRICT, "-I", ROOT / "include", source, *libraries, "-o", program)
            run(program, cwd=self.folder_with_samples())

    def test_the_commands_run(self) -> None:
        """A page's commands run in order. A model or folder that one presumes is made for it."""
        self.assertTrue(list(commands_in(ROOT / "docs/command-line.md")))
        for page in PAGES:
            folder = self.folder_with_samples()
            for command in commands_in(page):
                names = re.findall(r" ([\w.-]+\.onnx)\b", command)
                for name in names if '" diff ' in command else names[:1]:
                    if not (folder / name).exists() and "--from" not in command:
                        shutil.copy(ROOT / SAMPLES[0], folder / name)
                for name in re.findall(r"--[a-z]+-folder ([\w-]+)(?: |$)", command):
                    (folder / name).mkdir(exist_ok=True)
                with self.subTest(page=page.name, command=command):
                    done = subprocess.run(
                        ["sh", "-c", command],
                        cwd=folder,
                        stdin=subprocess.DEVNULL,
                        capture_output=True,
                        text=True,
                        check=False,
                    )
                    self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_links_lead_somewhere(self) -> None:
        broken = []
        for page in PAGES:
            for link in links_in(page):
                name, _, anchor = link.partition("#")
                target = page.parent / name if name else page
                if not target.exists() or (anchor and anchor not in anchors_of(target)):
                    broken.append(f"{page.name}: {link}")
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self) -> None:
        listed = {ROOT / link for link in links_in(PAGES[0])}
        self.assertEqual([page.name for page in PAGES[1:] if page not in listed], [])


if __name__ == "__main__":
    unittest.main()
