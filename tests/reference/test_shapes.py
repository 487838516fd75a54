"""Shape inference against real shapes, against onnx's inference, and against its full check."""

import itertools
import json
import pickle
import re
import tempfile
import unittest
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from shape_cases import DETERMINED, OPEN, random_models
from support import (
    BUILD,
    COMMAND,
    REFERENCE,
    extra_models,
    extra_models_or_skip,
    onnx_test_models,
    run,
)

Models = dict[str, onnx.ModelProto]
Sizes = dict[str, int]
# A tensor is its type's name in numpy and its shape, and a sequence is a list.
Real = tuple[str, tuple[int, ...]] | list | None


def tensor_types(kind: onnx.TypeProto) -> Iterator[onnx.TypeProto.Tensor]:
    if kind.HasField("tensor_type"):
        yield kind.tensor_type
    for container in ("sequence_type", "optional_type"):
        if kind.HasField(container):
            yield from tensor_types(getattr(kind, container).elem_type)


def without_shapes(model: onnx.ModelProto) -> onnx.ModelProto:
    """A copy that declares only its inputs."""
    bare = onnx.ModelProto.FromString(model.SerializeToString())
    del bare.graph.value_info[:]
    for output in bare.graph.output:
        output.ClearField("type")
    return bare


def types_in(model: onnx.ModelProto) -> dict[str, onnx.TypeProto]:
    values = (*model.graph.value_info, *model.graph.output, *model.graph.input)
    return defaultdict(onnx.TypeProto, {value.name: value.type for value in values})


def size_of(dimension: onnx.TensorShapeProto.Dimension, sizes: Sizes) -> int | None:
    """Nothing unless it is a number, or an expression over `sizes`."""
    if dimension.HasField("dim_value"):
        return dimension.dim_value
    text = re.sub(r"[\w.]+", lambda word: str(sizes.get(word[0], word[0])), dimension.dim_param)
    return eval(text) if re.fullmatch(r"(min|max|[-+*/%(), \d])+", text) else None


def is_right(kind: onnx.TypeProto, real: Real, sizes: Sizes, fresh: Sizes) -> bool:
    """`fresh` collects the sizes of other names, each of which has only one outside sequences."""
    if isinstance(real, list):
        return all(is_right(kind, item, sizes, {}) for item in real)
    for tensor in tensor_types(kind) if real else ():
        if onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type).name != real[0]:
            return False
        if tensor.HasField("shape") and len(tensor.shape.dim) != len(real[1]):
            return False
        for dimension, size in zip(tensor.shape.dim, real[1], strict=False):
            claimed = size_of(dimension, sizes)
            if claimed is None and dimension.dim_param:
                claimed = fresh.setdefault(dimension.dim_param, size)
            if claimed not in (None, size):
                return False
    return True


def is_determined(kind: onnx.TypeProto, sizes: Sizes) -> bool:
    return kind.WhichOneof("value") is not None and (
        not kind.HasField("tensor_type")
        or kind.tensor_type.HasField("shape")
        and all(size_of(dimension, sizes) is not None for dimension in kind.tensor_type.shape.dim)
    )


def knows_all_of(ours: onnx.TypeProto, theirs: onnx.TypeProto, names: set[str]) -> bool:
    for mine, other in itertools.zip_longest(tensor_types(ours), tensor_types(theirs)):
        if other is None or not other.elem_type:
            continue
        if mine is None or mine.elem_type != other.elem_type:
            return False
        if not other.HasField("shape"):
            continue
        if not mine.HasField("shape") or len(mine.shape.dim) != len(other.shape.dim):
            return False
        for own, known in zip(mine.shape.dim, other.shape.dim, strict=True):
            if (known.HasField("dim_value") or known.dim_param in names) and own != known:
                return False
    return True


def dimension_names(model: onnx.ModelProto) -> list[str]:
    tensors = [tensor for value in model.graph.input for tensor in tensor_types(value.type)]
    return sorted({dim.dim_param for tensor in tensors for dim in tensor.shape.dim} - {""})


def stored(path: Path, kind: onnx.TypeProto) -> Real:
    """What a file of the test data holds."""

    def real(message) -> Real:
        if isinstance(message, onnx.TensorProto):
            return onnx.helper.tensor_dtype_to_np_dtype(message.data_type).name, tuple(message.dims)
        if isinstance(message, onnx.SequenceProto):
            return [real(item) for item in message.tensor_values]
        return [
            real(value) for field, value in message.ListFields() if field.name.endswith("value")
        ]

    holders = {"sequence_type": onnx.SequenceProto, "optional_type": onnx.OptionalProto}
    holder = holders.get(kind.WhichOneof("value"), onnx.TensorProto)
    return real(holder.FromString(path.read_bytes()))


def feed_for(model: onnx.ModelProto, sizes: Sizes) -> dict[str, np.ndarray]:
    weights = {tensor.name for tensor in model.graph.initializer}
    return {
        value.name: np.ones(
            [size_of(dimension, sizes) for dimension in value.type.tensor_type.shape.dim],
            onnx.helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type),
        )
        for value in model.graph.input
        if value.name not in weights
    }


