"""Products, normalisations, losses and quantisation."""

from typing import Any

import numpy as np

from docwitness_rules.ops.kernels import require
from docwitness_rules.ops.kernels.common.arguments import axes_of, ints, one_int
from docwitness_rules.ops.kernels.common.op import Catalog
from docwitness_rules.ops.kernels.elementwise import Array, normalize, round_half_away
from docwitness_rules.ops.kernels.tensors import bounded

OPS = Catalog()
EPSILONS = (1e-5, 1e-3, 1e-12)


@OPS.op("matmul batch_matmul mm bmm")
def matmul(a: Array, b: Array, *, transpose_a: Any = False, transpose_b: Any = False) -> Any:
    a, b = a.mT if transpose_a else a, np.matrix_transpose(b) if transpose_b else np.asarray(b)
    bounded([*np.broadcast_shapes(a.shape[:-2], b.shape[:-2]), *a.shape[-2:-1], *b.shape[1:][-1:]])
    return a @ b


OPS.add("dot inner_product", lambda a, b: np.dot(a, b))
OPS.add("outer outer_product", lambda a, b: np.outer(a, b))
OPS.add("kron", lambda a, b: np.kron(a, b))


@OPS.op("gemm")
def gemm(
    a: Array,
    b: Array,
    c: Any = 0,
    alpha: Any = 1,
    beta: Any = 1,
    *,
    transpose_a: Any = False,
    transpose_b: Any = False,
) -> Any:
    return alpha * matmul(a, b, transpose_a=transpose_a, transpose_b=transpose_b) + beta * c


@OPS.op("linear fully_connected dense", transpose_b=(False, True))
def linear(
    x: Array, weight: Array, bias: Any = 0, *, transpose_a: Any = False, transpose_b: Any
) -> Any:
    return gemm(x, weight, bias, transpose_a=transpose_a, transpose_b=transpose_b)


@OPS.op("log_softmax", axis=(-1, 1, 0))
def log_softmax(x: Array, axis: Any) -> Any:
    shifted = x - x.max(axes_of(axis), keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axes_of(axis), keepdims=True))


OPS.add("softmax", lambda x, axis: np.exp(log_softmax(x, axis)), axis=(-1, 1, 0))
OPS.add("softmin", lambda x, axis: np.exp(log_softmax(-x, axis)), axis=(-1, 1, 0))


@OPS.op("hardmax")
def hardmax(x: Array, axis: Any = -1) -> Any:
    along = one_int(axis)
    return (np.indices(x.shape)[along] == x.argmax(along, keepdims=True)).astype(x.dtype)


def _along(values: Any, axis: int, rank: int) -> Array:
    """A vector that broadcasts along one axis."""
    return np.moveaxis(np.reshape(values, [1] * (rank - 1) + [-1]), -1, axis)


def _standardized(x: Array, axes: tuple[int, ...] | None, epsilon: Any) -> Any:
    return normalize(x, x.mean(axes, keepdims=True), x.var(axes, keepdims=True), epsilon)


@OPS.op("batch_norm batch_normalization batch_norm_inference", axis=(1, -1), epsilon=EPSILONS)
def batch_norm(
    x: Array, scale: Any, bias: Any, mean: Any, variance: Any, *, epsilon: Any, axis: Any
) -> Any:
    scale, bias, mean, variance = (
        _along(values, one_int(axis), x.ndim) for values in (scale, bias, mean, variance)
    )
    return normalize(x, mean, variance, epsilon) * scale + bias


def _last_axes(x: Array, axis: Any, normalized_shape: Any) -> tuple[int, ...]:
    first = one_int(axis) if normalized_shape is None else -len(ints(normalized_shape))
    return tuple(range(x.ndim)[first:])


@OPS.op("layer_norm layer_normalization", epsilon=EPSILONS)
def layer_norm(
    x: Array,
    scale: Any = 1,
    bias: Any = 0,
    *,
    axis: Any = -1,
    normalized_shape: Any = None,
    epsilon: Any,
) -> Any:
    return _standardized(x, _last_axes(x, axis, normalized_shape), epsilon) * scale + bias


