"""Chooses the snapshots that a call means."""

import os
from contextlib import ExitStack

from docwitness.git.command import is_git_directory
from docwitness.git.repository import Repository
from docwitness.sources.folder import FolderSnapshot, known_hashes, walk
from docwitness.sources.uncommitted import Uncommitted
from docwitness_rules.errors import InputError
from docwitness_rules.snapshot import Change, Snapshot


def is_repository(folder: str) -> bool:
    return is_git_directory(folder) or os.path.exists(f"{folder}/.git")


def open_snapshot(
    stack: ExitStack, folder: str, rev: str | None, fetch: bool = False
) -> tuple[Snapshot, str]:
    """The snapshot, and a name for its repository."""
    if not os.path.isdir(folder):
        raise InputError(f"there is no folder {folder!r}")
    if not (rev or is_repository(folder)):
        return FolderSnapshot(folder, walk(folder), known_hashes(folder)), os.path.realpath(folder)
    repository = stack.enter_context(Repository(folder, fetch=fetch))
    if rev or not repository.work_tree:
        return repository.snapshot(rev or "HEAD"), repository.name
    return Uncommitted(repository, staged=False).snapshot, repository.name


def open_past(stack: ExitStack, folder: str, rev: str | None, fetch: bool) -> list[Change]:
    """What led to the snapshot, newest first: the uncommitted work, and then each commit."""
    from docwitness.git.past import past_changes

    repository = stack.enter_context(Repository(folder, fetch=fetch))
    commit = repository.commit(rev) if rev else repository.head
    past = past_changes(repository, commit) if commit else []
    is_on_disk = repository.work_tree and not rev
    return [Uncommitted(repository, staged=False).change(), *past] if is_on_disk else past


def open_change(repository: Repository, base: str | None, head: str | None, staged: bool) -> Change:
    if base and staged:
        raise InputError("`staged` compares the index with HEAD: leave out `base`")
    if head and not base:
        raise InputError("`head` needs a `base` to compare it with")
    if base:
        tip = repository.commit(head or "HEAD")
        fork = repository.merge_base(base, tip)
        before, after = repository.snapshot(fork), repository.snapshot(tip)
        changed = after.differences(before)
        moved = all(any(path not in side.files for path in changed) for side in (before, after))
        change = Change(before, after, repository.renames(fork, tip) if moved else {})
    elif repository.work_tree:
        change = Uncommitted(repository, staged).change()
    else:
        raise InputError("a bare repository has no work tree: give a patch or a `base`")
    # If only one side could prove a name absent, its old findings would look new or fixed.
    change.before.complete = change.after.complete = (
        change.before.complete and change.after.complete
    )
    return change
