"""Times onnx's shape inference for bench/run: shapes.py MODEL. It prints milliseconds."""

import importlib
import statistics
import sys
import timeit
from pathlib import Path


def main(path: str) -> None:
    onnx = importlib.import_module("onnx")  # Only the references' Python has it.
    model = Path(path).read_bytes()

    def infer() -> None:
        onnx.shape_inference.infer_shapes(model, data_prop=True)

    infer()
    print(1000 * statistics.median(timeit.repeat(infer, number=1, repeat=5)))


if __name__ == "__main__":
    main(sys.argv[1])
