"""Convolution, pooling and resizing. The batch axis is first, and the channels are last.

`pad` has the amounts before and after each spatial axis in turn.
"""

from collections.abc import Sequence

import numpy as np

from docwitness_rules.dialects.tosa.kernels.arithmetic import (
    DType,
    centre,
    check_zero_point,
    extremum,
    narrow,
    saturate,
    scale,
    widen,
)
from docwitness_rules.dialects.tosa.kernels.conversions import unblock
from docwitness_rules.ops.kernels import Kernel, layout, require
from docwitness_rules.ops.kernels.convolution import convolve, convolve_transposed
from docwitness_rules.ops.kernels.elementwise import Array, is_integer
from docwitness_rules.ops.kernels.windows import sliding_windows

Sizes = Sequence[int]


def _check_windows(x: Array, kernel: Sizes, pad: Sizes, stride: Sizes, dilation: Sizes) -> None:
    require(min(pad) >= 0 and min(*stride, *dilation) >= 1, "an attribute is out of range")
    spare = np.add(pad[::2], pad[1::2]) + x.shape[1:-1] - np.subtract(kernel, 1) * dilation - 1
    require(spare.min() >= 0 and not np.any(spare % stride), "the windows do not fit the input")


def _convolution(depthwise: bool) -> Kernel:
    def kernel(
        x: Array,
        weight: Array,
        bias: Array,
        *,
        pad: Sizes,
        stride: Sizes,
        dilation: Sizes,
        out_type: DType,
        input_zp: int = 0,
        weight_zp: int = 0,
    ) -> Array:
        values, weight = centre(x, input_zp), centre(weight, weight_zp)
        groups = weight.shape[2] if depthwise else 1
        weight = (
            weight.reshape(*weight.shape[:2], 1, -1) if depthwise else np.moveaxis(weight, 0, -1)
        )
        _check_windows(x, weight.shape[:-2], pad, stride, dilation)
        sums = convolve(values, weight, stride, np.reshape(pad, (-1, 2)), dilation, groups)
        return narrow(sums + widen(bias), out_type)

    return kernel


conv = _convolution(depthwise=False)


def conv2d_block_scaled(
    x: Array,
    x_scales: Array,
    weight: Array,
    weight_scales: Array,
    bias: Array,
    *,
    pad: Sizes,
    stride: Sizes,
    dilation: Sizes,
    block_size: int,
    out_type: DType,
) -> Array:
    operands = unblock(x, x_scales, block_size), unblock(weight, weight_scales, block_size), bias
    return np.asarray(conv(*operands, pad=pad, stride=stride, dilation=dilation, out_type=out_type))


def transpose_conv2d(
    x: Array,
    weight: Array,
    bias: Array,
    *,
    out_pad: Sizes,
    stride: Sizes,
    out_type: DType,
    input_zp: int = 0,
    weight_zp: int = 0,
) -> Array:
    """Each input element adds a copy of the kernel. Negative padding crops the result."""
    values, weight = centre(x, input_zp), centre(weight, weight_zp)
    kernel, before, after = np.array(weight.shape[1:3]), out_pad[::2], out_pad[1::2]
    sizes = (np.array(x.shape[1:3]) - 1) * stride + kernel + before + after
    require(np.all(np.minimum(before, after) > -kernel) and sizes.min() > 0, "too much is cropped")
    padding = np.reshape(out_pad, (2, 2))
    sums = convolve_transposed(values, np.moveaxis(weight, 0, -1), stride, padding, (1, 1))
    return narrow(sums + widen(bias), out_type)


def _pooled(x: Array, kernel: Sizes, stride: Sizes, pad: Sizes, fill: float = 0) -> Array:
    require(np.all(np.repeat(kernel, 2) > pad), "a window holds only padding")
    _check_windows(x, kernel, pad, stride, (1, 1))
    padded = layout.pad(x, np.array(fill, x.dtype), [0, *pad[::2], 0], [0, *pad[1::2], 0], [0] * 4)
    windows = sliding_windows(padded, (1, 2), kernel, stride, (1, 1))
    return windows.reshape(*windows.shape[:4], -1)


def avg_pool2d(
    x: Array, *, kernel: Sizes, stride: Sizes, pad: Sizes, input_zp: int = 0, output_zp: int = 0
) -> Array:
    """Padding does not count towards the average."""
    check_zero_point(x.dtype, output_zp)
    sums = _pooled(centre(x, input_zp), kernel, stride, pad).sum(axis=-1)
    counts = _pooled(np.ones(x.shape, object), kernel, stride, pad).sum(axis=-1)
    divide = np.frompyfunc(_divide_by_scaling, 2, 1) if is_integer(x) else np.divide
    return saturate(divide(sums, counts) + output_zp, x.dtype)


def _divide_by_scaling(total: int, count: int) -> int:
    bits = (count - 1).bit_length()
    return scale(total, (((1 << 30) + 1) << bits) // count, 30 + bits)


def max_pool2d(
    x: Array, *, kernel: Sizes, stride: Sizes, pad: Sizes, nan_mode: str = "PROPAGATE"
) -> Array:
    fill = np.nan if nan_mode == "IGNORE" else -np.inf
    windows = _pooled(x.astype(np.float64), kernel, stride, pad, fill)
    return narrow(extremum(True, nan_mode).reduce(windows, axis=-1), x.dtype)


def resize(
    x: Array, *, scale: Sizes, offset: Sizes, border: Sizes, mode: str, out_type: DType
) -> Array:
    """Bilinear integer results stay multiplied by the numerators of both scales."""
    values = widen(x)
    for axis in (1, 2):
        up, down = scale[2 * axis - 2 : 2 * axis]
        first, edge, last = offset[axis - 1], border[axis - 1], x.shape[axis] - 1
        require(0 < up <= 2048 and 0 < down < 16 * up, "the scale is out of range")
        require(-up <= first < 16 * up and -16 * up <= edge < up, "the edges are out of range")
        extent = last * up - first + edge
        require(extent >= 0 and extent % down == 0, "the scale does not fit the input")
        whole, part = np.divmod(np.arange(first, first + extent + 1, down), up)
        low, high = (np.take(values, np.clip(whole + step, 0, last), axis) for step in (0, 1))
        part = part.reshape(-1, *[1] * (3 - axis))
        if mode == "BILINEAR":
            values = low * (up - part) + high * part
            values = values if is_integer(x) else values / up
        else:
            values = np.where(2 * part >= up, high, low)
    return narrow(values, out_type)


KERNELS: dict[str, Kernel] = {
    "AVG_POOL2D": avg_pool2d,
    "CONV2D": conv,
    "CONV2D_BLOCK_SCALED": conv2d_block_scaled,
    "CONV3D": conv,
    "DEPTHWISE_CONV2D": _convolution(depthwise=True),
    "MAX_POOL2D": max_pool2d,
    "RESIZE": resize,
    "TRANSPOSE_CONV2D": transpose_conv2d,
}
