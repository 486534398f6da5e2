"""The one way in: the command line, the API, the webhook and backfill all call these."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from docwitness.baseline import BaselineEntry, load_baseline, match_baseline
from docwitness.configuration import load_config
from docwitness.named_paths import NamedPaths, PathLike
from docwitness.workspace import LocalWorkspace, Progress
from docwitness_rules.config import Config
from docwitness_rules.engine import run
from docwitness_rules.errors import InputError
from docwitness_rules.report import Report
from docwitness_rules.snapshot import Change, Snapshot, snapshot_of

Names = Iterable[str] | None
# A list holds the name and content of each file of a series.
Patch = str | bytes | list[tuple[str, bytes]]


class Job(NamedTuple):
    """An open lint or scan. It can be run again on an edited snapshot, which is how we fix."""

    snapshot: Snapshot
    config: Config
    baseline: list[BaselineEntry]
    # The folder that holds the files, if they are on disk.
    root: str | None
    run: Callable[[Snapshot, Config], Report]

    def check(self, snapshot: Snapshot) -> Report:
        report = self.run(snapshot, self.config)
        matches = match_baseline(report, self.baseline, snapshot)
        new = [found for found, entry in zip(report.findings, matches, strict=True) if not entry]
        return report._replace(
            findings=new,
            baselined=len(report.findings) - len(new),
            skipped=sorted([*report.skipped, *self.config.unusable]),
        )

    def report(self) -> Report:
        """With the fixes as patches, which cannot be made once the files are out of reach."""
        report = self.check(self.snapshot)
        if all(finding.fix is None for finding in report.findings):
            return report
        from docwitness.fixing.patches import patch_of_fixes

        return report._replace(
            safe_patch=patch_of_fixes(self.snapshot, report.findings, unsafe=False),
            full_patch=patch_of_fixes(self.snapshot, report.findings, unsafe=True),
        )


def lint(
    patch: str | bytes | None = None,
    *,
    repo: PathLike | None = None,
    base: str | None = None,
    head: str | None = None,
    select: Names = None,
    ignore: Names = None,
    files: Mapping[str, str] | None = None,
    staged: bool = False,
    baseline: bool = True,
    fetch: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Report what a change makes untrue, and what it mends. Raises `InputError` for bad input.

    The change is `patch`, alone or applied in memory to `files` or to `repo` at `base`; or what
    `head` adds since its merge base with `base`; or the work tree (with `staged`, the index)
    against HEAD. With `baseline=False`, the findings that the baseline lists are reported too.
    With `fetch`, a partial clone fetches the files that it lacks.
    """
    with open_lint(
        patch,
        repo=repo,
        base=base,
        head=head,
        select=select,
        ignore=ignore,
        files=files,
        staged=staged,
        baseline=baseline,
        fetch=fetch,
        progress=progress,
    ) as job:
        return job.report()


