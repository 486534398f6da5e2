"""Registers a repository, and records the history of its default branch."""

import os
import re
from contextlib import ExitStack
from urllib.parse import urlsplit

from sqlalchemy import Engine

from docwitness import clones
from docwitness.history.record import Record
from docwitness.history.sync import Progress, Synced, sync_branch
from docwitness.isolation import Isolation
from docwitness.sources.repository import Repository
from docwitness.store.repositories import Registered, find_repository, register_repository
from docwitness_rules.errors import InputError

NAME = re.compile(r"\w[\w.+=@ -]{0,99}(?:/[\w.+=@ -]{0,99}[\w+=@-]){0,3}")
SCP_ADDRESS = re.compile(r"[\w.-]+@([\w.-]+):/?")


def backfill(
    database: Engine,
    source: str,
    *,
    name: str | None = None,
    branch: str | None = None,
    since: str | None = None,
    web_url: str | None = None,
    rebuild: bool = False,
    progress: Progress | None = None,
) -> tuple[Registered, Synced]:
    """`source` is a folder or a URL. Without `since`, the record starts at the first commit."""
    if web_url and not web_url.startswith(("https://", "http://")):
        raise InputError("the web URL must start with https:// or http://")
    with ExitStack() as stack:
        remote = source if clones.is_url(source) else None
        folder = (
            stack.enter_context(clones.fetched(clones.Remote(source))).git_dir if remote else source
        )
        with Repository(folder) as git:
            location = remote or git.work_tree or git.name
            page = web_page(remote or _asked(git, "config", "remote.origin.url") or "")
            name = name or _name_of(web_url or page or location)
            known = _known(database, name, location, git)
            branch = branch or (known and known.default_branch) or _default_branch(git)
            tip = _tip(git, branch)
            since = since or git.run("rev-list", "--first-parent", "--max-parents=0", tip).strip()
            since = git.commit(since)
        # The bot fetches from the URL that it registered, wherever this history was read.
        if known and clones.is_url(known.location):
            location = known.location
        page = web_url or (known and known.web_url) or page
        repository = register_repository(
            database, name, location, page and page.rstrip("/"), branch
        )
        if rebuild:
            Record(database, repository.id).rewind(0)
        isolation = Isolation(1)
        stack.callback(isolation.close)
        synced = sync_branch(
            database, repository, folder, tip, isolation, since=since, progress=progress
        )
    return repository, synced


def web_page(remote: str) -> str | None:
    """Where a remote can be browsed, without any credentials that its address holds."""
    try:
        url = urlsplit(SCP_ADDRESS.sub(r"ssh://\1/", remote, 1) if "://" not in remote else remote)
    except ValueError:
        return None
    path = url.path.rstrip("/").removesuffix(".git")
    if url.scheme in ("http", "https"):
        return f"{url.scheme}://{url.netloc.rpartition('@')[2]}{path}"
    return f"https://{url.hostname}{path}" if url.scheme in ("ssh", "git") else None


def _name_of(place: str) -> str:
    """`owner/name` as the bot has it, or the folder's name."""
    if place.startswith(("https://", "http://")):
        return "/".join(place.strip("/").split("/")[3:][-2:])
    return os.path.basename(place.rstrip("/")).removesuffix(".git")


def _known(database: Engine, name: str, location: str, git: Repository) -> Registered | None:
    if not NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a repository; give one like owner/name with --name")
    known = find_repository(database, name)
    if known and known.location != location:
        # Following another repository, or a stale copy, would drop the recorded history.
        for last in Record(database, known.id).shas[-1:]:
            if _asked(git, "cat-file", "-t", last) is None:
                raise InputError(
                    f"{name!r} is registered from elsewhere, up to commit {last[:12]}, which this "
                    "repository lacks; fetch it, or choose another name with --name"
                )
    return known


def _default_branch(git: Repository) -> str | None:
    """The remote's default branch, or else the one that is checked out."""
    for pointer, prefix in (
        ("refs/remotes/origin/HEAD", "refs/remotes/origin/"),
        ("HEAD", "refs/heads/"),
    ):
        if target := _asked(git, "symbolic-ref", pointer):
            return target.removeprefix(prefix)
    return None


def _tip(git: Repository, branch: str | None) -> str:
    """The local branch, unless the remote's is ahead of it. With a detached HEAD, that."""
    if branch is None:
        return git.commit("HEAD")
    refs = f"refs/heads/{branch}", f"refs/remotes/origin/{branch}"
    tips = [tip for ref in refs if (tip := _asked(git, "show-ref", "--verify", "--hash", ref))]
    if not tips:
        raise InputError(f"the repository has no commit on a branch {branch!r}; see --branch")
    return tips[-1] if _asked(git, "merge-base", tips[0], tips[-1]) == tips[0] else tips[0]


def _asked(git: Repository, *arguments: str) -> str | None:
    """Git's answer, or None if it has none."""
    try:
        return git.run(*arguments).strip()
    except InputError:
        return None
