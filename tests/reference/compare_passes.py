"""Holds each pass over a whole model against the original, in ONNX Runtime.

    compare_passes.py COMMAND [--every N] [--steps STEP...] FOLDER...

A model's inputs are those of its `test_data_set_0`, or else made up at several sizes. One that has
stored inputs is also tried with those made constant. It prints each failure, and then a count of
each outcome. Run it with the Python of the reference environment `tools`.
"""

import argparse
import collections
import multiprocessing
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper, version_converter

OPSETS = (9, 11, 13, 17, 21)
STEPS = ("simplify", "float16", *(f"opset{n}" for n in OPSETS), "ir7", "batch")
RANDOM = ("Bernoulli", "Multinomial", "Random")
# The size of the first open dimension, and those of the others in turn.
SIZES = ((2, (5, 7)), (3, (4, 4)), (1, (1, 1)), (2, (64, 64)), (1, (512, 512)), (2, (3, 0)))


class Refused(Exception):
    pass


def all_nodes(model):
    pending = [*model.graph.node, *(node for each in model.functions for node in each.node)]
    while pending:
        node = pending.pop()
        yield node
        pending += [inner for each in node.attribute for inner in each.g.node]


def inputs_of(model):
    weights = {each.name for each in model.graph.initializer}
    return [each for each in model.graph.input if each.name not in weights]


def session(model, optimise=False):
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    source = model.SerializeToString() if isinstance(model, onnx.ModelProto) else str(model)
    return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def made_up(model, first, others, seed=0):
    """A mask as long as the past and the sequence together is called `total`."""
    sizes, feed, random = {}, {}, np.random.default_rng(seed)
    for value in inputs_of(model):
        for axis, dim in enumerate(value.type.tensor_type.shape.dim):
            key = dim.dim_param or (
                "first"
                if axis == 0 or not sizes or axis < 2 < len(value.type.tensor_type.shape.dim)
                else axis
            )
            if (not dim.HasField("dim_value") or dim.dim_value < 0) and key != "total":
                sizes.setdefault(key, others[(len(sizes) - 1) % 2] if sizes else first)
    sizes["total"] = sizes.get("past", 0) + sizes.get("sequence", 1)
    for value in inputs_of(model):
        kind = value.type.tensor_type
        shape = [
            dim.dim_value
            if dim.HasField("dim_value") and dim.dim_value >= 0
            else sizes.get(
                dim.dim_param, sizes.get(axis, first) if len(kind.shape.dim) < 3 else first
            )
            for axis, dim in enumerate(kind.shape.dim)
        ]
        assert np.prod(shape, dtype=float) < 2e7
        dtype = helper.tensor_dtype_to_np_dtype(kind.elem_type)
        if value.name == "sr":
            array = np.full(shape, 16000)
        elif "mask" in value.name and dtype.kind in "iu":
            array = np.ones(shape)
            array[..., 1:] = random.random(array[..., 1:].shape) < 0.8
        else:
            array = (
                random.integers(0, 2, shape) if dtype.kind in "iub" else random.random(shape) + 0.1
            )
        feed[value.name] = np.asarray(array).astype(dtype)
    return feed


def stored_values(values, path, side):
    found = {}
    for number, value in enumerate(values):
        data = (path.parent / "test_data_set_0" / f"{side}_{number}.pb").read_bytes()
        kind, read = {
            "tensor_type": (onnx.TensorProto, numpy_helper.to_array),
            "sequence_type": (onnx.SequenceProto, numpy_helper.to_list),
            "optional_type": (onnx.OptionalProto, numpy_helper.to_optional),
        }[value.type.WhichOneof("value")]
        found[value.name] = read(kind.FromString(data))
    return found


def with_constant_inputs(model, feed):
    """The model, and the inputs that it still needs."""
    baked = onnx.ModelProto()
    baked.CopyFrom(model)
    baked.ir_version = max(baked.ir_version, 4)
    rest = {name: each for name, each in feed.items() if not isinstance(each, np.ndarray)}
    baked.graph.initializer.extend(
        numpy_helper.from_array(feed[n], n) for n in feed if n not in rest
    )
    del baked.graph.input[:]
    baked.graph.input.extend(each for each in model.graph.input if each.name in rest)
    return baked, rest


