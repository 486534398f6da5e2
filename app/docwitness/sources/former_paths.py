"""The paths that a commit's history deleted, and what they were renamed to.

History is the line of first parents, so each commit adds to what its parent knew. That line is
cached, and only the commits that it lacks are read. Renames need blobs, so they are worked out
only for the paths that somebody asks about.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from docwitness.workspace import LocalWorkspace
from docwitness_rules.engine.workspace import digest
from docwitness_rules.errors import InputError

if TYPE_CHECKING:
    from docwitness.sources.repository import Repository

# Commit -> the paths that it deleted, joined by NUL; oldest commit first.
Line = dict[str, str]
# Reading this many commits again is cheaper than writing the whole line.
COMMITS_BETWEEN_CHECKPOINTS = 32
# Spelt out, so that the user's git configuration changes nothing.
DIFF_OPTIONS = "-z", "--name-status", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"
LOG_OPTIONS = "--first-parent", "--diff-merges=first-parent", "--no-renames", "--no-show-signature"


class FormerPaths(Mapping[str, str | None]):
    def __init__(self, repository: Repository, deleted_by: dict[str, str]) -> None:
        self._repository = repository
        self._deleted_by = deleted_by
        self._renames: dict[str, dict[str, str]] = {}

    def __getitem__(self, path: str) -> str | None:
        commit = self._deleted_by[path]
        if commit not in self._renames:
            self._renames[commit] = _renames_in(self._repository, commit)
        return self._renames[commit].get(path)

    def __contains__(self, path: object) -> bool:
        return path in self._deleted_by

    def __iter__(self) -> Iterator[str]:
        return iter(self._deleted_by)

    def __len__(self) -> int:
        return len(self._deleted_by)


def former_paths(repository: Repository, commit: str) -> Mapping[str, str | None]:
    try:
        line = _line_through(repository, commit)
    except InputError:
        # A clone without old trees knows no more than a shallow one.
        return {}
    deleted_by: dict[str, str] = {}
    for ancestor, deleted in line.items():
        if deleted:
            deleted_by.update(dict.fromkeys(deleted.split("\0"), ancestor))
        if ancestor == commit:
            break
    return FormerPaths(repository, deleted_by)


def _line_through(repository: Repository, commit: str) -> Line:
    key = f"first parents {repository.name} {_shallow_boundary(repository)}"
    with LocalWorkspace(repository.name) as workspace:
        known: Line = workspace.get_summary(key) or {}
        if commit in known:
            return known
        older, newer = _extend(repository, known, commit)
        if not older or len(newer) > COMMITS_BETWEEN_CHECKPOINTS:
            workspace.put_summary(key, older | newer)
    return older | newer


def _shallow_boundary(repository: Repository) -> str:
    """Fetching can give old commits parents that they lacked, or take them away."""
    path = repository.run("rev-parse", "--git-path", "shallow").removesuffix("\n")
    try:
        with open(os.path.join(repository.work_tree or repository.name, path), "rb") as file:
            return digest(file.read())
    except FileNotFoundError:
        return ""


def _extend(repository: Repository, known: Line, commit: str) -> tuple[Line, Line]:
    """The known commits that precede `commit`, and the rest of the way to it."""
    if known:
        # The known tip may have been pruned since.
        with contextlib.suppress(InputError):
            fork, newer = _read_log(repository, commit, f"^{next(reversed(known))}")
            if fork in known:
                return dict(list(known.items())[: list(known).index(fork) + 1]), newer
    return {}, _read_log(repository, commit)[1]


def _read_log(repository: Repository, *revisions: str) -> tuple[str | None, Line]:
    """The parent of the oldest commit listed, and the commits."""
    # With `--diff-filter=D`, git would leave out the commits that delete nothing.
    listed = repository.run("log", "--format=%H %P", *LOG_OPTIONS, *DIFF_OPTIONS, *revisions, "--")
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
    return next(iter(parents), None), line


def _renames_in(repository: Repository, commit: str) -> dict[str, str]:
    key, compared = f"renames {commit}", (f"{commit}^", commit)
    with LocalWorkspace(repository.name) as workspace:
        renames: dict[str, str] | None = workspace.get(key)
        if renames is None:
            try:
                options = *DIFF_OPTIONS, "--diff-filter=R", "-M", "-l1000"
                fields = repository.run("diff", *options, *compared, "--").split("\0")
            except InputError:
                # Blobs are missing. They may arrive later, so this answer is not kept.
                return repository.renames(*compared)
            renames = dict(zip(fields[1::3], fields[2::3], strict=False))
            workspace.put(key, renames)
    return renames
