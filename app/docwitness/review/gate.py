"""Decides whether a change may be merged, in a way that the change itself cannot loosen.

The base's configuration and baseline count. Words, comments, `.gitignore` and files that are new to
an unchecked place still silence findings, and those are listed. A run that could not read what
it should is no pass.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

from docwitness.linting import Job, Names, Patch, choose_change, with_rules
from docwitness.review.markers import (
    marked_edits,
    taking_back,
    with_all_rules_in,
    without_directives,
    without_new_ignores,
)
from docwitness.review.policy import Policy, policy_for
from docwitness.workspace import LocalWorkspace, Progress
from docwitness_rules.config import Config
from docwitness_rules.engine import run
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.registry import select_rules
from docwitness_rules.report import Finding, Report, Skipped, UndecidedClaim, as_unicode
from docwitness_rules.snapshot import Change, Snapshot

NUL_IN_TEXT = "it is text, but a NUL byte in it makes it count as binary"
BY_WORD = "a word that the change adds"


class Silenced(NamedTuple):
    finding: Finding
    by: str

    def as_note(self) -> UndecidedClaim:
        """Every format shows a report's notes."""
        found = self.finding
        reason = f"silenced by {self.by}: {found.message} ({found.rule})"
        return UndecidedClaim(found.family, found.path, found.line, reason, found.subject)


class Judgement(NamedTuple):
    report: Report
    fail_on: str
    silenced: list[Silenced]
    remarks: tuple[str, ...]

    @property
    def is_gated(self) -> bool:
        return self.fail_on != "never"

    @property
    def failing(self) -> list[Finding]:
        return list(filter(Config(fail_on=self.fail_on).fails, self.report.findings))

    @property
    def unread(self) -> list[Skipped]:
        return self.report.unread

    @property
    def passes(self) -> bool:
        return not self.is_gated or (self.report.complete and not self.failing)

    def without(self, dismissed: Collection[str]) -> "Judgement":
        """Without the findings that have these fingerprints."""
        kept = [f for f in self.report.findings if f.fingerprint not in dismissed]
        return self._replace(report=self.report._replace(findings=kept))

    def to_dict(self) -> dict[str, Any]:
        return {
            "passes": self.passes,
            "fail_on": self.fail_on,
            "failing": [finding.fingerprint for finding in self.failing],
            "unread": [as_unicode(file.path) for file in self.unread],
            "silenced": [item.finding.to_dict() | {"by": item.by} for item in self.silenced],
            "remarks": as_unicode(self.remarks),
        }


def judge(
    patch: Patch | None = None,
    *,
    fail_on: str | None = None,
    default_fail_on: str = "warning",
    **options: Any,
) -> Judgement:
    """Takes the options of `lint`. `fail_on` replaces the base's, and the default fills in."""
    with _open_gate(patch, **options) as gate:
        report = gate.job.report()
        level = fail_on or gate.job.config.fail_on or default_fail_on
        return Judgement(report, level, gate.silenced, gate.policy.remarks)


@contextmanager
def open_gated_lint(
    patch: Patch | None = None, *, tell: Callable[[str], None], **options: Any
) -> Iterator[Job]:
    """`open_lint` under the gate, for a caller that fixes and prints for itself."""
    with _open_gate(patch, **options) as gate:
        for remark in gate.policy.remarks:
            tell(remark)
        yield gate.job


