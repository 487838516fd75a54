"""Runs models to learn their real shapes. It runs in ONNX Runtime's Python.

Standard input is a pickled list of a model's bytes and its feeds. For each feed, the output has
each result's type and shape by name, or the reason for a failure.
"""

import pickle
import sys

import onnxruntime


def described(value: object) -> object:
    if isinstance(value, list):
        return [described(item) for item in value]
    return (value.dtype.name, value.shape) if hasattr(value, "shape") else None


def run(session: onnxruntime.InferenceSession, names: list[str], feed: dict) -> list:
    """Under "in place", the feed may say which outputs must use the memory of which inputs."""
    in_place = feed.pop("in place", None)
    if not in_place:
        return session.run(None, feed)
    values = {name: onnxruntime.OrtValue.ortvalue_from_numpy(each) for name, each in feed.items()}
    binding = session.io_binding()
    for name, value in values.items():
        binding.bind_ortvalue_input(name, value)
    for name in names:
        if name in in_place:
            binding.bind_ortvalue_output(name, values[in_place[name]])
        else:
            binding.bind_output(name)
    session.run_with_iobinding(binding)
    return binding.copy_outputs_to_cpu()


def results_of(model: bytes, feeds: list[dict]) -> list:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    try:
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    except Exception as error:
        return [str(error)] * len(feeds)
    names = [output.name for output in session.get_outputs()]
    results: list = []
    for feed in feeds:
        try:
            results.append(dict(zip(names, described(run(session, names, feed)), strict=True)))
        except Exception as error:
            results.append(str(error))
    return results


onnxruntime.set_default_logger_severity(4)
pickle.dump([results_of(*job) for job in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
