"""Holds a table of valid combinations against what the code accepts."""

from collections.abc import Iterator
from functools import partial

from docwitness_rules.checks.dtype.claims.comment import TABLE, Comment
from docwitness_rules.checks.dtype.claims.tables import Row, TypeTable, columns_of
from docwitness_rules.checks.dtype.judge.witnesses import TOO_WIDE, finding
from docwitness_rules.checks.dtype.judge.wording import names_of
from docwitness_rules.flow.acceptance import Acceptance
from docwitness_rules.flow.witnesses import relating
from docwitness_rules.packs.vocabulary import OTHER, union
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict


def judge_table(table: TypeTable, comment: Comment, code: Acceptance) -> Iterator[Verdict]:
    """Each row says that its combination is valid. A table need not have every valid row."""
    names = _parameters(table, comment, code)
    if not names:
        yield Undecided(table.start, "the table's columns cannot be tied to parameters", TABLE)
    elif findings := [f for row in table.rows if (f := _refused(row, names, comment, code))]:
        yield from findings
    elif all(map(code.is_bounded, _filled(table, names))):
        yield Holds(TABLE)
    else:
        yield Undecided(table.start, "no guard found for one of the table's columns", TABLE)


def _filled(table: TypeTable, names: list[str]) -> list[str]:
    """The columns that give a type."""
    filled = [n for i, n in enumerate(names) if any(row.cells[i] for row in table.rows)]
    return filled or names


def _parameters(table: TypeTable, comment: Comment, code: Acceptance) -> list[str] | None:
    outputs = [name for name in comment.outputs if name in code.slots]
    inputs = [name for name in comment.tensors if name in code.slots and name not in outputs]
    names = columns_of(table, inputs, outputs)
    for column, name in enumerate(names or ()):
        types = union(mask for row in table.rows for mask in row.cells[column])
        claim = comment.claims.get(name)
        # A column that shares no type with the parameter's own entry is about another parameter.
        if types and claim and claim.runs and not claim.same_as and not types & claim.covered:
            return None
    return names


def _refused(row: Row, names: list[str], comment: Comment, code: Acceptance) -> Contradicted | None:
    spell = partial(names_of, style=comment.declaration.doc.text, vocabulary=code.logic.vocabulary)
    given: dict[str, int] = {}
    for name, cell in zip(names, row.cells, strict=True):
        possible = code.types(name, given)
        refused = union(mask for mask in cell if not mask & possible)
        if refused and (guard := relating(code.guards_of(name), refused)):
            message = f"the table gives {spell(refused)} for {name}, but the code rejects it"
            if refused & code.types(name):
                message += " with " + ", ".join(f"{n} {spell(t)}" for n, t in given.items())
            if possible and not possible & OTHER:
                message += f": it needs {spell(possible)}"
            return finding(TOO_WIDE, (row.start, row.end), message, None, name, guard)
        if cell:
            given[name] = union(cell)
    return None
