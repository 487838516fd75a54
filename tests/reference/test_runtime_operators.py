"""The rules of ONNX Runtime's own operators against its newest release."""

import json
import unittest

from runtime_cases import MAKERS, random_node
from support import REFERENCE, run
from test_shapes import Case, is_determined, results_in, run_in_onnxruntime, types_in

SEEDS = range(25)

# Their sizes depend on the data, or on the model that they run.
OPEN_OUTPUTS = {"Unique": {"out0", "out2"}, "DynamicTimeWarping": {"out0"}, "BeamSearch": {"out2"}}

# These have no rule, and get only their element types.
TYPES_ONLY = """AttnLSTM BifurcationDetector ConvTransposeWithDynamicPads SparseToDenseMatMul
Tokenizer WordConvEmbedding""".split()

LIST_KERNELS = """
import json
from onnxruntime.capi.onnxruntime_pybind11_state import get_all_opkernel_def
print(json.dumps([(kernel.domain, kernel.op_name) for kernel in get_all_opkernel_def()]))
"""


class RandomNodes(Case):
    def test_every_operator_with_a_kernel_is_drawn(self) -> None:
        kernels = json.loads(run(REFERENCE / "runtime/bin/python", "-c", LIST_KERNELS))
        own = {(domain, name) for domain, name in kernels if domain.startswith("com.microsoft")}
        self.assertEqual({name for _, name in own - set(MAKERS)}, set(TYPES_ONLY))

    def test_outputs_are_known_and_right(self) -> None:
        cases = {(*key, seed): random_node(*key, seed) for key in MAKERS for seed in SEEDS}
        ours = self.annotate({key: case[0] for key, case in cases.items()}, may_fail=True)
        jobs = [(model, [feed]) for model, feed, _ in cases.values()]
        faults = {}
        for key, [reals] in zip(cases, run_in_onnxruntime(jobs, "newest-runtime"), strict=True):
            model, sizes = ours[key], cases[key][2]
            types = types_in(model)
            unknown = {name for name in results_in(model) if not is_determined(types[name], sizes)}
            if key[1] == "MatMulFpQ4" and "hardware" in reals:  # It needs AVX-512.
                continue
            if isinstance(reals, str):
                found = [f"does not run: {reals}"]
            else:
                found = self.wrong_values(model, reals, sizes)
                found += [
                    f"{name} is unknown" for name in unknown - OPEN_OUTPUTS.get(key[1], set())
                ]
                found += [text for text in self.faulty.get(key, []) if not is_about_onnx(text)]
            if found:
                faults.setdefault(key[:2], f"{key}: {found[0]}")
        self.assert_none(list(faults.values()))


def is_about_onnx(finding: str) -> bool:
    return "not part of ONNX" in finding or "ONNX Runtime has one of its own" in finding


if __name__ == "__main__":
    unittest.main()
