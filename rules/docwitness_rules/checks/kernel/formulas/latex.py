"""Checks the form of LaTeX formulas in doc comments and pages."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from docwitness_rules.checks.kernel.formulas import slips
from docwitness_rules.checks.kernel.rules.formula_syntax import RULE
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.formulas.brackets import bracket_fault
from docwitness_rules.verdicts import Contradicted, Undecided, Verdict

# Between single dollars there may also be a shell's variable.
OPENER = lazy_regex(r"(?:[\\@]f\$|:math:`|(?P<display>[\\@]f\[|\.\. +math::|\$\$|```math))\Z")
# With room for the spaces after a directive's dots.
LONGEST_OPENER = 24
# Delimiters that LaTeX sizes or prints need no partner, and neither do those in running text.
PRINTED = lazy_regex(r"\\\\|\\(?:left|right|[bB]igg?[lr]?)\s*+\\?[][(){}.|]|\\[][(){}]")
# The French way to write an open interval.
OUTWARD_INTERVAL = lazy_regex(
    r"[][][^][,;]++[,;][^][,;]++\[(?!\w)|(?<![\w\])}])\][^][,;]++[,;][^][,;]++\]"
)
PARAGRAPH_END = lazy_regex(r"\n[ \t]*+\n")
# In characters: more than a paragraph usually has on either side of a formula.
NEARBY = 500


def check(document: Document, judged: Sequence[int]) -> Iterator[Verdict]:
    """`judged` has the starts of the equations that have a verdict already, in order."""
    page = document.plain.page
    for start, formula in page.formulas:
        prose = page.prose_at(start)
        at, end = start - prose.start, start - prose.start + len(formula)
        before, after = prose.text[max(at - NEARBY, 0) : at], prose.text[end : end + NEARBY]
        # In a fragment, the mark that closes a formula can be taken for one that opens it.
        doubtful = (document.fragment and "\n" in formula) or ":math:" in formula
        if not doubtful:
            yield from slips.loose_exponents(formula, start)
            yield from slips.stray_entries(formula, start) if not document.fragment else ()
        if doubtful or not (opener := OPENER.search(before.rstrip()[-LONGEST_OPENER:])):
            continue
        # An inline formula that runs over an empty line has lost its closing mark.
        if not opener["display"] and PARAGRAPH_END.search(formula):
            continue
        if (fault := _fault(formula)) and not _is_completed_nearby(before, formula, after):
            yield Contradicted(RULE.id, start, start + len(formula), fault)
        elif bisect_left(judged, start) == bisect_left(judged, start + len(formula)):
            yield Undecided(start, "only the formula's brackets were checked")


def _fault(formula: str) -> str | None:
    closed = OUTWARD_INTERVAL.sub("", formula)
    # `\left(` may pair with `\right.` or with a plain `)`, so either reading clears the formula.
    readings = (PRINTED.sub("", closed), closed, re.sub(r"\\[{}]", "", closed))
    if not all(map(bracket_fault, readings)) or any(map(_balances_apart, readings)):
        return None
    return bracket_fault(readings[0]) if len(formula) > 2 else None


def _balances_apart(formula: str) -> bool:
    """TeX's groups are invisible, so they may cross the brackets that a reader sees."""
    return not (_group_fault(formula) or bracket_fault(re.sub("[{}]", "", formula)))


def _group_fault(formula: str) -> str | None:
    return bracket_fault(re.sub("[^{}]", "", formula))


def _is_completed_nearby(before: str, formula: str, after: str) -> bool:
    """A visible bracket may have its partner in another formula or the words of its paragraph."""
    if _group_fault(re.sub(r"\\[\\{}]", "", formula)):
        return False
    return not _fault(PARAGRAPH_END.split(before)[-1] + formula + PARAGRAPH_END.split(after)[0])
