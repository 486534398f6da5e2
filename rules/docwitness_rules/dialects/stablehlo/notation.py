"""The name table of the formulas in StableHLO's specification.

A list is a vector, operators broadcast, and a function maps over the values of `xs...`.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from docwitness_rules.dialects.stablehlo.kernels import regions
from docwitness_rules.ops.interpreter.limits import UndecidedError, check_size
from docwitness_rules.ops.interpreter.notation import BINARY, Notation, Operation
from docwitness_rules.ops.kernels import elementwise, layout
from docwitness_rules.ops.kernels.elementwise import Array
from docwitness_rules.ops.kernels.tensors import TensorType, bounded, type_of


class Variadic(tuple[Any, ...]):
    """The tensors of a variadic input or output."""


class Each(Variadic):
    """The same after `...`."""


class Listed(np.ndarray[Any, Any]):
    """A vector after `...`, which as a subscript selects several elements."""


class ShapeError(Exception):
    """Arithmetic on tensors whose shapes do not fit."""


def mapped(function: Operation) -> Operation:
    def call(*arguments: Any) -> Any:
        counts = {len(argument) for argument in arguments if isinstance(argument, Each)}
        if not counts:
            return function(*arguments)
        [count] = counts
        columns = [x if isinstance(x, Each) else [x] * count for x in arguments]
        return Each(function(*row) for row in zip(*columns, strict=True))

    return call


def tensor(value: Any) -> Array:
    """Variadic scalars, such as start indices, stand for a vector."""
    if isinstance(value, Variadic) and any(map(np.ndim, value)):
        raise UndecidedError("the formula takes several tensors for one")
    if isinstance(value, str | TensorType | list) or callable(value):
        raise UndecidedError("the formula takes something else for a tensor")
    return np.asarray(value)


def single(value: Any) -> Array:
    if isinstance(value, Variadic):
        raise UndecidedError("the formula takes several tensors for one")
    return tensor(value)


def arithmetic(operation: Operation) -> Operation:
    def apply(left: Any, right: Any) -> Any:
        left, right = tensor(left), tensor(right)
        if left.ndim and right.ndim and left.shape != right.shape:
            raise ShapeError(f"it combines a {type_of(left)} with a {type_of(right)}")
        return operation(left, right)

    return mapped(apply)


def _join(left: Any, right: Any) -> Any:
    if isinstance(left, Variadic) and isinstance(right, Variadic):
        check_size(len(left) + len(right))
        return Each(left + right)
    if np.ndim(left) == np.ndim(right) == 1:
        return _concatenate(left, right)
    return ADD(left, right)


def _concatenate(*lists: Any) -> Array:
    check_size(sum(map(np.size, lists)))
    return np.concatenate([tensor(items) for items in lists])


def _compare(symbol: str, left: Any, right: Any) -> Any:
    if isinstance(left, str | TensorType) and type(left) is type(right):
        return {"==": operator.eq, "!=": operator.ne}[symbol](left, right)
    left, right = tensor(left), tensor(right)
    if left.ndim and right.ndim and left.shape != right.shape:
        if symbol != "==" or left.ndim != right.ndim:
            raise UndecidedError("the formula compares tensors of different shapes")
        return False
    return BINARY[symbol](left, right)


def _chain(symbols: list[str], *operands: Any) -> Any:
    links = map(mapped(_compare), symbols, operands, operands[1:])
    return functools.reduce(mapped(np.logical_and), links)


def is_true(value: Any) -> bool:
    """Whether a formula holds for all of its elements."""
    return all(map(is_true, value)) if isinstance(value, Each) else bool(_boolean(value).all())


def _boolean(value: Any) -> Array:
    if tensor(value).dtype != bool:
        raise UndecidedError("the formula is not a condition")
    return np.asarray(value)


def _index(target: Any, *indices: Any) -> Any:
    if isinstance(target, Variadic | list):
        [index] = indices
        return Each(target[index]) if isinstance(index, slice) else target[index]
    array = tensor(target)
    if not array.ndim or (indices and isinstance(indices[0], Listed)):
        return array[indices if array.ndim else ()]
    # A vector is one index into a tensor.
    if len(indices) == 1 and np.shape(indices[0]) == (array.ndim,):
        if np.any((indices[0] < 0) | (indices[0] >= array.shape)):
            raise ShapeError(f"it reads element {indices[0].tolist()} of a {type_of(array)}")
        indices = tuple(indices[0])
    elif any(np.ndim(index) for index in indices):
        raise UndecidedError("we cannot tell what this subscript selects")
    return array[indices]


def _spread(value: Any) -> Any:
    return Each(value) if isinstance(value, Variadic) else tensor(value).view(Listed)


def _choose(condition: Any, then: Any, otherwise: Any) -> Any:
    if _boolean(condition).ndim:
        return np.where(condition, tensor(then), tensor(otherwise))
    return then if condition else otherwise


def _range(*bounds: Any) -> Array:
    check_size(len(numbers := range(*bounds)))
    return np.array(numbers, int)


def _shape(value: Any) -> Array:
    return np.array(value.sizes if isinstance(value, TensorType) else single(value).shape, int)


def _index_space(value: Any) -> list[Array]:
    check_size(single(value).size)
    return [np.array(index, int) for index in np.ndindex(value.shape)]


def _size(value: Any) -> int:
    return len(value) if isinstance(value, Variadic | list) else tensor(value).size


def _kind_is(kinds: str) -> Operation:
    def test(x: Any) -> bool:
        element = x if isinstance(x, str) else _element_type(x)
        return TensorType((), element).dtype.kind in kinds

    return test


def _slice(x: Any, start: Any, limit: Any, strides: Any) -> Array:
    return layout.slice_(single(x), start_indices=start, limit_indices=limit, strides=strides)


def _reduce(x: Any, init: Any, dimensions: Any, body: Callable[..., Any]) -> Any:
    start = tensor(init).reshape(())
    return regions.reduce(single(x), start, regions=[body], dimensions=dimensions)[0]


def _along(x: Any, index: Any, axis: Any) -> Any:
    """The vector along one axis, at an index of the others."""
    return _leading(np.moveaxis(single(x), axis, -1), index)


def _leading(x: Any, index: Any) -> Any:
    if np.any(tensor(index) >= single(x).shape[: len(index)]):
        raise ShapeError(f"it reads at {index.tolist()} of a {type_of(x)}")
    return x[tuple(index)]


def _position(index: Any, x: Any) -> Any:
    return _leading(np.arange(single(x).size).reshape(x.shape), index)


def _inserted(items: Any, filler: Any, *places: Any) -> Array:
    result = list(items)
    for place in sorted(_concatenate(*places)):
        result.insert(place, filler)
    return np.array(result, int)


def _element_type(x: Any) -> str:
    return (x if isinstance(x, TensorType) else type_of(single(x))).element


def _list(*items: Any) -> Array:
    bounded([sum(map(np.size, items))])
    return np.array([tensor(item) for item in items])


ADD = arithmetic(np.add)
ON_ONE_VALUE: dict[str, Operation] = {
    "?:": _choose,
    "[]": _index,
    "and": lambda left, right: _boolean(left) & _boolean(right),
    "or": lambda left, right: _boolean(left) | _boolean(right),
    "in": lambda x, items: np.isin(tensor(x), tensor(items)),
    "not in": lambda x, items: ~np.isin(tensor(x), tensor(items)),
    "along": _along,
    "axes": lambda x: np.arange(len(_shape(x))),
    "ceil": lambda x: np.ceil(tensor(x)).astype(int),
    "clamp": lambda low, x, high: elementwise.clamp(*map(tensor, (x, low, high))),
    "constant": lambda value, element: np.asarray(value, TensorType((), element).dtype),
    "dim": lambda x, axis: _shape(x)[axis],
    "dims": lambda x, axes: _shape(x)[axes],
    "floor": lambda x: np.floor(tensor(x)).astype(int),
    "index_space": _index_space,
    "inserted": _inserted,
    "is_complex": _kind_is("c"),
    "is_float": _kind_is("f"),
    "is_integer": _kind_is("iu"),
    "is_sorted": lambda x: bool(np.all(np.diff(tensor(x).ravel()) >= 0)),
    "is_unique": lambda x: len(np.unique(tensor(x))) == tensor(x).size,
    "leading": _leading,
    "multiply": arithmetic(np.multiply),
    "pad": lambda *arguments: layout.pad(*map(single, arguments)),
    "position": _position,
    "range": _range,
    "rank": lambda x: len(_shape(x)),
    "reduce": _reduce,
    "reshape": lambda x, shape: layout.reshape(single(x), shape),
    "shape": _shape,
    "size": _size,
    "slice": _slice,
    "transpose": lambda x, order: layout.transpose(single(x), permutation=order),
    "without": lambda items, *others: np.setdiff1d(items, _concatenate(*others)),
    **dict.fromkeys(("type", "baseline_type"), lambda x: type_of(single(x))),
    **dict.fromkeys(("element_type", "baseline_element_type"), _element_type),
    **dict.fromkeys(("max", "maximum"), arithmetic(np.maximum)),
    **dict.fromkeys(("min", "minimum"), arithmetic(np.minimum)),
    # No input that we run is quantized.
    **dict.fromkeys(
        ("is_quantized", "is_per_axis_quantized", "is_per_tensor_quantized"), lambda x: False
    ),
}
FUNCTIONS: dict[str, Operation] = {
    **{name: mapped(function) for name, function in ON_ONE_VALUE.items()},
    "...": _spread,
    ":": slice,
    "all": is_true,
    "chain": _chain,
    "concatenate": _concatenate,
    "list": _list,
    "same": lambda items: all(is_true(_compare("==", items[0], item)) for item in items),
}
OPERATORS = {
    "-": arithmetic(np.subtract),
    "*": arithmetic(np.multiply),
    "/": arithmetic(np.true_divide),
    "%": arithmetic(np.mod),
}
UNARY = {"-": lambda x: -tensor(x), "!": mapped(lambda x: ~_boolean(x))}
CONSTANTS = {
    "true": True,
    "false": False,
    "add": lambda a, b: (a + b,),
    "multiply": lambda a, b: (a * b,),
}
# `+` adds two lists in some formulas and joins them in others, so each is tried both ways.
READINGS = tuple(
    Notation(FUNCTIONS, CONSTANTS, OPERATORS | {"+": plus}, UNARY) for plus in (ADD, _join)
)
