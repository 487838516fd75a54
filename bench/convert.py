"""Times one conversion in numpy or ml_dtypes for bench/run: convert.py FROM TO COUNT FILE

FILE has float32 values, which are repeated up to COUNT. It prints milliseconds.
"""

import importlib
import statistics
import sys
import timeit


def main(source_name: str, target_name: str, count: int, path: str) -> None:
    # Only the references' Python has these two. ml_dtypes teaches numpy its types' names.
    numpy = importlib.import_module("numpy")
    importlib.import_module("ml_dtypes")

    source = numpy.resize(numpy.fromfile(path, "float32").astype(source_name), count)
    existing = numpy.empty(count, target_name)

    def convert() -> None:
        if target_name == "float32":
            numpy.copyto(existing, source, casting="unsafe")
        else:
            source.astype(target_name)

    convert()
    print(1000 * statistics.median(timeit.repeat(convert, number=1, repeat=3)))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4])
