"""The public headers, under the warnings that users turn on."""

import unittest

from support import CXX, ROOT, STRICT, WINDOWS_CXX, Case, run

INCLUDE = ROOT / "include"
HEADERS = sorted(
    path.relative_to(INCLUDE).as_posix()
    for path in INCLUDE.rglob("*.hpp")
    if path.parent.name != "detail"
)
CHECK = [*STRICT, "-fsyntax-only", "-I", INCLUDE]


class Headers(Case):
    def test_each_compiles_alone(self) -> None:
        self.assertIn("onnxwire/onnxwire.hpp", HEADERS)
        for header in HEADERS:
            with self.subTest(header):
                run(*CXX, *CHECK, self.write("alone.cpp", f"#include <{header}>\n"))

    def test_all_compile_after_windows_h_and_keep_its_macros(self) -> None:
        text = "".join(f"#include <{header}>\n" for header in ["windows.h", *HEADERS])
        text += "void declare(OPTIONAL int value);\n"
        run(*WINDOWS_CXX, *CHECK, self.write("after.cpp", text))

    def test_mistakes_are_pointed_out(self) -> None:
        dangling = "will be destroyed at the end of the full-expression"
        for statement, complaint in {
            'const ModelProto& model = *load("m");': dangling,
            'const ModelProto& model = load("m")->root();': dangling,
            "const NodeProto& copy = node->clone();": dangling,
            "auto view = view_tensor(Document<TensorProto>());": dangling,
            "InitializerIndex index(*Document<GraphProto>());": dangling,
            "walk<NodeProto>(*node, [](NodeProto&) {});": "use walk_mutable",
            "walk<NodeProto>(*node, [](const NodeProto&) { return 1; });": "must return",
            "node->add_attribute()->mutable_ints()->assign(std::vector{0.5});": "holds integers",
        }.items():
            source = self.write(
                "mistake.cpp",
                f"""#include <onnxwire/onnxwire.hpp>
                using namespace onnxwire;
                void edit([[maybe_unused]] Document<NodeProto>& node) {{ {statement} }}
                """,
            )
            with self.subTest(statement), self.assertRaisesRegex(AssertionError, complaint):
                run("clang++", "-std=c++20", *CHECK, source)


if __name__ == "__main__":
    unittest.main()