def assert_close(wanted, got, tolerance):
    """The tolerance is a share of the largest finite element."""
    if isinstance(wanted, dict):
        assert wanted.keys() == got.keys()
        wanted, got = list(wanted.values()), list(got.values())
    if isinstance(wanted, list):
        for pair in zip(wanted, got, strict=True):
            assert_close(*pair, tolerance)
        return
    wanted, got = np.asarray(wanted), np.asarray(got)
    assert (wanted.dtype, wanted.shape) == (got.dtype, got.shape), (
        f"{wanted.dtype}{wanted.shape} became {got.dtype}{got.shape}"
    )
    if tolerance == np.inf:
        return
    if wanted.dtype.kind != "f":
        assert np.array_equal(wanted, got), f"{np.sum(wanted != got)} of {wanted.size} differ"
        return
    largest = float(np.abs(wanted[np.isfinite(wanted)]).max(initial=0))
    allowed = max(tolerance, 2 * float(np.finfo(wanted.dtype).eps)) * largest + 1e-30
    if not np.allclose(got, wanted, rtol=0, atol=allowed, equal_nan=True):
        raise AssertionError(f"off by {np.max(np.abs(wanted - got)):.3g} in {largest:.3g}")


def is_accepted(model):
    try:
        onnx.checker.check_model(model, full_check=True)
    except Exception:  # noqa: BLE001 - its errors share no narrower base
        return False
    return True


class Subject:
    """A model that runs on at least one of the feeds. Each step gives a word, or raises."""

    def __init__(self, command, model, feeds, folder, stored=None):
        """Where the runtime does not give the `stored` results, it is at fault, and this raises."""
        self.command, self.model = command, model
        self.source, self.edited = Path(folder, "source.onnx"), Path(folder, "edited.onnx")
        onnx.save(model, self.source)
        self.plain, self.runs = session(model), []
        for feed in feeds:
            try:
                self.runs.append((feed, self.plain.run(None, feed)))
            except Exception:  # noqa: BLE001, S112 - it need not run at every size
                continue
        assert self.runs
        try:
            self.optimised = session(model, optimise=True).run(None, self.runs[0][0])
        except Exception:  # noqa: BLE001
            self.optimised = None
        self.is_accepted = is_accepted(model)
        self.is_random = any(
            node.op_type.startswith(RANDOM) or (node.op_type == "Dropout" and len(node.input) > 2)
            for node in all_nodes(model)
        )
        if stored is not None and not self.is_random:
            assert_close(stored, self.runs[0][1], 1e-3)

    def edit(self, *steps):
        words = [self.command, "edit", self.source, self.edited, "--inline", *map(str, steps)]
        done = subprocess.run(words, capture_output=True, text=True, timeout=60, check=False)
        if done.returncode == 1:
            raise Refused(done.stderr.splitlines()[-1])
        assert done.returncode == 0, f"it ended with {done.returncode}: {done.stderr}"
        return onnx.load(self.edited)

    def expect_same(self, model, tolerance=1e-4):
        tolerance = np.inf if self.is_random else tolerance
        plain = session(model)
        assert [each.name for each in plain.get_inputs()] == [
            e.name for e in self.plain.get_inputs()
        ]
        assert [each.name for each in model.graph.output] == [
            e.name for e in self.model.graph.output
        ]
        for feed, wanted in self.runs:
            assert_close(wanted, plain.run(None, feed), tolerance)
        if self.optimised is not None:
            got = session(model, optimise=True).run(None, self.runs[0][0])
            try:
                assert_close(self.runs[0][1], got, max(tolerance, 1e-3))
            except AssertionError:  # Its optimisations have changed the original's results too.
                assert_close(self.optimised, got, max(tolerance, 1e-3))
        if self.is_accepted:
            onnx.checker.check_model(model, full_check=True)

    def simplify(self):
        model = self.edit("--simplify")
        self.expect_same(model)
        assert model.ByteSize() < 1.02 * self.model.ByteSize() + 6000, "it has grown"
        return "fewer nodes" if len([*all_nodes(model)]) < len([*all_nodes(self.model)]) else "ok"

    def float16(self):
        """A result that jumps, as an ArgMax's does, or whose terms cancel, may differ by more."""
        model = self.edit("--compute-in", "float16")
        self.expect_same(model, np.inf if self.optimised is None else 0.02)
        return "ok"

    def outcome_in_other_opset(self, model):
        try:
            self.expect_same(model)
        except onnxruntime.capi.onnxruntime_pybind11_state.NotImplemented:
            return "the runtime lacks a kernel"
        return "ok"

    def convert(self, opset):
        try:
            model = self.edit("--set-opset", opset)
        except Refused as refusal:
            own = next(each.version for each in self.model.opset_import if not each.domain)
            try:
                self.expect_same(version_converter.convert_version(self.model, opset))
            except Exception:  # noqa: BLE001
                raise refusal from None
            assert not 9 <= own <= 21, f"onnx's converter does it, but {refusal}"
            raise
        return self.outcome_in_other_opset(model)

    def ir7(self):
        model = self.edit("--set-ir-version", 7)
        assert model.ir_version == 7
        return self.outcome_in_other_opset(model)

    def batch(self):
        """Three batches of the original, in any order of their samples, make one of the result."""
        for batch in ("samples", None):
            named = self.edit("--set-batch", "samples")
            axes = {
                value.name: axis
                for value in inputs_of(named)
                for axis, dim in enumerate(value.type.tensor_type.shape.dim)
                if dim.dim_param == "samples"
            }
            first = next(
                (f for f, _ in self.runs if all(f[n].shape[a] == 1 for n, a in axes.items())),
                self.runs[0][0],
            )
            feeds = [first, *(self.shuffled(first, axes, seed) for seed in (1, 2))]
            try:
                parts = [self.plain.run(None, feed) for feed in feeds]
            except Exception:  # noqa: BLE001
                return "no other input runs"
            joined = first | {n: np.concatenate([f[n] for f in feeds], a) for n, a in axes.items()}
            name, axis = next(iter(axes.items()))
            model = named if batch else self.edit("--set-batch", joined[name].shape[axis])
            if self.is_accepted:
                onnx.checker.check_model(model, full_check=True)
            for got, *each in zip(session(model).run(None, joined), *parts, strict=True):
                grown = [a for a, size in enumerate(np.shape(got)) if size != np.shape(each[0])[a]]
                for wanted in [np.concatenate(each, grown[0])] if grown else each:
                    assert_close(wanted, got, np.inf if self.is_random else 1e-4)
        return "ok"

    @staticmethod
    def shuffled(feed, axes, seed):
        random = np.random.default_rng(seed)
        return feed | {
            name: random.permutation(feed[name].flatten()).reshape(feed[name].shape)
            * (feed[name].dtype.type(1 - 0.1 * seed) if feed[name].dtype.kind == "f" else 1)
            if feed[name].dtype.kind in "fiu"
            else feed[name]
            for name in axes
        }

    def try_step(self, step):
        try:
            number = re.fullmatch(r"opset(\d+)", step)
            return (self.convert(int(number[1])) if number else getattr(self, step)()), ""
        except Refused as refusal:
            return "refused", str(refusal)
        except Exception as error:  # noqa: BLE001 - all that goes wrong is to be counted
            return "FAILED", " ".join(f"{type(error).__name__}: {error}".split())[:500]


