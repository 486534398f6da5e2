"""Runs a worked example on each usual variant of an op."""

from collections.abc import Iterator
from typing import Any

from docwitness_rules.checks.kernel.worked.comparison import Difference, compare
from docwitness_rules.checks.kernel.worked.tensors import (
    declared_bits,
    declared_element,
    declared_shape,
    may_be_rounded,
    read_array,
)
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels import InvalidInputError
from docwitness_rules.ops.kernels.common.op import CommonOp
from docwitness_rules.ops.worked.model import WorkedExample


def differences(op: CommonOp, example: WorkedExample) -> list[Difference]:
    """Those from the closest variant; none if any variant gives what the example shows."""
    outcomes = []
    for outcome in _outcomes(op, example):
        if not outcome:
            return []
        outcomes.append(outcome)
    if not outcomes:
        raise UndecidedError(f"no usual form of {op.name} takes these operands")
    return min(outcomes, key=lambda found: sum(x.share for x in found))


def holds(op: CommonOp, example: WorkedExample) -> bool:
    try:
        return not differences(op, example)
    except (UndecidedError, InvalidInputError):
        return False


def _outcomes(op: CommonOp, example: WorkedExample) -> Iterator[list[Difference]]:
    elementwise = bool(op.elementwise)
    nudges = (0, 1, -1) if any(map(may_be_rounded, example.operands)) else (0,)
    exact, *nudged = (
        [read_array(x, elementwise, nudge) for x in example.operands] for nudge in nudges
    )
    whole = bool(exact) and all(x.dtype.kind in "iu" for x in exact)
    for attributes in example.attributes:
        for kernel in op.kernels(attributes | _from_types(op, example)):
            try:
                computed, *nearby = (kernel(*operands) for operands in (exact, *nudged))
            except InvalidInputError:
                continue
            if any(x.dtype.kind not in "biuf" for x in computed):
                continue
            if any(x.literal for x in example.results[len(computed) :]):
                continue
            found = (
                compare(result, value, [x[i] for x in nearby], elementwise, whole)
                for i, (result, value) in enumerate(zip(example.results, computed, strict=False))
            )
            yield [difference for difference in found if difference]


def _from_types(op: CommonOp, example: WorkedExample) -> dict[str, Any]:
    result = example.results[0]
    element = declared_element(result)
    known = {
        "result_shape": declared_shape(result),
        # A result in another type would not be compared.
        "result_dtype": element.dtype if element and element.is_in_numpy else None,
        "operand_bits": declared_bits(example.operands[0]) if example.operands else None,
        "result_bits": declared_bits(result),
    }
    return {name: x for name, x in known.items() if name in op.parameters and x is not None}
