"""The paths that a commit's history deleted."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from docwitness.sources.repository import Repository


def former_paths(repository: Repository, commit: str) -> Mapping[str, str | None]:
    options = "-z", "--format=", "--name-only", "--diff-filter=D", "--no-renames"
    listed = repository.run("log", *options, commit, "--")
    return dict.fromkeys(filter(None, listed.split("\0")))
