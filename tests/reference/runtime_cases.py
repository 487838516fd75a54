"""Random nodes of ONNX Runtime's own operators, and of what its optimiser feeds with constants.

A maker takes a `Draw`, and gives the node's inputs, its attributes, and how many outputs it has.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import helper, numpy_helper

MICROSOFT, BLOCKED, ML = "com.microsoft", "com.microsoft.nchwc", "ai.onnx.ml"
SCALE, ZERO = np.float32(0.1), np.uint8(3)


@dataclass
class Fed:
    """An input of the model, each of whose dimensions gets a name. Any other is an initializer."""

    array: np.ndarray


class Draw:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)

    def size(self, least: int = 1, most: int = 5) -> int:
        return int(self.random.integers(least, most + 1))

    def sizes(self, count: int, least: int = 1, most: int = 5) -> list[int]:
        return [self.size(least, most) for _ in range(count)]

    def shape(self, least_rank: int = 1, highest_rank: int = 4) -> list[int]:
        return self.sizes(self.size(least_rank, highest_rank))

    def flag(self) -> int:
        return self.size(0, 1)

    def among(self, *choices):
        return choices[self.size(0, len(choices) - 1)]

    def maybe(self, value):
        return value if self.flag() else None

    def stretchable(self, shape: list[int]) -> list[int]:
        return [self.among(size, 1) for size in shape[self.size(0, len(shape)) :]]


def ones(shape, dtype=np.float32) -> np.ndarray:
    return np.ones(shape, dtype)


def fed(shape, dtype=np.float32) -> Fed:
    return Fed(ones(shape, dtype))


def ints(values, dtype=np.int32) -> np.ndarray:
    return np.array(values, dtype)


def quantized(shape) -> list:
    return [fed(shape, np.uint8), SCALE, ZERO]


Maker = Callable[[Draw], tuple]
MAKERS: dict[tuple[str, str], Maker] = {}


def makes(names: str, domain: str = MICROSOFT) -> Callable[[Maker], Maker]:
    def register(maker: Maker) -> Maker:
        MAKERS.update({(domain, name): maker for name in names.split()})
        return maker

    return register


# Elementwise operators and normalizations.

makes("Gelu QuickGelu SampleOp")(lambda d: ([fed(d.shape())], {}, 1))
makes("Affine Scale", "")(lambda d: ([fed(d.shape())], {}, 1))
makes("ParametricSoftplus ScaledTanh", "")(
    lambda d: ([fed(d.shape())], dict(alpha=1.0, beta=1.0), 1)
)
makes("ThresholdedRelu", "")(lambda d: ([fed(d.shape())], {}, 1))
makes("MeanVarianceNormalization", "")(lambda d: ([fed(d.sizes(4, 2))], {}, 1))
makes("ImageScaler", "")(lambda d: ([fed([d.size(), 2, 3, d.size()])], dict(bias=[1.0, 2.0]), 1))
makes("QLinearLeakyRelu QLinearSigmoid")(lambda d: ([*quantized(d.shape()), SCALE, ZERO], {}, 1))
makes("QLinearSoftmax")(lambda d: ([*quantized(d.shape()), SCALE, ZERO], dict(opset=13), 1))
makes("DequantizeLinear")(lambda d: (quantized(d.shape()), {}, 1))
makes("QuantizeLinear")(
    lambda d: ([fed(d.shape()), SCALE, d.among(None, ZERO, np.int8(1), np.uint16(1))], {}, 1)
)
makes("MurmurHash3")(lambda d: ([fed(d.shape(), np.int32)], dict(positive=d.flag()), 1))
makes("Trilu")(lambda d: ([fed(d.shape(2))], dict(upper=d.flag()), 1))
makes("Inverse")(lambda d: ([Fed(np.eye(d.size(), dtype=np.float32)[None])], {}, 1))


@makes("BiasGelu FastGelu")
def _(d):
    shape = d.shape()
    return [fed(shape), ones(shape[-1])], {}, 1


@makes("QLinearAdd QLinearMul")
def _(d):
    shape = d.shape()
    return [*quantized(d.stretchable(shape)), *quantized(d.stretchable(shape)), SCALE, ZERO], {}, 1


@makes("QLinearWhere")
def _(d):
    shape = d.shape()
    sides = [*quantized(d.stretchable(shape)), *quantized(d.stretchable(shape))]
    return [fed(d.stretchable(shape), bool), *sides, SCALE, ZERO], {}, 1


@makes("LayerNormalization SimplifiedLayerNormalization", "")
def _(d):
    shape = d.shape()
    axis = d.size(0, len(shape) - 1)
    return [fed(shape), ones(shape[axis:])], dict(axis=axis), d.size(1, 2)


@makes("SkipLayerNormalization SkipSimplifiedLayerNormalization")
def _(d):
    shape = d.shape(2, 3)
    return [fed(shape), fed(shape), ones(shape[-1])], {}, [0, 3]


@makes("EmbedLayerNormalization")
def _(d):
    ids, hidden = d.sizes(2), d.size()
    tables = [ones([3, hidden]), ones([9, hidden]), None, ones(hidden), ones(hidden)]
    return [fed(ids, np.int32), None, *tables, fed(ids, np.int32)], {}, 3


@makes("QEmbedLayerNormalization")
def _(d):
    ids, hidden = d.sizes(2), d.size()
    tables = [ones(s, np.uint8) for s in ([3, hidden], [9, hidden], [2, hidden], hidden, hidden)]
    words = [fed(ids, np.int32), fed(ids, np.int32)]
    return [*words, *tables, fed(ids, np.int32), *[SCALE] * 5, *[ZERO] * 5], {}, 2


# Matrix products.


def factors(d: Draw) -> tuple[list[int], list[int]]:
    inner, batch = d.size(), d.shape(0, 2)
    return [*batch, d.size(), inner], [*d.stretchable(batch), inner, d.size()]


@makes("FusedMatMul")
def _(d):
    a, b = factors(d)
    flags = {name: d.flag() for name in ("transA", "transB")}
    if len(a) == len(b) > 2:
        flags |= {name: d.flag() for name in ("transBatchA", "transBatchB")}
        b[:-2] = a[:-2]
    for side, shape in (("A", a), ("B", b)):
        if flags["trans" + side]:
            shape[-2:] = shape[:-3:-1]
        if flags.get("transBatch" + side):
            shape.insert(0, shape.pop(-2))
    return [fed(a), fed(b)], flags, 1


makes("TransposeMatMul")(lambda d: ([fed(side) for side in factors(d)], {}, 1))
makes("MatMulInteger16")(lambda d: ([fed(side, np.int16) for side in factors(d)], {}, 1))


@makes("DynamicQuantizeMatMul")
def _(d):
    a, b = factors(d)
    return [fed(a), ones(b, np.uint8), SCALE, ZERO, d.maybe(ones(b[-1]))], {}, 1


@makes("MatMulIntegerToFloat")
def _(d):
    a, b = factors(d)
    sides = [fed(a, np.uint8), ones(b, np.uint8)]
    return [*sides, SCALE, SCALE, ZERO, ZERO, d.maybe(ones(b[-1]))], {}, 1


def gemm(d: Draw) -> tuple:
    rows, inner, columns = d.sizes(3)
    flags = dict(transA=d.flag(), transB=d.flag())
    a = [inner, rows] if flags["transA"] else [rows, inner]
    b = [columns, inner] if flags["transB"] else [inner, columns]
    return a, b, d.stretchable([rows, columns]), flags


@makes("FusedGemm")
def _(d):
    a, b, c, flags = gemm(d)
    return [fed(a), ones(b), d.maybe(ones(c))], flags | dict(activation="Relu"), 1


@makes("QGemm")
def _(d):
    a, b, c, flags = gemm(d)
    result = [SCALE, ZERO] if d.flag() else []
    return [*quantized(a), *quantized(b), d.maybe(ones(c, np.int32)), *result], flags, 1


@makes("CDist")
def _(d):
    features = d.size()
    return [fed([d.size(), features]), fed([d.size(), features])], {}, 1


@makes("MatMulNBits")
def _(d):
    k, n = d.size(1, 40), d.size()
    blocks = -(-k // 16)
    weights = [ones([n, blocks, 8], np.uint8), ones(n * blocks)]
    return [fed([*d.shape(1, 2), k]), *weights], dict(K=k, N=n, block_size=16), 1


@makes("MatMulBnb4")
def _(d):
    k, n, transposed = d.size(1, 40), d.size(), d.flag()
    weights = [ones((k * n + 1) // 2, np.uint8), ones(-(-k * n // 16))]
    options = dict(K=k, N=n, block_size=16, quant_type=1, transB=transposed)
    return [fed([*d.shape(1, 2), k if transposed else n]), *weights], options, 1


@makes("MatMulFpQ4")
def _(d):
    k, n = d.size(1, 70), d.size()
    weights = np.zeros(n * -(-k // 32) * 21, np.uint8)  # A block has a scale and a zero point too.
    return [fed([*d.shape(1, 2), k]), weights, ints([k, n], np.int64)], {}, 1


@makes("MoE")
def _(d):
    tokens, hidden, inner, experts = d.sizes(2), d.size(), d.size(), d.size(2)
    first, second = ones([experts, 2 * inner, hidden]), ones([experts, hidden, inner])
    router = fed([tokens[0] * tokens[1], experts])
    options = dict(k=d.size(1, 2), activation_type="swiglu", swiglu_fusion=1)
    return [fed([*tokens, hidden]), router, first, None, second], options, 1


@makes("QMoE")
def _(d):
    tokens, hidden, inner, experts = d.size(), 2 * d.size(), 2 * d.size(), d.size(2)
    first = [ones([experts, 2 * inner, hidden // 2], np.uint8), ones([experts, 2 * inner]), None]
    second = [ones([experts, hidden, inner // 2], np.uint8), ones([experts, hidden])]
    options = dict(k=1, activation_type="swiglu", swiglu_fusion=1)
    return [fed([tokens, hidden]), fed([tokens, experts]), *first, *second], options, 1


@makes("DynamicQuantizeLSTM")
def _(d):
    ways, features, hidden = d.size(1, 2), d.size(), d.size()
    weights = [ones([ways, rows, 4 * hidden], np.uint8) for rows in (features, hidden)]
    scales = [ones(ways), ones(ways, np.uint8)] * 2
    options = dict(hidden_size=hidden, direction="bidirectional" if ways == 2 else "forward")
    return [fed([*d.sizes(2), features]), *weights, *[None] * 5, *scales], options, 3


# Windows.


def window(d: Draw, axes: int) -> dict:
    kernel = d.sizes(axes, 2, 3)
    return dict(kernel_shape=kernel, strides=d.sizes(axes, 1, 3), pads=d.sizes(2 * axes, 0, 1))


def image(d: Draw, axes: int, channels: int, channels_last: int = 0) -> list[int]:
    batch, space = d.size(1, 2), d.sizes(axes, 5, 9)
    return [batch, *space, channels] if channels_last else [batch, channels, *space]


@makes("FusedConv")
def _(d):
    axes, group = d.size(1, 3), d.size(1, 2)
    options = window(d, axes) | dict(group=group, dilations=d.sizes(axes, 1, 2), activation="Relu")
    weights = ones([group * d.size(), d.size(), *options["kernel_shape"]])
    data = fed(image(d, axes, group * weights.shape[1]))
    return [data, weights, d.maybe(ones(len(weights)))], options, 1


@makes("QLinearConv")
def _(d):
    axes, last = d.size(1, 3), d.flag()
    options = window(d, axes) | dict(channels_last=last)
    weights = ones([d.size(), d.size(), *options["kernel_shape"]], np.uint8)
    data, bias = image(d, axes, weights.shape[1], last), d.maybe(ones(len(weights), np.int32))
    return [*quantized(data), weights, SCALE, ZERO, SCALE, ZERO, bias], options, 1


@makes("QLinearAveragePool")
def _(d):
    axes, last = d.size(1, 3), d.flag()
    options = window(d, axes) | dict(channels_last=last, ceil_mode=d.flag())
    return [*quantized(image(d, axes, d.size(), last)), SCALE, ZERO], options, 1


@makes("QLinearGlobalAveragePool")
def _(d):
    return [*quantized(d.shape(3)), SCALE, ZERO], dict(channels_last=d.flag()), 1


@makes("NhwcMaxPool")
def _(d):
    axes = d.size(1, 3)
    options = window(d, axes) | dict(ceil_mode=d.flag())
    return [fed(image(d, axes, d.size(), 1), np.uint8)], options, 1


@makes("MaxpoolWithMask")
def _(d):
    shape = image(d, 2, d.size())
    return [fed(shape), fed(shape, np.int32)], window(d, 2), 1


@makes("CausalConvWithState")
def _(d):
    channels = d.size()
    inputs = [fed([d.size(), channels, d.size()]), ones([channels, 1, d.size(2)])]
    return inputs, dict(dilation=d.size(1, 2)), 2


@makes("Conv", BLOCKED)
def _(d):
    options = window(d, 2)
    return (
        [fed(image(d, 2, 16)), ones([16 * d.size(1, 2), 16, *options["kernel_shape"]])],
        options,
        1,
    )


makes("AveragePool MaxPool", BLOCKED)(lambda d: ([fed(image(d, 2, 16))], window(d, 2), 1))
makes("GlobalAveragePool GlobalMaxPool", BLOCKED)(lambda d: ([fed(image(d, 2, 16))], {}, 1))
makes("Upsample", BLOCKED)(
    lambda d: ([fed(image(d, 2, 16))], dict(scales=[1, 1, *d.sizes(2, 1, 3)]), 1)
)
makes("ReorderOutput", BLOCKED)(
    lambda d: ([fed(image(d, 2, 16))], dict(channels=d.size(9, 16), channels_last=d.flag()), 1)
)


@makes("ReorderInput", BLOCKED)
def _(d):
    last = d.flag()
    return [ones(image(d, 2, 16 * d.size(1, 2), last))], dict(channels_last=last), 1


@makes("GridSample")
def _(d):
    batch = d.size()
    return [fed([batch, *d.sizes(3)]), fed([batch, *d.sizes(2), 2])], {}, 1


@makes("CropAndResize")
def _(d):
    count = d.size()
    return [fed(d.sizes(4, 2)), fed([count, 4]), fed([count], np.int32), ints(d.sizes(2))], {}, 1


# Attention.


@makes("Attention")
def _(d):
    batch, length, features, heads, size = d.sizes(5)
    sizes = [heads * size, heads * size, heads * d.among(size, d.size())]
    inputs = [fed([batch, length, features]), ones([features, sum(sizes)]), ones(sum(sizes))]
    if sizes[2] != sizes[0]:
        return inputs, dict(num_heads=heads, qkv_hidden_sizes=sizes), 1
    past = d.maybe(fed([2, batch, heads, d.size(), size]))
    return [*inputs, None, past], dict(num_heads=heads), 2


@makes("QAttention")
def _(d):
    batch, length, features, heads, size = d.sizes(5)
    weights = [ones([features, 3 * heads * size], np.uint8), ones(3 * heads * size)]
    past = d.maybe(fed([2, batch, heads, d.size(), size]))
    data = fed([batch, length, features], np.uint8)
    return [data, *weights, SCALE, SCALE, None, ZERO, ZERO, past], dict(num_heads=heads), 2


@makes("MultiHeadAttention")
def _(d):
    batch, length, keys, heads, size = d.sizes(5)
    inputs = [fed([batch, count, heads * size]) for count in (length, keys, keys)]
    past = [fed([batch, heads, d.size(), size])] * 2 if d.flag() else []
    return [*inputs, None, None, None, *past], dict(num_heads=heads), 3


@makes("GroupQueryAttention")
def _(d):
    length, shared, size, past = d.size(), d.size(1, 2), 8 * d.size(1, 2), d.size(0)
    heads = shared * d.size(1, 2)
    inputs = [fed([1, length, count * size]) for count in (heads, shared, shared)]
    if d.flag():
        inputs = [fed([1, length, (heads + 2 * shared) * size]), None, None]
    cache = fed([1, shared, past + d.among(0, length + 2), size])
    lengths = [ints([past + length - 1]), ints(past + length)]
    return [*inputs, cache, cache, *lengths], dict(num_heads=heads, kv_num_heads=shared), 3


@makes("DecoderMaskedMultiHeadAttention")
def _(d):
    batch, heads, size, past = d.sizes(4)
    step, cache = fed([batch, 1, heads * size]), fed([batch, heads, past + d.size(), size])
    if d.flag():
        return [step, cache, cache], dict(num_heads=heads, output_qk=1), [0, 3]
    options = dict(num_heads=heads, past_present_share_buffer=1, output_qk=1)
    return [step, step, step, None, None, cache, cache, ints([past])], options, 4


@makes("SparseAttention")
def _(d):
    length, shared, size = d.size(), d.size(1, 2), 16
    heads = shared * d.size(1, 2)
    inputs = [fed([1, length, count * size]) for count in (heads, shared, shared)]
    cache = fed([1, shared, 16, size])
    layout = [ints([[0, 1]]), ints([[0]]), ints(length), ints([length])]
    options = dict(num_heads=heads, kv_num_heads=shared, sparse_block_size=16)
    return [*inputs, cache, cache, *layout], options, 3


@makes("LinearAttention")
def _(d):
    batch, length, key_size, value_size = d.sizes(4)
    queries, values = d.among((2, 2), (4, 2), (2, 4), (1, 1))
    widths = (queries * key_size, min(queries, values) * key_size, values * value_size)
    options = dict(q_num_heads=queries, kv_num_heads=values, update_rule="linear")
    return [fed([batch, length, width]) for width in widths], options, 2


@makes("RotaryEmbedding")
def _(d):
    batch, length, heads, half = d.sizes(4)
    shape = d.among([batch, length, heads * 2 * half], [batch, heads, length, 2 * half])
    return [fed(shape), fed([batch, length], np.int64), *[ones([8, half])] * 2], {}, 1


# Generating text.

DECODER = """decoder (int32[b, s] input_ids, int32[b, s] position_ids, int32[b, t] attention_mask,
         float[2, b, 1, p, 2] past_0) => (float[b, s, 7] logits, float[2, b, 1, t, 2] present_0) {
  words = Gather(table, input_ids)
  mixed, present_0 = com.microsoft.Attention<num_heads = 1>(words, qkv, bias, "", past_0)
  logits = MatMul(mixed, head)
}"""


def search_options(text: str = DECODER) -> dict:
    decoder = onnx.parser.parse_graph(text)
    for name, shape in dict(table=[7, 2], qkv=[2, 6], bias=[6], head=[2, 7]).items():
        decoder.initializer.append(numpy_helper.from_array(ones(shape), name))
    return dict(decoder=decoder, eos_token_id=6, pad_token_id=5)


@makes("GreedySearch Sampling")
def _(d):
    return [fed(d.sizes(2), np.int32), ints([d.size(6, 9)])], search_options(), 1


@makes("BeamSearch")
def _(d):
    counts = [ints([number]) for number in (d.size(6, 9), 1, 3, d.size(1, 3))]
    return [fed(d.sizes(2), np.int32), *counts, ones(1)], search_options(), 3


HEARING = """encoder (float[b, 2, f] encoder_input_ids, int32[b, s] decoder_input_ids)
  => (float[b, s, 7] logits, float[b, f, 2] encoder_hidden_states,
      float[b, 1, s, 2] present_key_self_0, float[b, 1, s, 2] present_value_self_0,
      float[b, 1, f, 2] present_key_cross_0, float[b, 1, f, 2] present_value_cross_0) {
  encoder_hidden_states = Transpose<perm = [0, 2, 1]>(encoder_input_ids)
  one = Constant<value_ints = [1]>()
  present_key_cross_0 = Unsqueeze(encoder_hidden_states, one)
  present_value_cross_0 = Unsqueeze(encoder_hidden_states, one)
  words = Gather(table, decoder_input_ids)
  present_key_self_0 = Unsqueeze(words, one)
  present_value_self_0 = Unsqueeze(words, one)
  logits = MatMul(words, head)
}"""
SPEAKING = """decoder (int32[b, s] input_ids,
      float[b, 1, p, 2] past_key_self_0, float[b, 1, p, 2] past_value_self_0,
      float[b, 1, f, 2] past_key_cross_0, float[b, 1, f, 2] past_value_cross_0)
  => (float[b, s, 7] logits,
      float[b, 1, t, 2] present_key_self_0, float[b, 1, t, 2] present_value_self_0) {
  words = Gather(table, input_ids)
  one = Constant<value_ints = [1]>()
  heads = Unsqueeze(words, one)
  present_key_self_0 = Concat<axis = 2>(past_key_self_0, heads)
  present_value_self_0 = Concat<axis = 2>(past_value_self_0, heads)
  logits = MatMul(words, head)
}"""


@makes("WhisperBeamSearch")
def _(d):
    counts = [ints([number]) for number in (d.size(6, 9), 1, 3, d.size(1, 3))]
    options = search_options(SPEAKING) | dict(model_type=2, decoder_start_token_id=0)
    options["encoder"] = search_options(HEARING)["decoder"]
    return [fed([d.size(), 2, d.size()]), *counts, ones(1)], options, 2


@makes("NGramRepeatBlock")
def _(d):
    batch = d.size()
    return [fed([batch, d.size(2)], np.int64), fed([batch, d.size(2)])], dict(ngram_size=2), 1


makes("DynamicTimeWarping")(lambda d: ([fed(d.sizes(2))], {}, 1))

# Moving elements.

makes("Unique")(lambda d: ([fed([d.size()])], {}, 3))
makes("Range")(lambda d: ([ints(d.size()), ints(d.size(6, 20)), d.maybe(ints(d.size()))], {}, 1))


@makes("QLinearConcat")
def _(d):
    shape = d.shape()
    axis = d.size(-len(shape), len(shape) - 1)
    inputs = [SCALE, ZERO]
    for _ in range(d.size(1, 3)):
        shape[axis] = d.size()
        inputs += quantized(shape)
    return inputs, dict(axis=axis), 1


@makes("ExpandDims")
def _(d):
    shape = d.shape()
    return [fed(shape), ints(d.size(-len(shape) - 1, len(shape)))], {}, 1


@makes("Pad")
def _(d):
    shape = d.shape()
    return [fed(shape), ints(d.sizes(2 * len(shape), 0, 2), np.int64)], {}, 1


@makes("UnfoldTensor")
def _(d):
    shape = d.sizes(d.size(1, 3), 3, 9)
    axis = d.size(-len(shape), len(shape) - 1)
    return [fed(shape)], dict(dim=axis, size=d.size(1, 3), step=d.size(1, 3)), 1


@makes("GatherND")
def _(d):
    shape = d.sizes(d.size(1, 3), 2)
    return [fed(shape), ones([*d.shape(1, 2), d.size(1, len(shape))], np.int64)], {}, 1


@makes("GatherBlockQuantized")
def _(d):
    rows, blocks, bits = d.size(2), d.size(1, 2), d.among(4, 8)
    table, scales = ones([rows, blocks * 2 * bits], np.uint8), ones([rows, blocks])
    return [table, fed(d.shape(), np.int64), scales], dict(bits=bits, block_size=16), 1


@makes("DynamicSlice", "")
def _(d):
    shape = d.shape()
    bounds = [ints(d.sizes(len(shape), -3, 6), np.int64) for _ in "ab"]
    return [fed(shape), *bounds], {}, 1


@makes("Squeeze", "")
def _(d):
    shape = d.shape()
    axis = d.size(0, len(shape) - 1)
    shape[axis] = 1
    return [fed(shape), ints([axis, d.among(axis, axis - len(shape))], np.int64)], {}, 1


@makes("NonZero", "")
def _(d):
    dtype = d.among(np.int64, np.float32, bool)
    return [d.random.integers(0, 2, d.sizes(d.size(1, 2), 1, 4)).astype(dtype)], {}, 1


@makes("ScatterElements", "")
def _(d):
    shape, axis = d.sizes(2, 2, 3), d.size(-2, 1)
    indices = d.random.integers(-2, 2, [1, 2] if axis % 2 == 0 else [2, 1])
    return [d.random.integers(1, 3, shape), indices, np.full(indices.shape, 3)], dict(axis=axis), 1


@makes("ScatterND", "")
def _(d):
    shape, depth = d.sizes(2, 2, 3), d.size(1, 2)
    indices = np.stack([d.random.permutation(2) - 2 * d.flag() for _ in range(depth)], axis=1)
    updates = d.random.integers(3, 5, [2, *shape[depth:]])
    return [d.random.integers(1, 3, shape), indices, updates], {}, 1


@makes("ArrayFeatureExtractor", ML)
def _(d):
    return [fed(d.sizes(d.size(1, 3), 2)), fed(d.shape(1, 2), np.int64)], {}, 1


@makes("SVMClassifier", ML)
def _(d):
    classes = d.size(2, 6)
    pairs = classes * (classes - 1) // 2
    options = dict(classlabels_ints=range(classes), coefficients=[1.0] * 2 * classes, rho=[0.0])
    if d.flag():
        options |= dict(vectors_per_class=[1] * classes, support_vectors=[1.0] * 2 * classes)
        options |= dict(coefficients=[1.0] * 2 * pairs, rho=[0.0] * pairs)
        options |= dict(prob_a=[1.0] * pairs, prob_b=[1.0] * pairs) if d.flag() else {}
    return [fed([d.size(), 2])], options | dict(kernel_params=[1.0, 1.0, 1.0]), 2


# The elements of these are turned into a shape, where they can be compared.
FOLLOWED = {"NonZero", "ScatterElements", "ScatterND"}
RECENT = {*FOLLOWED, "Squeeze"}


def random_node(domain: str, name: str, seed: int) -> tuple[onnx.ModelProto, dict, dict]:
    """A model of one such node, a feed for it, and the sizes of its dimensions."""
    inputs, attributes, outputs = MAKERS[domain, name](Draw(seed))
    graph, feed, sizes = helper.make_graph([], name, [], []), {}, {}
    names = ["" if each is None else f"in{i}" for i, each in enumerate(inputs)]
    for label, each in zip(names, inputs, strict=True):
        if isinstance(each, Fed):
            dims = {f"{label}_{axis}": size for axis, size in enumerate(each.array.shape)}
            kind = helper.np_dtype_to_tensor_dtype(each.array.dtype)
            graph.input.append(helper.make_tensor_value_info(label, kind, list(dims)))
            feed[label], sizes = each.array, sizes | dims
        elif each is not None:
            graph.initializer.append(numpy_helper.from_array(np.asarray(each), label))
    while not names[-1]:
        names.pop()
    wanted = range(outputs) if isinstance(outputs, int) else outputs
    results = [f"out{i}" if i in wanted else "" for i in range(max(wanted) + 1)]
    graph.node.append(helper.make_node(name, names, results, domain=domain, **attributes))
    if name == "DecoderMaskedMultiHeadAttention":  # The runtime cannot infer this type.
        graph.output.append(helper.make_tensor_value_info("out3", onnx.TensorProto.FLOAT, None))
    if name == "SparseAttention":
        feed["in place"] = {"out1": "in3", "out2": "in4"}
    if name in FOLLOWED:
        graph.initializer.append(numpy_helper.from_array(ints([-1], np.int64), "flat"))
        graph.node.append(helper.make_node("Reshape", ["out0", "flat"], ["list"]))
        graph.node.append(helper.make_node("ConstantOfShape", ["list"], ["shown"]))
    versions = {"": 8 if domain == "" and name not in RECENT else 17, MICROSOFT: 1, domain or ML: 1}
    imports = [helper.make_opsetid(*pair) for pair in versions.items()]
    return helper.make_model(graph, opset_imports=imports, ir_version=8), feed, sizes
