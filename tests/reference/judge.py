"""Gives a reference's verdict on each model whose path is a line of input: judge.py onnx|runtime

It answers with a JSON line: "" if the model is accepted, and otherwise the reason. It is a program
of its own because the two are in different environments, and because bad models can crash either.
"""

import json
import os
import resource
import signal
import sys

import numpy as np

ELEMENTS = {"float": "float32", "double": "float64", "string": "str"}


def made_up(kind, shape):
    """A value of a type as ONNX Runtime spells it, such as `seq(tensor(float))`."""
    outer, _, inner = kind[:-1].partition("(")
    if outer == "optional":
        return made_up(inner, shape)
    if outer == "seq":
        return [made_up(inner, shape)]
    if outer == "map":
        return {"key" if inner.startswith("string") else 1: 1.0}
    sizes = [size if isinstance(size, int) and size >= 0 else 2 for size in shape]
    return np.ones(sizes, ELEMENTS.get(inner, inner))


def run_in_onnxruntime(path):
    import onnxruntime

    onnxruntime.set_default_logger_severity(4)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    try:
        given = {value.name: made_up(value.type, value.shape) for value in session.get_inputs()}
        session.run(None, given)
    except Exception as error:
        raise RuntimeError(f"while running: {error}") from error


def check_with_onnx(path):
    import onnx

    onnx.checker.check_model(path, full_check=True)


def main():
    judge = {"onnx": check_with_onnx, "runtime": run_in_onnxruntime}[sys.argv[1]]
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Both print remarks of their own.
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for line in sys.stdin:
        signal.alarm(30)
        try:
            judge(line.rstrip("\n"))
            reason = ""
        except Exception as error:  # noqa: BLE001 - their errors share no narrower base
            reason = str(error) or repr(error)
        signal.alarm(0)
        print(json.dumps(reason), file=answers, flush=True)


if __name__ == "__main__":
    main()
