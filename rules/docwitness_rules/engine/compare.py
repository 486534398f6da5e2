"""Turns the outcomes of one or two snapshots into a report."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter, itemgetter
from typing import NamedTuple

from docwitness_rules.engine.checking import Outcome
from docwitness_rules.engine.ledger import Outcomes
from docwitness_rules.engine.tree import Tree
from docwitness_rules.report import Finding, Report, Transition, UndecidedClaim
from docwitness_rules.rule import Check

# A path and an identity.
Equals = tuple[str, tuple[str, str, str]]
_PLACE = attrgetter("path", "line", "family", "reason")
_ORDER = attrgetter("position", "identity")


class Compared(NamedTuple):
    """The two sides of a change."""

    base: Tree
    head: Tree
    renames: Mapping[str, str]
    # The files that it touches: those that are checked, and those that are not meant to be.
    changed: set[str]
    passed_over: set[str]


def report_state(outcomes: Outcomes, rules: frozenset[str]) -> Report:
    coverage: dict[str, dict[str, int]] = {}
    undecided: list[UndecidedClaim] = []
    findings: list[Finding] = []
    failures, skipped = [], set()
    for _, by_check in sorted(outcomes.items(), key=itemgetter(0)):
        reported = []
        for check, outcome in by_check.items():
            if outcome.skipped:
                skipped.add(outcome.skipped)
            elif outcome.failure:
                failures.append(outcome.failure)
            else:
                if (row := coverage.get(family := check.family)) is None:
                    row = coverage[family] = {"holds": 0, "contradicted": 0, "undecided": 0}
                own = [finding for finding in outcome.findings if finding.rule in rules]
                row["holds"] += sum(map(itemgetter(1), outcome.holds))
                row["contradicted"] += len(own)
                row["undecided"] += len(outcome.undecided)
                reported += own
                undecided += outcome.undecided
        findings += numbered(reported) if reported else ()
    return Report(
        findings=findings,
        fixed=[],
        coverage=dict(sorted(coverage.items())),
        undecided=sorted(undecided, key=_PLACE),
        notes=[],
        failures=sorted(failures),
        skipped=sorted(skipped),
    )


def report_change(
    before: Outcomes, after: Outcomes, compared: Compared, rules: frozenset[str]
) -> Report:
    # A scan need not load what matches findings.
    from docwitness_rules.engine.transitions import Side, follow

    renames = compared.renames
    moved = {renames[path]: before[path] for path in before.keys() & renames.keys()}
    before = {path: found for path, found in before.items() if path not in renames} | moved
    # Which unchanged files were checked again depends on the cache; which ones differ does not.
    for path in (before.keys() | after.keys()) - compared.changed:
        old, new = before.get(path, {}), after.get(path, {})
        for check in [check for check in old if old[check] == new.get(check)]:
            if not old[check].failure:
                del old[check], new[check]

    state = report_state(after, rules)
    notes: list[UndecidedClaim] = []
    failures = set(state.failures)
    base, head = Side(compared.base, [], []), Side(compared.head, [], [])
    for path in sorted(before.keys() | after.keys()):
        old, new = dict(before.get(path, {})), dict(after.get(path, {}))
        for check in old.keys() | new.keys():
            was, now = old.get(check, Outcome()), new.get(check, Outcome())
            notes += _lost_coverage(was, now)
            # What could not be checked on one side is neither fixed nor the change's fault.
            if now.failure or (now.skipped and not now.skipped.routine):
                old.pop(check, None)
            if was.failure:
                failures.add(was.failure)
                new.pop(check, None)
        for side, by_check in (base, old), (head, new):
            side.reported.extend(_numbered(by_check, rules))
            side.waived.extend(_in_order(f for each in by_check.values() for f in each.waived))
    passed_over = compared.passed_over | {file.path for file in state.skipped if file.routine}
    transitions = follow(base, head, renames, passed_over)
    return state._replace(
        findings=_introduced(transitions, renames),
        fixed=_fixed(transitions),
        notes=sorted(notes, key=_PLACE),
        failures=sorted(failures),
        transitions=tuple(transitions),
        changed=frozenset(compared.changed),
    )


def _numbered(by_check: Mapping[Check, Outcome], rules: frozenset[str]) -> list[Finding]:
    return numbered(f for outcome in by_check.values() for f in outcome.findings if f.rule in rules)


def numbered(findings: Iterable[Finding], first: Mapping[Equals, int] = {}) -> list[Finding]:
    """In order, each with its ordinal among its equals, which counts from `first` or from 0."""
    ordinals, result = dict(first), []
    for finding in _in_order(findings):
        ordinal = ordinals.get(equals := _equals(finding), 0)
        ordinals[equals] = ordinal + 1
        result.append(finding if finding.ordinal == ordinal else finding._replace(ordinal=ordinal))
    return result


def _introduced(transitions: list[Transition], renames: Mapping[str, str]) -> list[Finding]:
    """With fingerprints that no finding had before, so that none is taken for an old one."""
    old = (t.before for t in transitions if t.before)
    were = Counter((renames.get(finding.path, finding.path), finding.identity) for finding in old)
    stay = Counter(_equals(t.reported) for t in transitions if t.before and t.reported)
    return numbered((t.after for t in transitions if t.after and not t.before), were | stay)


def _fixed(transitions: list[Transition]) -> list[Finding]:
    """With the last ordinals among their equals, which are the ones that a scan loses."""
    left = Counter(_equals(t.before) for t in transitions if t.before and t.after)
    return numbered((t.before for t in transitions if t.before and not t.after), left)


def _equals(finding: Finding) -> Equals:
    return finding.path, finding.identity


def _lost_coverage(was: Outcome, now: Outcome) -> Iterator[UndecidedClaim]:
    if not now.undecided:
        return
    lost = _decided(was) - _decided(now)
    known = Counter(claim.subject for claim in was.undecided)
    for claim in now.undecided:
        if known[claim.subject]:
            known[claim.subject] -= 1
        elif lost[claim.subject]:
            lost[claim.subject] -= 1
            yield claim._replace(reason=f"no longer checked: {claim.reason}")


def _decided(outcome: Outcome) -> Counter[str | None]:
    return Counter(dict(outcome.holds)) + Counter(finding.subject for finding in outcome.findings)


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=_ORDER)
