"""The paths that a commit's history deleted, and what they were renamed to.

History is the line of first parents, up to a horizon, so each commit adds to what its parent knew.
That line is cached, and only the commits that it lacks are read. Renames need blobs, so they are
worked out only for the paths that somebody asks about.
"""

import contextlib
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Protocol

from docwitness.git.command import GitError
from docwitness.workspace import LocalWorkspace
from docwitness_rules.engine.workspace import digest
from docwitness_rules.snapshot import LazyHistory

# Commit -> the paths that it deleted, joined by NUL; oldest commit first.
Line = dict[str, str]
# Stands first in a line that reaches back to the first commit.
ROOT = ""
# Bounds the cost of a cold run, however old the repository is.
HORIZON = 5000
# Read beyond the horizon, so that the same line serves the base of a change.
SPARE_COMMITS = 250
# Reading this many commits again is cheaper than writing the whole line.
COMMITS_BETWEEN_CHECKPOINTS = 32
# Spelt out, so that the user's git configuration changes nothing.
DIFF_OPTIONS = "-z", "--name-status", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"
LOG_OPTIONS = "--first-parent", "--diff-merges=first-parent", "--no-renames", "--no-show-signature"


class Commits(Protocol):
    """What is needed of a `Repository`."""

    name: str
    shallow_file: str

    def run(self, *arguments: str) -> str: ...
    def obtainable(self) -> str: ...
    def renames(self, *compared: str) -> dict[str, str]: ...
    def diff_renames(self, *arguments: str) -> dict[str, str]: ...


class FormerPaths(LazyHistory):
    """`stamp` is a digest of the deletions, which many runs never look at."""

    def __init__(self, repository: Commits, commit: str, stamp: str = "") -> None:
        self._repository, self._commit = repository, commit
        self._renames: dict[str, dict[str, str]] = {}
        self.stamp = stamp or digest(self._deleted_by)

    @cached_property
    def _deleted_by(self) -> dict[str, str]:
        deleted_by: dict[str, str] = {}
        line = _line_through(self._repository, self._commit)
        for ancestor, deleted in list(line.items())[-HORIZON:]:
            if deleted:
                deleted_by.update(dict.fromkeys(deleted.split("\0"), ancestor))
        return deleted_by

    def __getitem__(self, path: str) -> str | None:
        commit = self._deleted_by[path]
        if commit not in self._renames:
            self._renames[commit] = _renames_in(self._repository, commit)
        return self._renames[commit].get(path)

    def versions(self) -> dict[str, str]:
        obtainable = digest(self._repository.obtainable())
        return {path: commit + obtainable for path, commit in self._deleted_by.items()}

    def __contains__(self, path: object) -> bool:
        return path in self._deleted_by

    def __iter__(self) -> Iterator[str]:
        return iter(self._deleted_by)

    def __repr__(self) -> str:
        """The engine tells by it whether history has changed, or more renames can be seen."""
        return f"FormerPaths({self.stamp}, {self._repository.obtainable()!r})"

    def __len__(self) -> int:
        return len(self._deleted_by)


def former_paths(repository: Commits, commit: str) -> Mapping[str, str | None]:
    key = f"last commit of {_key_of_line(repository)}"
    # A known stamp puts off reading the history, so this clone must be one that could read it.
    now = commit, repository.obtainable()
    with LocalWorkspace(repository.name) as workspace:
        last, stamp = workspace.get(key) or (None, "")
        try:
            former = FormerPaths(repository, commit, stamp if last == now else "")
        except GitError as error:
            if not error.lacks_object:
                raise
            # A clone without old trees knows no more than a shallow one.
            return {}
        if last != now:
            workspace.put(key, (now, former.stamp))
    return former


def _key_of_line(repository: Commits) -> str:
    return f"first parents {HORIZON} {repository.name} {_shallow_boundary(repository)}"


def _line_through(repository: Commits, commit: str) -> Line:
    """A line that ends with the commit, and reaches back to the horizon or the root."""
    key = _key_of_line(repository)
    with LocalWorkspace(repository.name) as workspace:
        known: Line = workspace.get_summary(key) or {}
        fork, newer = _beyond(repository, known, commit)
        line = _up_to(known, fork) | newer
        if not (ROOT in line or len(line) >= HORIZON):
            fork, newer = _read_log(repository, commit)
            line = _up_to({}, fork) | newer
        if len(newer) > COMMITS_BETWEEN_CHECKPOINTS or not known:
            workspace.put_summary(key, dict(list(line.items())[-2 * HORIZON :]))
    return line


def _beyond(repository: Commits, known: Line, commit: str) -> tuple[str | None, Line]:
    """Where the way to `commit` leaves the known line, and the commits from there on."""
    if commit in known:
        return commit, {}
    # The known tip may have been pruned since.
    with contextlib.suppress(GitError):
        if known:
            return _read_log(repository, commit, f"^{next(reversed(known))}")
    return None, {}


def _up_to(line: Line, commit: str | None) -> Line:
    if commit == ROOT:
        return {ROOT: ""}
    return dict(islice(line.items(), list(line).index(commit) + 1)) if commit in line else {}


def _shallow_boundary(repository: Commits) -> str:
    """Fetching can give old commits parents that they lacked, or take them away."""
    try:
        with open(repository.shallow_file, "rb") as file:
            return digest(file.read())
    except FileNotFoundError:
        return ""


def _read_log(repository: Commits, *revisions: str) -> tuple[str | None, Line]:
    """The parent of the oldest commit listed, and the commits."""
    # With `--diff-filter=D`, git would leave out the commits that delete nothing.
    options = "--format=%H %P", f"-{HORIZON + SPARE_COMMITS}", *LOG_OPTIONS, *DIFF_OPTIONS
    listed = repository.run("log", *options, *revisions, "--")
    fields = iter(listed.split("\0")[:-1])
    commits: list[tuple[str, list[str]]] = []
    parents: list[str] = []
    for field in fields:
        if " " in field:
            commit, *parents = field.split()
            commits.append((commit, []))
        elif field[-1] == "D":
            commits[-1][1].append(next(fields))
        else:
            next(fields)
    line = {commit: "\0".join(deleted) for commit, deleted in reversed(commits)}
    return next(iter(parents), ROOT) if line else None, line


def _renames_in(repository: Commits, commit: str) -> dict[str, str]:
    # One entry for the repository, as opening the cache costs more than reading them all.
    key, compared = f"renames {repository.name}", (f"{commit}^", commit)
    with LocalWorkspace(repository.name) as workspace:
        known: dict[str, dict[str, str]] = workspace.get_summary(key) or {}
        # Another process may have added it since this one last looked.
        if commit in known or commit in (known := workspace.get(key) or known):
            return known[commit]
        try:
            renames = repository.diff_renames("--ignore-submodules=none", "-M", "-l1000", *compared)
        except GitError:
            # Blobs are missing. They may arrive later, so this answer is not kept.
            return repository.renames(*compared)
        workspace.put_summary(key, known | {commit: renames})
    return renames
