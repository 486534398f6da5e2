"""Runs constraints and semantics on valid inputs.

Each function returns a counterexample, or None if the formula is true, or raises `UndecidedError`.
"""

import contextlib
import re
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np

from docwitness_rules.checks.kernel.stablehlo.cases import shown
from docwitness_rules.dialects.stablehlo.clauses import VALUE, read_constraint, read_semantics
from docwitness_rules.dialects.stablehlo.notation import (
    READINGS,
    ShapeError,
    Variadic,
    is_true,
    tensor,
)
from docwitness_rules.ops.formulas.parser import names_in, parse
from docwitness_rules.ops.interpreter.interpreter import Interpreter
from docwitness_rules.ops.interpreter.limits import FaultError, UndecidedError
from docwitness_rules.ops.interpreter.notation import Notation
from docwitness_rules.ops.kernels import InvalidInputError
from docwitness_rules.ops.mlir.defects import DefectError
from docwitness_rules.ops.mlir.literals import write_value
from docwitness_rules.ops.mlir.running import Values
from docwitness_rules.verdicts import Counterexample

MAX_INDICES = 32
# A node costs a call of NumPy, so far fewer of them fit into a second.
STEPS = 5000
# An index that is given by a relation is searched for, among all those of an operand.
SEMANTICS_STEPS = 30_000
NOT_RUN = (UndecidedError, FaultError, DefectError, InvalidInputError, ShapeError)
FIRST_LETTER = re.compile(r"(?P<letter>[A-Z]) = (?P<value>[^=]++)")
LAST_LETTER = re.compile(r"(?:^|[=<] )(?P<value>[^=<]+) = (?P<letter>[A-Z])$")
Refute = Callable[[str, list[Values]], Counterexample | None]
Trial = Callable[[Notation, Values], Counterexample | None]


def refute_constraint(written: str, cases: list[Values]) -> Counterexample | None:
    node = read_constraint(written)
    names = names_in(node)

    def trial(notation: Notation, case: Values) -> Counterexample | None:
        outcomes: list[bool] = []
        functions = {**notation.functions, "require": lambda x: outcomes.append(is_true(x))}
        # A name in capitals is a member of an enumeration.
        members = {name: name for name in names if name.isupper() and len(name) > 2}
        Interpreter(notation._replace(functions=functions), steps=STEPS).run([node], members | case)
        if not outcomes:
            raise UndecidedError("its condition is true for none of our inputs")
        return None if all(outcomes) else Counterexample(shown(case, names), "true", "false")

    return _first_counterexample(trial, cases)


def refute_semantics(written: str, cases: list[Values]) -> Counterexample | None:
    output, index_name, node = read_semantics(written)
    names = names_in(node)

    def trial(notation: Notation, case: Values) -> Counterexample | None:
        if output not in case or (isinstance(case[output], Variadic) and len(case[output]) != 1):
            raise UndecidedError(f"`{output}` has no single value")
        result = tensor(_only(case[output]))
        run = Interpreter(notation, steps=SEMANTICS_STEPS).prepare(
            node, [*case, index_name or VALUE]
        )
        for index in islice(np.ndindex(result.shape), MAX_INDICES) if index_name else [()]:
            frame = case | ({index_name: np.array(index, int)} if index_name else {})
            inputs = shown(frame, names | {index_name or VALUE})
            try:
                run(frame)
            except (ShapeError, InvalidInputError) as error:
                return Counterexample(inputs, write_value(result[index]), f"no value: {error}")
            if VALUE not in frame:
                return Counterexample(inputs, write_value(result[index]), "no index fits")
            actual = tensor(_only(frame[VALUE]))
            if actual.shape != result[index].shape:
                raise UndecidedError("the formula gives a value of another shape")
            if not np.allclose(actual, result[index], equal_nan=True):
                return Counterexample(inputs, write_value(result[index]), write_value(actual))
        return None

    # A result without elements shows nothing.
    return _first_counterexample(trial, [x for x in cases if not _is_empty(_only(x.get(output)))])


def refute_definition(written: str, cases: list[Values]) -> Counterexample | None:
    """A step that we cannot compare with anything must at least have a value."""
    node = parse(written)

    def trial(notation: Notation, case: Values) -> Counterexample | None:
        try:
            Interpreter(notation, steps=STEPS).evaluate(node, case)
        except ShapeError as error:
            return Counterexample(shown(case, names_in(node)), "a value", f"no value: {error}")
        return None

    return _first_counterexample(trial, cases)


def is_refuted(refute: Refute, written: str, case: Values) -> bool:
    try:
        return refute(written, [case]) is not None
    except UndecidedError:
        return False


def _first_counterexample(trial: Trial, cases: list[Values]) -> Counterexample | None:
    """A case counts against a formula only if no reading of it is true there."""
    reason, decided = "we have no valid input of this op", False
    for case in cases:
        refutations = []
        for notation in READINGS:
            try:
                refutations.append(trial(notation, case))
            except NOT_RUN as error:
                reason = str(error)
            if None in refutations:
                decided = True
                break
        else:
            if found := list(filter(None, refutations)):
                # The reading that gives a value is the one that was meant.
                return min(found, key=lambda x: str(x.actual).startswith("no value"))
    if not decided:
        raise UndecidedError(reason)
    return None


def _is_empty(value: Any) -> bool:
    return isinstance(value, np.ndarray) and not value.size


def _only(value: Any) -> Any:
    return value[0] if isinstance(value, tuple) and len(value) == 1 else value


def with_letters(cases: list[Values], constraints: Iterable[str]) -> list[Values]:
    """`N = rank(lhs) = rank(rhs)` gives `N` its value for all constraints of the op."""
    cases = [dict(case) for case in cases]
    for written in constraints:
        formula = written.strip("`")
        if not (match := FIRST_LETTER.match(formula) or LAST_LETTER.search(formula)):
            continue
        for case in (case for case in cases if match["letter"] not in case):
            with contextlib.suppress(*NOT_RUN):
                interpreter = Interpreter(READINGS[0], steps=STEPS)
                case[match["letter"]] = interpreter.evaluate(parse(match["value"]), case)
    return cases
