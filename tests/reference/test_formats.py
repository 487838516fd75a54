"""JSON beside Python's json_format, and safetensors beside its package and the ONNX readers."""

import hashlib
import json
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
from google.protobuf import json_format
from onnx import TensorProto, helper, numpy_helper
from support import COMMAND, REFERENCE, extra_models, onnx_test_models, onnxruntime_digests, run

SAFETENSORS_PYTHON = REFERENCE / "safetensors/bin/python"


def as_safetensors_reads(*paths):
    script = Path(__file__).with_name("read_safetensors.py")
    return json.loads(run(SAFETENSORS_PYTHON, script, *paths))


def digest(tensor):
    return hashlib.sha256(tensor.raw_data).hexdigest()


class FormatsTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def compare_json(self, path, message, camel, *kind):
        theirs = json_format.MessageToJson(message, preserving_proto_field_name=not camel)
        flags = ["--camel-case"] if camel else []
        ours = run(COMMAND, "print", path, "--format", "json", *flags, *kind).decode()
        # Python escapes all that is not ASCII, and we only what could mislead.
        self.assertEqual(
            ours if ours.isascii() else json.dumps(json.loads(ours), indent=2) + "\n", theirs + "\n"
        )
        if camel:
            theirs = json_format.MessageToJson(
                message, use_integers_for_enums=True, unquote_int64_if_possible=True, indent=None
            )
        words = ("repack", "-", "-", "--from", "json", "--keep-references", *kind)
        expected = json_format.Parse(theirs, type(message)()).SerializeToString()
        self.assertEqual(run(COMMAND, *words, stdin=theirs.encode()), expected)

    def test_json_of_every_reference_model(self):
        for path in [*onnx_test_models(), *extra_models()]:
            model = onnx.load(path, load_external_data=False)
            for camel in (False, True):
                with self.subTest(model=path, camel=camel):
                    self.compare_json(path, model, camel)

    def test_json_of_numbers(self):
        bits = np.random.default_rng(0).integers(0, 2**64, 20_000, np.uint64)
        powers = [2.0**n for n in range(-149, 128)]
        floats = [
            *bits.view(np.float32)[np.abs(bits.view(np.float32)) < 3e38],
            *powers,
            7.038531e-26,
        ]
        tensor = TensorProto(
            float_data=floats,
            double_data=bits.view(np.float64),
            uint64_data=bits,
            int64_data=bits.view(np.int64),
            int32_data=bits.view(np.int32),
            string_data=[b"", b"\xff"],
        )
        path = self.scratch / "numbers.pb"
        path.write_bytes(tensor.SerializeToString())
        self.compare_json(path, tensor, False, "--as", "tensor")

    def test_every_type_in_safetensors(self):
        names = {
            "BOOL": "BOOL",
            "UINT8": "U8",
            "INT8": "I8",
            "UINT16": "U16",
            "INT16": "I16",
            "UINT32": "U32",
            "INT32": "I32",
            "UINT64": "U64",
            "INT64": "I64",
            "FLOAT16": "F16",
            "BFLOAT16": "BF16",
            "FLOAT": "F32",
            "DOUBLE": "F64",
            "COMPLEX64": "C64",
            "FLOAT8E4M3FN": "F8_E4M3",
            "FLOAT8E5M2": "F8_E5M2",
            "FLOAT8E4M3FNUZ": "F8_E4M3FNUZ",
            "FLOAT8E5M2FNUZ": "F8_E5M2FNUZ",
            "FLOAT8E8M0": "F8_E8M0",
            "FLOAT4E2M1": "F4",
        }
        dtypes = {
            name: helper.tensor_dtype_to_np_dtype(getattr(TensorProto, name)) for name in names
        }
        numbers = np.arange(1, 7).reshape(3, 2)
        tensors = [numpy_helper.from_array(numbers.astype(dtypes[name]), name) for name in names]
        source, out = self.scratch / "source.onnx", self.scratch / "out.onnx"
        onnx.save(helper.make_model(helper.make_graph([], "g", [], [], tensors)), source)
        for flags in ((), ("--align", 4096)):
            run(
                COMMAND,
                "repack",
                source,
                out,
                "--external",
                "w.safetensors",
                "--threshold",
                0,
                *flags,
            )
            found = as_safetensors_reads(self.scratch / "w.safetensors")
            for tensor, saved in zip(tensors, onnx.load(out).graph.initializer, strict=True):
                self.assertEqual(found[tensor.name], [names[tensor.name], [3, 2], digest(tensor)])
                self.assertEqual(saved.raw_data, tensor.raw_data)

    def test_real_models_in_shards(self):
        sample = Path(__file__).parents[2] / "docs/examples/sample.onnx"
        for number, path in enumerate([sample, *extra_models("**/*.onnx")]):
            with self.subTest(model=path.name):
                folder = self.scratch / str(number)
                folder.mkdir()
                out, size = folder / "m.onnx", path.stat().st_size // 20
                storage = ("--external", "w.safetensors", "--shard-size", size, "--threshold", 100)
                run(COMMAND, "repack", path, out, *storage)
                index = json.loads((folder / "w.safetensors.index.json").read_text())["weight_map"]
                found = as_safetensors_reads(*(folder / name for name in set(index.values())))
                self.assertEqual(found.keys(), index.keys())
                for tensor in onnx.load(out).graph.initializer:
                    if tensor.name in found:
                        self.assertEqual(
                            found[tensor.name][1:], [list(tensor.dims), digest(tensor)]
                        )
                self.assertEqual(*onnxruntime_digests([path, out]))

    def test_a_checkpoint_of_the_package_is_copied_or_used_in_place(self):
        sample = Path(__file__).parents[2] / "docs/examples/sample.onnx"
        model = onnx.load(sample)
        arrays = {each.name: numpy_helper.to_array(each) * 2 for each in model.graph.initializer}
        for tensor in model.graph.initializer:
            tensor.CopyFrom(numpy_helper.from_array(arrays[tensor.name], tensor.name))
        expected, checkpoint = self.scratch / "expected.onnx", self.scratch / "w.safetensors"
        onnx.save(model, expected)
        np.savez(self.scratch / "w.npz", **arrays)
        script = "import sys, numpy, safetensors.numpy as s\n"
        script += "s.save_file(dict(numpy.load(sys.argv[1])), sys.argv[2])"
        run(SAFETENSORS_PYTHON, "-c", script, self.scratch / "w.npz", checkpoint)
        for name, location in (("near.onnx", "w.safetensors"), ("copy.onnx", None)):
            out = self.scratch / name
            flags = ["--refer-in-place"] if location else []
            run(COMMAND, "edit", sample, out, "--set-tensors", checkpoint, *flags)
            listed = json.loads(run(COMMAND, "tensors", out, "--json"))["tensors"]
            self.assertEqual({each["location"] for each in listed}, {location})
            onnx.checker.check_model(out)
            self.assertEqual(*onnxruntime_digests([expected, out]))
        before = checkpoint.read_bytes()
        run(COMMAND, "edit", sample, checkpoint, "--set-tensors", checkpoint, status=1)
        self.assertEqual(checkpoint.read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
