"""What the functions and operators of a formula mean. Values are arrays, one element an input."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.interpreter import Interpreter
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.interpreter.notation import BINARY, Notation, Operation
from docwitness_rules.ops.kernels import InvalidInputError
from docwitness_rules.ops.kernels.common.lookup import find_op
from docwitness_rules.ops.kernels.common.spellings import normal

CONSTANTS = {
    "e": math.e,
    "pi": math.pi,
    "True": 1,
    "False": 0,
    **dict.fromkeys(("inf", "Inf", "INF", "Infinity"), math.inf),
    **dict.fromkeys(("nan", "NaN"), math.nan),
}
# An integral is a sum over this many points, and infinity lies where `e^-t` has died out.
POINTS, FAR = 2001, 30
OPERATORS: Mapping[str, Operation] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    # Products of matrices are run on scalars.
    "@": np.multiply,
    "/": np.divide,
    "//": np.floor_divide,
    "%": np.mod,
    "**": np.float_power,
}
SIGNS: Mapping[str, Operation] = {"-": np.negative, "+": np.positive, "!": np.logical_not}


def _chain(signs: list[str], *values: Any) -> Any:
    tests = (BINARY[sign](a, b) for sign, a, b in zip(signs, values, values[1:], strict=False))
    return functools.reduce(np.logical_and, tests)


def _cases(*parts: Any) -> Any:
    """Where no case applies, there is no value."""
    return np.select([np.asarray(x, bool) for x in parts[1::2]], list(parts[::2]), np.nan)


def _points(low: Any, high: Any) -> Any:
    first, last = (np.clip(np.atleast_1d(x), -FAR, FAR) for x in (low, high))
    if max(first.ndim, last.ndim) > 1:
        raise UndecidedError("it nests integrals")
    return np.linspace(first, last, POINTS)


def _integral(points: Any, values: Any) -> Any:
    return ((values[1:] + values[:-1]) / 2 * np.diff(points, axis=0)).sum(0)


@functools.lru_cache(maxsize=256)
def _common(name: str) -> Operation:
    """An elementwise op, in its commonest variant."""
    op = find_op("sigmoid" if name == "sigma" else name)

    def call(*operands: Any) -> Any:
        if op is None or not op.elementwise:
            raise UndecidedError(f"we cannot run `{name}`")
        try:
            return op.results([np.asarray(x, float) for x in operands])[0][0]
        except InvalidInputError as error:
            raise UndecidedError(f"we cannot run `{name}` on these operands") from error

    return call


FUNCTIONS: Mapping[str, Operation] = {
    "chain": _chain,
    "cases": _cases,
    "points": _points,
    "integral": _integral,
    "?:": np.where,
    "and": lambda a, b: np.logical_and(a, b),
    "or": lambda a, b: np.logical_or(a, b),
    "max": lambda a, b, *rest: functools.reduce(np.maximum, (a, b, *rest)),
    "min": lambda a, b, *rest: functools.reduce(np.minimum, (a, b, *rest)),
    "phi": lambda x: (1 + _common("erf")(x / math.sqrt(2))) / 2,
}


def prepare(
    node: tree.Node, names: Iterable[str], functions: Mapping[str, Operation] = {}
) -> Callable[[Mapping[str, Any]], Any]:
    """A function of the variables. All its runs share one budget. It raises `UndecidedError`."""
    known = {**FUNCTIONS, **functions}
    called = {x.name for x in tree.walk(node) if isinstance(x, tree.Call)}
    table = {name: known.get(normal(name.rpartition(".")[2])) or _common(name) for name in called}
    run = Interpreter(Notation(table, CONSTANTS, OPERATORS, SIGNS)).prepare(node, names)

    def evaluate(variables: Mapping[str, Any]) -> Any:
        with np.errstate(all="ignore"):
            return run(dict(variables))

    return evaluate
