"""Tools that were written for onnx give the same on the stand-in, as ONNX Runtime runs it.

It takes a transformer that it builds, and the models of ONNXWIRE_MODELS if that is set.
"""

import gc
import os
import shutil
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import onnxwire
from support import Case
from tool_jobs import JOBS, private_megabytes

MAKERS = {"sklearn", "script"}  # These start from no model.
SHARED = {
    "exports/bert-torchscript.onnx": set(JOBS) - MAKERS,
    "decoder/dynamo.onnx": {"dynamic_external", "four_bits", "slim", "ir", "opset", "float16"},
    "exports/mobilenet-dynamo.onnx": {"static", "preprocess", "converter_common", "slim"},
    "exports/bert-dynamo.onnx": {"script_optimizer"},
}
LAYER = """
    q{n} = MatMul(x{n}, wq{n})  k{n} = MatMul(x{n}, wk{n})  t{n} = Transpose<perm = [0, 2, 1]>(k{n})
    s{n} = MatMul(q{n}, t{n})  p{n} = Softmax(s{n})  a{n} = MatMul(p{n}, x{n})
    r{n} = Add(a{n}, x{n})  x{m} = LayerNormalization(r{n}, scale, bias)
"""


def transformer(layers, width):
    nodes = "".join(LAYER.format(n=n, m=n + 1) for n in range(layers))
    kind = f"float[batch, length, {width}]"
    model = onnxwire.parser.parse_model(
        f'<ir_version: 8, opset_import: ["": 17]> g ({kind} x0) => ({kind} x{layers}) {{{nodes}}}'
    )
    values = np.random.default_rng(0).standard_normal((width, width), np.float32) / width
    from_array, weights = onnxwire.numpy_helper.from_array, model.graph.initializer
    for name in (f"{kind}{n}" for n in range(layers) for kind in ("wq", "wk")):
        weights.append(from_array(np.roll(values, len(weights)), name))
    weights.extend([from_array(1 + values[0], "scale"), from_array(values[1], "bias")])
    for node in model.graph.node:
        node.name = f"making_{node.output[0]}"
    return model


def inputs_for(path):
    random = np.random.default_rng(1)
    feeds = {}
    for value in onnxruntime.InferenceSession(path).get_inputs():
        shape = [
            size if isinstance(size, int) else 1 + 7 * bool(axis)
            for axis, size in enumerate(value.shape)
        ]
        is_integer = "int64" in value.type
        feeds[value.name] = np.ones(shape, np.int64) if is_integer else random.random(shape, "f")
        if value.name == "input_ids":
            feeds[value.name] = random.integers(0, 30, shape)
    return feeds


def outputs_of(path, feeds):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options).run(None, feeds)


class JobCase(Case):
    def run_job(self, job, source, on_stand_in):
        """The model that it wrote, and its peak of private megabytes."""
        target = self.folder / f"{source.stem}-{job}-{on_stand_in}" / "out.onnx"
        target.parent.mkdir()
        command = [sys.executable, "-B", *(["-m", "onnxwire.stand_in"] if on_stand_in else [])]
        command += [Path(__file__).with_name("tool_jobs.py"), job, source, target]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr[-1500:])
        package, peak = done.stdout.splitlines()[-1].split()
        self.assertEqual(package.partition(".")[0], "onnxwire" if on_stand_in else "onnx")
        return target, float(peak)

    def run_on_both(self, job, source):
        """Some tools write beside their input, and so cannot run side by side."""
        with ThreadPoolExecutor(1 if job.startswith(("dynamic", "static")) else 2) as pool:
            return list(pool.map(lambda ours: self.run_job(job, source, ours), (False, True)))


