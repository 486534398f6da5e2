"""The kernels of Linalg and GEMMLowp against ONNX's reference evaluator."""

import numpy as np
import pytest
from onnx.helper import make_node
from onnx.reference import ReferenceEvaluator

from docwitness_rules.dialects.linalg.kernels import STRUCTURES
from docwitness_rules.dialects.registry import find_dialect, find_kernel

INT32 = np.dtype(np.int32)
LINALG = find_dialect("linalg").kernels
SIZES = {"n": 2, "g": 2, "c": 3, "f": 4, "m": 2, "d": 4, "h": 6, "w": 7}


def onnx(op, *inputs, **attributes):
    names = [f"x{i}" for i in range(len(inputs))]
    evaluator = ReferenceEvaluator(make_node(op, names, ["y"], **attributes))
    return evaluator.run(None, dict(zip(names, inputs, strict=True)))[0]


def random(shape, dtype=np.int8):
    limits = np.iinfo(dtype)
    return np.random.default_rng(len(shape)).integers(limits.min, limits.max, shape, dtype, True)


def arranged(x, layout, order):
    """With the axes in this order. One that the layout lacks has size 1."""
    absent = "".join(letter for letter in order if letter not in layout)
    return np.einsum(f"{layout}{absent}->{order}", x.reshape(x.shape + (1,) * len(absent)))


@pytest.mark.parametrize("dtype", [np.uint8, np.int8])
def test_gemmlowp_adds_what_onnx_subtracts(dtype):
    a, b = random((3, 5), dtype), random((5, 4), dtype)
    ours = find_kernel("gemmlowp.matmul")(a, b, a_offset=-7, b_offset=-120)
    theirs = onnx("MatMulInteger", a, b, np.array(7, dtype), np.array(120, dtype))
    np.testing.assert_array_equal(ours, theirs)


def test_the_fixed_point_stage_is_within_one_of_real_quantization():
    accumulators = np.arange(-9000, 9000, 7, dtype=np.int32)
    multiplier, shift, uint8 = 1_500_000_000, 5, np.dtype(np.uint8)
    ours = find_kernel("gemmlowp.quantize_down")(
        accumulators, multiplier=multiplier, shift=shift, offset=100, dtype=uint8, fixed_point=True
    )
    scale = np.array(2.0 ** (31 + shift) / multiplier, np.float32)
    theirs = onnx("QuantizeLinear", accumulators.astype(np.float32), scale, np.array(100, uint8))
    # Ours rounds twice.
    errors = np.abs(ours.astype(int) - theirs)
    assert errors.max() <= 1 and errors.mean() < 0.05


# The shapes of the operands, and how each becomes a plain matrix or a batch of them.
PRODUCTS = {
    "dot": ((5,), (5,), np.asarray, np.asarray),
    "matvec": ((3, 5), (5,), np.asarray, np.asarray),
    "vecmat": ((5,), (5, 4), np.asarray, np.asarray),
    "matmul": ((3, 5), (5, 4), np.asarray, np.asarray),
    "matmul_transpose_a": ((5, 3), (5, 4), np.transpose, np.asarray),
    "matmul_transpose_b": ((3, 5), (4, 5), np.asarray, np.transpose),
    "matmul_unsigned": ((3, 5), (5, 4), *[lambda x: x.view(np.uint8)] * 2),
    "quantized_matmul": ((3, 5), (5, 4), np.asarray, np.asarray),
    "batch_reduce_matmul": ((2, 3, 5), (2, 5, 4), np.hstack, np.vstack),
    "mmt4d": ((2, 3, 4, 2), (3, 3, 5, 2), lambda x: untiled(x), lambda x: untiled(x).T),
}
BATCHED = {name: name.replace("batch_", "") for name in LINALG if "batch_" in name}
del BATCHED["batch_reduce_matmul"]
CONVOLUTIONS = [name for name in LINALG if "conv_" in name]
POOLINGS = [name for name in LINALG if name.startswith("pooling_")]
COMPARED = {
    *(f"linalg.{name}" for name in [*PRODUCTS, *BATCHED, *CONVOLUTIONS, *POOLINGS]),
    *("gemmlowp.matmul", "gemmlowp.quantize_down"),
}


def untiled(tiles):
    return np.block([list(row) for row in tiles])


def zero_points_of(name):
    return [np.array(x, np.int8) for x in (3, -9) if name.startswith("quantized")]


def product(name, a, b):
    *_, left, right = PRODUCTS[name]
    return onnx("MatMulInteger", left(a), right(b), *zero_points_of(name))


@pytest.mark.parametrize("name", [*PRODUCTS, *BATCHED])
def test_a_product_is_taken_in_the_accumulator_type(name):
    single, batch = BATCHED.get(name, name), (2,) * (name in BATCHED)
    a, b = (random(batch + shape) for shape in PRODUCTS[single][:2])
    ours = LINALG[name](a, b, *zero_points_of(name), accumulator=INT32)
    for result, *operands in zip(ours, a, b, strict=True) if batch else [(ours, a, b)]:
        result = untiled(result) if single == "mmt4d" else result
        np.testing.assert_array_equal(result, product(single, *operands))


@pytest.mark.parametrize("name", CONVOLUTIONS)
def test_a_convolution(name):
    kernel = STRUCTURES[name]
    image, weights = kernel.inputs
    spatial = "".join(letter for letter in image if letter in "dhw")
    x = random([SIZES[letter] for letter in image])
    w = random([2 if letter in spatial else SIZES[letter] for letter in weights])
    steps = {"strides": [2, 1, 2][: len(spatial)], "dilations": [3, 2, 1][: len(spatial)]}
    zero_points = [np.array(3), np.array(-9)] if kernel.quantized else []
    ours = LINALG[name](x, w, *zero_points, accumulator=INT32, **steps)

    # To ONNX, a depthwise convolution is a grouped one with one channel in each group.
    letters = str.maketrans("cm", "gf") if name.startswith("depthwise") else {}
    image, weights, output = (text.translate(letters) for text in (image, weights, kernel.output))
    x = arranged(x, image, f"ngc{spatial}").astype(np.float64) - 3 * kernel.quantized
    w = arranged(w, weights, f"gfc{spatial}").astype(np.float64) + 9 * kernel.quantized
    merged = x.reshape(len(x), -1, *x.shape[3:]), w.reshape(-1, *w.shape[2:])
    theirs = onnx("Conv", *merged, group=len(w), **steps)
    ours = arranged(ours, output, f"ngf{spatial}")
    np.testing.assert_array_equal(ours.reshape(theirs.shape), theirs)


@pytest.mark.parametrize("name", POOLINGS)
def test_a_pooling(name):
    _, layout, word, *unsigned = name.split("_")
    window, plain = [2, 3, 2][: len(layout) - 2], "nc" + layout.strip("nc")
    x, strides = random([SIZES[letter] for letter in layout]), [2] * len(window)
    ours = LINALG[name](x, np.zeros(window, np.int8), accumulator=INT32, strides=strides)
    op, sign = ("AveragePool" if word == "sum" else "MaxPool"), -1 if word == "min" else 1
    image = arranged(x.view(np.uint8) if unsigned else x, layout, plain).astype(np.float32)
    theirs = sign * onnx(op, sign * image, kernel_shape=window, strides=strides)
    theirs *= np.prod(window) if word == "sum" else 1
    np.testing.assert_allclose(arranged(ours, layout, plain), theirs, atol=1e-3)
