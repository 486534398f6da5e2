"""The gathers and scatters of every dialect. A negative index counts from the end."""

import numpy as np

from docwitness_rules.ops.kernels import require
from docwitness_rules.ops.kernels.elementwise import Array
from docwitness_rules.ops.kernels.tensors import bounded


def gather_nd(x: Array, indices: Array, batch_dims: int = 0) -> Array:
    """The last axis of `indices` holds the coordinates of one element or slice."""
    count = indices.shape[:-1]
    shape = bounded([*count, *x.shape[batch_dims + indices.shape[-1] :]])
    batches = np.indices(count, sparse=True)[:batch_dims]
    return np.broadcast_to(x[(*batches, *np.moveaxis(indices, -1, 0))], shape).copy()


def take(x: Array, indices: Array, axis: int, batch_dims: int = 0) -> Array:
    """The axes of `indices` take the place of `axis`, but for the batch axes that both have."""
    require(axis >= batch_dims, "the axis is a batch dimension")
    require(x.shape[:batch_dims] == indices.shape[:batch_dims], "the batch sizes differ")
    picked = gather_nd(np.moveaxis(x, axis, batch_dims), indices[..., None], batch_dims)
    skipped = range(axis - batch_dims)
    return np.moveaxis(
        picked, [indices.ndim + i for i in skipped], [batch_dims + i for i in skipped]
    )


def along_axis(indices: Array, axis: int) -> tuple[Array, ...]:
    """Each element's own position, but for the index on one axis."""
    grid: list[Array] = list(np.indices(indices.shape, sparse=True))
    grid[axis] = indices
    return tuple(grid)


def scatter(
    x: Array, places: tuple[Array, ...], updates: Array, combine: np.ufunc | None = None
) -> Array:
    """Without `combine`, an update replaces what is there."""
    result = x.astype(np.result_type(x, updates))
    if combine is None:
        result[places] = updates
    else:
        combine.at(result, places, updates)
    return result
