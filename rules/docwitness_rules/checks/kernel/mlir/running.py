"""Runs the ops of an example on their reference kernels."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from docwitness_rules.checks.kernel.mlir.agreement import corrected, nudged, wrong_elements
from docwitness_rules.checks.kernel.mlir.form import finding
from docwitness_rules.checks.kernel.mlir.operands import other_operands, unused_names
from docwitness_rules.checks.kernel.mlir.values import Stated, value_key
from docwitness_rules.checks.kernel.mlir.worked_examples import (
    Step,
    check_names,
    is_collective,
    read_given,
    read_replicas,
    run_step,
    steps,
)
from docwitness_rules.checks.kernel.rules import example_value
from docwitness_rules.dialects.registry import find_dialect, find_kernel
from docwitness_rules.document import Document
from docwitness_rules.ops.interpreter.limits import UndecidedError
from docwitness_rules.ops.kernels.tensors import tensor_type
from docwitness_rules.ops.mlir.defects import NOT_RUN, DefectError, MisfitError
from docwitness_rules.ops.mlir.literals import literal_shape, write_value
from docwitness_rules.ops.mlir.operations import Operation, all_operations
from docwitness_rules.ops.mlir.running import Values
from docwitness_rules.verdicts import Contradicted, Counterexample, Holds, Undecided, Verdict


def run_example(
    document: Document, operations: list[Operation], stated: list[Stated]
) -> Iterator[Verdict]:
    with np.errstate(all="ignore"):
        if stated:
            yield from _check_worked(document, operations, stated)
        else:
            yield from _check_typed(list(all_operations(operations)))


def _check_typed(operations: list[Operation]) -> Iterator[Verdict]:
    """Without values, an op runs on ones, which shows the types of its results."""
    for op in operations:
        if op.operand_types is None or op.regions or not find_kernel(op.name):
            continue
        shaped_by_values = op.short_name in find_dialect(op.name).shaped_by_values
        if shaped_by_values or is_collective(op) or len(op.operand_types) != len(op.operands):
            continue
        try:
            if not _runs_in_float16(op):
                _run_on_ones(op)
        except DefectError as defect:
            yield finding(defect, op.short_name)
        except NOT_RUN as error:
            yield Undecided(op.name_token.start, str(error), op.short_name)
        else:
            yield Holds(op.short_name)


def _run_on_ones(op: Operation) -> None:
    types = [tensor_type(token.text) for token in op.operand_types or ()]
    # The same name may have several types in one example.
    operands = [token._replace(text=f"%{i}") for i, token in enumerate(op.operands)]
    ones = {f"%{i}": np.ones(t.sizes, t.dtype) for i, t in enumerate(types) if t}
    run_step(Step(op._replace(operands=operands), [], []), ones)


def _runs_in_float16(op: Operation) -> bool:
    """In place of bfloat16, whose library takes longer to import than all examples take to run."""
    written = " ".join(token.text for token in op.tokens)
    if not 0 < written.count("bf16") == written.count("f16"):
        return False
    operands, results = (
        [token._replace(text=token.text.replace("bf16", "f16")) for token in types]
        for types in (op.operand_types or (), op.result_types)
    )
    with suppress(DefectError, *NOT_RUN):
        _run_on_ones(op._replace(operand_types=operands, result_types=results))
        return True
    return False


def _check_worked(
    document: Document, operations: list[Operation], stated: list[Stated]
) -> Iterator[Verdict]:
    values: Values = {}
    used = {value_key(x.text) for op in all_operations(operations) for x in op.operands}
    for step in steps(operations, stated):
        op = step.op
        try:
            if op.generic:
                check_names(step, values)
            verdicts = _check_step(document, step, values)
            yield from (verdict for verdict in verdicts if isinstance(verdict, Holds))
            if wrong := [verdict for verdict in verdicts if isinstance(verdict, Contradicted)]:
                yield from _blame_operands(document, step, values, used, wrong)
        except DefectError as defect:
            yield finding(_wrong_signature(step) or defect, op.short_name)
        except NOT_RUN as error:
            yield Undecided(op.name_token.start, str(error), op.short_name)


def _wrong_signature(step: Step) -> MisfitError | None:
    """Where operands and results agree on a shape, and their one type has another, it is wrong."""
    types = [*(step.op.operand_types or ()), *step.op.result_types]
    if not (step.given and step.claimed) or len({token.text for token in types}) != 1:
        return None
    with suppress(DefectError, *NOT_RUN):
        shape, *others = {literal_shape(value.literal) for value in (*step.given, *step.claimed)}
        declared = tensor_type(types[0].text)
        if shape and not others and declared and declared.shape not in (shape, None):
            message = f"the values have shape {'x'.join(map(str, shape))}, their type is {declared}"
            return MisfitError(types[0], types[-1], message)
    return None


def _check_step(document: Document, step: Step, values: Values) -> list[Verdict]:
    """A verdict for each result that the example shows. Adds operands and results to `values`."""
    values |= read_given(step)
    claims = list(_claims(step))
    results = run_step(step, values)
    nearby = _nearby_results(step, values)
    inputs = {name: write_value(values[name]) for name in step.inputs}
    values |= results
    return [
        _compare(
            document, step.op, stated, written, results[name], [x[name] for x in nearby], inputs
        )
        for name, stated, written in claims
    ]


def _blame_operands(
    document: Document, step: Step, values: Values, used: set[str], wrong: list[Contradicted]
) -> list[Contradicted]:
    """The findings, moved or without their fixes if the fault may lie in the operands."""
    op, unused = step.op, unused_names(step, used)
    fitting = []
    for operands in other_operands(step, unused):
        with suppress(DefectError, *NOT_RUN):
            other = step._replace(op=op._replace(operands=operands))
            if all(isinstance(x, Holds) for x in _check_step(document, other, dict(values))):
                fitting.append(operands)
    if len(fitting) == 1:
        changed = [pair for pair in zip(op.operands, fitting[0], strict=True) if pair[0] != pair[1]]
        if len(changed) == 1:
            [(written, meant)] = changed
            message = (
                f"{op.name} gets {written.text}, but the result shown is that for {meant.text}"
            )
            return [
                wrong[0]._replace(
                    start=written.start, end=written.end, message=message, fix=meant.text
                )
            ]
        doubt = "the result shown is that for the operands in another order"
    elif unused:
        doubt = f"{unused[0]} is given and never used"
    else:
        return wrong
    return [x._replace(message=f"{x.message}; {doubt}", fix=None) for x in wrong]


def _claims(step: Step) -> Iterator[tuple[str, list[Stated], Any]]:
    for name, declared in zip(step.op.results, step.op.result_types, strict=False):
        if stated := [value for value in step.claimed if value.key == value_key(name)]:
            # The same name may come again, as an operand of the next example.
            stated = stated if stated[0].process else stated[:1]
            yield name, stated, read_replicas(stated, declared.text, step.op)


def _nearby_results(step: Step, values: Values) -> list[Values]:
    if all(nudged(values[name], 1) is values[name] for name in step.inputs):
        return []
    return [run_step(step, {n: nudged(values[n], sign) for n in step.inputs}) for sign in (1, -1)]


def _compare(
    document: Document,
    op: Operation,
    stated: list[Stated],
    written: Any,
    computed: Any,
    nearby: list[Any],
    inputs: dict[str, str],
) -> Verdict:
    for replica, value in enumerate(stated):
        pick = replica if value.process else ...
        literal = value.literal
        # The reader's copy of a literal has its comment markers blanked.
        literal = literal._replace(text=document.text[literal.start : literal.end])
        if isinstance(computed, list):
            said, right = write_value(written), write_value(computed)
            fix = right if said != right else None
        else:
            ours, theirs = np.asarray(computed)[pick], written[pick]
            if ours.shape != theirs.shape or ours.dtype != theirs.dtype:
                raise UndecidedError("the result's type is not written out")
            wrong = wrong_elements(theirs, literal, ours, [np.asarray(x)[pick] for x in nearby])
            if unspecified := find_dialect(op.name).unspecified.get(op.short_name):
                wrong &= ~unspecified(ours)
            said, right = write_value(theirs), write_value(ours)
            fix = corrected(literal, ours, wrong) if wrong.any() else None
        if fix is not None:
            message = f"{op.name} gives another {value.name.text} for these operands"
            witness = Counterexample(inputs, right, said)
            rule = example_value.RULE.id
            return Contradicted(
                rule, literal.start, literal.end, message, fix, op.short_name, witness
            )
    return Holds(op.short_name)
