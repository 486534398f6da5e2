"""Runs the checks that rest on a change. Their results depend on it, so no ledger keeps them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from docwitness_rules.engine.checking import Outcome, check_files
from docwitness_rules.engine.ledger import Outcomes
from docwitness_rules.engine.tree import Tree
from docwitness_rules.errors import InputError
from docwitness_rules.registry import Selection, all_checks
from docwitness_rules.report import Failure, Finding, Report
from docwitness_rules.rule import Check, Reach, resolve


class Aftermath(NamedTuple):
    """As in `Report`."""

    covered: dict[tuple[str, int, int, str], Finding]
    settled: frozenset[str]

    def applied_to(self, report: Report) -> Report:
        """What the change shows gives other rules' findings their fix, and settles their doubts."""
        findings = report.findings
        if self.covered:
            findings = [_with_new_name(f, self.covered.get(f.position)) for f in findings]
        removed: dict[tuple[str, int], set[str]] = {}
        for found in report.findings if report.notes else ():
            if found.from_change and found.subject:
                removed.setdefault((found.path, found.line), set()).add(found.subject)
        notes = [n for n in report.notes if n.subject not in removed.get((n.path, n.line), ())]
        return report._replace(findings=findings, notes=notes, covered=self.covered)


def rules_resting_on_change() -> frozenset[str]:
    return frozenset(rule for check in all_checks() if check.reach for rule in check.rules)


def add_aftermath(
    tree: Tree,
    selection: Selection,
    wanted: Callable[[str], bool],
    standing: Callable[[str], dict[Check, Outcome]],
    before: Outcomes,
    after: Outcomes,
) -> Aftermath:
    """Add their outcomes for the wanted paths to `after`, but for places that others report.

    `standing` gives what the other checks say about a file.
    """
    covered: dict[tuple[str, int, int, str], Finding] = {}
    settled: set[str] = set()
    resting = [check for check in selection.checks if check.reach]
    for check in resting if tree.change or tree.past is not None else ():
        reach = _reach(tree, check)
        settled |= reach.settled
        for path in sorted(filter(wanted, reach.paths)):
            outcome = check_files(tree, {path: [check]})[path][check.run].outcome
            if not outcome or outcome.skipped:
                continue
            others: dict[int, list[Finding]] = {}
            for other in _rivals(check, standing(path), before.get(path, {}), selection.rules):
                others.setdefault(other.line, []).append(other)
            own = []
            for finding in outcome.findings:
                if rival := next(
                    (f for f in others.get(finding.line, ()) if _covers(f, finding)), None
                ):
                    covered[rival.position] = finding
                else:
                    own.append(finding)
            after.setdefault(path, {})[check] = outcome._replace(findings=tuple(own))
    return Aftermath(covered, frozenset(settled))


def _reach(tree: Tree, check: Check) -> Reach:
    try:
        reach: Reach = resolve(check.reach)(tree)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - one check must not cost the others their results
        tree.failures.add(Failure.of(check.family, ".", check.reach, error))
        return Reach(frozenset(), frozenset())
    return reach


def _rivals(
    check: Check, now: dict[Check, Outcome], then: dict[Check, Outcome], rules: frozenset[str]
) -> Iterator[Finding]:
    """An old finding of another family, such as a typo in the name, is another problem."""
    for other, outcome in now.items():
        is_kin = other.family == check.family
        old = {finding.identity for finding in then.get(other, Outcome()).findings}
        for finding in (*outcome.findings, *outcome.waived):
            if finding.rule in rules and (is_kin or finding.identity not in old):
                yield finding


def _with_new_name(finding: Finding, removal: Finding | None) -> Finding:
    """A rule that does not see the change can only guess at it, from names that look alike."""
    if not (removal and removal.fix):
        return finding
    if re.search(rf"(?<!\w){re.escape(removal.fix)}(?!\w)", finding.fix or ""):
        return finding
    start = removal.column - finding.column
    if start < 0 or not finding.text.startswith(removal.text, start):
        return finding
    fix = finding.text[:start] + removal.fix + finding.text[start + len(removal.text) :]
    return finding._replace(message=removal.message, fix=fix, safe=False)


def _covers(other: Finding, finding: Finding) -> bool:
    ends_later = other.end_line > finding.line or other.end_column > finding.column
    return other.column < finding.end_column and ends_later
