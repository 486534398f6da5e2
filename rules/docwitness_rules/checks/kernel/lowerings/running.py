"""Runs a function and the CHECK lines under its label on the same inputs."""

from collections.abc import Iterator

import numpy as np

from docwitness_rules.checks.kernel.lowerings.comments import check_formulas
from docwitness_rules.checks.kernel.lowerings.filecheck import Test, checked_operations
from docwitness_rules.checks.kernel.lowerings.sampling import (
    WiringError,
    check_order,
    first_difference,
    run_on_samples,
    sample_arguments,
)
from docwitness_rules.checks.kernel.rules.lowering import RULE
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.mlir.running import RETURNED
from docwitness_rules.verdicts import Contradicted, Holds, Verdict


def run_test(text: str, test: Test) -> list[Verdict]:
    try:
        with np.errstate(all="ignore"):
            return list(_verdicts(text, test))
    except WiringError as error:
        raise UndecidedError(str(error)) from error


def _verdicts(text: str, test: Test) -> Iterator[Verdict]:
    checked = checked_operations(test.lines)
    inputs = sample_arguments(test.arguments)
    # The output names arguments by position, whatever the source calls them.
    renamed = {f"%arg{i}": value for i, value in enumerate(inputs.values())}
    renamed |= dict(zip(test.captured, inputs.values(), strict=False))
    source = run_on_samples(test.body, inputs)
    try:
        check_order(checked, renamed)
        lowered = run_on_samples(checked, renamed)
    except WiringError as error:
        line = test.lines[checked.index(error.op)]
        yield Contradicted(RULE.id, line.start, line.end, str(error), None, test.name)
        return
    if not source.get(RETURNED) or len(source[RETURNED]) != len(lowered[RETURNED]):
        raise UndecidedError("the CHECK lines show only part of the return")
    if witness := first_difference(inputs, source[RETURNED], lowered[RETURNED]):
        message = f"these CHECK lines do not compute what @{test.name} does"
        last = test.lines[-1]
        yield Contradicted(RULE.id, last.start, last.end, message, None, test.name, witness)
    else:
        yield Holds(test.name)
        yield from check_formulas(text, test, source, checked, lowered)
