"""Edits with Python's tools: sort|prune IN OUT, or extract|bare-extract IN OUT INPUT OUTPUT."""

import importlib
import sys

job, source, target, *names = sys.argv[1:]
if job in ("extract", "bare-extract"):
    options = {} if job == "extract" else {"check_model": False, "infer_shapes": False}
    utils = importlib.import_module("onnx.utils")
    utils.extract_model(source, target, names[:1], names[1:], **options)
else:
    ir = importlib.import_module("onnx_ir")
    passes = importlib.import_module("onnx_ir.passes.common")
    model = ir.load(source)
    (passes.TopologicalSortPass if job == "sort" else passes.RemoveUnusedNodesPass)()(model)
    ir.save(model, target)
