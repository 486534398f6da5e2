"""The files of commits. One listing is cached, and git is asked only how others differ from it."""

from collections.abc import Callable
from contextlib import suppress

from docwitness.git.command import GitError
from docwitness.workspace import LocalWorkspace
from docwitness_rules.snapshot import SUBMODULE, SYMLINK

Files = dict[str, str]  # path -> blob id
SPECIAL_MODES = {"120000": SYMLINK, "160000": SUBMODULE}
DIFF_OPTIONS = "-r", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none"
# Following changes to this share of the files is cheaper than writing all.
SHARE_BETWEEN_CHECKPOINTS = 0.02


class Listings:
    """Both functions run git in the repository that has this name.

    A comparison never fetches, as the cached commit may be one that this clone has no use for.
    """

    def __init__(
        self, name: str, run: Callable[..., str], run_fetching: Callable[..., str]
    ) -> None:
        self._name, self._run, self._run_fetching = name, run, run_fetching
        self._last: tuple[str, Files] | None = None

    def of(self, commit: str) -> Files:
        """The caller does not change them."""
        files = self._from(self._last, commit)[0] if self._last else self._from_cache(commit)
        self._last = commit, files
        return files

    def _from_cache(self, commit: str) -> Files:
        key = f"files {self._name}"
        with LocalWorkspace(self._name) as workspace:
            files, listed = self._from(workspace.get_summary(key), commit)
            if listed > SHARE_BETWEEN_CHECKPOINTS * len(files):
                workspace.put_summary(key, (commit, files))
        return files

    def _from(self, known: tuple[str, Files] | None, commit: str) -> tuple[Files, int]:
        """With the number of files that git had to list."""
        # The known commit may have been pruned, and a partial clone may lack the trees.
        with suppress(GitError):
            if known:
                changes = self.changes(known[0], commit)
                return _changed(known[1], changes) if changes else known[1], len(changes)
        files = entries(self._run_fetching("ls-tree", "-rz", "--full-tree", commit), 2)
        return files, len(files)

    def changes(self, old: str, new: str) -> dict[str, str | None]:
        """The entries that differ, with None for those that are gone."""
        fields = self._run("diff-tree", *DIFF_OPTIONS, old, new).split("\0") if old != new else []
        changes: dict[str, str | None] = {}
        for details, path in zip(fields[::2], fields[1::2], strict=False):
            old_mode, mode, old_blob, blob, status = details[1:].split(" ")
            entry = None if status == "D" else SPECIAL_MODES.get(mode, blob)
            # Git also lists a file that became executable, and a link with another target.
            if entry != SPECIAL_MODES.get(old_mode, old_blob):
                changes[path] = entry
        return changes


def _changed(files: Files, changes: dict[str, str | None]) -> Files:
    files = dict(files)
    for path, blob in changes.items():
        if blob:
            files[path] = blob
        else:
            del files[path]
    return files


def entries(listing: str, id_column: int) -> Files:
    """From the output of `git ls-tree -z` or `git ls-files -z --stage`."""
    files = {}
    for entry in listing.split("\0")[:-1]:
        details, _, path = entry.partition("\t")
        files[path] = SPECIAL_MODES.get(details[:6]) or details.split(" ")[id_column]
    return files
