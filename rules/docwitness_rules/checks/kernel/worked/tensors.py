"""The arrays that an example's operands stand for."""

import re
from typing import Any

import numpy as np

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.element_types import ElementType
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels.common.arguments import unknown
from docwitness_rules.ops.kernels.elementwise import Array, wrap
from docwitness_rules.ops.kernels.tensors import TensorType, bounded, tensor_type
from docwitness_rules.ops.worked.literals import NUMBER, SIZED, Literal, number
from docwitness_rules.ops.worked.model import Tensor

INTEGER_TYPE = lazy_regex(r"(?:.*[x<])?[su]?i([1-5]?\d|6[0-4])\b")
DECIMALS = lazy_regex(r"[-+\u2212]?\d*+\.(\d*+)(?:[eE]([-+]?\d++))?f?")
# With this many decimals, an operand may itself be rounded, as 1.571 is for π/2.
ROUNDED_DECIMALS = 3


def declared(tensor: Tensor) -> TensorType | None:
    found = tensor_type(tensor.type.text) if tensor.type else None
    # An encoding may follow the element type.
    return found and found._replace(element=found.element.partition(",")[0])


def declared_shape(tensor: Tensor) -> tuple[int, ...] | None:
    if tensor.shape:
        sizes = [leaf.value for leaf in tensor.shape.items]
        whole = [size for size in sizes if isinstance(size, int) and size >= 0]
        return tuple(whole) if len(whole) == len(sizes) and not tensor.shape.text else None
    found = declared(tensor)
    return found.shape if found else None


def declared_element(tensor: Tensor) -> ElementType | None:
    try:
        return found.stored if (found := declared(tensor)) else None
    except UndecidedError:
        return None


def declared_bits(tensor: Tensor) -> int | None:
    """Of an integer, also in widths that NumPy lacks."""
    typed = tensor.type and INTEGER_TYPE.match(tensor.type.text)
    found = typed or (tensor.literal and SIZED.match(tensor.literal.text))
    return int(found[1]) if found else None


def squeezed(shape: tuple[int, ...]) -> list[int]:
    return [size for size in shape if size != 1]


def misfit(tensor: Tensor) -> bool:
    """Whether the value has another shape than its type. Authors leave out axes of size 1."""
    literal, shape = tensor.literal, declared_shape(tensor)
    if not literal or not shape or literal.text or literal.elided or literal.shape is None:
        return False
    return squeezed(literal.shape) != squeezed(shape)


def last_decimal(leaf: Literal) -> float:
    """What one unit in its last place is worth; 0 for a number without decimals."""
    match = DECIMALS.fullmatch(leaf.text)
    return float(f"1e{int(match[2] or 0) - len(match[1])}") if match and match[1] else 0.0


def _number(leaf: Literal, nudge: int) -> bool | int | float:
    if not re.fullmatch(NUMBER, leaf.text):
        raise UndecidedError("a value is not a number")
    value = number(leaf.text)
    return value + nudge * last_decimal(leaf) / 2 if nudge and _is_rounded(leaf) else value


def _is_rounded(leaf: Literal) -> bool:
    match = DECIMALS.fullmatch(leaf.text)
    return bool(match and len(match[1].rstrip("0")) >= ROUNDED_DECIMALS)


def may_be_rounded(tensor: Tensor) -> bool:
    return bool(tensor.literal and any(map(_is_rounded, tensor.literal.leaves)))


def read_array(tensor: Tensor, elementwise: bool, nudge: int = 0) -> Array:
    """`nudge` is 1 or -1 for the largest or the least value that may round to the written one."""
    literal, shape = tensor.literal, declared_shape(tensor)
    if literal is None:
        if shape is None:
            raise UndecidedError(f"{tensor.name} has no value")
        return unknown(shape)
    if literal.elided and not elementwise:
        if shape is None or (places := literal.places(shape)) is None:
            raise UndecidedError(f"{tensor.name} is not written out")
        array = np.full(bounded(shape), np.nan)
        for leaf, index in places:
            array[index] = _number(leaf, nudge)
        return array
    head = literal.head
    if head.shape is None:
        raise UndecidedError(f"the rows of {tensor.name} differ in length")
    array = _typed([_number(leaf, nudge) for leaf in head.leaves], declared_element(tensor))
    array = array.reshape(bounded(head.shape))
    if shape is None or literal.elided or misfit(tensor) or (not shape and array.size != 1):
        return array
    return np.broadcast_to(array, bounded(shape)) if literal.text else array.reshape(shape)


def _typed(numbers: list[Any], element: ElementType | None) -> Array:
    """Floats are doubles, whatever their type: the comparison allows for its precision."""
    if any(isinstance(x, float) for x in numbers) or (element and element.is_inexact):
        return np.array(numbers, float)
    if element.category == "bool" if element else all(isinstance(x, bool) for x in numbers):
        return np.array(numbers, bool)
    return wrap(np.array(numbers, object), element.dtype if element else np.dtype(np.int64))
