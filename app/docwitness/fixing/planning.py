"""Fixes in memory until nothing is left to fix, so that a second run changes nothing."""

from collections.abc import Callable
from typing import NamedTuple

from docwitness.fixing.editing import fix_content, fixable
from docwitness_rules.report import Finding, Report
from docwitness_rules.snapshot import Content, Edited, Snapshot

# One fix can uncover another. The limit is for fixes that would undo each other.
MAX_ROUNDS = 10


class Plan(NamedTuple):
    contents: dict[str, Content]
    # By path, the findings that each round fixed, placed in the text as it was then.
    rounds: dict[str, list[list[Finding]]]
    remaining: Report


def plan_fixes(
    snapshot: Snapshot, report: Report, check: Callable[[Snapshot], Report], *, unsafe: bool
) -> Plan:
    """`report` is what `check` says of `snapshot`."""
    contents: dict[str, Content] = {}
    rounds: dict[str, list[list[Finding]]] = {}
    for _ in range(MAX_ROUNDS):
        edits = {}
        for path, findings in fixable(report.findings, unsafe=unsafe).items():
            current = contents[path] if path in contents else snapshot.read(path)
            content, applied = fix_content(current, findings)
            if applied:
                edits[path] = content
                rounds.setdefault(path, []).append(applied)
        if not edits:
            break
        contents |= edits
        report = check(Edited(snapshot, contents))
    return Plan(contents, rounds, report)
