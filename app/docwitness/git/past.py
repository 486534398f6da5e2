"""The commits of a branch as changes, each with only the files that it touches."""

import re

from docwitness.git.command import GitError
from docwitness.git.former_paths import HORIZON
from docwitness.git.listings import SPECIAL_MODES
from docwitness.git.repository import GitSnapshot, Repository
from docwitness_rules.snapshot import Change

# Spelt out, so that the user's git configuration changes nothing.
OPTIONS = "--first-parent", "--diff-merges=first-parent", "--no-show-signature", "--no-relative"
LAYOUT = "--format=%x01", "--raw", "--no-abbrev", "-z"
# The mark of a commit, or the modes, blobs and paths of a file. Only a rename has two paths.
ENTRY = re.compile(r"\x01\0|:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]*)|\w+)\0([^\0]*)\0")
NO_FILE = "000000"


def past_changes(repository: Repository, commit: str) -> list[Change]:
    """Along first parents, newest first."""
    arguments = *OPTIONS, *LAYOUT, f"-{HORIZON}", commit, "--"
    try:
        listing = repository.run("log", "-M", *arguments)
    except GitError as error:
        if not error.lacks_object:
            raise
        listing = repository.run("log", "-M100%", *arguments)
    commits: list[tuple[dict[str, str], dict[str, str], dict[str, str]]] = []
    for old_mode, new_mode, old_blob, new_blob, old_path, path in ENTRY.findall(listing):
        if not path:
            commits.append(({}, {}, {}))
            continue
        before, after, renames = commits[-1]
        if old_mode != NO_FILE:
            before[old_path or path] = SPECIAL_MODES.get(old_mode, old_blob)
        if new_mode != NO_FILE:
            after[path] = SPECIAL_MODES.get(new_mode, new_blob)
        if old_path:
            renames[old_path] = path
    return [
        Change(GitSnapshot(repository, before, dict), GitSnapshot(repository, after, dict), renames)
        for before, after, renames in commits
    ]
