"""StableHLO's gather and scatter, which are one mapping of indices read in two directions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from docwitness_rules.ops.kernels import Kernel, require
from docwitness_rules.ops.kernels.arguments import (
    Integers,
    Region,
    axes,
    integers,
    other_axes,
    per_axis,
    same_shape,
)
from docwitness_rules.ops.kernels.elementwise import Array
from docwitness_rules.ops.kernels.indexing import gather_nd
from docwitness_rules.ops.kernels.tensors import bounded

Index = tuple[int, ...]


class Windows(NamedTuple):
    """Windows into an operand, and the tensor that stacks them: a result, or the updates."""

    # One start vector for each window, along the last axis.
    starts: Array
    # The operand's axis for each entry of a start vector.
    start_axes: list[int]
    # An axis of the operand, and the axis of `starts` that runs along it.
    batching: dict[int, int]
    # An axis of the operand, and the axis of the stack that runs along it.
    extents: dict[int, int]

    def stack_shape(self, sizes: dict[int, int]) -> Index:
        shape = list(self.starts.shape[:-1])
        for axis, stacked in self.extents.items():
            shape.insert(stacked, sizes[axis])
        return bounded(shape)

    def positions(self, shape: Index, rank: int) -> Iterator[tuple[Index, Array, Array]]:
        """For each index of the stack, its window's start and its offset from there."""
        outer = other_axes(len(shape), list(self.extents.values()))
        for index in np.ndindex(shape):
            window = tuple(index[axis] for axis in outer)
            start, offset = np.zeros((2, rank), np.int64)
            start[self.start_axes] = self.starts[window]
            for axis, source in self.batching.items():
                offset[axis] = window[source]
            for axis, source in self.extents.items():
                offset[axis] = index[source]
            yield index, start, offset


def _windows(
    operand: Array,
    indices: Array,
    vector_axis: int,
    *dimensions: Integers,
) -> Windows:
    window_axes, dropped, start_axes, batching, index_batching = map(integers, dimensions)
    require(0 <= vector_axis <= indices.ndim, "index_vector_dim is out of range")
    starts = (
        np.moveaxis(indices, vector_axis, -1) if vector_axis < indices.ndim else indices[..., None]
    )
    require(len(start_axes) == starts.shape[-1], "the index map does not fit the index vectors")
    axes("the mapped and batching dimensions", start_axes + batching, operand.ndim)
    axes("the collapsed and batching dimensions", dropped + batching, operand.ndim)
    axes("the window dimensions", window_axes, starts.ndim - 1 + len(window_axes))
    require(window_axes == sorted(window_axes), "the window dimensions are not sorted")
    kept = other_axes(operand.ndim, dropped, batching)
    require(len(kept) == len(window_axes), "the dimension numbers do not add up to the rank")
    axes("the indices' batching dimensions", [*index_batching, vector_axis], indices.ndim + 1)
    sizes = [operand.shape[axis] for axis in batching]
    require(sizes == [indices.shape[axis] for axis in index_batching], "the batch sizes differ")
    sources = [axis - (axis > vector_axis) for axis in index_batching]
    return Windows(
        starts,
        start_axes,
        dict(zip(batching, sources, strict=True)),
        dict(zip(kept, window_axes, strict=True)),
    )


def gather(
    operand: Array,
    start_indices: Array,
    slice_sizes: Integers,
    *,
    offset_dims: Integers = (),
    collapsed_slice_dims: Integers = (),
    start_index_map: Integers = (),
    operand_batching_dims: Integers = (),
    start_indices_batching_dims: Integers = (),
    index_vector_dim: int = 0,
) -> Array:
    windows = _windows(
        operand,
        start_indices,
        index_vector_dim,
        offset_dims,
        collapsed_slice_dims,
        start_index_map,
        operand_batching_dims,
        start_indices_batching_dims,
    )
    sizes = dict(enumerate(per_axis("slice_sizes", slice_sizes, operand.ndim, least=0)))
    last_start = np.subtract(operand.shape, list(sizes.values()))
    require(np.all(last_start >= 0), "a slice is larger than the operand")
    collapsed = sizes.keys() - windows.extents.keys()
    require(all(sizes[axis] <= 1 for axis in collapsed), "a collapsed slice is larger than 1")
    shape = windows.stack_shape(sizes)
    places = np.empty((*shape, operand.ndim), np.int64)
    for index, start, offset in windows.positions(shape, operand.ndim):
        places[index] = np.clip(start, 0, last_start) + offset
    return gather_nd(operand, places)


def scatter(
    *operands: Array,
    regions: list[Region],
    update_window_dims: Integers = (),
    inserted_window_dims: Integers = (),
    scatter_dims_to_operand_dims: Integers = (),
    input_batching_dims: Integers = (),
    scatter_indices_batching_dims: Integers = (),
    index_vector_dim: int = 0,
) -> tuple[Array, ...]:
    count = len(operands) // 2
    require(count and len(operands) % 2, "each input needs one update")
    results, updates = [x.copy() for x in operands[:count]], operands[count + 1 :]
    same_shape(*results)
    same_shape(*updates)
    windows = _windows(
        results[0],
        operands[count],
        index_vector_dim,
        update_window_dims,
        inserted_window_dims,
        scatter_dims_to_operand_dims,
        input_batching_dims,
        scatter_indices_batching_dims,
    )
    shape = updates[0].shape
    rank = windows.starts.ndim - 1 + len(windows.extents)
    require(len(shape) == rank, f"the updates have rank {len(shape)}, not {rank}")
    sizes = {axis: shape[stacked] for axis, stacked in windows.extents.items()}
    require(shape == windows.stack_shape(sizes), "the updates' shape does not fit the indices")
    for index, start, offset in windows.positions(shape, results[0].ndim):
        target = tuple(start + offset)
        if all(0 <= i < size for i, size in zip(target, results[0].shape, strict=True)):
            values = regions[0](*(x[target] for x in results), *(x[index] for x in updates))
            for result, value in zip(results, values, strict=True):
                result[target] = value
    return tuple(results)


KERNELS: dict[str, Kernel] = {"gather": gather, "dynamic_gather": gather, "scatter": scatter}
