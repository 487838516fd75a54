"""What the wheel installs: the package, its stubs and the command. And the manual's code runs."""

import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import onnxwire
from support import ROOT, SAMPLE, Case

BLOCKS = [
    block
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for block in re.findall(r"(?ms)^```python\n(.*?)^```$", page.read_text(encoding="utf-8"))
    if "import onnxwire" in block or "from onnxwire" in block
]


class Package(Case):
    def run_program(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_it_holds_the_package_and_the_command_alone(self):
        files = importlib.metadata.files("onnxwire")
        others = [file.name for file in files if not file.parts[0].startswith("onnxwire")]
        self.assertEqual(others, ["onnxwire"])
        version = os.environ["ONNXWIRE_VERSION"]
        self.assertEqual(
            [onnxwire.__version__, importlib.metadata.version("onnxwire")], [version] * 2
        )
        self.assertIn("Relu", self.run_program(Path(sys.prefix, "bin/onnxwire"), "print", SAMPLE))

    def test_it_needs_numpy_alone_until_a_type_is_narrow(self):
        needs = [re.match(r"\w+", need)[0] for need in importlib.metadata.requires("onnxwire")]
        self.assertEqual(needs, ["numpy", "ml_dtypes"])
        script = f"""
import sys
sys.modules.update(onnx=None, google=None, ml_dtypes=None)
import onnxwire
model = onnxwire.load({str(SAMPLE)!r})
onnxwire.checker.check_model(model, True)
print(onnxwire.numpy_helper.to_array(model.graph.initializer[0]).dtype)
"""
        self.assertEqual(self.run_program(sys.executable, "-c", script), "float32\n")

    def test_the_generated_stubs_are_current(self):
        written = self.run_program(sys.executable, ROOT / "src/package/write_stubs.py")
        self.assertEqual(written, (ROOT / "src/python/onnxwire/_schema.pyi").read_text())

    def test_the_stubs_of_the_module_name_all_that_it_has(self):
        stubs = Path(onnxwire.__file__).with_name("_core.pyi").read_text()
        declared = set(re.findall(r"^(?:def |class )?([a-zA-Z]\w*)[(:]", stubs, re.MULTILINE))
        self.assertEqual(declared, {name for name in vars(onnxwire._core) if name[0] != "_"})

    def test_the_manuals_code_runs(self):
        self.assertTrue(BLOCKS)
        shutil.copy(SAMPLE, self.folder / "model.onnx")
        for block in BLOCKS:
            with self.subTest(block):
                self.run_program(sys.executable, "-W", "error", "-c", block)

    def test_mypy_passes_the_manuals_code_and_finds_mistakes(self):
        for number, block in enumerate(BLOCKS):
            (self.folder / f"block_{number}.py").write_text(block)
        (self.folder / "mistakes.py").write_text("""
from collections.abc import Sequence
import numpy as np
import onnxwire
nodes: Sequence[onnxwire.NodeProto] = onnxwire.GraphProto().node
data_type: onnxwire.TensorProto.DataType = onnxwire.TensorProto.FLOAT
np.zeros(onnxwire.TensorProto(data_type=data_type).dims)
node = onnxwire.load("m").graph.node[0]
node.op_typ  # type: ignore[attr-defined]
node.input.append(1)  # type: ignore[arg-type]
node.CopyFrom(onnxwire.GraphProto())  # type: ignore[arg-type]
node.attribute.add().i = "1"  # type: ignore[assignment]
""")
        self.assertIn("Success", self.run_program(sys.executable, "-m", "mypy", "--strict", "."))


if __name__ == "__main__":
    unittest.main()
