"""Installations with the shared library, built from the archive that `meson dist` makes."""

import re
import shutil
import unittest
from pathlib import Path

from support import MAJOR, MINOR, QUICK_BUILD, VERSION
from support import Case, InstallationTests, commit_sources, compile_in, install_and_move, run

LIBRARIES = ("libonnxwire", "libonnxwire-pb")
STATIC_FILES = {f"{name}.a" for name in LIBRARIES}
SHARED_FILES = {
    f"{name}.so{end}" for name in LIBRARIES for end in ("", f".{MAJOR}.{MINOR}", f".{VERSION}")
}


def unpack_release(folder: Path) -> Path:
    repository, build = folder / "repository", folder / "for-dist"
    commit_sources(repository)
    run("meson", "setup", build, repository)
    run("meson", "dist", "--no-tests", "--formats=gztar", "-C", build)
    run("tar", "-xf", build / f"meson-dist/onnxwire-{VERSION}.tar.gz", "-C", folder)
    shutil.rmtree(repository)
    return folder / f"onnxwire-{VERSION}"


def symbols(library: Path, *options: str, kinds: str = "A-Za-z") -> set[str]:
    listing = run("nm", "--demangle", "--defined-only", *options, library)
    return set(re.findall(rf"^\w+ [{kinds}] (.*)$", listing, re.MULTILINE))


def libraries_in(prefix: Path) -> set[str]:
    return {path.name for path in prefix.rglob("libonnxwire*")}


class Shared(InstallationTests, Case):
    shared = True

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        sources, build = unpack_release(cls.folder), cls.folder / "build"
        cls.prefix, cls.both = cls.folder / "shared", cls.folder / "both"
        run("meson", "setup", *QUICK_BUILD, build, sources)
        for prefix in (cls.prefix, cls.both):
            run("meson", "configure", f"-Ddefault_library={prefix.name}", build)
            compile_in(build)
            install_and_move(build, prefix)
        shutil.rmtree(build)
        shutil.rmtree(sources)

    def exported(self) -> set[str]:
        return symbols(self.libdir() / "libonnxwire.so", "--dynamic")

    def test_only_the_kinds_asked_for_are_installed(self) -> None:
        self.assertEqual(libraries_in(self.prefix), SHARED_FILES)
        self.assertEqual(libraries_in(self.both), SHARED_FILES | STATIC_FILES)

    def test_only_the_api_is_exported(self) -> None:
        headers = "".join(path.read_text() for path in self.prefix.rglob("*.h*"))
        declared = set(re.findall(r"\w+", re.sub(r"//.*", "", headers)))

        def is_declared(symbol: str) -> bool:
            name = re.match(r"onnxwire(::|_)[\w:~]+", symbol)
            return name is not None and declared.issuperset(re.findall(r"\w+", name[0]))

        self.assertEqual([symbol for symbol in self.exported() if not is_declared(symbol)], [])

    def test_all_the_api_is_exported(self) -> None:
        functions = symbols(next(self.both.rglob("libonnxwire.a")), kinds="T")
        # The library's own namespaces have lower-case names, and its classes do not.
        public = {name for name in functions if not re.match(r"onnxwire::[a-z_]+::", name)}
        self.assertTrue(any(name.startswith("onnxwire::save(") for name in public))
        self.assertEqual(public - self.exported(), set())

        in_c = re.findall(r"\b(onnxwire_\w+)\(", next(self.prefix.rglob("onnxwire.h")).read_text())
        self.assertIn("onnxwire_save", in_c)
        self.assertEqual(set(in_c) - self.exported(), set())

    def test_only_the_standard_library_is_needed(self) -> None:
        dynamic = run("readelf", "--dynamic", self.libdir() / "libonnxwire.so")
        needed = set(re.findall(r"\(NEEDED\).*\[lib(.*)\.so", dynamic))
        self.assertIn("stdc++", needed)
        self.assertLessEqual(needed, {"stdc++", "gcc_s", "m", "c", "pthread"})


if __name__ == "__main__":
    unittest.main()
