"""Finds the mentions that remain of the names which a change took out of the code."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import TYPE_CHECKING

from docwitness_rules.changes.reach import removals_for, written_anew
from docwitness_rules.changes.removal import Removal
from docwitness_rules.changes.written_pages import is_written_by_program
from docwitness_rules.checks.reference.context import is_test_directive, is_vendored
from docwitness_rules.checks.reference.removed.mentions import DASHES, Docs
from docwitness_rules.languages import PAGES, is_data
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import bare_name_of
from docwitness_rules.records import HEAD_CHARACTERS, is_record
from docwitness_rules.verdicts import Contradicted, Verdict

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.evidence import Evidence

# A notice at the top of a page that is kept for the record.
OUTDATED = lazy_regex(
    r"(?i)\b(?:this|the following) (?:\w++ )?(?:page|doc\w*|guide|spec\w*|design|tutorial)\b"
    r"[^.]{0,200}(?:outdated|out of date|obsolete|historical|superseded|no longer)"
    r"|\bfor historical\b|\bhistorical (?:doc|note|reference|record|design)"
)


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if (
        is_record(document)
        or _is_marked_outdated(document)
        or bare_name_of(document.path).lower() == "todo"
        or is_vendored(document.path)
        or is_data(document.path)
        or _is_list_of_names(document)
    ):
        return
    removals: dict[str, list[Removal]] = {}
    for removal in evidence.ask(removals_for, document.path):
        removals.setdefault(removal.name, []).append(removal)
    # This searches the repository's sources, so only a page with something to report asks it.
    is_page = document.language in PAGES
    if removals and is_page and evidence.ask(is_written_by_program, document.path):
        return
    docs, anew = Docs(document, evidence), evidence.ask(written_anew, document.path)
    for name, starts in docs.places(set(removals)).items():
        if any(docs.binds(start, start + len(name), removals[name][0]) for start in starts):
            continue
        # In a test, what the checks expect is code too.
        if removals[name][0].left and any(is_test_directive(document, start) for start in starts):
            continue
        # A parameter that was renamed in many functions has one removal for each, in order.
        scoped = [removal for removal in removals[name] if removal.spans]
        others = [removal for removal in removals[name] if removal.spans is None]
        for start in (start for start in starts if document.line_of(start) not in anew):
            at = bisect_right(scoped, start, key=lambda removal: (removal.spans or ((0, 0),))[0][0])
            candidates = (*scoped[max(at - 1, 0) : at], *others)
            if found := next((r for r in candidates if docs.mentions(r, start)), None):
                yield _finding(found, start, document)


def _is_marked_outdated(document: Document) -> bool:
    return document.language in PAGES and bool(OUTDATED.search(document.text, 0, HEAD_CHARACTERS))


def _is_list_of_names(document: Document) -> bool:
    """With a single word on most lines, a text file is a program's input."""
    return document.language == "text" and document.text.count(" ") < document.text.count("\n")


def _finding(removal: Removal, start: int, document: Document) -> Contradicted:
    dashes = "--" if DASHES.search(document.text[max(start - 3, 0) : start]) else ""
    old, new = dashes + removal.name, removal.new
    if new and (dashes or old.startswith("--")):
        new = f"--{new}"
    what = "removed from the code"
    if new:
        what = f"{'replaced by' if removal.role == 'used' else 'renamed to'} {new}"
    return Contradicted(
        "reference/removed-name",
        start - len(dashes),
        start + len(removal.name),
        f"{old} was {what}",
        new,
        subject=removal.name,
        witness=removal.witness,
        cause=removal.cause,
        removed_line=removal.line,
    )
