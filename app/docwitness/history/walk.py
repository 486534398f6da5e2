"""Checks commits one by one, and adds them to a record."""

import gc
import logging
import time
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise

from docwitness.configuration import load_config
from docwitness.git.repository import Repository
from docwitness.history.events import Scan
from docwitness.history.log import Commit, is_shallow
from docwitness.history.record import Record
from docwitness.isolation import Isolation, JobError
from docwitness.linting import open_lint, scan
from docwitness.workspace import LocalWorkspace
from docwitness_rules.document import Document
from docwitness_rules.engine.workspace import digest
from docwitness_rules.errors import InputError, UnreadableError
from docwitness_rules.languages import language_of
from docwitness_rules.registry import select_rules
from docwitness_rules.report import Finding, Report
from docwitness_rules.snapshot import SUBMODULE, SYMLINK
from docwitness_rules.suppression import unsuppressed

log = logging.getLogger(__name__)
Progress = Callable[[int, int], None]  # commits done, and commits to do in all
# A lint takes conventions, such as the vocabulary, from its head for both sides, so it misses what
# a change in them does to other files. A scan catches up with that.
COMMITS_PER_SCAN = 100
# Storing what a lint has worked out costs as much as the lint, so one job lints several commits.
COMMITS_PER_JOB, SECONDS_PER_JOB = 32, 5
OPEN_DOCUMENTS = 256
Step = tuple[str, str]  # a commit, after its parent
Linted = tuple[Report, str]  # with a digest of the configuration


class Walk:
    def __init__(
        self,
        git: Repository,
        git_dir: str,
        history: list[Commit],
        isolation: Isolation,
        progress: Progress | None,
    ) -> None:
        self._git, self._git_dir, self._history = git, git_dir, history
        self._run = isolation.run
        self._progress = progress or (lambda *_: None)
        self._root = None if is_shallow(git) else history[0].sha
        # Of the commit before. None if that was not checked.
        self._configuration: str | None = None
        self._places = {commit.sha: index for index, commit in enumerate(history)}
        # Lints that the record has yet to take, and the place up to which each gets its own job.
        self._ahead: dict[Step, Linted] = {}
        self._singly_until = 0
        # First, so that a fault which would hit every commit stops the walk before it starts.
        self._at_tip = self._run(_scan, git_dir, history[-1].sha)

    def follow(self, record: Record, start: int) -> tuple[int, int]:
        """Make the record end at the tip. An empty one starts at this index of the history.

        Returns how many commits were added, and how many of those could not be checked.
        """
        places = self._places
        kept = max((at + 1 for at, sha in enumerate(record.shas) if sha in places), default=0)
        if kept < len(record.shas):
            record.rewind(kept, self._try_scan(record.shas[kept - 1]) if kept else None)
        pending = self._history[places[record.shas[-1]] + 1 if kept else start :]
        unchecked = 0
        for done, commit in enumerate(pending):
            self._progress(done, len(pending))
            unchecked += not self._add(record, commit)
        record.reconcile(self._scan(self._history[-1].sha))
        if pending:
            self._progress(len(pending), len(pending))
        return len(pending), unchecked

    def _add(self, record: Record, commit: Commit) -> bool:
        """Whether it could be checked. One that cannot must not hold up those after it."""
        before, change, state, error = self._configuration, None, None, None
        self._configuration = None
        try:
            if record.shas:
                change, now = self._linted(record, commit, before)
                self._configuration = now
            # A lint does not show what a new configuration silences or reveals.
            if before != self._configuration or len(record.shas) % COMMITS_PER_SCAN == 0:
                state = self._scan(commit.sha, change)
        except (InputError, JobError) as fault:
            error, self._configuration = str(fault), None
            log.warning("commit %s was not checked: %r", commit.sha, error)
        if record.append(commit, change, state, error) and (
            state := self._try_scan(commit.sha, change)
        ):
            record.reconcile(state)
        return error is None

    def _linted(self, record: Record, commit: Commit, configuration: str | None) -> Linted:
        """A job goes on to the next commits, up to one at which the record needs a scan."""
        step = record.shas[-1], commit.sha
        if step not in self._ahead:
            first = self._places[commit.sha]
            count = min(COMMITS_PER_JOB, -len(record.shas) % COMMITS_PER_SCAN + 1)
            count = 1 if first < self._singly_until else count
            later = (each.sha for each in self._history[first : first + count])
            steps = list(pairwise([record.shas[-1], *later]))
            try:
                self._ahead = self._run(_lint_some, self._git_dir, steps, configuration)
            except (InputError, JobError):
                if len(steps) == 1:
                    raise
                # Any of them may be at fault.
                self._singly_until = first + len(steps)
                return self._linted(record, commit, configuration)
        return self._ahead.pop(step)

    def _try_scan(self, sha: str, change: Report | None = None) -> Scan | None:
        """Where a later scan would make up for it."""
        try:
            return self._scan(sha, change)
        except (InputError, JobError):
            return None

    def _scan(self, sha: str, change: Report | None = None) -> Scan:
        is_tip = sha == self._history[-1].sha
        report = self._at_tip if is_tip else self._run(_scan, self._git_dir, sha)
        snapshot = cache(lambda: self._git.snapshot(sha))

        @lru_cache(OPEN_DOCUMENTS)
        def read(path: str) -> Document | None:
            if snapshot().files.get(path, SYMLINK) in (SYMLINK, SUBMODULE):
                return None
            try:
                data = snapshot().read(path)
            except UnreadableError:
                return None
            return (
                Document(path, language_of(path) or "text", data)
                if isinstance(data, bytes)
                else None
            )

        config = cache(lambda: load_config(snapshot()))

        def hides(finding: Finding) -> bool:
            rules = select_rules(config().select, config().ignore).rules
            if finding.rule not in rules or config().excludes(finding.path):
                return True
            document = read(finding.path)
            return bool(document and not unsuppressed([finding], document, config()))

        changed = change.changed if change else frozenset()
        return Scan(report, read, changed, sha == self._root, hides)


# These run in a child process. A finding that enters the baseline is not fixed, so they look
# past that file.
def _scan(git_dir: str, sha: str) -> Report:
    return scan(git_dir, rev=sha, baseline=False)


def _lint_some(git_dir: str, steps: list[Step], configuration: str | None) -> dict[Step, Linted]:
    """The first, and those after it while there is time and the configuration stays."""
    linted, end = {}, time.monotonic() + SECONDS_PER_JOB
    with Repository(git_dir) as git, LocalWorkspace(git.name) as workspace:
        for step in steps:
            linted[step] = _lint(git_dir, *step, workspace)
            if linted[step][1] != configuration or time.monotonic() > end:
                break
            # A lint's trees refer to each other, and hold their listings until they are collected.
            gc.collect(1)
    return linted


def _lint(git_dir: str, base: str, head: str, workspace: LocalWorkspace) -> Linted:
    with open_lint(repo=git_dir, base=base, head=head, baseline=False, workspace=workspace) as job:
        return job.report(), digest(job.config)
