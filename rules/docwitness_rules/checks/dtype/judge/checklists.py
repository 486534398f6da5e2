"""Holds a table of Yes and No against what the code accepts."""

from collections.abc import Iterator

from docwitness_rules.checks.dtype.claims.checklists import Answer, Checklist
from docwitness_rules.checks.dtype.judge.witnesses import (
    TOO_NARROW,
    TOO_WIDE,
    finding,
    mirroring,
    naming,
    unguarded,
)
from docwitness_rules.checks.dtype.judge.wording import names_of
from docwitness_rules.flow.acceptance import Acceptance
from docwitness_rules.flow.witnesses import admitting, rejecting
from docwitness_rules.packs.vocabulary import OTHER
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict


def judge_checklist(checklist: Checklist, code: Acceptance) -> Iterator[Verdict]:
    name, subject = checklist.parameter, checklist.subject
    if not name or name not in code.slots:
        yield Undecided(checklist.start, "the table cannot be tied to one parameter", subject)
        return
    if checklist.same_as in code.slots and not any(one.listed for one in code.guards_of(name)):
        # The code leaves it to the caller to give both one type, and checks only the other.
        code = code._replace(slots=code.slots | {name: code.slots[checklist.same_as]})
    allowed = [one.types for one in checklist.answers if one.is_allowed]
    mirror = mirroring(code.guards_of(name), allowed, code.logic.vocabulary)
    accepted = code.types(name) & (mirror.listed if mirror and not code.is_bounded(name) else -1)
    wrong = [one for one in checklist.answers if one.is_allowed != bool(one.types & accepted)]
    if findings := [found for one in wrong if (found := _contradicted(one, name, accepted, code))]:
        yield from findings
    elif wrong or accepted & OTHER:
        yield Undecided(checklist.start, code.doubt(name).reason or unguarded(name), subject)
    else:
        yield Holds(subject)


def _contradicted(
    answer: Answer, name: str, accepted: int, code: Acceptance
) -> Contradicted | None:
    guards = code.guards_of(name)
    if answer.is_allowed:
        rule, guard = TOO_WIDE, rejecting(guards, answer.types)
        message = f"the table allows {answer.name} for {name}, but the code rejects it"
    else:
        # To say "No" is more than to promise less, so a helper's list counts too.
        types = answer.types & accepted & ~code.doubt(name).types
        rule, guard = TOO_NARROW, admitting(guards, types, borrowed=True)
        message = f"the table denies {answer.name} for {name}, but the code accepts it"
    if not guard or (rule == TOO_NARROW and accepted & OTHER):
        return None
    if rule == TOO_WIDE and not accepted & OTHER:
        names = names_of(accepted, "", code.logic.vocabulary)
        message += f": it accepts only {names}"
    span = answer.cell.start, answer.cell.start + len(answer.cell.text)
    found = finding(rule, span, message, answer.opposite, name, guard)
    witness = naming(answer.types if rule == TOO_NARROW else guard.after, guard, code)
    return found._replace(witness=witness, claim=f"{answer.name} {answer.cell.text}")
