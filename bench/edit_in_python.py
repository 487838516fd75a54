"""Edits a model with Python's tools: sort IN OUT, prune IN OUT, or extract IN OUT INPUT OUTPUT."""

import importlib
import sys

job, source, target, *names = sys.argv[1:]
if job == "extract":
    utils = importlib.import_module("onnx.utils")
    utils.extract_model(source, target, names[:1], names[1:], check_model=False, infer_shapes=False)
else:
    ir = importlib.import_module("onnx_ir")
    passes = importlib.import_module("onnx_ir.passes.common")
    model = ir.load(source)
    (passes.TopologicalSortPass if job == "sort" else passes.RemoveUnusedNodesPass)()(model)
    ir.save(model, target)
