"""Holds a result, as an example prints it, against a computed one."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from docwitness_rules.checks.kernel.mlir.agreement import ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE
from docwitness_rules.checks.kernel.worked.tensors import (
    DECIMALS,
    declared_bits,
    declared_element,
    declared_shape,
    last_decimal,
    squeezed,
)
from docwitness_rules.ops.element_types import ELEMENT_TYPES, ElementType
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels.elementwise import Array
from docwitness_rules.ops.worked.literals import NUMBER, SIZED, Index, Literal, number
from docwitness_rules.ops.worked.model import Tensor

# For the fix of a number such as `2.0`, which does not show how its author rounds.
FIX_DECIMALS = 4
# ml-dtypes has them too, but takes longer to import than all examples take to run.
BFLOAT16_LIMITS = (2 - 2.0**-7) * 2.0**127, 2.0**-7
INTEGERS = "signed", "unsigned"


class Difference(NamedTuple):
    result: Tensor
    computed: Array
    # Each wrong number with the computed one. Empty if it is the shape that differs.
    wrong: list[tuple[Literal, Any]]

    @property
    def only_brackets(self) -> bool:
        """Whether the shapes differ only in axes of size 1."""
        shape = self.result.literal.shape if self.result.literal else declared_shape(self.result)
        return not self.wrong and squeezed(shape or ()) == squeezed(self.computed.shape)

    @property
    def share(self) -> float:
        """How much is wrong, for choosing the variant that the example comes closest to."""
        if self.wrong and self.result.literal:
            return len(self.wrong) / len(self.result.literal.leaves)
        if self.only_brackets:
            return 0
        shape = declared_shape(self.result) or ()
        return 2 + sum(abs(a - b) for a, b in zip(shape, self.computed.shape, strict=False))


def compare(
    result: Tensor, computed: Array, nearby: Sequence[Array], elementwise: bool, whole: bool
) -> Difference | None:
    """`nearby` are the results for nudged operands. `whole` says that all operands are integers."""
    literal = result.literal
    if literal is None:
        fits = declared_shape(result) in (None, computed.shape)
        return None if fits else Difference(result, computed, [])
    if literal.elided and elementwise and literal.head.shape == computed.shape:
        literal = literal.head
    if (places := _places(literal, computed.shape)) is None:
        if literal.elided or literal.shape is None:
            raise UndecidedError(f"we cannot tell the shape of {result.name}")
        return Difference(result, computed, [])
    wrong = [
        (leaf, computed[index].item())
        for leaf, index in places
        if not _agrees(leaf, [x[index].item() for x in (computed, *nearby)], result, whole)
    ]
    # Outside an op's domain, and for an elided operand, any result will do.
    if any(math.isfinite(value) for _, value in wrong):
        return Difference(result, computed, wrong)
    # A type says what the shape is, however loosely the value is written.
    same_rank = literal.elided or literal.text or literal.shape == computed.shape
    return None if same_rank or result.type else Difference(result, computed, [])


def _places(literal: Literal, shape: Index) -> list[tuple[Literal, Index]] | None:
    if literal.elided or literal.shape is None:
        return literal.places(shape)
    if squeezed(literal.shape) != squeezed(shape):
        return None
    return list(zip(literal.leaves, np.ndindex(shape), strict=True))


def _agrees(leaf: Literal, computed: list[Any], result: Tensor, whole: bool) -> bool:
    if not re.fullmatch(NUMBER, leaf.text):
        raise UndecidedError(f"{result.name} is not written in numbers")
    written, element, exact = number(leaf.text), declared_element(result), computed[0]
    is_float = element is not None and element.is_inexact
    if "x" in leaf.text.lower() and isinstance(exact, float):
        raise UndecidedError("a float is written as its bits")
    if isinstance(exact, bool) or isinstance(written, bool):
        # In some dialects, true is a mask of ones.
        return written in computed or (exact is True and written == -1)
    if isinstance(exact, int) and isinstance(written, int):
        if element and element.category in INTEGERS and _saturates(written, exact, element.dtype):
            return True
        # Integers wrap around, and may be printed with or without a sign.
        return (written - exact) % (1 << (declared_bits(result) or (64 if is_float else 8))) == 0
    largest, epsilon = _limits(element if element and is_float else ELEMENT_TYPES["float32"])
    if not math.isfinite(written):
        overflows = abs(exact) > largest and exact * written > 0
        return overflows or (math.isnan(exact) and math.isnan(written))
    # The last of several decimals may be cut off, and not rounded.
    unit = last_decimal(leaf)
    slack = (unit if unit < 0.1 else unit / 2) + ABSOLUTE_TOLERANCE
    if whole and isinstance(written, int) and not is_float:
        slack = 1 - ABSOLUTE_TOLERANCE
    slack += abs(written) * max(RELATIVE_TOLERANCE, 2 * epsilon) * bool(unit or is_float)
    return bool(min(computed) - slack <= written <= max(computed) + slack)


def _limits(element: ElementType) -> tuple[float, float]:
    """The largest number, and the step from 1 to the next."""
    if element.name == "bfloat16":
        return BFLOAT16_LIMITS
    limits = np.finfo(element.dtype)
    return float(limits.max), float(limits.eps)


def _saturates(written: int, wrapped: int, dtype: np.dtype[Any]) -> bool:
    """Some dialects stop at the limits of a narrow type, where ours wrap around."""
    limits = np.iinfo(dtype)
    return written == limits.max or (written == limits.min and wrapped > limits.max // 2)


def write_like(value: Any, leaf: Literal) -> str:
    """In the notation of the number that it replaces."""
    text = leaf.text
    if text.lower() in ("true", "false"):
        return str(bool(value)) if text.istitle() else str(bool(value)).lower()
    if not math.isfinite(value):
        return str(value)
    if (sized := SIZED.fullmatch(text)) and value == int(value):
        base, bits = "b" if sized[2] == "b" else "x", int(value) % 2 ** int(sized[1])
        return f"{sized[1]}'{sized[2]}{bits:0{len(sized[3])}{base}}"
    if text[:2] in ("0x", "0b") and value == int(value):
        return f"{int(value):#0{len(text)}{text[1]}}"
    match = DECIMALS.fullmatch(text)
    if isinstance(value, float) and value and not 1e-3 < abs(value) < 1e9:
        return f"{value:.{FIX_DECIMALS}e}"
    if value == int(value) and not match:
        return str(int(value))
    decimals = len(match[1]) if match and not match[2] else 0
    if decimals > 1:
        return f"{value:.{decimals}f}"
    return repr(round(float(value), FIX_DECIMALS))


def corrected(text: str, difference: Difference) -> str | None:
    """The literal in its own layout, from the text of its document."""
    literal = difference.result.literal
    if literal is None:
        return None
    if not difference.wrong:
        while len(literal.items) == 1 and literal.shape != difference.computed.shape:
            [literal] = literal.items
        fits = literal.shape == difference.computed.shape
        return text[literal.start : literal.end] if fits else None
    parts, done = [], literal.start
    for leaf, value in difference.wrong:
        parts += [text[done : leaf.start], write_like(value, leaf)]
        done = leaf.end
    return "".join(parts) + text[done : literal.end]