def feeds_for(model, path):
    if (path.parent / "test_data_set_0").is_dir():
        return [stored_values(inputs_of(model), path, "input")]
    is_fixed = all(d.dim_value > 0 for v in inputs_of(model) for d in v.type.tensor_type.shape.dim)
    return [made_up(model, *sizes) for sizes in SIZES[: 1 if is_fixed else None]]


def try_model(command, path, steps, report):
    """Reports before each step too, as the runtime may end the process."""
    resource.setrlimit(resource.RLIMIT_DATA, (6 << 30, 6 << 30))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    with tempfile.TemporaryDirectory() as folder:
        for kind, own_steps in ("", steps), (", constant", {"simplify"} & set(steps)):
            try:
                model, stored = onnx.load(path), None
                feeds = feeds_for(model, path)
                if (path.parent / "test_data_set_0").is_dir():
                    stored = [*stored_values(model.graph.output, path, "output").values()]
                if kind:
                    assert stored is not None
                    model, *feeds = with_constant_inputs(model, feeds[0])
                subject = Subject(command, model, feeds, folder, stored)
            except Exception:  # noqa: BLE001, S112 - the original does not run, or runs wrongly
                continue
            for step in own_steps:
                report((step + kind, "FAILED", "the process ended, or took too long"))
                report((step + kind, *subject.try_step(step)))


def outcomes_of(command, path, steps, timeout=300):
    """For each step, its outcome and a remark. There are none if the original does not run."""
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)
    process = context.Process(target=try_model, args=(command, path, steps, writer.send))
    process.start()
    writer.close()
    outcomes = {}
    try:
        while reader.poll(timeout):
            step, *outcome = reader.recv()
            outcomes[step] = outcome
    except EOFError:
        pass
    process.kill()
    process.join()
    return outcomes


def compare(command, paths, steps=STEPS, verbose=False):
    """The count of each outcome by step, and a line for each failure."""
    counts, failures = collections.defaultdict(collections.Counter), []
    for path in paths:
        for step, (outcome, remark) in outcomes_of(command, path, steps).items():
            counts[step][outcome] += 1
            if outcome == "FAILED":
                failures.append(f"{path}: {step}: {remark}")
            if verbose and remark:
                print(f"{outcome} {path}: {step}: {remark}", flush=True)
    return counts, failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth model")
    parser.add_argument("--first", type=int, default=0, help="start from this one")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    options = parser.parse_args()
    paths = [p for each in options.folders for p in sorted(each.rglob("*.onnx")) or [each]]
    paths = paths[options.first :: options.every]
    counts, failures = compare(options.command, paths, options.steps, verbose=True)
    for step, outcomes in counts.items():
        print(f"{step}: {dict(outcomes)}")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