@OPS.op("rms_norm rms_normalization", epsilon=EPSILONS, unit_offset=(False, True))
def rms_norm(
    x: Array,
    scale: Any = 1,
    bias: Any = 0,
    *,
    axis: Any = -1,
    normalized_shape: Any = None,
    epsilon: Any,
    unit_offset: bool,
) -> Any:
    """Some models store the scale less one."""
    squares = np.mean(x * x, _last_axes(x, axis, normalized_shape), keepdims=True)
    return normalize(x, 0, squares, epsilon) * np.add(scale, unit_offset) + bias


@OPS.op("group_norm group_normalization", axis=(1, -1), epsilon=EPSILONS)
def group_norm(
    x: Array, scale: Any = 1, bias: Any = 0, *, groups: Any, axis: Any, epsilon: Any
) -> Any:
    x = np.moveaxis(x, one_int(axis), 1)
    plain = _standardized(x.reshape(len(x), one_int(groups), -1), (2,), epsilon).reshape(x.shape)
    result = plain * _along(scale, 1, x.ndim) + _along(bias, 1, x.ndim)
    return np.moveaxis(result, 1, one_int(axis))


@OPS.op("instance_norm instance_normalization", axis=(1, -1), epsilon=EPSILONS)
def instance_norm(x: Array, scale: Any = 1, bias: Any = 0, *, axis: Any, epsilon: Any) -> Any:
    return group_norm(x, scale, bias, groups=x.shape[one_int(axis)], axis=axis, epsilon=epsilon)


@OPS.op("l2_normalize l2_normalization lp_normalization normalize_l2", axis=(-1, 0, None))
def lp_normalize(x: Array, axis: Any, p: Any = 2) -> Any:
    return x / np.sum(np.abs(x) ** p, axes_of(axis), keepdims=True) ** (1 / p)


@OPS.op("cosine_similarity", axis=(-1, 1, 0), negated=(False, True))
def cosine_similarity(x: Array, y: Array, axis: Any, *, negated: bool) -> Any:
    """As a loss, it is negated."""
    products = lp_normalize(x, axis) * lp_normalize(y, axis)
    return products.sum(axes_of(axis)) * (-1 if negated else 1)


@OPS.op("dequantize dequantize_linear", axis=(1, -1, 0))
def dequantize(x: Array, scale: Any, zero_point: Any = 0, *, axis: Any) -> Any:
    along = one_int(axis)
    return (x.astype(float) - _along(zero_point, along, x.ndim)) * _along(scale, along, x.ndim)


@OPS.op(
    "quantize quantize_linear",
    axis=(1, -1, 0),
    limits=((0, 255), (-128, 127), (-np.inf, np.inf)),
    ties_to_even=(True, False),
)
def quantize(
    x: Array, scale: Any, zero_point: Any = 0, *, axis: Any, limits: Any, ties_to_even: bool
) -> Any:
    scaled = x / _along(scale, one_int(axis), x.ndim)
    rounded = np.rint(scaled) if ties_to_even else round_half_away(scaled)
    return np.clip(rounded + _along(zero_point, one_int(axis), x.ndim), *limits)


@OPS.op("cast typecast convert", 1, rounding=(np.trunc, np.rint))
def cast(x: Array, *, result_dtype: Any, rounding: Any) -> Any:
    if result_dtype.kind not in "iu":
        return x.astype(result_dtype)
    limits = np.iinfo(result_dtype)
    require(np.all((x >= limits.min) & (x <= limits.max)), "an overflow has no one result")
    return rounding(x.astype(float)).astype(result_dtype)


@OPS.op("bitcast bitcast_convert", 1)
def bitcast(x: Array, *, result_dtype: Any) -> Any:
    require(x.itemsize == result_dtype.itemsize, "the widths differ")
    return x.view(result_dtype)


OPS.add("zero_extend extui zext", lambda x, *, operand_bits: x.astype(int) % 2**operand_bits, 1)
OPS.add("truncate_bits trunci", lambda x, *, result_bits: x.astype(int) % 2**result_bits, 1)


@OPS.op("sign_extend extsi sext", 1)
def sign_extend(x: Array, *, operand_bits: int) -> Any:
    sign = 2 ** (operand_bits - 1)
    return (x.astype(int) + sign) % (2 * sign) - sign


@OPS.op("bit_reverse reverse_bits brev", 1)
def bit_reverse(x: Array, *, result_bits: int) -> Any:
    return sum((x >> bit & 1) << (result_bits - 1 - bit) for bit in range(result_bits))
