"""The one way in: the command line, the API, the webhook and backfill all call these."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack

from docwitness.configuration import load_config
from docwitness.workspace import LocalWorkspace, Progress
from docwitness_rules.config import Config
from docwitness_rules.engine import run
from docwitness_rules.errors import InputError
from docwitness_rules.report import Report
from docwitness_rules.snapshot import Change, Snapshot, snapshot_of

PathLike = str | os.PathLike[str]
Names = Iterable[str] | None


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
    progress: Progress | None = None,
) -> Report:
    """Report what a change makes untrue, and what it mends. Raises `InputError` for bad input.

    The change is `patch`, alone or applied in memory to `files` or to `repo` at `base`; or what
    `head` adds since its merge base with `base`; or the work tree (with `staged`, the index)
    against HEAD.
    """
    with ExitStack() as stack:
        change, name = _open_change(stack, patch, repo, base, head, files, staged)
        workspace = stack.enter_context(LocalWorkspace(name, progress))
        return run.lint(change, _config(change.after, select, ignore), workspace)


def scan(
    repo: PathLike,
    *,
    rev: str | None = None,
    paths: Iterable[PathLike] | None = None,
    select: Names = None,
    ignore: Names = None,
    progress: Progress | None = None,
) -> Report:
    """Report all findings in a folder, or in a repository at `rev`.

    `paths`, relative to `repo`, limits what is reported, not what serves as evidence.
    """
    from docwitness.sources.opening import open_snapshot

    with ExitStack() as stack:
        snapshot, name = open_snapshot(stack, os.fspath(repo), rev)
        workspace = stack.enter_context(LocalWorkspace(name, progress))
        wanted = _path_filter(snapshot, os.fspath(repo), paths)
        return run.scan(snapshot, _config(snapshot, select, ignore), workspace, wanted)


def _open_change(
    stack: ExitStack,
    patch: str | bytes | None,
    repo: PathLike | None,
    base: str | None,
    head: str | None,
    files: Mapping[str, str] | None,
    staged: bool,
) -> tuple[Change, str | None]:
    if files is not None and (patch is None or repo is not None):
        raise InputError("`files` goes with a patch, and without a repository")
    if patch is not None and (head or staged):
        raise InputError("a patch is its own head: leave out `head` and `staged`")
    if staged and head:
        raise InputError("`staged` compares the index with HEAD: leave out `head`")
    if patch is not None and repo is None:
        if base:
            raise InputError("`base` needs a repository")
        return _patched(patch, snapshot_of(files or {}, complete=False)), None
    from docwitness.sources.opening import open_change
    from docwitness.sources.repository import Repository

    repository = stack.enter_context(Repository(os.fspath(repo or ".")))
    if patch is not None:
        return _patched(patch, repository.snapshot(base or "HEAD")), repository.name
    return open_change(repository, base, head, staged), repository.name


def _patched(patch: str | bytes, before: Snapshot) -> Change:
    from docwitness.sources.patch_apply import apply_patch
    from docwitness.sources.patch_parse import parse_patch

    return apply_patch(parse_patch(patch), before)


def _config(snapshot: Snapshot, select: Names, ignore: Names) -> Config:
    """`select` replaces the configuration's choice of rules, and `ignore` adds to it."""
    config = load_config(snapshot)
    if chosen := _names(select):
        config = config._replace(
            select=chosen, ignore=tuple(n for n in config.ignore if n not in chosen)
        )
    return config._replace(ignore=config.ignore + _names(ignore))


def _names(names: Names) -> tuple[str, ...]:
    listed = [names] if isinstance(names, str) else names or ()
    return tuple(name.strip() for item in listed for name in item.split(",") if name.strip())


def _path_filter(
    snapshot: Snapshot, root: str, paths: Iterable[PathLike] | None
) -> Callable[[str], bool] | None:
    if paths is None:
        return None
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    names = {
        os.path.relpath(os.path.join(root, path), root).replace(os.sep, "/") for path in listed
    }
    if "." in names:
        return None
    folders = tuple(f"{name}/" for name in names - snapshot.files.keys())
    for folder in folders:
        if folder.startswith("../"):
            raise InputError(f"{folder[:-1]} lies outside {root}")
    return lambda path: path in names or path.startswith(folders)
