"""onnxwire built by CMake alone, inside a project that fetches it."""

import unittest

from support import CONSUMER, IMPORTER, IMPORTERS, ROOT, Case, commit_sources, compile_in, run

QUICKLY = ["-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"]
PARENTS_FLAGS = "-DCMAKE_CXX_FLAGS=-fno-exceptions -fno-rtti -ffast-math -Wall -Werror"


class FetchContent(Case):
    def test_the_library_the_stand_in_and_its_protoc(self) -> None:
        repository, build = self.folder / "git", self.folder / "build"
        commit_sources(repository)
        options = [f"-DFETCH_FROM={repository}", PARENTS_FLAGS, *QUICKLY]
        run("cmake", "-GNinja", "-S", CONSUMER, "-B", build, *options)
        compile_in(build)
        for program in ("consumer", "importer", *(f"with_protobuf/{name}" for name in IMPORTERS)):
            with self.subTest(program):
                self.check_consumer(build / program)

    def test_a_checkout_replaces_protobuf_without_being_installed(self) -> None:
        """The targets are those that the other test builds, so here they are only listed."""
        build = self.folder / "from-checkout"
        switch = f"-DCMAKE_PROJECT_INCLUDE={ROOT}/src/package/protobuf/replace.cmake"
        run("cmake", "-GNinja", "-S", IMPORTER, "-B", build, switch)
        for program in IMPORTERS:
            commands = run("ninja", "-C", build, "-t", "commands", program)
            self.assertRegex(commands, r"(?s)-o onnxwire/onnxwire-protoc.*--cpp_out")
            self.assertRegex(commands.splitlines()[-1], r"libonnxwire-pb\.a .*libonnxwire\.a")


if __name__ == "__main__":
    unittest.main()