def results_in(model: onnx.ModelProto) -> list[str]:
    return [name for node in model.graph.node for name in node.output if name]


def run_in_onnxruntime(
    jobs: list[tuple[onnx.ModelProto, list[dict]]], environment: str = "runtime"
) -> list[list]:
    """For each model and each of its feeds, what every node gives, or why the run failed."""
    exposed = []
    for model, feeds in jobs:
        bare = without_shapes(model)
        declared = {o.name: t for o in model.graph.output if (t := o.type.tensor_type.elem_type)}
        del bare.graph.output[:]
        for name in results_in(bare):
            output = bare.graph.output.add(name=name)
            if name in declared:
                output.type.tensor_type.elem_type = declared[name]
        exposed.append((bare.SerializeToString(), feeds))
    script = Path(__file__).with_name("shapes_in_onnxruntime.py")
    python = REFERENCE / environment / "bin/python"
    return pickle.loads(run(python, script, stdin=pickle.dumps(exposed)))


def refusal_of(model: onnx.ModelProto) -> str:
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        return str(error)
    return ""


class Case(unittest.TestCase):
    maxDiff = None

    def annotate(
        self, models: Models, may_fail: bool = False, keep_declared: bool = False
    ) -> Models:
        """With what we infer, by default from the inputs alone."""
        with tempfile.TemporaryDirectory() as folder:
            paths = {name: Path(folder, str(number)) for number, name in enumerate(models)}
            for name, path in paths.items():
                model = models[name] if keep_declared else without_shapes(models[name])
                path.write_bytes(model.SerializeToString())
            lines = "".join(f"{path}\n" for path in paths.values()).encode()
            mode = "write" if keep_declared else "annotate"
            reports = run(BUILD / "tests/reference/shapes_driver", mode, stdin=lines)
            findings = dict(zip(models, map(json.loads, reports.splitlines()), strict=True))
            self.faulty = {name: found for name, found in findings.items() if found}
            self.assertEqual({} if may_fail else self.faulty, {})
            return {name: onnx.load(f"{path}.out", "protobuf") for name, path in paths.items()}

    def wrong_values(self, model: onnx.ModelProto, reals: dict[str, Real], sizes: Sizes) -> list:
        types, fresh = types_in(model), {}
        return [
            f"{name} is {real} at {sizes}, not {' '.join(str(types[name]).split())}"
            for name, real in reals.items()
            if not is_right(types[name], real, sizes, fresh)
        ]

    def assert_none(self, faults: list[str]) -> None:
        self.assertFalse(len(faults), "\n" + "\n".join(faults[:40]))


class ReferenceModels(Case):
    @classmethod
    def setUpClass(cls) -> None:
        cls.models = {str(path): onnx.load(path) for path in onnx_test_models()}

    def real_outputs(self, name: str) -> dict[str, Real]:
        path, reals = Path(name), {}
        for number, output in enumerate(self.models[name].graph.output):
            file = path.parent / f"test_data_set_0/output_{number}.pb"
            light = path.with_name(f"{path.stem}_output_{number}.pb")
            reals[output.name] = stored(file if file.exists() else light, output.type)
        return reals

    def assert_right(self, changed: Models, sizes: dict[str, Sizes], least_known: float) -> None:
        faults, known, count = [], 0, 0
        for name, model in self.annotate(changed).items():
            reals, given = self.real_outputs(name), sizes.get(name, {})
            faults += [f"{name}: {fault}" for fault in self.wrong_values(model, reals, given)]
            known += sum(is_determined(output.type, given) for output in model.graph.output)
            count += len(reals)
        print(f"{self.id().split('.')[-1]}: {known} of {count} outputs are fully known")
        self.assert_none(faults)
        self.assertGreater(known / count, least_known)

    def test_no_output_is_wrong(self) -> None:
        self.assert_right(self.models, {}, 0.8)

    def with_constant_inputs(self) -> Models:
        """Inputs that could be sizes, axes or scales become initializers."""
        changed = {name: without_shapes(model) for name, model in self.models.items()}
        for name, model in changed.items():
            if model.graph.initializer:
                continue
            for number, value in reversed(list(enumerate(model.graph.input))):
                file = Path(name).parent / f"test_data_set_0/input_{number}.pb"
                if value.type.HasField("tensor_type") and len(value.type.tensor_type.shape.dim) < 2:
                    model.graph.initializer.append(onnx.load_tensor(file))
                    model.graph.initializer[-1].name = value.name
                    del model.graph.input[number]
        return changed

    def test_no_output_is_wrong_with_constant_inputs(self) -> None:
        self.assert_right(self.with_constant_inputs(), {}, 0.97)

    def test_no_output_is_wrong_with_named_dimensions(self) -> None:
        changed, sizes = self.with_constant_inputs(), {}
        for name, model in changed.items():
            given = sizes[name] = {}
            for tensor in (t for value in model.graph.input for t in tensor_types(value.type)):
                for dimension in tensor.shape.dim:
                    if dimension.HasField("dim_value"):
                        given[label := f"d{len(given)}"] = dimension.dim_value
                        dimension.dim_param = label
        self.assert_right(changed, sizes, 0.9)

    def test_it_knows_all_that_onnx_knows(self) -> None:
        faults = []
        for models in (self.models, self.with_constant_inputs()):
            for name, model in self.annotate(models).items():
                bare = without_shapes(models[name])
                theirs = types_in(onnx.shape_inference.infer_shapes(bare, data_prop=True))
                ours, names = types_in(model), set(dimension_names(model))
                results = set(results_in(model))
                faults += [
                    f"{Path(name).parent.name}: {value}: {' '.join(str(kind).split())}"
                    for value, kind in theirs.items()
                    if value in results
                    and not knows_all_of(ours[value], kind, names)
                    and is_right(kind, self.real_outputs(name).get(value), {}, {})
                ]
        self.assert_none(faults)

    def test_the_full_check_passes_what_onnx_passes(self) -> None:
        sound = [name for name, model in self.models.items() if not refusal_of(model)]
        self.assertGreater(len(sound), 1900)
        for name in [*sound, *extra_models("**/*.onnx")]:
            run(COMMAND, "check", "--full", name)

    def test_onnx_accepts_what_is_written(self) -> None:
        written = self.annotate(self.models, keep_declared=True)
        refused = {name: why for name, model in written.items() if (why := refusal_of(model))}
        self.assertEqual(
            {n: why for n, why in refused.items() if not refusal_of(self.models[n])}, {}
        )


