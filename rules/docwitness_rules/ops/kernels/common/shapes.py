"""Ops that make tensors, or rearrange their elements."""

import math
from typing import Any

import numpy as np

from docwitness_rules.ops.kernels import layout, require
from docwitness_rules.ops.kernels.common.arguments import axes_of, ints, one_int, whole
from docwitness_rules.ops.kernels.common.op import Catalog
from docwitness_rules.ops.kernels.elementwise import Array
from docwitness_rules.ops.kernels.tensors import bounded

OPS = Catalog()

OPS.add("identity", lambda x: x)
OPS.add("size numel", lambda x: x.size)
OPS.add("get_dimension_size", lambda x, axis: x.shape[one_int(axis)])
OPS.add("zeros_like", lambda x: np.zeros_like(x))
OPS.add("ones_like", lambda x: np.ones_like(x))
OPS.add("squeeze", lambda x, axis=None: np.squeeze(x, axes_of(axis) or None))
OPS.add("unsqueeze expand_dims", lambda x, axis: np.expand_dims(x, ints(axis)))
OPS.add("tril", lambda x, diagonal=0: np.tril(x, one_int(diagonal)))
OPS.add("triu", lambda x, diagonal=0: np.triu(x, one_int(diagonal)))
OPS.add("roll", lambda x, shift, axis=None: np.roll(x, ints(shift), axes_of(axis)))
OPS.add("ravel", lambda x: x.ravel())
OPS.add(
    "moveaxis movedim",
    lambda x, source, destination: np.moveaxis(x, ints(source), ints(destination)),
)
OPS.add("swapaxes", lambda x, axis1, axis2: np.swapaxes(x, one_int(axis1), one_int(axis2)))
OPS.add("rot90", lambda x, k=1, axes=(0, 1): np.rot90(x, one_int(k), np.ravel(axes).tolist()))
OPS.add("unstack unpack unbind", lambda x, axis=0: tuple(np.moveaxis(x, one_int(axis), 0)))
OPS.add("invert_permutation", lambda x: np.argsort(x))
OPS.add("constant const", lambda *, value: value)


@OPS.op("full fill")
def full(shape: Any, value: Any) -> Any:
    return np.broadcast_to(value, ints(shape))


OPS.add("zeros", lambda shape: full(shape, 0))
OPS.add("ones", lambda shape: full(shape, 1))


@OPS.op("range arange")
def arange(
    starts: Any,
    stops: Any = None,
    steps: Any = 1,
    *,
    arange_dimension: int = -1,
    result_shape: Any = None,
) -> Any:
    starts, stops = (0, starts) if stops is None else (starts, stops)
    start, stop, step = (np.asarray(x).item() for x in (starts, stops, steps))
    [count] = bounded([max(math.ceil((stop - start) / step), 0)])
    values = start + step * np.arange(count)
    if not result_shape:
        return values
    sizes = list(result_shape)
    sizes.pop(arange_dimension)
    return np.moveaxis(np.broadcast_to(values, [*sizes, count]), -1, arange_dimension)


@OPS.op("shape shape_of", any_size=True)
def shape_of(x: Array, starts: Any = 0, stops: Any = None) -> Any:
    return np.array(x.shape[one_int(starts) : None if stops is None else one_int(stops)], int)


@OPS.op("reshape", any_size=True, allowzero=(False, True))
def reshape(x: Array, shape: Any, *, allowzero: Any) -> Any:
    """A size of 0 may stand for the operand's own."""
    return x.reshape([n if n or allowzero else x.shape[i] for i, n in enumerate(ints(shape))])


@OPS.op("flatten", axis=(None, 1))
def flatten(x: Array, axis: Any) -> Any:
    return x.reshape(-1) if axis is None else x.reshape(math.prod(x.shape[: one_int(axis)]), -1)


@OPS.op("transpose permute", any_size=True, last_two=(False, True))
def transpose(
    x: Array, permutation: Any = None, *, dim0: Any = None, dim1: Any = None, last_two: bool
) -> Any:
    if dim0 is not None:
        return np.swapaxes(x, one_int(dim0), one_int(dim1))
    return x.mT if last_two and permutation is None else x.transpose(axes_of(permutation))


@OPS.op("reverse flip", axis=(None, 0, -1))
def reverse(x: Array, axis: Any) -> Any:
    is_mask = np.asarray(axis).dtype == bool
    return np.flip(x, axes_of(np.flatnonzero(axis) if is_mask else axis))


@OPS.op("reverse_sequence")
def reverse_sequence(x: Array, sequence_lens: Any, time_axis: Any, batch_axis: Any = 0) -> Any:
    moved = one_int(batch_axis), one_int(time_axis)
    rows = np.moveaxis(x, moved, (0, 1)).copy()
    for row, length in zip(rows, ints(sequence_lens), strict=True):
        row[:length] = row[:length][::-1].copy()
    return np.moveaxis(rows, (0, 1), moved)


@OPS.op("concat concatenate cat", axis=(0, -1))
def concat(*inputs: Array, axis: Any) -> Any:
    alike = (x.astype(np.result_type(*inputs)) for x in inputs)
    return layout.concatenate(*alike, dimension=range(inputs[0].ndim)[one_int(axis)])


