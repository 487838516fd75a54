"""Runs a model on arrays: run_in_onnxruntime.py MODEL INPUTS.npz OUTPUT.npy

It is a program of its own because ONNX Runtime and onnx are in different environments.
"""

import sys

import numpy as np
import onnxruntime

model, inputs, output = sys.argv[1:]
session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
np.save(output, session.run(None, dict(np.load(inputs)))[0])
