"""Reductions, scans and sorting."""

from typing import Any

import numpy as np

from docwitness_rules.ops.kernels import Kernel, require
from docwitness_rules.ops.kernels.common.arguments import axes_of, one_int, whole
from docwitness_rules.ops.kernels.common.op import Catalog
from docwitness_rules.ops.kernels.elementwise import Array
from docwitness_rules.ops.kernels.tensors import bounded

OPS = Catalog()
EITHER = (False, True)
# Where an example names no axis: all elements, or the first or last axis.
USUAL_AXES = (None, 0, -1)
REDUCTIONS: dict[str, Kernel] = {
    "reduce_sum sum": np.sum,
    "reduce_prod prod reduce_product": np.prod,
    "reduce_mean mean": np.mean,
    "reduce_max max amax": np.max,
    "reduce_min min amin": np.min,
    "reduce_all all reduce_and reduce_logical_and": np.all,
    "reduce_any any reduce_or reduce_logical_or": np.any,
    "reduce_l1": lambda x, **how: np.sum(np.abs(x), **how),
    "reduce_l2 euclidean_norm": lambda x, **how: np.sqrt(np.sum(x * x, **how)),
    "reduce_sum_square": lambda x, **how: np.sum(x * x, **how),
    "reduce_log_sum": lambda x, **how: np.log(np.sum(x, **how)),
    "reduce_log_sum_exp logsumexp": lambda x, **how: np.log(np.sum(np.exp(x), **how)),
    "count_nonzero": np.count_nonzero,
}


def _reduction(reduce: Kernel) -> Kernel:
    def kernel(x: Array, axis: Any, keepdims: Any) -> Any:
        return reduce(x, axis=axes_of(axis) or None, keepdims=bool(keepdims))

    return kernel


def _spread(measure: Kernel) -> Kernel:
    def kernel(x: Array, axis: Any, keepdims: Any, *, correction: Any) -> Any:
        require(x.size > one_int(correction), "there are too few elements")
        return measure(x, axes_of(axis), keepdims=bool(keepdims), ddof=one_int(correction))

    return kernel


def _position(find: Kernel) -> Kernel:
    def kernel(x: Array, axis: Any, keepdims: Any, select_last_index: Any = False) -> Any:
        axis = None if axis is None else one_int(axis)
        if not select_last_index:
            return find(x, axis, keepdims=bool(keepdims))
        last = (x.size if axis is None else x.shape[axis]) - 1
        return last - find(np.flip(x, axis), axis, keepdims=bool(keepdims))

    return kernel


def _scan(combine: np.ufunc) -> Kernel:
    def kernel(x: Array, axis: Any, exclusive: Any = False, reverse: Any = False) -> Any:
        x, axis = (x.ravel(), 0) if axis is None else (x, one_int(axis))
        rows = np.moveaxis(x, axis, 0)[:: -1 if reverse else 1]
        if exclusive:
            rows = np.concatenate([np.full_like(rows[:1], combine.identity), rows[:-1]])
        return np.moveaxis(combine.accumulate(rows)[:: -1 if reverse else 1], 0, axis)

    return kernel


def _segments(combine: np.ufunc) -> Kernel:
    def kernel(x: Array, segment_ids: Any, num_segments: Any = None) -> Any:
        ids = whole(segment_ids)
        count = ids.max() + 1 if num_segments is None else one_int(num_segments)
        bounded([count, x.size])
        return np.stack([combine.reduce(x[ids == segment]) for segment in range(count)])

    return kernel


for names, reduce in REDUCTIONS.items():
    OPS.add(names, _reduction(reduce), axis=USUAL_AXES, keepdims=EITHER)
for names, measure in {"variance var reduce_variance": np.var, "std reduce_std": np.std}.items():
    OPS.add(names, _spread(measure), axis=USUAL_AXES, keepdims=EITHER, correction=(0, 1))
OPS.add("argmax", _position(np.argmax), axis=USUAL_AXES, keepdims=EITHER)
OPS.add("argmin", _position(np.argmin), axis=USUAL_AXES, keepdims=EITHER)
OPS.add("cumsum cumulative_sum", _scan(np.add), axis=(0, -1, None))
OPS.add("cumprod cumulative_prod", _scan(np.multiply), axis=(0, -1, None))
for word, ufunc in {
    "sum": np.add,
    "prod": np.multiply,
    "max": np.maximum,
    "min": np.minimum,
}.items():
    OPS.add(f"segment_{word} unsorted_segment_{word}", _segments(ufunc))


@OPS.op("argsort", axis=(-1, 0))
def argsort(x: Array, axis: Any, descending: Any = False, stable: Any = True) -> Any:
    return np.argsort(-x if descending else x, one_int(axis), stable=True)


@OPS.op("sort", axis=(-1, 0))
def sort(x: Array, axis: Any, descending: Any = False, stable: Any = True) -> Any:
    order = argsort(x, axis, descending)
    return np.take_along_axis(x, order, one_int(axis)), order


@OPS.op("top_k")
def top_k(x: Array, k: Any, axis: Any = -1, largest: Any = True, sorted: Any = True) -> Any:
    require(sorted, "the order is open")
    first = np.arange(*bounded([one_int(k)]))
    return tuple(np.take(found, first, one_int(axis)) for found in sort(x, axis, largest))


@OPS.op("unique", sorted=(True, False), first_indices=(True, False))
def unique(x: Array, axis: Any = None, *, sorted: Any, first_indices: bool) -> Any:
    """The values, where each first occurs (not in all dialects), each element's index, counts."""
    axis = None if axis is None else one_int(axis)
    values, firsts, inverse, counts = np.unique(x, True, True, True, axis)
    order = np.arange(len(firsts)) if sorted else np.argsort(firsts)
    rest = np.argsort(order)[inverse.ravel()], counts[order]
    return np.take(values, order, axis), *([firsts[order]] if first_indices else []), *rest


OPS["uniquewithcounts"] = OPS["unique"]
