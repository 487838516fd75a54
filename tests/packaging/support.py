"""What the packaging tests share."""

import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONSUMER = ROOT / "tests/packaging/consumer"
IMPORTER = ROOT / "tests/packaging/importer"
C_IMPORTER = ROOT / "docs/examples/import_model.c"
IMPORTERS = ["module/by_function", "config/by_target", "command/by_command"]
BUILD = Path(os.environ["ONNXWIRE_BUILD"])
VERSION = os.environ["ONNXWIRE_VERSION"]
MAJOR, MINOR, PATCH = (int(part) for part in VERSION.split("."))

CC = ["gcc", "-std=c99"]
CXX = ["g++", "-std=c++20"]
WINDOWS_CXX = ["x86_64-w64-mingw32-g++-posix", "-std=c++20"]
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Wpedantic", "-Werror"]
QUICK_BUILD = ["--buildtype=plain", "-Dunity=on", "-Dunity_size=100"]

# ir_version: 8, graph { node { op_type: "Relu" } }
MODEL = b"\x08\x08\x3a\x08\x0a\x06\x22\x04Relu"


def run(*arguments: object, cwd: Path | None = None, given: str = "", **environment: object) -> str:
    """Runs a program, which must succeed, on the input `given`, and returns its standard output."""
    words = [str(argument) for argument in arguments]
    env = os.environ | {name: str(value) for name, value in environment.items()}
    done = subprocess.run(
        words, cwd=cwd, env=env, input=given, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, f"{shlex.join(words)}\n{done.stdout}{done.stderr}"
    return done.stdout


def compile_in(build: Path, *targets: str) -> None:
    run("ninja", "-j1", "-C", build, *targets)  # The test scripts already run side by side.


def commit_sources(repository: Path) -> None:
    """Makes a Git repository of the sources as they are now, committed or not."""

    def ignore(folder: str, names: list[str]) -> list[str]:
        at_top = Path(folder) == ROOT
        return [name for name in names if at_top and name.startswith(("build", ".git", ".cache"))]

    shutil.copytree(ROOT, repository, ignore=ignore)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", cwd=repository)
    run(*git, "add", ".", cwd=repository)
    run(*git, "commit", "--no-gpg-sign", "--message=Sources", cwd=repository)


def install_and_move(build: Path, prefix: Path) -> None:
    """Installs a build, and moves the installation to a prefix that it has never heard of."""
    with tempfile.TemporaryDirectory(dir=prefix.parent) as staging:
        run("meson", "install", "--no-rebuild", "-C", build, "--destdir", staging)
        Path(staging, "usr/local").rename(prefix)


class Case(unittest.TestCase):
    """The tests of a class share `folder`, which is outside the checkout."""

    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(tempfile.mkdtemp(prefix="onnxwire-packaging-"))
        cls.addClassCleanup(shutil.rmtree, cls.folder)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return path

    def check_consumer(self, program: Path, **environment: object) -> None:
        """Runs a build of consumer/main.cpp or importer/main.cpp."""
        source, copy = self.folder / "in.onnx", self.folder / "out.onnx"
        source.write_bytes(MODEL)
        copy.unlink(missing_ok=True)
        self.assertEqual(run(program, source, copy, **environment), "Relu\n")
        self.assertEqual(copy.read_bytes(), MODEL)

    def check_c_importer(self, program: Path, **environment: object) -> None:
        self.assertIn("node Relu", run(program, ROOT / "docs/examples/sample.onnx", **environment))


class InstallationTests:
    """For a Case with an installation at `prefix`, which is shared or not as `shared` says."""

    def libdir(self) -> Path:
        return next(self.prefix.rglob("onnxwire.pc")).parents[1]

    def pkg_config(self, *arguments: str, package: str = "onnxwire") -> list[str]:
        folder = self.libdir() / "pkgconfig"
        return shlex.split(run("pkg-config", *arguments, package, PKG_CONFIG_LIBDIR=folder))

    def configure_with_cmake(self, build: Path, version: str) -> None:
        found_by = [f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DWANTED_VERSION={version}"]
        run("cmake", "-GNinja", "-S", CONSUMER, "-B", build, *found_by)

    def check_linkage(self, program: Path, library: str = "onnxwire") -> None:
        needs = run("readelf", "--dynamic", program)
        self.assertEqual(f"[lib{library}.so.{MAJOR}.{MINOR}]" in needs, self.shared)

    def test_pkg_config(self) -> None:
        self.assertEqual(self.pkg_config("--modversion"), [VERSION])
        program = self.folder / "by-pkg-config"
        run(*CXX, CONSUMER / "main.cpp", "-o", program, *self.pkg_config("--cflags", "--libs"))
        self.check_linkage(program)
        self.check_consumer(program, LD_LIBRARY_PATH=self.libdir())

    def test_pkg_config_gives_a_c_program_all_it_needs(self) -> None:
        program = self.folder / "in-c"
        run(*CC, *STRICT, C_IMPORTER, "-o", program, *self.pkg_config("--cflags", "--libs"))
        self.check_linkage(program)
        self.check_c_importer(program, LD_LIBRARY_PATH=self.libdir())

    def test_cmake_gives_a_c_program_all_it_needs(self) -> None:
        build, project = self.folder / "in-c-by-cmake", ROOT / "tests/packaging/in_c"
        run("cmake", "-GNinja", "-S", project, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        compile_in(build)
        self.check_c_importer(build / "import_model")

    def test_cmake(self) -> None:
        build = self.folder / "by-cmake"
        self.configure_with_cmake(build, f"{MAJOR}.{MINOR}")
        compile_in(build)
        self.check_linkage(build / "consumer")
        self.check_consumer(build / "consumer")
        self.check_linkage(build / "importer", "onnxwire-pb")
        self.check_consumer(build / "importer")

    def test_stand_in_and_its_protoc_by_pkg_config(self) -> None:
        (protoc,) = self.pkg_config("--variable=protoc", package="onnxwire-pb")
        run(protoc, f"--cpp_out={self.folder}", "onnx.proto", cwd=IMPORTER)
        flags = ["-std=c++11", "-DOWN_IR_VERSION=7", "-I", self.folder]
        flags += self.pkg_config("--cflags", "--libs", package="onnxwire-pb")
        program = self.folder / "importer"
        run("g++", IMPORTER / "main.cpp", self.folder / "onnx.pb.cc", "-o", program, *flags)
        self.check_linkage(program, "onnxwire-pb")
        self.check_consumer(program, LD_LIBRARY_PATH=self.libdir())

    def test_command(self) -> None:
        command = self.prefix / "bin/onnxwire"
        self.check_linkage(command)
        self.assertIn(VERSION, run(command, "--version"))
