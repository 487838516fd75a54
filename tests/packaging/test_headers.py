"""The public headers, under the warnings that users turn on."""

import itertools
import re
import subprocess
import unittest

from support import CC, CXX, ROOT, STRICT, WINDOWS_CXX, Case, run

INCLUDE = ROOT / "include"
HEADERS = sorted(
    path.relative_to(INCLUDE).as_posix()
    for path in INCLUDE.rglob("*.hpp")
    if path.parent.name != "detail"
)
C_HEADER = "onnxwire/onnxwire.h"
SHARED_WITH_STAND_IN = {"onnxwire/schema/enum_values.hpp", "onnxwire/schema/message_list.hpp"}
CHECK = [*STRICT, "-fsyntax-only", "-I", INCLUDE]

DANGLING = "will be destroyed at the end of the full-expression"
MISTAKES = {
    'const ModelProto& model = *load("m");': DANGLING,
    'const ModelProto& model = load("m")->root();': DANGLING,
    "const NodeProto& copy = node->clone();": DANGLING,
    "auto view = view_tensor(Document<TensorProto>());": DANGLING,
    "GraphIndex index(*Document<GraphProto>());": DANGLING,
    "walk<NodeProto>(*node, [](NodeProto&) {});": "use walk_mutable",
    "walk<NodeProto>(*node, [](const NodeProto&) { return 1; });": "must return",
    "node->add_attribute()->mutable_ints()->assign(std::vector{0.5});": "holds integers",
    "CppType<TensorProto::INT4> nibble;": "narrower than a byte",
    'save(*node, "n");': "ignoring return value",
    "if (Result<bool>(false)) return;": "not contextually convertible|no viable conversion",
    "NodeProto local;": "private constructor",
    "auto copy = *node;": "deleted copy constructor",
    "*node = *node->clone();": "copy assignment operator is implicitly deleted",
    "auto copy = node;": "deleted copy constructor",
    "auto copy = *node->mutable_input();": "deleted constructor",
    '(*node->mutable_input())[0] = "x";': "no viable overloaded '='",
    'std::as_const(node)->set_name("n");': "not marked const",
    "node->add_attribute(*Document<NodeProto>());": "no matching member function",
    "node->add_attribute()->set_type(1);": "cannot initialize a parameter",
    "Document<GraphProto> graph(std::move(node));": "no matching constructor",
    "borrow(std::vector<char>(1));": "deleted function",
    "borrow(Bytes());": "deleted function",
    "view_sparse_tensor(node->attribute(0).sparse_tensor()).value().positions();": "deleted member",
    'make_attribute("a", {});': "deleted constructor",
    "make_tensor_type_proto(1, {});": "deleted constructor",
    'make_graph({node}, "g", {node}, {});': "no matching function",
}


def complaints(*arguments: object) -> str:
    """What a compiler says about code that it must refuse."""
    words = [str(argument) for argument in arguments]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode != 0, f"it compiled: {words}"
    return done.stderr


class Headers(Case):
    def test_each_compiles_alone(self) -> None:
        self.assertIn("onnxwire/onnxwire.hpp", HEADERS)
        for header in HEADERS:
            with self.subTest(header):
                run(*CXX, *CHECK, self.write("alone.cpp", f"#include <{header}>\n"))

    def test_the_c_header_compiles_alone_as_c_and_as_cpp(self) -> None:
        source = self.write("alone.c", f"#include <{C_HEADER}>\n")
        for compiler in (CC, ["clang", "-std=c99"], ["gcc", "-std=c2x"], ["g++", "-std=c++11"]):
            with self.subTest(compiler):
                run(*compiler, *CHECK, source)

    def test_all_compile_after_windows_h_and_keep_its_macros(self) -> None:
        text = "".join(f"#include <{header}>\n" for header in ["windows.h", C_HEADER, *HEADERS])
        text += "void declare(OPTIONAL int value);\n"
        run(*WINDOWS_CXX, *CHECK, self.write("after.cpp", text))

    def test_an_old_standard_gives_one_error(self) -> None:
        for compiler, headers in {"g++": HEADERS, "clang++": ["onnxwire/onnxwire.hpp"]}.items():
            for header in sorted(set(headers) - SHARED_WITH_STAND_IN):
                source = self.write("old.cpp", f"#include <{header}>\nonnxwire::Path path;\n")
                with self.subTest(compiler=compiler, header=header):
                    said = complaints(compiler, "-std=c++17", *CHECK, source)
                    (error,) = re.findall(r"error: .*", said)
                    self.assertIn("onnxwire needs C++20", error)

    def test_the_standard_is_read_as_msvc_gives_it(self) -> None:
        source = self.write("msvc.cpp", "#include <onnxwire/detail/api.hpp>\n")
        as_msvc = ["g++", "-std=c++98", "-E", "-I", INCLUDE, source]
        run(*as_msvc, "-D_MSVC_LANG=202002L")
        self.assertIn("needs C++20", complaints(*as_msvc, "-D_MSVC_LANG=201703L"))

    def test_the_stand_in_may_follow_a_users_declaration_with_no_flag_but_its_folder(self) -> None:
        text = """namespace NAME { class NodeProto; }
            int count(const NAME::NodeProto& node);
            #define ONNX_NAMESPACE NAME
            #include <onnx.pb.h>
            int count(const NAME::NodeProto& node) { return node.input_size(); }
            """
        flags = ["-std=c++11", *STRICT, f"-I{INCLUDE}/onnxwire/pb", "-fsyntax-only"]
        for compiler, name in itertools.product(["g++", "clang++"], ["onnx", "other"]):
            with self.subTest(compiler=compiler, name=name):
                run(compiler, *flags, f"-DNAME={name}", "-xc++", "-", given=text)

    def test_mistakes_are_pointed_out(self) -> None:
        includes = "#include <onnxwire/onnxwire.hpp>\n#include <onnxwire/graph_index.hpp>\n"
        prelude = self.write("prelude.hpp", includes)
        precompiled = self.folder / "prelude.pch"
        clang = ["clang++", "-std=c++20", *STRICT, "-Wno-unused", "-I", INCLUDE]
        run(*clang, prelude, "-o", precompiled)
        for statement, complaint in MISTAKES.items():
            source = self.write(
                "mistake.cpp",
                f"""using namespace onnxwire;
                void edit([[maybe_unused]] Document<NodeProto>& node) {{ {statement} }}
                """,
            )
            with self.subTest(statement):
                flags = ["-Wunused-result", "-fsyntax-only", "-include-pch", precompiled]
                self.assertRegex(complaints(*clang, *flags, source), complaint)


if __name__ == "__main__":
    unittest.main()
