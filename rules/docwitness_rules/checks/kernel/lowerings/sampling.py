"""Runs elementwise programs on many inputs at once: each value is a vector of samples."""

from itertools import islice, product
from typing import Any

import numpy as np

from docwitness_rules.dialects.registry import find_dialect
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels.elementwise import Array
from docwitness_rules.ops.kernels.tensors import tensor_type
from docwitness_rules.ops.mlir.literals import write_value
from docwitness_rules.ops.mlir.operations import Operation
from docwitness_rules.ops.mlir.running import Machine, Values
from docwitness_rules.verdicts import Counterexample

# Simplest first. There is no zero, infinity or NaN, which a lowering may treat loosely.
SAMPLES: dict[str, tuple[complex, ...]] = {
    "b": (False, True),
    "u": (1, 2, 7),
    "i": (1, 2, 7, -3),
    "f": (1, 2, -0.5, 3),
    # Some are equal in one part only, which tells `and` from `or` in a comparison.
    "c": (1 + 1j, 1 + 2j, 2 + 1j, -0.5 + 3j),
}
KINDS = {"b": "boolean", "c": "complex"}
# All combinations for four arguments. With more, random rows are added.
MAX_SAMPLES = 256
MAX_ARGUMENTS = 12
# By the size of an element in bytes. A lowering may approximate.
TOLERANCES = {2: 5e-2}
TOLERANCE = 1e-3


class WiringError(Exception):
    """An op gets an operand that it cannot have."""

    def __init__(self, op: Operation, message: str) -> None:
        super().__init__(message)
        self.op = op


def sample_arguments(arguments: dict[str, str]) -> dict[str, Array]:
    types = [tensor_type(text) for text in arguments.values()]
    dtypes = [declared.dtype for declared in types if declared and not declared.quantization]
    if not 0 < len(dtypes) == len(types) <= MAX_ARGUMENTS:
        raise UndecidedError("we cannot make inputs for these arguments")
    choices = [SAMPLES.get(dtype.kind, SAMPLES["f"]) for dtype in dtypes]
    rows = list(islice(product(*choices), MAX_SAMPLES))
    if len(rows) == MAX_SAMPLES:
        random = np.random.default_rng(0)
        rows += [tuple(map(random.choice, map(np.array, choices))) for _ in range(MAX_SAMPLES // 4)]
    return {name: np.array([row[i] for row in rows], dtypes[i]) for i, name in enumerate(arguments)}


def check_order(operations: list[Operation], inputs: dict[str, Array]) -> None:
    """FileCheck would take such a capture from an earlier test, or fail."""
    later = {name for op in operations for name in op.results if name.startswith("%_")}
    later -= inputs.keys()
    for op in operations:
        for name in (operand.text for operand in op.operands if operand.text in later):
            raise WiringError(op, f"[[{name[2:]}]] is used before the CHECK line that defines it")
        later.difference_update(op.results)


def run_on_samples(operations: list[Operation], inputs: dict[str, Array]) -> Values:
    machine, values = Machine(find_dialect, typed=False), dict(inputs)
    count = len(next(iter(inputs.values())))
    for op in operations:
        if op.short_name == "constant":
            constants = machine.run([op], {})
            values |= {name: _splat(constants[name], count) for name in op.results}
        else:
            used = {x.text: values[x.text] for x in op.operands if x.text in values}
            # A pass may change widths and signedness, but none of these kinds into another.
            kinds = {KINDS.get(np.asarray(x).dtype.kind, "real") for x in used.values()}
            if len(kinds) > 1 and op.short_name not in ("select", "return"):
                raise WiringError(op, f"{op.name} gets a {' and a '.join(sorted(kinds))} operand")
            values |= machine.run([op], used)
    return values


def _splat(constant: Array, count: int) -> Array:
    if len(np.unique(constant)) != 1:
        raise UndecidedError("a constant has several values")
    return np.full(count, constant.flat[0])


def first_difference(
    inputs: dict[str, Array], expected: tuple[Any, ...], actual: tuple[Any, ...]
) -> Counterexample | None:
    """The simplest input on which both sides are finite, and differ."""
    samples = next(iter(inputs.values())).shape
    if any(np.shape(value) != samples for value in (*expected, *actual)):
        raise UndecidedError("an op is not elementwise")
    wanted, found = np.array(expected, complex), np.array(actual, complex)
    finite = np.isfinite(wanted) & np.isfinite(found)
    if not finite.any():
        raise UndecidedError("no input gives a finite result")
    sizes = [np.asarray(value).itemsize for value in (*inputs.values(), *actual)]
    tolerance = max(TOLERANCES.get(size, TOLERANCE) for size in sizes)
    wrong = np.flatnonzero((finite & ~np.isclose(found, wanted, tolerance, tolerance)).any(0))
    if not wrong.size:
        return None

    def shown(values: Any) -> list[str]:
        return [write_value(x[wrong[0]]) for x in values]

    named = dict(zip(inputs, shown(inputs.values()), strict=True))
    return Counterexample(named, ", ".join(shown(expected)), ", ".join(shown(actual)))
