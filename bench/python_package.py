"""The Python package beside onnx. PACKAGE JOB MODEL SCRATCH prints a job's milliseconds."""

import importlib
import sys
import time
from typing import Any


def arrays(package: Any, path: str, _scratch: str) -> object:
    model = package.load(path)
    return [package.numpy_helper.to_array(tensor) for tensor in model.graph.initializer]


def nodes(package: Any, path: str, _scratch: str) -> object:
    model = package.load(path)
    letters = 0
    for node in model.graph.node:
        letters += len(node.op_type)
        for name in node.input:
            letters += len(name)
    return model, letters


def metadata(package: Any, path: str, scratch: str) -> object:
    model = package.load(path)
    model.metadata_props.add(key="edited", value="yes")
    package.save(model, scratch)
    return model


def main() -> None:
    name, job, path, scratch = sys.argv[1:]
    package = importlib.import_module(name)
    start = time.perf_counter()
    kept = {"arrays": arrays, "nodes": nodes, "metadata": metadata}[job](package, path, scratch)
    print(1000 * (time.perf_counter() - start))
    del kept  # Freeing is not timed.


if __name__ == "__main__":
    main()
