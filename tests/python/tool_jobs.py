"""Runs a tool that was written for onnx: tool_jobs.py JOB INPUT.onnx OUTPUT.onnx

It knows nothing of onnxwire. test_tools.py runs it both on onnx and on the stand-in.
"""

import os
import resource
import sys
import threading
import time
from pathlib import Path

import numpy as np
import onnx

JOBS = {}


def job(function):
    JOBS[function.__name__] = function
    return function


@job
def dynamic(source, target, external=False):
    from onnxruntime.quantization import quantize_dynamic

    quantize_dynamic(source, target, use_external_data_format=external)


@job
def static(source, target, external=False):
    from onnxruntime import quantization

    class Samples(quantization.CalibrationDataReader):
        left = [dict(np.load(source.with_suffix(".npz")))]

        def get_next(self):
            return self.left.pop() if self.left else None

    kinds = ["Conv", "MatMul", "Gemm"]
    quantization.quantize_static(
        source, target, Samples(), op_types_to_quantize=kinds, use_external_data_format=external
    )


@job
def four_bits(source, target, external=False):
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    quantizer = MatMulNBitsQuantizer(onnx.load(source), block_size=32, is_symmetric=True)
    quantizer.process()
    quantizer.model.save_model_to_file(str(target), external)


for inline in (dynamic, static, four_bits):
    JOBS[f"{inline.__name__}_external"] = lambda *files, inline=inline: inline(*files, True)


@job
def preprocess(source, target):
    from onnxruntime.quantization import quant_pre_process

    quant_pre_process(source, target, skip_symbolic_shape=True)


@job
def float16(source, target):
    from onnxruntime.transformers.float16 import convert_float_to_float16

    onnx.save(convert_float_to_float16(onnx.load(source), keep_io_types=True), target)


@job
def transformer(source, target):
    from onnxruntime.transformers.optimizer import optimize_model

    optimize_model(str(source), "bert", opt_level=0).save_model_to_file(str(target), True)


@job
def symbolic(source, target):
    from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference

    onnx.save(SymbolicShapeInference.infer_shapes(onnx.load(source), auto_merge=True), target)


@job
def fixed_shape(source, target):
    from onnxruntime.tools.make_dynamic_shape_fixed import make_dynamic_shape_fixed_helper

    name, array = next(iter(np.load(source.with_suffix(".npz")).items()))
    shape = ",".join(map(str, array.shape))
    sys.argv[1:] = ["--input_name", name, "--input_shape", shape, str(source), str(target)]
    make_dynamic_shape_fixed_helper()


@job
def opset(source, target):
    from onnxruntime.tools.update_onnx_opset import update_onnx_opset_helper

    sys.argv[1:] = ["--opset", "21", str(source), str(target)]
    update_onnx_opset_helper()


@job
def slim(source, target):
    import onnxslim

    onnxslim.slim(str(source), str(target))


@job
def converter_common(source, target):
    from onnxconverter_common.float16 import convert_float_to_float16

    onnx.save(convert_float_to_float16(onnx.load(source), keep_io_types=True), target)


@job
def ir(source, target):
    import onnx_ir

    onnx_ir.save(onnx_ir.load(source), target, external_data="ir.data")
    onnx_ir.save(onnx_ir.load(target), target.with_name("again.onnx"))


@job
def script_optimizer(source, target):
    from onnxscript import optimizer

    onnx.save(optimizer.optimize(onnx.load(source)), target)


@job
def script(source, target):
    global FLOAT, opset18  # It looks for names only there.
    import onnxscript
    from onnxscript import FLOAT, opset18

    @onnxscript.script()
    def doubled(X: FLOAT["N", 6]) -> FLOAT["N", 6]:  # noqa: F821
        y = opset18.Relu(X - 0.5)
        for _ in range(3):
            y = y * 2.0
        return opset18.Softmax(y, axis=1)

    onnx.save(doubled.to_model_proto(), target)


@job
def sklearn(source, target):
    from skl2onnx import to_onnx
    from sklearn import decomposition, ensemble, pipeline, preprocessing

    samples = np.load(source.with_suffix(".npz"))["X"]
    forest = ensemble.RandomForestClassifier(10, random_state=0)
    steps = pipeline.make_pipeline(preprocessing.StandardScaler(), decomposition.PCA(4), forest)
    steps.fit(samples, samples[:, 0] > samples[:, 1])
    onnx.save(to_onnx(steps, samples, options={"zipmap": False}), target)


def private_megabytes():
    pages = Path("/proc/self/statm").read_text().split()
    return (int(pages[1]) - int(pages[2])) * resource.getpagesize() / 1e6


def main():
    peak = [0]

    def watch():
        while True:
            peak[0] = max(peak[0], private_megabytes())
            time.sleep(0.01)

    threading.Thread(target=watch, daemon=True).start()
    name, source, target = sys.argv[1:]
    os.chdir(Path(target).parent)
    JOBS[name](Path(source), Path(target))
    print(f"\n{onnx.load.__module__} {peak[0]:.0f}")


if __name__ == "__main__":
    main()