class RealRuns(Case):
    def compare(
        self, models: Models, choices: list[tuple[int, ...]], may_fail: bool = False
    ) -> dict:
        """For each model, how many runs there were and the share of its values that are known."""
        ours = self.annotate(models, may_fail)
        sizes = {
            name: [dict(zip(dimension_names(model), choice, strict=False)) for choice in choices]
            for name, model in models.items()
        }
        jobs = [(m, [feed_for(m, each) for each in sizes[name]]) for name, m in models.items()]
        faults, outcomes = [], {}
        for name, results in zip(models, run_in_onnxruntime(jobs), strict=True):
            runs = [
                run for run in zip(results, sizes[name], strict=True) if isinstance(run[0], dict)
            ]
            faults += [f"{name}: {f}" for run in runs for f in self.wrong_values(ours[name], *run)][
                :1
            ]
            if runs and name in self.faulty:
                faults.append(f"{name} runs, but: {self.faulty[name]}")
            if not runs and not may_fail:
                faults.append(f"{name} never runs: {results[0]}")
            types = types_in(ours[name])
            known = [is_determined(types[v], sizes[name][0]) for v in results_in(ours[name])]
            outcomes[name] = len(runs), sum(known) / len(known)
        self.assert_none(faults)
        return outcomes

    SMALL = list(itertools.product((1, 2, 5), (1, 3, 8), (0, 1, 4)))

    def test_sizes_that_follow_from_the_inputs_are_known_and_right(self) -> None:
        outcomes = self.compare(DETERMINED, self.SMALL)
        self.assertEqual([name for name, (_, share) in outcomes.items() if share < 1], [])

    def test_sizes_that_do_not_are_never_wrong(self) -> None:
        self.compare(OPEN, [*self.SMALL, (0, 2), (3, 2)])

    def test_random_models_are_never_wrong(self) -> None:
        choices = list(itertools.product((0, 1, 2, 3, 4, 7, 12), (0, 1, 2, 5)))
        outcomes = self.compare(dict(random_models(1200)), choices, may_fail=True).values()
        runs = sum(count for count, _ in outcomes)
        known = sum(share for _, share in outcomes) / len(outcomes)
        print(f"{len(outcomes)} random models: {runs} runs, {known:.1%} of values fully known")
        self.assertGreater(runs, len(outcomes) * len(choices) // 2)
        self.assertGreater(known, 0.9)

    def test_real_models(self) -> None:
        for path in extra_models_or_skip("**/*.onnx"):
            model = onnx.load(path)
            if path.name.startswith("silero"):
                self.compare_voice_detector(model)
                continue
            choices = {
                "exports": [(1, 1), (2, 7), (3, 16)],
                "decoder": [(1, 0, 1, 1), (2, 5, 3, 8)],  # batch, past, sequence, total
            }.get(path.parent.name, [(1, 41), (2, 320)])
            runs, share = self.compare({path.name: model}, choices)[path.name]
            print(f"{path.name}: {runs} runs, {share:.1%} of values fully known")
            self.assertEqual(runs, len(choices))
            self.assertGreaterEqual(share, 0.99)

    def compare_voice_detector(self, model: onnx.ModelProto) -> None:
        """Its dimensions have no names, and only some lengths suit each rate."""
        feeds = [
            {
                "input": np.zeros((batch, length), "float32"),
                "state": np.zeros((2, batch, 128), "float32"),
                "sr": np.array(rate),
            }
            for batch, length, rate in [(1, 512, 16000), (3, 576, 16000), (2, 256, 8000)]
        ]
        ours = self.annotate({"": model})[""]
        for reals in run_in_onnxruntime([(model, feeds)])[0]:
            self.assert_none(self.wrong_values(ours, reals, {}))


if __name__ == "__main__":
    unittest.main()