def scan(
    repo: PathLike,
    *,
    rev: str | None = None,
    paths: Iterable[PathLike] | None = None,
    history: bool = False,
    select: Names = None,
    ignore: Names = None,
    baseline: bool = True,
    fetch: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Report all findings in a folder, or in a repository at `rev`.

    `paths`, relative to `repo`, limits what is reported, not what serves as evidence. With
    `history`, the mentions of names that earlier commits took out of the code are reported too.
    """
    with open_scan(
        repo,
        rev=rev,
        paths=paths,
        history=history,
        select=select,
        ignore=ignore,
        baseline=baseline,
        fetch=fetch,
        progress=progress,
    ) as job:
        return job.check(job.snapshot)


@contextmanager
def open_lint(
    patch: str | bytes | None = None,
    *,
    repo: PathLike | None = None,
    base: str | None = None,
    head: str | None = None,
    select: Names = None,
    ignore: Names = None,
    files: Mapping[str, str] | None = None,
    staged: bool = False,
    baseline: bool = True,
    fetch: bool = False,
    progress: Progress | None = None,
    workspace: LocalWorkspace | None = None,
) -> Iterator[Job]:
    """Jobs in one repository may share a `workspace`, which stores only what the last leaves."""
    with ExitStack() as stack:
        change, _, name, root = choose_change(stack, patch, repo, base, head, files, staged, fetch)
        workspace = workspace or stack.enter_context(LocalWorkspace(name, progress))

        def run_on(snapshot: Snapshot, config: Config) -> Report:
            return run.lint(change._replace(after=snapshot), config, workspace)

        entries = load_baseline(change.after) if baseline else []
        config = with_rules(load_config(change.after), select, ignore)
        yield Job(change.after, config, entries, root, run_on)


@contextmanager
def open_scan(
    repo: PathLike,
    *,
    rev: str | None = None,
    paths: Iterable[PathLike] | None = None,
    history: bool = False,
    select: Names = None,
    ignore: Names = None,
    baseline: bool = True,
    fetch: bool = False,
    progress: Progress | None = None,
) -> Iterator[Job]:
    from docwitness.sources.opening import open_past, open_snapshot

    with ExitStack() as stack:
        root = os.fspath(repo)
        snapshot, name = open_snapshot(stack, root, rev, fetch)
        workspace = stack.enter_context(LocalWorkspace(name, progress))
        named = NamedPaths(root, paths, snapshot)
        past = open_past(stack, root, rev, fetch) if history else None

        def run_on(snapshot: Snapshot, config: Config) -> Report:
            report = run.scan(snapshot, config, workspace, named.wanted, past)
            return report._replace(skipped=report.skipped + named.unchecked(config))

        entries = load_baseline(snapshot) if baseline else []
        config = with_rules(load_config(snapshot), select, ignore)
        yield Job(snapshot, config, entries, root, run_on)


class Chosen(NamedTuple):
    change: Change
    # What it would be merged into, which may have moved on since the change began.
    target: Callable[[], Snapshot]
    # A name for its repository, and its work tree.
    name: str | None = None
    root: str | None = None


def choose_change(
    stack: ExitStack,
    patch: Patch | None,
    repo: PathLike | None = None,
    base: str | None = None,
    head: str | None = None,
    files: Mapping[str, str] | None = None,
    staged: bool = False,
    fetch: bool = False,
) -> Chosen:
    if files is not None and (patch is None or repo is not None):
        raise InputError("`files` goes with a patch, and without a repository")
    if patch is not None and (head or staged):
        raise InputError("a patch is its own head: leave out `head` and `staged`")
    if staged and head:
        raise InputError("`staged` compares the index with HEAD: leave out `head`")
    if patch is not None and repo is None:
        if base:
            raise InputError("`base` needs a repository")
        change = _patched(patch, snapshot_of(files or {}, complete=False))
        return Chosen(change, lambda: change.before)
    from docwitness.git.repository import Repository
    from docwitness.sources.opening import open_change

    repository = stack.enter_context(Repository(os.fspath(repo or "."), fetch=fetch))
    if patch is not None:
        change = _patched(patch, repository.snapshot(base or "HEAD"))
    else:
        change = open_change(repository, base, head, staged)

    def target() -> Snapshot:
        return repository.snapshot(base) if base and patch is None else change.before

    return Chosen(change, target, repository.name, repository.work_tree)


def _patched(patch: Patch, before: Snapshot) -> Change:
    from docwitness.sources.patch_apply import apply_patch
    from docwitness.sources.patch_parse import parse_patch

    if not isinstance(patch, list):
        return apply_patch(parse_patch(patch), before)
    commits = []
    for name, content in patch:
        try:
            commits += parse_patch(content)
        except InputError as error:
            raise type(error)(f"{name}: {error}" if len(patch) > 1 else str(error)) from None
    return apply_patch(commits, before)


def with_rules(config: Config, select: Names, ignore: Names) -> Config:
    """`select` replaces the configuration's choice of rules, and `ignore` adds to it."""
    if chosen := _names(select):
        config = config._replace(
            select=chosen, ignore=tuple(n for n in config.ignore if n not in chosen)
        )
    return config._replace(ignore=config.ignore + _names(ignore))


def _names(names: Names) -> tuple[str, ...]:
    listed = [names] if isinstance(names, str) else names or ()
    return tuple(name.strip() for item in listed for name in item.split(",") if name.strip())
