"""Tensor literals: nested lists of numbers, read as a given type and written back."""

from typing import Any

import numpy as np

from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels.elementwise import Array, wrap
from docwitness_rules.ops.kernels.tensors import TensorType, bounded, tensor_type
from docwitness_rules.ops.mlir.defects import MalformedError, MisfitError
from docwitness_rules.ops.mlir.scalars import BITS, BOOLEANS, INTEGER, is_scalar
from docwitness_rules.ops.mlir.tokens import Token, read_tokens, split


def read_value(literal: Token, type_text: str) -> Any:
    """A tensor, or for a tuple type a list."""
    if declared := tensor_type(type_text):
        return read_tensor(literal, declared)
    name, *rest = read_tokens(type_text, 0)
    if name.text != "tuple" or not rest or literal.bracket != "(":
        raise UndecidedError(f"we read no values of type {type_text}")
    types = ["".join(token.text for token in part) for part in split(rest[0].inner or ())]
    if len(types) != len(items := _items(literal)):
        raise MisfitError(literal, literal, f"{type_text} has {len(types)} elements")
    return list(map(read_value, items, types))


def read_tensor(literal: Token, declared: TensorType) -> Array:
    shape, leaves = _layout(literal)
    splat = not shape and declared.shape is not None
    if declared.shape is not None and not splat and shape != declared.shape:
        if not leaves and 0 in declared.shape:
            return np.zeros(declared.sizes, declared.dtype)
        written = "x".join(map(str, shape))
        raise MisfitError(
            literal, literal, f"the value has shape {written}, its type is {declared}"
        )
    values = np.array([_element(leaf, declared) for leaf in leaves], declared.dtype)
    return np.full(declared.sizes, values[0]) if splat else values.reshape(bounded(shape))


def literal_shape(literal: Token) -> tuple[int, ...]:
    return _layout(literal)[0]


def scalars(literal: Token) -> list[Token]:
    """The elements in order. A complex number is one element."""
    return _layout(literal)[1]


def _layout(literal: Token) -> tuple[tuple[int, ...], list[Token]]:
    if literal.bracket != "[":
        return (), [literal]
    rows = [_layout(item) for item in _items(literal)]
    if len({shape for shape, _ in rows}) > 1:
        raise MisfitError(literal, literal, "the rows of this value differ in shape")
    return (len(rows), *(rows[0][0] if rows else ())), [x for _, leaves in rows for x in leaves]


def _items(group: Token) -> list[Token]:
    parts = split([token for token in group.inner or () if token.text != "memref"])
    for first, *rest in parts:
        if not all(token.bracket or is_scalar(token.text) for token in (first, *rest)):
            raise UndecidedError("a value is not written out")
        if rest and rest[0].text[0] in "+-":
            raise UndecidedError("a value is written as a sum")
        if rest:
            raise MalformedError(first, rest[0], "a comma is missing between two elements")
    return [part[0] for part in parts]


def _element(leaf: Token, declared: TensorType) -> Any:
    dtype = declared.dtype
    if not leaf.bracket and not is_scalar(leaf.text):
        raise UndecidedError("a value is not written out")
    if dtype.kind == "c" and leaf.bracket == "(" and len(parts := _items(leaf)) == 2:
        part = TensorType((), f"f{4 * dtype.itemsize}")
        return complex(*(_element(token, part) for token in parts))
    value = None if dtype.kind == "c" or leaf.bracket else _number(leaf.text, dtype)
    if value is None:
        raise MisfitError(leaf, leaf, f"`{leaf.text}` is not a value of type {declared.element}")
    return value


def _number(text: str, dtype: np.dtype[Any]) -> Any:
    bits = 1 if dtype.kind == "b" else 8 * dtype.itemsize
    if text in BOOLEANS:
        return BOOLEANS[text] if dtype.kind == "b" else None
    if BITS.fullmatch(text):
        pattern = int(text, 16)
        return None if pattern >> bits else np.array(pattern, f"u{dtype.itemsize}").view(dtype)
    if dtype.kind not in "biu":
        return float(text)
    # A signless integer may be written as signed or as unsigned.
    lowest = 0 if dtype.kind == "u" else -(2 ** (bits - 1))
    if INTEGER.fullmatch(text) and lowest <= int(text) < 2**bits:
        return wrap(np.array(int(text), object), dtype)
    return None


def write_value(value: Any) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(write_value, value))})"
    array = np.asarray(value)
    if array.ndim:
        return f"[{', '.join(map(write_value, array))}]"
    if array.dtype.kind == "c":
        return write_value([array.real, array.imag])
    return str(array[()]).lower()
