"""An installation of the default build, which is optimised and static."""

import shutil
import unittest
from pathlib import Path

from support import BUILD, CONSUMER, CXX, IMPORTER, IMPORTERS, MAJOR, MINOR, PATCH, VERSION
from support import Case, InstallationTests, compile_in, install_and_move, run

REAL_PROTOBUF = {
    "lib/cmake/protobuf/protobuf-config.cmake": 'message(FATAL_ERROR "the real one")',
    "lib/cmake/protobuf/protobuf-config-version.cmake": "set(PACKAGE_VERSION_COMPATIBLE TRUE)",
    "include/google/protobuf/service.h": "",
    "include/google/protobuf/stubs/common.h": "#define GOOGLE_PROTOBUF_VERSION 3019000\n",
    "lib/libprotobuf.a": "",
}


class Static(InstallationTests, Case):
    shared = False

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.prefix = cls.folder / "prefix"
        install_and_move(BUILD, cls.prefix)

    def test_cmake_refuses_other_versions(self) -> None:
        for version in (f"{MAJOR}.{MINOR}.{PATCH + 1}", f"{MAJOR}.{MINOR - 1}"):
            with self.subTest(version), self.assertRaisesRegex(AssertionError, "not accepted"):
                self.configure_with_cmake(self.folder / "refused", version)

    def configure_beside_protobuf(self, project: Path, name: str, *options: str) -> str:
        """With something on the search path that CMake takes for the real protobuf."""
        real = self.folder / "real"
        for path, text in REAL_PROTOBUF.items():
            (real / path).parent.mkdir(parents=True, exist_ok=True)
            (real / path).write_text(text)
        found_by = f"-DCMAKE_PREFIX_PATH={self.prefix};{real}"
        return run("cmake", "-GNinja", "-S", project, "-B", self.folder / name, found_by, *options)

    def switch(self) -> Path:
        return self.libdir() / "cmake/onnxwire/protobuf/replace.cmake"

    def test_one_path_replaces_protobuf(self) -> None:
        project, build = self.folder / "a project", self.folder / "its build"
        shutil.copytree(IMPORTER, project)
        option = f"-DCMAKE_PROJECT_INCLUDE={self.switch()}"
        self.configure_beside_protobuf(project, build.name, option)
        compile_in(build)
        for program in IMPORTERS:
            self.check_consumer(build / program)

        proto = project / "onnx.proto"
        proto.write_text(proto.read_text().replace("op_type = 4", "op_type = 9"))
        with self.assertRaisesRegex(AssertionError, "op_type is number 9 here, but number 4 in"):
            compile_in(build, "by_function")

    def test_protobuf_is_replaced_without_redirects(self) -> None:
        """As before CMake 3.24."""
        text = f'set(CMAKE_FIND_PACKAGE_REDIRECTS_DIR "")\ninclude({self.switch()})\n'
        option = f"-DCMAKE_PROJECT_INCLUDE={self.write('old.cmake', text)}"
        self.assertIn("stand-in", self.configure_beside_protobuf(IMPORTER, "old", option))

    def test_the_prefix_alone_does_not_replace_protobuf(self) -> None:
        with self.assertRaisesRegex(AssertionError, r"(?s)libprotobuf\.a.*the real one") as caught:
            self.configure_beside_protobuf(IMPORTER, "not-replaced")
        self.assertNotIn("stand-in", str(caught.exception))
        self.assertEqual(list(self.prefix.glob("bin/protoc*")), [])

    def test_header_has_the_version_of_the_build(self) -> None:
        source = self.write(
            "version.cpp",
            f"""#include <onnxwire/version.hpp>
            static_assert(onnxwire::library_version == "{VERSION}");
            static_assert(ONNXWIRE_VERSION_MAJOR == {MAJOR});
            static_assert(ONNXWIRE_VERSION_MINOR == {MINOR});
            static_assert(ONNXWIRE_VERSION_PATCH == {PATCH});
            """,
        )
        run(*CXX, "-fsyntax-only", source, *self.pkg_config("--cflags"))

    def test_a_program_grows_within_the_limits(self) -> None:
        def size_of(*arguments: object) -> int:
            program = self.folder / "measured"
            run(*CXX, "-O2", "-s", "-o", program, *arguments)
            return program.stat().st_size

        empty = size_of(self.write("empty.cpp", "int main() {}"))
        flags = self.pkg_config("--cflags", "--libs")
        for name, limit in (("load_only.cpp", 200_000), ("main.cpp", 400_000)):
            with self.subTest(name):
                self.assertLessEqual(size_of(CONSUMER / name, *flags) - empty, limit)


if __name__ == "__main__":
    unittest.main()