@OPS.op("stack pack", axis=(0, -1))
def stack(*inputs: Array, axis: Any) -> Any:
    return concat(*(np.expand_dims(x, one_int(axis)) for x in inputs), axis=axis)


@OPS.op("split", axis=(0, -1), by_size=(True, False))
def split(x: Array, sections: Any, axis: Any, *, by_size: bool) -> Any:
    """One number counts the parts, or is their size. A list has their sizes, or their ends."""
    along, cuts = one_int(axis), whole(sections)
    if cuts.ndim:
        return tuple(np.split(x, np.cumsum(cuts)[:-1] if by_size else cuts, along))
    require(0 < cuts <= x.shape[along], "there are too many parts")
    return tuple(np.split(x, range(cuts, x.shape[along], cuts) if by_size else int(cuts), along))


@OPS.op("diag")
def diag(x: Array, diagonal: Any = 0) -> Any:
    bounded([len(x) + abs(one_int(diagonal))] * 2)
    return np.diag(x, one_int(diagonal))


@OPS.op("broadcast_to expand")
def broadcast_to(x: Array, shape: Any) -> Any:
    sizes = [1 if size == -1 else size for size in ints(shape)]
    return np.broadcast_to(x, np.broadcast_shapes(x.shape, sizes))


@OPS.op("tile")
def tile(x: Array, repeats: Any) -> Any:
    bounded([x.size, *ints(repeats)])
    return np.tile(x, ints(repeats))


@OPS.op("repeat_interleave")
def repeat_interleave(x: Array, repeats: Any, axis: Any = None) -> Any:
    bounded([x.size, max(ints(repeats))])
    return np.repeat(x, whole(repeats), None if axis is None else one_int(axis))


@OPS.op("repeat", tiled=(True, False))
def repeat(x: Array, repeats: Any, axis: Any = None, *, tiled: bool) -> Any:
    return tile(x, repeats) if tiled and axis is None else repeat_interleave(x, repeats, axis)


@OPS.op("upsample")
def upsample(x: Array, height_scale: Any, width_scale: Any, mode: str = "nearest") -> Any:
    require(mode == "nearest", "only the nearest neighbour is covered")
    return repeat_interleave(repeat_interleave(x, height_scale, -2), width_scale, -1)


PAD_MODES = {"replicate": "edge", "circular": "wrap", "zeros": "constant"}


@OPS.op("pad constant_pad_nd", order=("lows_first", "pairs", "last_axis_first"))
def pad(x: Array, pads: Any, value: Any = 0, mode: str = "constant", *, order: str) -> Any:
    widths = whole(pads)
    if widths.ndim == 1:
        widths = widths.reshape(2, -1).T if order == "lows_first" else widths.reshape(-1, 2)
        if order == "last_axis_first":
            widths = np.pad(widths[::-1], ((x.ndim - len(widths), 0), (0, 0)))
    require(widths.shape == (x.ndim, 2), "each axis needs two widths")
    mode = PAD_MODES.get(mode.lower(), mode.lower())
    if mode == "constant":
        dtype = np.result_type(x, np.asarray(value))
        fill = np.asarray(value, dtype).reshape(())
        return layout.pad(x.astype(dtype), fill, widths[:, 0], widths[:, 1], [0] * x.ndim)
    require(mode in ("edge", "reflect", "symmetric", "wrap"), "the mode is unknown")
    bounded(widths.sum(1) + x.shape)
    return np.pad(x, widths, mode)  # type: ignore[call-overload]


OPS.add(
    "mirror_pad",
    lambda x, pads, mode: pad(x, pads, mode=mode, order="pairs"),
    mode=("reflect", "symmetric"),
)


@OPS.op("matrix_band_part band_part")
def band_part(x: Array, num_lower: Any, num_upper: Any) -> Any:
    lower, upper = one_int(num_lower), one_int(num_upper)
    x = x if lower < 0 else np.triu(x, -lower)
    return x if upper < 0 else np.tril(x, upper)


@OPS.op("depth_to_space pixel_shuffle", layout=("NCHW", "NHWC"), mode=("DCR", "CRD"))
def depth_to_space(x: Array, block_size: Any, *, layout: str, mode: str) -> Any:
    size = one_int(block_size)
    x = np.moveaxis(x, layout.index("C"), 1)
    n, _, h, w = x.shape
    if mode in ("DCR", "blocks_first"):
        blocks = x.reshape(n, size, size, -1, h, w).transpose(0, 3, 4, 1, 5, 2)
    else:
        blocks = x.reshape(n, -1, size, size, h, w).transpose(0, 1, 4, 2, 5, 3)
    return np.moveaxis(blocks.reshape(n, -1, h * size, w * size), 1, layout.index("C"))


@OPS.op("space_to_depth", layout=("NCHW", "NHWC"))
def space_to_depth(x: Array, block_size: Any, *, layout: str) -> Any:
    size = one_int(block_size)
    x = np.moveaxis(x, layout.index("C"), 1)
    n, c, h, w = x.shape
    blocks = x.reshape(n, c, h // size, size, w // size, size).transpose(0, 3, 5, 1, 2, 4)
    return np.moveaxis(blocks.reshape(n, -1, h // size, w // size), 1, layout.index("C"))
