"""The stand-in's CMake option, in projects that need the real protobuf too."""

import subprocess
import unittest
from pathlib import Path

from support import BUILD, IMPORTER, MODEL, Case, compile_in, install_and_move, run

START = "cmake_minimum_required(VERSION 3.16)\nproject(converter CXX)\n"
BY_PACKAGE = """
find_package(Protobuf REQUIRED)
include_directories(${Protobuf_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR})
protobuf_generate_cpp(onnx_code onnx_header onnx.proto)
protobuf_generate_cpp(net_code net_header net.proto layer.proto)
"""
# As a project does that keeps its own protobuf, and the files that its protoc wrote.
BY_ITSELF = """
set(Protobuf_LIBRARIES protobuf)
include_directories(generated)
set(onnx_code generated/onnx.pb.cc)
set(net_code generated/net.pb.cc generated/layer.pb.cc)
"""
ONE_PROGRAM = """
add_library(front OBJECT from_onnx.cpp read.cpp ${onnx_code})
add_executable(converter main.cpp from_net.cpp ${net_code} $<TARGET_OBJECTS:front>)
target_link_libraries(converter ${Protobuf_LIBRARIES})
"""
FILES = {
    "onnx.proto": (IMPORTER / "onnx.proto").read_text(),
    "layer.proto": 'syntax = "proto3"; message Layer { map<string, int32> sizes = 1; }',
    "net.proto": 'syntax = "proto3"; import "layer.proto"; message Net { Layer first = 1; }',
    # Only its includers tell which protobuf this header means.
    "read.hpp": """#include <google/protobuf/message.h>
        bool read(const char* path, google::protobuf::Message* message);""",
    "read.cpp": """#include "read.hpp"
        #include <fstream>
        bool read(const char* path, google::protobuf::Message* message) {
          std::ifstream file(path);
          return message->ParseFromIstream(&file);
        }""",
    "from_onnx.cpp": """#include "read.hpp"
        #include "onnx.pb.h"
        std::string from_onnx(const char* path) {
          onnx::ModelProto model;
          return read(path, &model) ? model.graph().node(0).op_type() + model.ParseError() : "";
        }""",
    "from_net.cpp": """#include "net.pb.h"
        std::string from_net() {
          Net net;
          (*net.mutable_first()->mutable_sizes())["k"] = 3;
          return std::to_string(net.ByteSizeLong());
        }""",
    "main.cpp": """#include <iostream>
        std::string from_onnx(const char* path), from_net();
        int main(int, char** argv) { std::cout << from_onnx(argv[1]) << ' ' << from_net(); }""",
}