class Tools(JobCase):
    def compare(self, jobs, source, feeds):
        np.savez(source.with_suffix(".npz"), **feeds)
        for job in sorted(jobs):
            with self.subTest(job=job, model=source.name):
                (theirs, _), (ours, _) = self.run_on_both(job, source)
                pairs = zip(outputs_of(ours, feeds), outputs_of(theirs, feeds), strict=True)
                for actual, expected in pairs:
                    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)
                if job.endswith("_external"):
                    self.assertTrue(ours.with_name("out.onnx.data").is_file())

    def test_on_a_transformer(self):
        path = self.folder / "layers.onnx"
        onnxwire.save(transformer(3, 320), path)
        self.compare(set(JOBS) - MAKERS, path, inputs_for(path))

    @unittest.skipUnless(os.environ.get("ONNXWIRE_MODELS"), "it needs ONNXWIRE_MODELS")
    def test_on_exports(self):
        for name, jobs in SHARED.items():
            path = Path(shutil.copy(Path(os.environ["ONNXWIRE_MODELS"], name), self.folder))
            given = Path(os.environ["ONNXWIRE_MODELS"], name).with_name("inputs.npz")
            self.compare(jobs, path, dict(np.load(given)) if given.exists() else inputs_for(path))

    def test_tools_that_make_a_model(self):
        samples = np.random.default_rng(2).random((200, 6), np.float32)
        self.compare(MAKERS, self.folder / "samples.onnx", {"X": samples})


class Sessions(Case):
    def test_a_session_gives_what_the_saved_model_does(self):
        path, edited = self.folder / "m.onnx", self.folder / "edited.onnx"
        for external, loads_data in ((False, True), (True, True), (True, False)):
            with self.subTest(external=external, loads_data=loads_data):
                onnxwire.save(transformer(5, 1024), path, save_as_external_data=external)
                model = onnxwire.load(path, load_external_data=loads_data)
                weight = model.graph.initializer[1]
                doubled = 2 * onnxwire.numpy_helper.to_array(weight)
                weight.CopyFrom(onnxwire.numpy_helper.from_array(doubled, weight.name))
                onnxwire.save(model, edited)
                feeds = inputs_for(edited)
                (expected,) = onnxruntime.InferenceSession(edited).run(None, feeds)
                for given in (model, onnx.load(edited)):
                    (actual,) = onnxwire.inference_session(given).run(None, feeds)
                    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)

    def test_strings_stay_in_the_model(self):
        words = np.array([f"word {n}" for n in range(9000)], object)
        model = onnxwire.parser.parse_model(
            '<ir_version: 8, opset_import: ["": 17]> g (int64 i) => (string y) { y = Gather(w, i) }'
        )
        model.graph.initializer.append(onnxwire.numpy_helper.from_array(words, "w"))
        (last,) = onnxwire.inference_session(model).run(None, {"i": np.array(-1)})
        self.assertEqual(last.item(), "word 8999")

    def test_a_session_keeps_its_weights_or_says_that_they_are_gone(self):
        path = self.folder / "m.onnx"
        onnxwire.save(transformer(5, 1024), path)
        session = onnxwire.inference_session(onnxwire.load(path))
        session.set_providers(["CPUExecutionProvider"])
        onnxwire.save(transformer(6, 1024), path)
        self.assertRaisesRegex(OSError, "changed", session.set_providers, ["CPUExecutionProvider"])

    def test_no_optimised_model_refers_to_temporary_files(self):
        options = onnxruntime.SessionOptions()
        options.optimized_model_filepath = str(self.folder / "optimised.onnx")
        self.assertRaises(ValueError, onnxwire.inference_session, transformer(1, 128), options)
        self.assertEqual(os.listdir(self.folder), [])


class OverTwoGigabytes(JobCase):
    def test_quantising_converting_and_running(self):
        path = self.folder / "large.onnx"
        onnxwire.save(transformer(17, 4096), path, save_as_external_data=True)
        model = onnxwire.load(path)
        self.assertGreater(model.ByteSize(), 2**31)

        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.disable_prepacking", "1")
        feeds = {"x0": np.random.default_rng(3).random((1, 4, 4096), np.float32)}
        gc.collect()
        before = private_megabytes()
        session = onnxwire.inference_session(model, options)
        (actual,) = session.run(None, feeds)
        self.assertLess(private_megabytes() - before, 200)
        (expected,) = onnxruntime.InferenceSession(path, options).run(None, feeds)
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)

        self.assertTrue(onnxwire.from_onnx(onnxwire.to_onnx(model)) == model)

        (theirs, their_peak), (ours, our_peak) = self.run_on_both("four_bits_external", path)
        print(f"4-bit quantiser: {our_peak} private MB on onnxwire, and {their_peak} on onnx")
        self.assertLess(our_peak, their_peak / 2)
        np.testing.assert_array_equal(outputs_of(ours, feeds), outputs_of(theirs, feeds))


if __name__ == "__main__":
    unittest.main()
