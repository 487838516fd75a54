"""The reference models with their stored inputs, and running them in ONNX Runtime."""

import contextlib
import json
import subprocess
from pathlib import Path

import onnx
from onnx import helper, numpy_helper
from support import REFERENCE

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


class Runner(contextlib.ExitStack):
    """Keeps one process of ONNX Runtime going, and starts another if a model ends it."""

    process = None

    def outputs(self, model, inputs):
        """A digest, or a line that starts with "refused". `inputs` is the path of a pickle."""
        if self.process is None or self.process.poll() is not None:
            words = [REFERENCE / "runtime/bin/python", RUNNER]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self.process = self.enter_context(subprocess.Popen(words, text=True, **pipes))
        print(json.dumps([str(model), str(inputs)]), file=self.process.stdin, flush=True)
        return self.process.stdout.readline() or f"refused: it ended with {self.process.wait()}"
