"""Holds tables and running prose against what the code accepts."""

from collections.abc import Iterator
from functools import partial

from docwitness_rules.dtype.claims.comment import TABLE, Comment
from docwitness_rules.dtype.claims.entries import Claim
from docwitness_rules.dtype.claims.prose import Candidate, is_claim
from docwitness_rules.dtype.claims.tables import Row, Table, columns_of
from docwitness_rules.dtype.flow.analysis import Acceptance
from docwitness_rules.dtype.judge.witnesses import (
    TOO_NARROW,
    TOO_WIDE,
    admitting,
    cause_of,
    omitted,
    place_of,
    rejecting,
)
from docwitness_rules.dtype.judge.wording import names_of, rewrite
from docwitness_rules.dtype.vocabulary import OTHER, union
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict


def judge_table(table: Table, comment: Comment, code: Acceptance) -> Iterator[Verdict]:
    """Each row says that its combination is valid. A table need not have every valid row."""
    claims, outputs = comment.claims, [name for name in comment.outputs if name in code.slots]
    inputs = [name for name in comment.tensors if name in code.slots and name not in outputs]
    names = columns_of(table, inputs, outputs)
    if not names or not all(
        map(_fits, zip(*(row.cells for row in table.rows), strict=True), map(claims.get, names))
    ):
        yield Undecided(table.start, "the table's columns cannot be tied to parameters", TABLE)
    elif findings := [f for row in table.rows if (f := _refused(row, names, comment, code))]:
        yield from findings
    elif any(map(code.is_bounded, names)):
        yield Holds(TABLE)
    else:
        yield Undecided(table.start, "no guard found for the table's columns", TABLE)


def _fits(column: tuple[int, ...], claim: Claim | None) -> bool:
    """A column that shares no type with its parameter's own entry is about another parameter."""
    return not (claim and claim.runs and not claim.same_as and any(column)) or bool(
        union(column) & claim.covered
    )


def _refused(row: Row, names: list[str], comment: Comment, code: Acceptance) -> Contradicted | None:
    vocabulary = code.logic.vocabulary
    given: dict[str, int] = {}
    for name, cell in zip(names, row.cells, strict=True):
        if not cell:
            continue
        refused = cell & ~vocabulary.whole(code.types(name, given))
        if refused and (guard := rejecting(code.guards_of(name), refused)):
            spell = partial(names_of, style=comment.declaration.doc.text, vocabulary=vocabulary)
            message = f"the table gives {spell(refused)} for {name}, but the code rejects it"
            if refused & code.types(name):
                message += " with " + ", ".join(f"{n} {spell(t)}" for n, t in given.items())
            place, cause = place_of(guard), cause_of(guard)
            return Contradicted(
                TOO_WIDE, row.start, row.end, message, None, name, place, cause=cause
            )
        given[name] = cell
    return None


def judge_prose(sentence: Candidate, entry: Claim | None, code: Acceptance) -> Verdict | None:
    """None if the sentence turns out to be no claim."""
    vocabulary, name, run = code.logic.vocabulary, sentence.subject, sentence.run
    start, end = run[0].outer_start, run[-1].end
    accepted, guards = code.types(name), code.guards_of(name)
    if accepted & OTHER:
        # Without a bound, a type counts if a guard lists it and the parameter's own entry agrees.
        listed = union(guard.listed for guard in guards)
        named = accepted & listed & (entry.covered if entry else 0)
    else:
        named = accepted
    if sentence.only_quantized:
        named &= vocabulary.classes["quantized"]
    if not named:
        return Undecided(sentence.start + start, f"no guard found for {name}", name)
    if not is_claim(sentence):
        return None
    covered = union(mention.mask for mention in run)
    refused = union(mention.mask for mention in run if not mention.mask & accepted)
    extra = omitted(named, covered, vocabulary)
    documented = entry.covered if entry else 0
    extra &= documented | ~code.doubt(name).types
    if not (
        guard := rejecting(guards, refused)
        or admitting(guards, extra, borrowed=bool(entry and not extra & ~entry.covered))
    ):
        return Holds(name)
    types = names_of(named, sentence.text + (entry.entry.text if entry else ""), vocabulary)
    wording = " ".join(sentence.text[start:end].split())
    message = f"{name} is described as {wording}, but the code accepts {types}"
    fix = rewrite(sentence.text, run, accepted, extra, vocabulary)
    if sentence.only_quantized:
        fix = types
    rule, span = TOO_WIDE if refused else TOO_NARROW, (sentence.start + start, sentence.start + end)
    return Contradicted(rule, *span, message, fix, name, place_of(guard), cause=cause_of(guard))
