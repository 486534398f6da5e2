"""Whether the result that an example shows is right, and something else in it is wrong.

Replacing the result would then hide the fault.
"""

import math
from collections.abc import Iterator
from itertools import combinations, islice
from typing import Any

import numpy as np

from docwitness_rules.checks.kernel.worked.running import holds
from docwitness_rules.checks.kernel.worked.tensors import read_array
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels import InvalidInputError
from docwitness_rules.ops.kernels.common.lookup import OPS
from docwitness_rules.ops.kernels.common.op import CommonOp, declared_by
from docwitness_rules.ops.kernels.elementwise import Array
from docwitness_rules.ops.schema import OpSchema
from docwitness_rules.ops.worked.model import WorkedExample

# Each costs a run of the op. Real examples have a dozen.
MAX_ALTERNATIVES = 40
# Written examples have no more axes.
MAX_AXIS = 4


def other_cause(op: CommonOp, example: WorkedExample) -> str | None:
    """It continues "the result shown is that ..."."""
    alternatives = islice(_alternatives(op, example), MAX_ALTERNATIVES)
    return next((words for words, other in alternatives if holds(op, other)), None)


def fixed_switch(op: CommonOp, example: WorkedExample, schema: OpSchema) -> str | None:
    """A switch that the op lacks and that gives the result shown: it may always be thrown."""
    declared = {op.parameter_for(name) for name in (*schema.names, *example.attributes[-1])}
    for parameter in declared_by(op.compute):
        if isinstance(parameter.default, bool) and parameter.name not in declared:
            attributes = example.attributes[-1] | {parameter.name: not parameter.default}
            if holds(op, example._replace(attributes=[attributes])):
                return parameter.name
    return None


def other_function(op: CommonOp, example: WorkedExample) -> str | None:
    """The one elementwise op that gives the result shown, if there is exactly one."""
    peers = {x.name: x for x in OPS.values() if op.elementwise and x.elementwise == op.elementwise}
    if not peers or not (shown := example.results[0].literal):
        return None
    operands = [read_array(x, elementwise=True) for x in example.operands]
    first = shown.leaves[0].value
    fitting = [n for n, x in peers.items() if _comes_near(x, operands, first) and holds(x, example)]
    return fitting[0] if len(fitting) == 1 else None


def _comes_near(op: CommonOp, operands: list[Array], first: Any) -> bool:
    """A quick look at the first element. Outside its domain, an op would agree with any result."""
    try:
        result = op.results(operands)[0][0].astype(float)
    except (InvalidInputError, UndecidedError):
        return False
    is_defined = result.size and np.isfinite(result).all() and isinstance(first, int | float)
    return bool(is_defined and math.isclose(result.flat[0], first, rel_tol=0.1, abs_tol=0.1))


def _alternatives(op: CommonOp, example: WorkedExample) -> Iterator[tuple[str, WorkedExample]]:
    attributes = example.attributes[-1]

    def having(changes: dict[str, Any]) -> WorkedExample:
        return example._replace(attributes=[attributes | changes])

    for a, b in combinations(attributes, 2):
        yield f"with {a} and {b} exchanged", having({a: attributes[b], b: attributes[a]})
    for name, value in attributes.items():
        for other in _other_values(op, name, value):
            yield f"for {name} = {str(other).lower()}", having({name: other})
    for i, j in combinations(range(len(example.operands)), 2):
        operands = list(example.operands)
        operands[i], operands[j] = operands[j], operands[i]
        words = f"with {operands[j].name} and {operands[i].name} exchanged"
        yield words, example._replace(operands=operands)


def _other_values(op: CommonOp, name: str, value: Any) -> list[Any]:
    parameter = op.parameter_for(name) or ""
    if parameter == "axis":
        return [[axis] if isinstance(value, list) else axis for axis in range(MAX_AXIS)]
    if parameter == "mode":
        return ["constant", "edge", "reflect", "symmetric", "wrap"]
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value - 1, value + 1]
    return list(op.variants.get(parameter, ()))
