"""The library as one header and one source file, with no flag but the standard and warnings."""

import sys
import unittest

from support import C_IMPORTER, CC, CONSUMER, CXX, ROOT, STRICT, WINDOWS_CXX, Case, run

WITH_PROTOC_NAMES = """\
#include "onnxwire/compat.hpp"
#include "onnxwire/onnxwire.hpp"

int main() {
  const auto doc = onnxwire::parse<onnx::TensorProto>(std::string("\\x10\\x01"));
  return doc->root().data_type() == onnx::TensorProto_DataType_FLOAT ? 0 : 1;
}
"""


class SingleFile(Case):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        run(sys.executable, ROOT / "src/package/amalgamate.py", cls.folder / "onnxwire")
        cls.source, cls.object = cls.folder / "onnxwire/onnxwire.cpp", cls.folder / "onnxwire.o"
        run(*CXX, *STRICT, "-c", cls.source, "-o", cls.object)

    def test_program(self) -> None:
        program = self.folder / "consumer"
        run(*CXX, "-I", self.folder, CONSUMER / "main.cpp", self.object, "-o", program)
        self.check_consumer(program)

    def test_compat_header(self) -> None:
        program = self.folder / "compat"
        run(*CXX, *STRICT, self.write("compat.cpp", WITH_PROTOC_NAMES), self.object, "-o", program)
        run(program)

    def test_optional_layers(self) -> None:
        headers = sorted((self.folder / "onnxwire").glob("*.hpp"))
        text = "".join(f'#include "onnxwire/{header.name}"\n' for header in headers)
        text += "int main() { return !prune(*onnxwire::Document<onnx::ModelProto>()); }\n"
        layers = sorted((self.folder / "onnxwire").glob("onnxwire_*.cpp"))
        program = self.folder / "layers"
        run(*CXX, *STRICT, "-c", *layers, cwd=self.folder)
        objects = [self.object, *self.folder.glob("onnxwire_*.o")]
        run(*CXX, *STRICT, self.write("layers.cpp", text), *objects, "-o", program)
        run(program)

        run(*CC, *STRICT, "-I", self.folder, C_IMPORTER, *objects, "-lstdc++", "-lm", "-o", program)
        self.check_c_importer(program)

    def test_the_same_files_link_for_windows(self) -> None:
        sources = ["-Wa,-mbig-obj", CONSUMER / "main.cpp", self.source]  # As it is not optimised.
        run(*WINDOWS_CXX, *STRICT, "-I", self.folder, *sources, "-o", self.folder / "consumer.exe")


if __name__ == "__main__":
    unittest.main()
