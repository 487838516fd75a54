"""pip installs the package from a git URL, with nothing left of the sources."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class FromGit(unittest.TestCase):
    def test_the_last_commit_installs(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        tools = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

        def run(*command):
            environment = os.environ | {"PATH": tools}
            return subprocess.check_output(command, cwd=folder, env=environment, text=True)

        run("git", "clone", "--quiet", ROOT, "clone")
        run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
        url = f"git+{(folder / 'clone').as_uri()}"
        run("venv/bin/python", "-m", "pip", "install", "--no-build-isolation", "--no-index", url)
        shutil.copy(ROOT / "docs/examples/sample.onnx", folder)
        shutil.rmtree(folder / "clone")

        script = "import onnxwire; print(onnxwire.load('sample.onnx').graph.node)"
        self.assertIn("Relu", run("venv/bin/python", "-c", script))
        self.assertIn("Relu", run("venv/bin/onnxwire", "print", "sample.onnx"))


if __name__ == "__main__":
    unittest.main()
