"""Reads lines of JSON, each a model's path and that of its pickled inputs, and answers each with a
digest of the outputs, or why there are none. ONNX Runtime and onnx are in different environments.
"""

import hashlib
import json
import pickle
import sys
from pathlib import Path

import numpy as np
import onnxruntime


def flatten(value):
    if isinstance(value, np.ndarray) and value.dtype != object:
        return repr((value.dtype, value.shape)).encode() + value.tobytes()
    if isinstance(value, list):
        return b"[" + b",".join(map(flatten, value)) + b"]"
    return repr(value).encode()


onnxruntime.set_default_logger_severity(4)
onnxruntime.set_seed(1)
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
for line in sys.stdin:
    model, inputs = json.loads(line)
    try:
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        outputs = session.run(None, pickle.loads(Path(inputs).read_bytes()))
        print(hashlib.sha256(flatten(outputs)).hexdigest(), flush=True)
    except Exception as error:  # noqa: BLE001 - its errors share no narrower base
        print("refused:", json.dumps(str(error)), flush=True)