class OtherSchemas(Case):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        install_and_move(BUILD, cls.folder / "prefix")
        cls.option = f"-DCMAKE_PROJECT_INCLUDE={next(cls.folder.rglob('replace.cmake'))}"

    def project(self, targets: str, changed: dict[str, str] | None = None) -> Path:
        project = self.folder / self.id().rpartition(".")[2] / "a project"
        (project / "generated").mkdir(parents=True)
        for name, text in (FILES | {"CMakeLists.txt": START + targets} | (changed or {})).items():
            (project / name).write_text(text + "\n")
        run("protoc", "--cpp_out=generated", "onnx.proto", "net.proto", "layer.proto", cwd=project)
        return project

    def configure(self, project: Path, *options: str) -> tuple[bool, str]:
        """Whether it succeeded, and all that it said, on one line."""
        words = ["cmake", "-GNinja", "-S.", "-B../build", self.option, *options]
        done = subprocess.run(words, cwd=project, capture_output=True, text=True, check=False)
        return done.returncode == 0, " ".join((done.stdout + done.stderr).split())

    def check_converter(self, targets: str, changed: dict[str, str] | None = None) -> None:
        project = self.project(targets, changed)
        for _ in range(2):
            succeeded, said = self.configure(project)
            self.assertTrue(succeeded, said)
            self.assertIn("sources moved to the stand-in: 2.", said)
        compile_in(project / "../build")
        (project / "m.onnx").write_bytes(MODEL)
        self.assertEqual(run(project / "../build/converter", project / "m.onnx"), "Relu 9")

    def check_refusal(self, project: Path, cause: str, *options: str) -> None:
        succeeded, said = self.configure(project, *options)
        self.assertFalse(succeeded)
        self.assertRegex(said, cause)

    def test_only_onnx_moves_in_a_project_that_finds_protobuf(self) -> None:
        self.check_converter(BY_PACKAGE + ONE_PROGRAM)

    def test_only_onnx_moves_in_a_project_that_has_its_own(self) -> None:
        self.check_converter(BY_ITSELF + ONE_PROGRAM)

    def test_its_own_protobuf_keeps_the_names_of_its_targets(self) -> None:
        bundled = """
add_library(libprotobuf INTERFACE)
add_library(protobuf::libprotobuf ALIAS libprotobuf)
add_executable(protoc EXCLUDE_FROM_ALL main.cpp)
"""
        self.check_converter(BY_ITSELF + bundled + ONE_PROGRAM)

    def test_files_that_the_real_protoc_wrote_are_passed_over(self) -> None:
        found = BY_ITSELF + "find_package(Protobuf REQUIRED)"
        commented = '// #include "onnx.pb.h"\n' + FILES["from_net.cpp"]
        self.check_converter(found + ONE_PROGRAM, {"from_net.cpp": commented})

    def test_a_generated_header_that_cannot_be_passed_over_is_named(self) -> None:
        project = self.project(BY_ITSELF + ONE_PROGRAM, {"onnx.pb.h": ""})
        self.check_refusal(project, r"onnx\.pb\.h is found before")

    def test_a_schema_that_imports_that_of_onnx_is_named(self) -> None:
        importer = {"net.proto": 'syntax = "proto3";\nimport "onnx.proto";'}
        self.check_refusal(self.project(BY_ITSELF + ONE_PROGRAM, importer), "imports ONNX's")

    def test_a_header_that_both_share_is_named(self) -> None:
        sharing = {"from_net.cpp": '#include "read.hpp"\n#include "net.pb.h"'}
        chain = r"onnx\.pb\.h .*from_onnx\.cpp .*read\.hpp .*from_net\.cpp net\.pb\.h Keep"
        self.check_refusal(self.project(BY_ITSELF + ONE_PROGRAM, sharing), chain)

    def test_nothing_to_replace_is_no_success(self) -> None:
        project = self.project("find_package(Protobuf)\nadd_executable(converter main.cpp)")
        self.check_refusal(project, "No source of it includes a header that is generated from ONNX")

    def test_a_missing_protobuf_is_named(self) -> None:
        program = "add_executable(converter from_onnx.cpp ${onnx_code} ${net_code})"
        missing = "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON"
        self.check_refusal(self.project(BY_PACKAGE + program), "needs the real protobuf", missing)

    def test_without_protobuf_the_targets_that_have_only_onnx_still_build(self) -> None:
        project = self.project(BY_PACKAGE + ONE_PROGRAM)
        succeeded, said = self.configure(project, "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON")
        self.assertTrue(succeeded, said)
        self.assertIn("these targets will not build: converter.", said)
        compile_in(project / "../build", "front")

    def test_a_command_that_would_give_our_protoc_another_schema_is_named(self) -> None:
        targets = """
            find_package(Protobuf REQUIRED)
            protobuf_generate_cpp(onnx_code onnx_header onnx.proto)
            add_custom_command(OUTPUT layer.pb.cc COMMAND protoc --cpp_out=. layer.proto)
            add_executable(converter from_onnx.cpp ${onnx_code} layer.pb.cc)
            target_link_libraries(converter protobuf::libprotobuf)
            """
        self.check_refusal(self.project(targets), r"layer\.pb\.cc .* by a command of its own")


if __name__ == "__main__":
    unittest.main()
