"""The Python package beside onnx. PACKAGE JOB MODEL SCRATCH prints a job's milliseconds.

For the job `transpose`, it prints the peak of private megabytes instead.
"""

import importlib
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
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


def transpose(package: Any, path: str, scratch: str) -> object:
    model = package.load(path)
    for tensor in model.graph.initializer:
        array = package.numpy_helper.to_array(tensor)
        tensor.CopyFrom(package.numpy_helper.from_array(array.T, tensor.name))
    package.save(model, scratch, save_as_external_data=True)
    return model


def private_megabytes() -> float:
    status = Path("/proc/self/status").read_text(encoding="ascii")
    return int(status.split("RssAnon:")[1].split()[0]) * 1024 / 1e6


def peak_private_megabytes(work: Callable[[], object]) -> float:
    """The system keeps no such peak, so it is sampled."""
    with ThreadPoolExecutor() as pool:
        running, peak = pool.submit(work), 0.0
        while not running.done():
            peak = max(peak, private_megabytes())
            time.sleep(0.001)
        running.result()
    return peak


def main() -> None:
    name, job, path, scratch = sys.argv[1:]
    package = importlib.import_module(name)
    if job == "transpose":
        print(peak_private_megabytes(lambda: transpose(package, path, scratch)))
        return
    start = time.perf_counter()
    kept = {"arrays": arrays, "nodes": nodes, "metadata": metadata}[job](package, path, scratch)
    print(1000 * (time.perf_counter() - start))
    del kept  # Freeing is not timed.


if __name__ == "__main__":
    main()
