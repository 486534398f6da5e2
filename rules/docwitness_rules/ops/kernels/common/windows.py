"""Poolings and convolutions. For operands whose values are unknown, they work out the shape."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from docwitness_rules.ops.kernels import Kernel, require
from docwitness_rules.ops.kernels.common.arguments import ints, is_unknown, one_int, unknown
from docwitness_rules.ops.kernels.common.op import Catalog
from docwitness_rules.ops.kernels.convolution import convolve, convolve_transposed
from docwitness_rules.ops.kernels.elementwise import Array
from docwitness_rules.ops.kernels.layout import pad
from docwitness_rules.ops.kernels.tensors import bounded
from docwitness_rules.ops.kernels.windows import sliding_windows

OPS = Catalog()
IMAGES: dict[str, Any] = {
    "any_size": True,
    "layout": ("NCHW", "NHWC"),
    "pads_in_pairs": (False, True),
}
# The axes of the output and the input channels in the weights: OIHW, OHWI and HWIO.
WEIGHTS = ((0, 1), (0, -1), (-1, -2))


class Window(NamedTuple):
    """Along one axis."""

    size: int
    stride: int
    dilation: int
    low: int
    high: int

    @property
    def span(self) -> int:
        return (self.size - 1) * self.dilation + 1

    def count(self, length: int) -> int:
        return (length + self.low + self.high - self.span) // self.stride + 1

    def spread(self, length: int) -> int:
        """The length that a transposed convolution gives."""
        return (length - 1) * self.stride + self.span + self.low + self.high

    def rounded_up(self, length: int) -> "Window":
        """With room for a last window that is not full, if that starts before the padding."""
        count = -((self.span - length - self.low - self.high) // self.stride) + 1
        count -= (count - 1) * self.stride >= length + self.low
        needed = (count - 1) * self.stride + self.span - length - self.low
        return self._replace(high=max(self.high, needed))


def _channels(layout: str) -> int:
    return -1 if layout.upper().endswith(("C", "LAST")) else 1


def _per_axis(values: Any, rank: int, layout: str) -> list[int]:
    found = ints(values)
    if len(found) == rank + 2:
        found = found[2:] if _channels(layout) == 1 else found[1:-1]
    require(len(found) in (1, rank) and min(found) > 0, "a size does not fit")
    return found * (rank // len(found))


def _windows(
    lengths: Sequence[int], layout: str, steps: Sequence[Any], pads: Any, in_pairs: bool
) -> list[Window]:
    """`steps` are the sizes, the strides and the dilations."""
    rank = len(lengths)
    axes = zip(*(_per_axis(x, rank, layout) for x in steps), strict=True)
    bare = [Window(size, stride, dilation, 0, 0) for size, stride, dilation in axes]
    if isinstance(pads, str):
        mode = pads.lower()
        require(mode in ("valid", "same", "same_upper", "same_lower"), "the padding is unknown")
        totals = [
            max((n - 1) // x.stride * x.stride + x.span - n, 0) * (mode != "valid")
            for x, n in zip(bare, lengths, strict=True)
        ]
        lows = [(total + (mode == "same_lower")) // 2 for total in totals]
        highs = [total - low for total, low in zip(totals, lows, strict=True)]
    elif len(widths := ints(pads)) == 2 * rank:
        lows, highs = (widths[::2], widths[1::2]) if in_pairs else (widths[:rank], widths[rank:])
    else:
        lows = highs = widths * (rank if len(widths) == 1 else 1)
    return [x._replace(low=a, high=b) for x, a, b in zip(bare, lows, highs, strict=True)]


def _slide(x: Array, windows: list[Window], fill: float) -> Array:
    """From N, C and the image's axes, to N, C, the windows' places and the axes within one."""
    sizes, strides, dilations, lows, highs = zip(*windows, strict=True)
    padded = pad(
        x.astype(float), np.array(fill, float), [0, 0, *lows], [0, 0, *highs], [0] * x.ndim
    )
    return sliding_windows(padded, range(2, x.ndim), sizes, strides, dilations)


def _pooling(average: bool) -> Kernel:
    def pool(
        x: Array,
        kernel: Any,
        strides: Any = None,
        pads: Any = 0,
        dilations: Any = 1,
        ceil_mode: Any = False,
        *,
        auto_pad: str = "NOTSET",
        count_include_pad: Any = False,
        layout: str,
        pads_in_pairs: bool,
        overlapping: bool,
    ) -> Any:
        if x.ndim == 2:
            steps = kernel, strides, pads, dilations, ceil_mode
            rest = {"pads_in_pairs": pads_in_pairs, "overlapping": overlapping, "layout": "NCHW"}
            return pool(x[None, None], *steps, count_include_pad=count_include_pad, **rest)[0, 0]  # type: ignore[arg-type]
        x = np.moveaxis(x, _channels(layout), 1)
        strides = strides if strides is not None else 1 if overlapping else kernel
        pads = pads if auto_pad.lower() in ("notset", "explicit") else auto_pad
        stated = _windows(x.shape[2:], layout, (kernel, strides, dilations), pads, pads_in_pairs)
        windows = stated
        if ceil_mode not in (False, "floor"):
            windows = list(map(Window.rounded_up, stated, x.shape[2:]))
        within = tuple(range(-len(windows), 0))
        if is_unknown(x):
            result = unknown([*x.shape[:2], *map(Window.count, windows, x.shape[2:])])
        elif not average:
            result = _slide(x, windows, -np.inf).max(within)
        else:
            counted, rest_of_padding = np.ones(x.shape), windows
            if count_include_pad:
                edges = [(0, 0), (0, 0), *((w.low, w.high) for w in stated)]
                bounded(np.sum(edges, 1) + x.shape)
                counted = np.pad(counted, edges, constant_values=1)
                pairs = zip(windows, stated, strict=True)
                rest_of_padding = [w._replace(low=0, high=w.high - s.high) for w, s in pairs]
            counts = _slide(counted, rest_of_padding, 0).sum(within)
            result = _slide(x, windows, 0).sum(within) / counts
        return np.moveaxis(result, 1, _channels(layout))

    return pool


def _ranks(*names: str) -> str:
    return " ".join(f"{name}{rank}" for name in names for rank in ("", "1d", "2d", "3d"))


OPS.add(_ranks("max_pool"), _pooling(False), overlapping=(True, False), **IMAGES)
OPS.add(
    _ranks("average_pool", "avg_pool"),
    _pooling(True),
    overlapping=(True, False),
    count_include_pad=(False, True),
    **IMAGES,
)


@OPS.op(" ".join(f"{x}_with_indices" for x in _ranks("max_pool").split()), **IMAGES)
def max_pool_with_indices(
    x: Array,
    kernel: Any,
    strides: Any = 1,
    pads: Any = 0,
    dilations: Any = 1,
    ceil_mode: Any = False,
    *,
    layout: str,
    pads_in_pairs: bool,
) -> Any:
    """An index counts through one channel of one image. Of equal elements, the first wins."""
    require(not ceil_mode and not is_unknown(x), "only full windows of values are covered")
    x = np.moveaxis(x, _channels(layout), 1)
    windows = _windows(x.shape[2:], layout, (kernel, strides, dilations), pads, pads_in_pairs)
    places = np.broadcast_to(np.arange(x[0, 0].size).reshape(x.shape[2:]), x.shape)
    slid = _slide(x, windows, -np.inf), _slide(places, windows, -1)
    values, indices = (y.reshape(*y.shape[: x.ndim], -1) for y in slid)
    best = values.argmax(-1, keepdims=True)
    picked = (np.take_along_axis(y, best, -1)[..., 0] for y in (values, indices))
    return tuple(np.moveaxis(y, 1, _channels(layout)) for y in picked)


def _global_pooling(reduce: Kernel) -> Kernel:
    def pool(x: Array, *, layout: str) -> Any:
        image = tuple(range(2, x.ndim) if _channels(layout) == 1 else range(1, x.ndim - 1))
        return reduce(x, image, keepdims=True)

    return pool


OPS.add(_ranks("global_max_pool"), _global_pooling(np.max), layout=IMAGES["layout"])
OPS.add(
    _ranks("global_average_pool", "global_avg_pool"),
    _global_pooling(np.mean),
    layout=IMAGES["layout"],
)


def _convolved(
    kernel: Kernel, x: Array, weight: Array, bias: Any, windows: list[Window], groups: int
) -> Array:
    """From NCHW and OIHW, to NCHW."""
    _, strides, dilations, lows, highs = zip(*windows, strict=True)
    x, weight = np.moveaxis(x, 1, -1).astype(float), np.moveaxis(weight, (0, 1), (-1, -2))
    sums = kernel(x, weight, strides, np.transpose([lows, highs]), dilations, groups)
    return np.asarray(np.moveaxis(sums + np.ravel(bias), -1, 1))


@OPS.op(_ranks("conv", "convolution"), weight_axes=WEIGHTS, **IMAGES)
def conv(
    x: Array,
    weight: Array,
    bias: Any = 0,
    *,
    strides: Any = 1,
    pads: Any = 0,
    dilations: Any = 1,
    groups: Any = 1,
    kernel: Any = None,
    auto_pad: str = "NOTSET",
    mode: str = "zeros",
    layout: str,
    pads_in_pairs: bool,
    weight_axes: tuple[int, int],
) -> Any:
    require(mode == "zeros" or is_unknown(x), "only padding with zeros is covered")
    x, weight = np.moveaxis(x, _channels(layout), 1), np.moveaxis(weight, weight_axes, (0, 1))
    pads = pads if auto_pad.lower() in ("notset", "explicit") else auto_pad
    steps = weight.shape[2:], strides, dilations
    windows = _windows(x.shape[2:], layout, steps, pads, pads_in_pairs)
    require(x.shape[1] == weight.shape[1] * one_int(groups), "the channels differ")
    if is_unknown(x):
        result = unknown([len(x), len(weight), *map(Window.count, windows, x.shape[2:])])
    else:
        result = _convolved(convolve, x, weight, bias, windows, one_int(groups))
    return np.moveaxis(result, 1, _channels(layout))


@OPS.op(
    _ranks("conv_transpose", "transpose_conv", "deconv"),
    weight_axes=((0, 1), (-1, 0), (-1, -2)),
    **IMAGES,
)
def conv_transpose(
    x: Array,
    weight: Array,
    bias: Any = 0,
    *,
    strides: Any = 1,
    pads: Any = 0,
    dilations: Any = 1,
    output_padding: Any = 0,
    groups: Any = 1,
    kernel: Any = None,
    layout: str,
    pads_in_pairs: bool,
    weight_axes: tuple[int, int],
) -> Any:
    """Its pads crop the result."""
    require(not isinstance(pads, str), "the padding is not in numbers")
    x, weight = np.moveaxis(x, _channels(layout), 1), np.moveaxis(weight, weight_axes, (0, 1))
    require(x.shape[1] == len(weight), "the channels differ")
    count, image = one_int(groups), weight.shape[2:]
    stated = _windows(x.shape[2:], layout, (image, strides, dilations), pads, pads_in_pairs)
    extras = np.broadcast_to(ints(output_padding), len(stated))
    windows = [
        w._replace(low=-w.low, high=int(extra) - w.high)
        for w, extra in zip(stated, extras, strict=True)
    ]
    if is_unknown(x):
        lengths = map(Window.spread, windows, x.shape[2:])
        result = unknown([len(x), weight.shape[1] * count, *lengths])
    else:
        grouped = weight.reshape(count, -1, *weight.shape[1:]).swapaxes(1, 2)
        filters = grouped.reshape(-1, len(weight) // count, *image)
        result = _convolved(convolve_transposed, x, filters, bias, windows, count)
    return np.moveaxis(result, 1, _channels(layout))


@OPS.op("lrn local_response_normalization")
def lrn(x: Array, size: Any, alpha: Any = 1e-4, beta: Any = 0.75, bias: Any = 1.0) -> Any:
    count = one_int(size)
    before, after = (count - 1) // 2, math.ceil((count - 1) / 2)
    sums = [(x[:, max(c - before, 0) : c + after + 1] ** 2).sum(1) for c in range(x.shape[1])]
    return x / (bias + alpha / count * np.stack(sums, 1)) ** beta
