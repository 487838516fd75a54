"""Every reference model that ONNX Runtime runs still runs, with equal outputs, after a repack.

Most of them have no weights, so each is also tried with its inputs made into initializers, and into
Constant nodes. That puts a stored tensor at every input of every operator.
"""

import json
import pickle
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import onnx
from onnx import helper, numpy_helper
from support import COMMAND, REFERENCE, onnx_test_models, run

RUNNER = Path(__file__).with_name("run_cases_in_onnxruntime.py")
READERS = {
    "tensor_type": (onnx.TensorProto, numpy_helper.to_array),
    "sequence_type": (onnx.SequenceProto, numpy_helper.to_list),
    "optional_type": (onnx.OptionalProto, numpy_helper.to_optional),
}


def stored_inputs(model, path):
    """The inputs of the model's first test case, as messages."""
    weights = {tensor.name for tensor in model.graph.initializer}
    values = [value for value in model.graph.input if value.name not in weights]
    for number, value in enumerate(values):
        file = path.parent / "test_data_set_0" / f"input_{number}.pb"
        if file.exists():
            kind, read = READERS[value.type.WhichOneof("value")]
            yield value.name, kind.FromString(file.read_bytes()), read


def variants(path):
    """Yields a name, a model, and the inputs that it still needs."""
    model = onnx.load(path)
    inputs = list(stored_inputs(model, path))
    tensors = {name: each for name, each, _ in inputs if isinstance(each, onnx.TensorProto)}
    arrays = {name: read(message) for name, message, read in inputs}
    if not tensors:
        yield "as it is", model, arrays
    for how in ("initializers", "constants") if tensors else ():
        baked = onnx.ModelProto()
        baked.CopyFrom(model)
        baked.ir_version = max(baked.ir_version, 4)
        del baked.graph.input[:]
        baked.graph.input.extend(value for value in model.graph.input if value.name not in tensors)
        for name, tensor in tensors.items():
            tensor.name = name
            if how == "initializers":
                baked.graph.initializer.append(tensor)
            else:
                baked.graph.node.insert(0, helper.make_node("Constant", [], [name], value=tensor))
        yield how, baked, {name: array for name, array in arrays.items() if name not in tensors}


class RepackTest(unittest.TestCase):
    runner = None

    def outputs(self, model, inputs):
        if self.runner is None or self.runner.poll() is not None:
            words = [REFERENCE / "runtime/bin/python", RUNNER]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self.runner = self.enterContext(subprocess.Popen(words, text=True, **pipes))
        print(json.dumps([str(model), str(inputs)]), file=self.runner.stdin, flush=True)
        return self.runner.stdout.readline() or f"refused: it ended with {self.runner.wait()}"

    def test_models_still_run(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/dev/shm")))
        source, inputs = scratch / "source.onnx", scratch / "inputs.pickle"
        ran = moved = 0
        for path in onnx_test_models():
            for how, model, arrays in variants(path):
                onnx.save(model, source)
                inputs.write_bytes(pickle.dumps(arrays))
                expected = self.outputs(source, inputs)
                if expected.startswith("refused"):
                    continue
                ran += 1
                (scratch / "out").mkdir()
                external, aligned = scratch / "out/external.onnx", scratch / "out/aligned.onnx"
                run(COMMAND, "repack", source, external, "--external", "w", "--threshold", 0)
                inline = ("--inline", "--align", 64, "--threshold", 0)
                run(COMMAND, "repack", external, aligned, *inline)
                moved += (scratch / "out/w").exists()
                for copy in (external, aligned):
                    with self.subTest(model=path.parent.name, inputs=how, copy=copy.stem):
                        self.assertEqual(self.outputs(copy, inputs), expected)
                shutil.rmtree(scratch / "out")
        print(f"{ran} models ran, and {moved} had data that moved")
        self.assertGreater(moved, 2000)


if __name__ == "__main__":
    unittest.main()
