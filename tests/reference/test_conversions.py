"""Conversions against numpy and ml_dtypes, on every bit pattern of the types of 16 bits or less."""

import unittest

import ml_dtypes
import numpy as np
from onnx import TensorProto as P
from support import CORPUS_DRIVER, run

FLOATS = {
    P.FLOAT16: (np.float16, 16),
    P.BFLOAT16: (ml_dtypes.bfloat16, 16),
    P.FLOAT8E4M3FN: (ml_dtypes.float8_e4m3fn, 8),
    P.FLOAT8E4M3FNUZ: (ml_dtypes.float8_e4m3fnuz, 8),
    P.FLOAT8E5M2: (ml_dtypes.float8_e5m2, 8),
    P.FLOAT8E5M2FNUZ: (ml_dtypes.float8_e5m2fnuz, 8),
    P.FLOAT8E8M0: (ml_dtypes.float8_e8m0fnu, 8),
    27: (ml_dtypes.float6_e2m3fn, 6),
    28: (ml_dtypes.float6_e3m2fn, 6),
    P.FLOAT4E2M1: (ml_dtypes.float4_e2m1fn, 4),
}
INTEGERS = {
    P.INT16: (np.int16, 16),
    P.UINT16: (np.uint16, 16),
    P.INT8: (np.int8, 8),
    P.UINT8: (np.uint8, 8),
    P.INT4: (ml_dtypes.int4, 4),
    P.UINT4: (ml_dtypes.uint4, 4),
    P.INT2: (ml_dtypes.int2, 2),
    P.UINT2: (ml_dtypes.uint2, 2),
}
WIDE = {P.FLOAT: (np.float32, 32), P.DOUBLE: (np.float64, 64), P.INT64: (np.int64, 64)}
TYPES = FLOATS | INTEGERS | WIDE


def every_pattern(data_type):
    dtype, bits = TYPES[data_type]
    return np.arange(1 << bits).astype(np.uint16 if bits == 16 else np.uint8).view(dtype)


def convert(array, source, target):
    """Ours, by way of raw_data's little-endian bit stream."""
    size = len(array)
    array = np.resize(array, size + -size % 4)  # So that the stream has no spare bits.
    bits = np.unpackbits(array.view(np.uint8), bitorder="little").reshape(len(array), -1)
    stream = np.packbits(bits[:, : TYPES[source][1]], bitorder="little").tobytes()
    stream = run(CORPUS_DRIVER, "convert", source, target, stdin=stream)
    dtype, width = TYPES[target]
    bits = np.unpackbits(np.frombuffer(stream, np.uint8), bitorder="little").reshape(-1, width)
    return np.packbits(bits, axis=1, bitorder="little").ravel().view(dtype)[:size]


class ConversionTest(unittest.TestCase):
    def check(self, array, source, target):
        """The same bits, but for which NaN it is."""
        with self.subTest(source=source, target=target), np.errstate(all="ignore"):
            ours, theirs = convert(array, source, target), array.astype(TYPES[target][0])
            code = f"u{ours.itemsize}"
            both_nan = np.isnan(ours.astype(float)) & np.isnan(theirs.astype(float))
            wrong = (ours.view(code) != theirs.view(code)) & ~both_nan
            self.assertFalse(wrong.any(), (array[wrong][:5], ours[wrong][:5], theirs[wrong][:5]))

    def test_widening(self):
        for source in FLOATS | INTEGERS:
            values = every_pattern(source)
            self.check(values, source, P.FLOAT)
            self.check(values, source, P.DOUBLE)
            with np.errstate(invalid="ignore"):
                fits = np.abs(values.astype(float)) < 2.0**63
            self.check(values[fits], source, P.INT64)

    def test_narrowing_at_every_value_and_on_both_sides_of_every_tie(self):
        noise = np.random.default_rng(0).integers(0, 2**32, 50_000, np.uint32).view(np.float32)
        for target in FLOATS:
            with np.errstate(all="ignore"):
                exact = every_pattern(target).astype(float)
                steps = np.unique(exact[np.isfinite(exact)])
                beyond = steps[-1] + (steps[-1] - steps[-2]) * np.array([0.5, 1, 2])
                ties = np.concatenate([(steps[:-1] + steps[1:]) / 2, beyond, -beyond])
                ties = ties.astype(np.float32)
                near = [np.nextafter(ties, np.float32(to)) for to in (np.inf, -np.inf)]
                specials = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan]
                values = np.concatenate([exact, ties, *near, specials, noise], dtype=np.float32)
                doubles = values.astype(float)
            self.check(values, P.FLOAT, target)
            self.check(doubles, P.DOUBLE, target)
            self.check(np.arange(-70_000, 70_000), P.INT64, target)

    def test_doubles_round_once(self):
        ties = every_pattern(P.FLOAT16)[:0x7C00].astype(float) * (1 + 2.0**-11)
        self.check(np.nextafter(ties, np.inf), P.DOUBLE, P.FLOAT16)

    def test_narrowing_to_integers(self):
        for target in INTEGERS:
            values = every_pattern(target).astype(np.int64)
            self.check(values, P.INT64, target)
            self.check(values * 0.75, P.DOUBLE, target)
            self.check(values.astype(np.float32), P.FLOAT, target)


if __name__ == "__main__":
    unittest.main()
