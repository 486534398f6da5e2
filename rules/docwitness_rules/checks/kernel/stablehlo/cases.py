"""Valid inputs of an op with their reference results, under the names that its section gives."""

import contextlib
import functools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from docwitness_rules.checks.kernel.mlir.values import read_stated
from docwitness_rules.checks.kernel.mlir.worked_examples import (
    Step,
    is_collective,
    read_given,
    run_step,
    steps,
)
from docwitness_rules.dialects.registry import find_dialect
from docwitness_rules.dialects.stablehlo import kernels as stablehlo
from docwitness_rules.dialects.stablehlo.notation import Variadic
from docwitness_rules.ops.interpreter.limits import FaultError, UndecidedError
from docwitness_rules.ops.kernels.tensors import tensor_type
from docwitness_rules.ops.mlir.defects import DefectError
from docwitness_rules.ops.mlir.literals import write_value
from docwitness_rules.ops.mlir.operations import Operation, read_operations
from docwitness_rules.ops.mlir.running import Machine, Values, attributes_of, is_quantized
from docwitness_rules.ops.mlir.tokens import read_tokens
from docwitness_rules.ops.schema import Member, OpSchema
from docwitness_rules.shipped import shipped_text

# Each formula runs on every example, and an op's section rarely has more than two.
MAX_EXAMPLES = 4


class Run(NamedTuple):
    op: Operation
    operands: list[Any]
    results: list[Any]


def run_example(text: str) -> list[Run]:
    """The ops of an example, up to the first that does not run."""
    runs: list[Run] = []
    values: Values = {}
    with contextlib.suppress(DefectError, UndecidedError, FaultError):
        operations = read_operations(read_tokens(text, 0))[:MAX_EXAMPLES]
        for step in steps(operations, list(read_stated(text, 0))):
            values = _counting(step) | values | read_given(step)
            results = run_step(step, values)
            operands = [values[operand.text] for operand in step.op.operands]
            runs.append(Run(step.op, operands, list(results.values())))
            values |= results
    return runs


def _counting(step: Step) -> Values:
    types = [tensor_type(token.text) for token in step.op.operand_types or []]
    return {
        operand.text: np.arange(1, math.prod(t.sizes) + 1).reshape(t.sizes).astype(t.dtype)
        for operand, t in zip(step.op.operands, types, strict=False)
        if t and not is_collective(step.op)
    }


@functools.cache
def probe_texts() -> list[str]:
    return shipped_text(stablehlo.__file__, "probes.mlir").split("\n\n")[1:]


def cases_of(schema: OpSchema, examples: list[str]) -> Iterator[Values]:
    """From our own probes, and from the section's examples."""
    own = [run for text in examples[:MAX_EXAMPLES] for run in run_example(text)]
    own = [run for run in own if run.op.short_name == schema.name]
    if schema.dialect in ("stablehlo", "mhlo") or any("hlo." in text for text in examples):
        for text in probe_texts():
            for run in run_example(text) if f'"stablehlo.{schema.name}"' in text else []:
                # An older version of the op may lack an attribute that the probe uses.
                if attributes_of(run.op, find_dialect(run.op.name)).keys() <= set(schema.names):
                    yield _bind(schema, run)
    yield from (_bind(schema, run) for run in own if not is_quantized(run.op))


def _bind(schema: OpSchema, run: Run) -> Values:
    attributes = attributes_of(run.op, find_dialect(run.op.name))
    case: Values = {
        name: np.array(value, int) if isinstance(value, list) else value
        for name, value in attributes.items()
        if not isinstance(value, list) or all(isinstance(item, int) for item in value)
    }
    functions = [member.name for member in schema.having("region") if not member.variadic]
    if len(functions) == len(run.op.regions):
        with contextlib.suppress(UndecidedError):
            regions = [
                Machine(find_dialect, typed=False).region(region, {}) for region in run.op.regions
            ]
            case |= dict(zip(functions, regions, strict=True))
    tensors = [member for member in schema.operands if member.name not in attributes]
    for members, values in ((tensors, run.operands), (schema.results, run.results)):
        case |= _distribute(members, [x[0] for x in values] if is_collective(run.op) else values)
    return case


def _distribute(members: list[Member], values: list[Any]) -> Values:
    """The variadic members share equally what the others leave."""
    variadic = [member.variadic for member in members]
    share, left = divmod(
        len(values) - variadic.count(False), variadic.count(True) or len(values) + 1
    )
    if left or share < 0:
        return {}
    remaining = iter(values)
    return {
        member.name: Variadic(next(remaining) for _ in range(share)) if many else next(remaining)
        for member, many in zip(members, variadic, strict=True)
    }


def shown(case: Values, names: set[str]) -> dict[str, Any]:
    """The values that a formula uses, for its witness."""
    return {
        name: write_value(list(value) if isinstance(value, Variadic) else value)
        for name, value in case.items()
        if name in names and not callable(value)
    }
