"""Two comments give different data types for a parameter that meets the same guards.

Overloads, or the functions that a pack lists as `twins`, each carry a copy of a comment, and a fix
often reaches only one. Where the guards show which copy is wrong, that is reported instead.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Place, Undecided, Verdict

if TYPE_CHECKING:
    from docwitness_rules.checks.dtype.claims.comment import Comment
    from docwitness_rules.checks.dtype.claims.entries import Claim
    from docwitness_rules.document import Document
    from docwitness_rules.flow.acceptance import Acceptance

HEADER = """class Fill {
    /** @param dst Output. Data types supported: F16/F32. */
    void configure(ITensorInfo *dst);
    /** @param dst Output. Data types supported: %s. */
    static Status validate(const ITensorInfo *dst);
};
"""
SOURCE = """void Fill::configure(ITensorInfo *dst) { ARM_COMPUTE_ERROR_THROW_ON(validate(dst)); }
Status Fill::validate(const ITensorInfo *dst)
{
    ARM_COMPUTE_RETURN_ERROR_ON(dst->data_type() == DataType::U8);
    return Status{};
}
"""
RULE = Rule(
    "dtype/twins-disagree",
    "warning",
    __doc__,
    (
        Example({"Fill.h": HEADER % "F32", "Fill.cpp": SOURCE}, (("F32", "F16/F32"),)),
        Example({"Fill.h": HEADER % "F16/F32", "Fill.cpp": SOURCE}),
    ),
)


class Judged(NamedTuple):
    comment: Comment
    claim: Claim
    code: Acceptance
    verdict: Verdict


def compare_twins(
    judged: list[Judged], document: Document, twins: Mapping[str, str]
) -> Iterator[Verdict]:
    """The verdicts, with an undecided list replaced by a finding if its twin lists more."""
    widest: dict[object, Judged] = {}
    keys = [_twin_key(one, twins) for one in judged]
    for key, one in zip(keys, judged, strict=True):
        if key and one.claim.covered.bit_count() > _width(widest.get(key)):
            widest[key] = one
    for key, one in zip(keys, judged, strict=True):
        agrees = not key or widest[key].claim.covered == one.claim.covered
        yield one.verdict if agrees else _finding(one, widest[key], document)


def _width(one: Judged | None) -> int:
    return one.claim.covered.bit_count() if one else -1


def _twin_key(one: Judged, twins: Mapping[str, str]) -> object:
    claim, name = one.claim, one.claim.entry.name
    is_plain = len(claim.runs) == 1 and not (claim.is_conditional or claim.is_open or claim.same_as)
    if not (is_plain and isinstance(one.verdict, Undecided)):
        return None
    guards = frozenset(
        (g.function.path, g.function.line + g.line) for g in one.code.guards_of(name)
    )
    declaration = one.comment.declaration
    role = twins.get(declaration.name, declaration.name)
    return guards and (declaration.scope, role, name, guards, one.code.types(name))


def _finding(one: Judged, twin: Judged, document: Document) -> Contradicted:
    entry, (start, end) = one.claim.entry, one.claim.span
    other = twin.claim.wording()
    place = Place(document.path, document.line_of(twin.claim.entry.start + twin.claim.span[0]))
    message = (
        f"{entry.name} is documented as {one.claim.wording()}, but as {other} for "
        f"{twin.comment.declaration.name}, which meets the same guards"
    )
    cause = f"{document.path} {'::'.join(one.comment.declaration.scope)} {entry.name}"
    span = entry.start + start, entry.start + end
    return Contradicted(RULE.id, *span, message, other, entry.name, place, cause=cause)
