"""Runs each model on the same made-up inputs, and prints a JSON list of digests or refusals."""

import hashlib
import json
import sys

import numpy as np
import onnxruntime


def made_up(value):
    """Open dimensions get sizes that speech, text-line and language models accept."""
    if value.type == "tensor(int64)" and value.shape or "past" in value.shape:
        sizes = [s if isinstance(s, int) else 4 if s == "total" else 2 for s in value.shape]
        return np.ones(sizes, np.int64 if value.type == "tensor(int64)" else np.float32)
    if value.type == "tensor(int64)":
        return np.full(value.shape, 16000, np.int64)
    rank = len(value.shape)
    guesses = [1, 1, 48, 512] if rank == 4 else [1] * (rank - 1) + [512]
    shape = [size if isinstance(size, int) else guesses[i] for i, size in enumerate(value.shape)]
    return np.random.default_rng(0).random(shape, np.float32)


def digest(path):
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 1
    try:
        session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # noqa: BLE001 - its errors share no narrower base
        return f"refused: {error}"
    outputs = session.run(None, {value.name: made_up(value) for value in session.get_inputs()})
    return hashlib.sha256(b"".join(output.tobytes() for output in outputs)).hexdigest()


print(json.dumps([digest(path) for path in sys.argv[1:]]))
