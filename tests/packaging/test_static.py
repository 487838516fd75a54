"""An installation of the default build, which is optimised and static."""

import unittest

from support import BUILD, CONSUMER, CXX, MAJOR, MINOR, PATCH, VERSION
from support import Case, InstallationTests, install_and_move, run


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

    def test_a_program_grows_no_more_than_it_does_today(self) -> None:
        def size_of(*arguments: object) -> int:
            program = self.folder / "measured"
            run(*CXX, "-O2", "-s", "-o", program, *arguments)
            return program.stat().st_size

        empty = size_of(self.write("empty.cpp", "int main() {}"))
        consumer = [CONSUMER / "main.cpp", *self.pkg_config("--cflags", "--libs")]
        self.assertLessEqual(size_of(*consumer) - empty, 260_000)


if __name__ == "__main__":
    unittest.main()
