"""Chooses the snapshots that a call means."""

from __future__ import annotations

import os
from contextlib import ExitStack
from typing import TYPE_CHECKING

from docwitness.sources.folder import FolderSnapshot, walk
from docwitness.sources.former_paths import former_paths
from docwitness_rules.errors import InputError
from docwitness_rules.snapshot import Change, Snapshot

if TYPE_CHECKING:
    from docwitness.sources.repository import Repository


def open_snapshot(stack: ExitStack, folder: str, rev: str | None) -> tuple[Snapshot, str]:
    """The snapshot, and a name for its repository."""
    if not os.path.isdir(folder):
        raise InputError(f"there is no folder {folder!r}")
    is_bare = all(os.path.exists(f"{folder}/{name}") for name in ("HEAD", "objects", "refs"))
    if not (rev or is_bare or os.path.exists(f"{folder}/.git")):
        return FolderSnapshot(folder, walk(folder)), os.path.realpath(folder)
    from docwitness.sources.repository import Repository

    repository = stack.enter_context(Repository(folder))
    if rev or is_bare or not repository.work_tree:
        return repository.snapshot(rev or "HEAD"), repository.name
    return _work_tree(repository), repository.name


def open_change(repository: Repository, base: str | None, head: str | None, staged: bool) -> Change:
    if (base or head) and not staged:
        if not base:
            raise InputError("`head` needs a `base` to compare it with")
        after = repository.snapshot(head or "HEAD")
        fork = repository.merge_base(base, head or "HEAD")
        return Change(
            repository.snapshot(fork), after, repository.renames(fork, after.commit or "")
        )
    if base:
        raise InputError("`staged` compares the index with HEAD: leave out `base`")
    if not repository.work_tree:
        raise InputError("a bare repository has no work tree: give a patch or a `base`")
    current = repository.index() if staged else _work_tree(repository)
    if repository.head is None:
        return Change(Snapshot(complete=True), current)
    before = repository.snapshot(repository.head)
    renames = repository.renames(*["--cached"] * staged, repository.head)
    return Change(before, current, _exact_renames(before, current) | renames)


def _work_tree(repository: Repository) -> Snapshot:
    listed = repository.run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    paths = dict.fromkeys(path.rstrip("/") for path in listed.split("\0") if path)

    def history() -> dict[str, str | None]:
        if repository.head is None:
            return {}
        deleted = repository.snapshot(repository.head).files.keys() - snapshot.files.keys()
        return {**former_paths(repository, repository.head), **dict.fromkeys(deleted)}

    snapshot = FolderSnapshot(repository.work_tree or "", paths, history)
    return snapshot


def _exact_renames(before: Snapshot, after: Snapshot) -> dict[str, str]:
    """Git does not see a rename to a file that it does not track yet."""
    added = {after.files[path]: path for path in sorted(after.files.keys() - before.files.keys())}
    gone = sorted(before.files.keys() - after.files.keys())
    return {path: added.pop(before.files[path]) for path in gone if before.files[path] in added}
