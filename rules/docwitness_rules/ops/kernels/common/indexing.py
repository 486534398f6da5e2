"""Slices, gathers and scatters."""

from typing import Any

import numpy as np

from docwitness_rules.ops.kernels import indexing, require
from docwitness_rules.ops.kernels.common.arguments import ints, one_int, whole
from docwitness_rules.ops.kernels.common.op import Catalog
from docwitness_rules.ops.kernels.elementwise import Array
from docwitness_rules.ops.kernels.tensors import bounded

OPS = Catalog()
COMBINE: dict[str, np.ufunc | None] = {
    "none": None,
    **dict.fromkeys(("add", "sum"), np.add),
    **dict.fromkeys(("mul", "prod", "multiply"), np.multiply),
    **dict.fromkeys(("max", "amax"), np.maximum),
    **dict.fromkeys(("min", "amin"), np.minimum),
    "sub": np.subtract,
}


@OPS.op("slice strided_slice index", by_size=(False, True))
def slice_(
    x: Array,
    starts: Any,
    stops: Any = None,
    axis: Any = None,
    steps: Any = None,
    *,
    sizes: Any = None,
    by_size: bool,
) -> Any:
    """In some dialects the third operand holds sizes, where -1 is "to the end"."""
    firsts = ints(starts)
    lasts = ints(stops if sizes is None else sizes)
    if by_size or sizes is not None:
        lasts = [x.size if n == -1 else first + n for first, n in zip(firsts, lasts, strict=True)]
    axes = range(len(firsts)) if axis is None else ints(axis)
    strides = [1] * len(firsts) if steps is None else ints(steps)
    index = [slice(None)] * x.ndim
    for along, *bounds in zip(axes, firsts, lasts, strides, strict=True):
        index[along] = slice(*bounds)
    return x[tuple(index)]


@OPS.op("take index_select embedding_lookup")
def take(x: Array, indices: Any, axis: Any = 0, batch_dims: Any = 0) -> Any:
    index, batches = whole(indices), one_int(batch_dims)
    batches += index.ndim * (batches < 0)
    return indexing.take(x, index, range(x.ndim)[one_int(axis)], batches)


OPS.add("embedding", lambda indices, weight: take(np.asarray(weight), indices))


@OPS.op("gather_elements take_along_axis", broadcast=(False, True))
def gather_elements(x: Array, indices: Any, axis: Any = 0, *, broadcast: bool = False) -> Any:
    """As in NumPy, indices may broadcast along the other axes."""
    index, along = whole(indices), one_int(axis)
    require(index.ndim == x.ndim, "the ranks differ")
    if broadcast:
        shape = list(x.shape)
        shape[along] = index.shape[along]
        index = np.broadcast_to(index, bounded(shape))
    return x[indexing.along_axis(index, along)]


@OPS.op("gather", by_element=(False, True))
def gather(x: Array, indices: Any, axis: Any = 0, batch_dims: Any = 0, *, by_element: bool) -> Any:
    return gather_elements(x, indices, axis) if by_element else take(x, indices, axis, batch_dims)


@OPS.op("gather_nd")
def gather_nd(x: Array, indices: Any, batch_dims: Any = 0) -> Any:
    return indexing.gather_nd(x, whole(indices), one_int(batch_dims))


@OPS.op("scatter_elements scatter scatter_elements_update")
def scatter_elements(
    x: Array, indices: Any, updates: Any, axis: Any = 0, *, reduction: str = "none"
) -> Any:
    require(np.ndim(indices) == x.ndim, "the ranks differ")
    places = indexing.along_axis(whole(indices), one_int(axis))
    return indexing.scatter(x, places, np.asarray(updates), COMBINE[reduction.lower()])


@OPS.op("scatter_nd tensor_scatter_update tensor_scatter_nd_update scatter_nd_update")
def scatter_nd(x: Array, indices: Any, updates: Any, *, reduction: str = "none") -> Any:
    index = whole(indices)
    touched = bounded([*index.shape[:-1], *x.shape[index.shape[-1] :]])
    require(np.shape(updates) == touched, "the updates do not fit")
    places = tuple(np.moveaxis(index, -1, 0))
    return indexing.scatter(x, places, np.asarray(updates), COMBINE[reduction.lower()])


@OPS.op("one_hot")
def one_hot(
    indices: Array, depth: Any, on_value: Any = 1, off_value: Any = 0, axis: Any = -1
) -> Any:
    _, count = bounded([indices.size, one_int(depth)])
    hot = np.where(indices[..., None] == np.arange(count), on_value, off_value)
    return np.moveaxis(hot, -1, one_int(axis))


@OPS.op("nonzero", by_row=(False, True))
def nonzero(x: Array, *, by_row: bool) -> Any:
    return np.argwhere(x) if by_row else np.argwhere(x).T


@OPS.op("compress")
def compress(x: Array, condition: Any, axis: Any = None) -> Any:
    return np.compress(condition, x, None if axis is None else one_int(axis))