class _Gate:
    def __init__(
        self, change: Change, policy: Policy, workspace: Workspace, root: str | None
    ) -> None:
        self._change, self.policy, self._workspace = change, policy, workspace
        words = tuple(sorted(policy.added_words.union(policy.config.words)))
        vendored = policy.config.vendored_folders + policy.added_vendored
        config = policy.config._replace(words=words, vendored_folders=vendored)
        self.job = Job(change.after, config, policy.baseline, root, self._run)
        # As of the last run.
        self.silenced: list[Silenced] = []

    def _run(self, snapshot: Snapshot, config: Config) -> Report:
        """Lints again with each kind of suppression taken away, if the change has that kind."""
        change = self._change._replace(after=snapshot)
        edits = marked_edits(change, config, self.policy.added_vendored)
        # A banner on a file that people wrote is an exclusion like any other, so it waits.
        config = taking_back(config, (e.path for e in edits if e.is_disowned and e.before))
        reports = [self._lint(change, config)]
        self.silenced = []

        def reveal(by: str) -> None:
            reports.append(self._lint(change, config))
            self.silenced += (Silenced(found, by) for found in _revealed(*reports[-2:]))

        if marked := [edit for edit in edits if edit.has_directives]:
            change = change._replace(
                before=without_directives(change.before, (e.old_path for e in marked if e.before)),
                after=without_directives(change.after, (edit.path for edit in marked)),
            )
            reveal("a comment")
        if disowned := [edit.path for edit in edits if edit.is_disowned and not edit.before]:
            config = taking_back(config, disowned)
            reveal("a new file's banner, licence or path")
        if moved := [edit.path for edit in edits if edit.is_moved_away]:
            config = with_all_rules_in(config, moved)
            reveal("a move to a path that is not checked")
        if (unignored := without_new_ignores(change)) is not None:
            change = change._replace(after=unignored)
            reveal("an edit to .gitignore")
        if self.policy.added_words:
            lenient, config = config, config._replace(words=self.policy.config.words)
            reveal(BY_WORD)
            known = _places(item.finding for item in self.silenced)
            older = self._allowed_by_words(snapshot, lenient, config)
            self.silenced += (Silenced(f, BY_WORD) for f in older if f.position not in known)

        report, hidden = reports[0], {edit.path for edit in edits if edit.hides_text}
        really_fixed = _places(reports[-1].fixed)
        return report._replace(
            fixed=[finding for finding in report.fixed if finding.position in really_fixed],
            notes=[*report.notes, *(item.as_note() for item in self.silenced)],
            skipped=[
                Skipped(f.path, NUL_IN_TEXT) if f.path in hidden else f for f in report.skipped
            ],
        )

    def _allowed_by_words(self, head: Snapshot, lenient: Config, strict: Config) -> list[Finding]:
        """A word holds in the whole repository, where a lint sees only what is new."""
        rules = select_rules(strict.select, strict.ignore).rules
        if not (spelling := tuple(sorted(rule for rule in rules if rule.startswith("spelling/")))):
            return []
        found = run.scan(head, strict._replace(select=spelling), self._workspace).findings
        paths = {finding.path for finding in found}
        left = run.scan(
            head, lenient._replace(select=spelling), self._workspace, paths.__contains__
        )
        reported = _places(left.findings)
        return [finding for finding in found if finding.position not in reported]

    def _lint(self, change: Change, config: Config) -> Report:
        return run.lint(change, config, self._workspace)


def _revealed(lenient: Report, strict: Report) -> Iterator[Finding]:
    """By place, as silencing one of two equal findings changes the fingerprint of the other."""
    reported = _places(lenient.findings)
    yield from (finding for finding in strict.findings if finding.position not in reported)
    fates = {t.before.position: t.reported for t in strict.transitions if t.before}
    for ended in (t.before for t in lenient.transitions if t.before and not t.reported):
        # A finding in a file that the change does not affect has no transition: it stays as it was.
        if standing := fates.get(ended.position, ended):
            yield standing


def _places(findings: Iterable[Finding]) -> set[tuple[str, int, int, str]]:
    return {finding.position for finding in findings}


@contextmanager
def _open_gate(
    patch: Patch | None,
    *,
    select: Names = None,
    ignore: Names = None,
    baseline: bool = True,
    progress: Progress | None = None,
    **where: Any,
) -> Iterator[_Gate]:
    with ExitStack() as stack:
        change, target, name, root = choose_change(stack, patch, **where)
        policy = policy_for(change, target(), baseline=baseline)
        policy = policy._replace(config=with_rules(policy.config, select, ignore))
        yield _Gate(change, policy, stack.enter_context(LocalWorkspace(name, progress)), root)
