"""Ops that move elements without changing them."""

from collections.abc import Sequence

import numpy as np

from docwitness_rules.ops.kernels import Kernel, indexing, layout, require
from docwitness_rules.ops.kernels.elementwise import Array


def concat(tensors: Sequence[Array], *, axis: int) -> Array:
    return layout.concatenate(*tensors, dimension=axis)


def pad(x: Array, *, padding: Sequence[int], pad_const: float = 0) -> Array:
    """`padding` has the amounts before and after each axis in turn."""
    require(len(padding) == 2 * x.ndim and min(padding) >= 0, "the padding is invalid")
    return layout.pad(
        x, np.asarray(pad_const).astype(x.dtype), padding[::2], padding[1::2], [0] * x.ndim
    )


def reshape(x: Array, *, shape: Sequence[int]) -> Array:
    return layout.reshape(x, shape)


def reverse(x: Array, *, axis: int) -> Array:
    return layout.reverse(x, dimensions=[axis])


def slice_(x: Array, *, start: Sequence[int], size: Sequence[int]) -> Array:
    require(min(size) > 0, "the slice is empty")
    limits = np.add(start, size)
    return layout.slice_(x, start_indices=start, limit_indices=limits, strides=[1] * x.ndim)


def tile(x: Array, *, multiples: Sequence[int]) -> Array:
    return np.tile(x, multiples)


def transpose(x: Array, *, perms: Sequence[int]) -> Array:
    return layout.transpose(x, permutation=perms)


def gather(values: Array, indices: Array) -> Array:
    return row_gather(values, indices, row_count=1)


def row_gather(values: Array, indices: Array, *, row_count: int) -> Array:
    rows = (indices[:, :, None] + np.arange(row_count)).reshape(len(indices), -1)
    require(row_count > 0 and 0 <= rows.min() <= rows.max() < values.shape[1], "no such row")
    return indexing.take(values, rows, axis=1, batch_dims=1)


def row_gather_block_scaled(
    tensors: Sequence[Array], indices: Array, *, row_count: int, block_size: int
) -> list[Array]:
    """`tensors` are the values and, unless the block size is 1, their scales."""
    require(len(tensors) == (1 if block_size == 1 else 2), "the scales do not fit the block size")
    return [row_gather(tensor, indices, row_count=row_count) for tensor in tensors]


def scatter(values: Array, indices: Array, updates: Array) -> Array:
    require(0 <= indices.min() <= indices.max() < values.shape[1], "no such row")
    require(all(len(set(batch)) == len(batch) for batch in indices), "a row is written twice")
    return indexing.scatter(values, indexing.along_axis(indices.astype(int), 1), updates)


KERNELS: dict[str, Kernel] = {
    "CONCAT": concat,
    "CONST": lambda values: values,
    "GATHER": gather,
    "PAD": pad,
    "RESHAPE": reshape,
    "REVERSE": reverse,
    "ROW_GATHER": row_gather,
    "ROW_GATHER_BLOCK_SCALED": row_gather_block_scaled,
    "SCATTER": scatter,
    "SLICE": slice_,
    "TILE": tile,
    "TRANSPOSE": transpose,
}
