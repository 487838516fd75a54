"""The stand-in for protoc, beside the real one, on the .proto files of the onnx package."""

import tempfile
import unittest
from pathlib import Path

from support import BUILD, ONNX_PACKAGE, REFERENCE, run


class Protoc(unittest.TestCase):
    def outputs(self, protoc: Path, proto: Path) -> list[Path]:
        out = Path(self.enterContext(tempfile.TemporaryDirectory()))
        run(protoc, "-I", ONNX_PACKAGE.parent, f"--cpp_out={out}", proto)
        return sorted(path.relative_to(out) for path in out.rglob("*"))

    def test_each_is_accepted_and_gives_files_of_the_same_names(self) -> None:
        protos = [path for path in ONNX_PACKAGE.glob("*.proto") if ".in." not in path.name]
        self.assertEqual(len(protos), 5)
        for proto in protos:
            with self.subTest(proto.name):
                self.assertEqual(
                    self.outputs(BUILD / "src/package/protoc", proto),
                    self.outputs(REFERENCE / "onnx/bin/protoc", proto),
                )


if __name__ == "__main__":
    unittest.main()
