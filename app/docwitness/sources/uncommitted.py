"""The work tree or the index, and how it differs from HEAD."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from docwitness.git import work_tree
from docwitness.git.repository import Repository
from docwitness.sources.folder import UNREAD, FolderSnapshot, known_hashes
from docwitness_rules.errors import InputError
from docwitness_rules.languages import language_of
from docwitness_rules.snapshot import (
    SUBMODULE,
    SYMLINK,
    Change,
    Content,
    Edited,
    Snapshot,
    with_removed,
)

NAMED_CONFLICTS = 5


class Uncommitted:
    """HEAD is read only if someone asks what changed."""

    def __init__(self, repository: Repository, staged: bool) -> None:
        self._repository = repository
        self._staged = staged
        self.snapshot = self._index() if staged else self._work_tree()

    def _index(self) -> Snapshot:
        files, unmerged = self._repository.index()
        if unmerged:
            names = unmerged[:NAMED_CONFLICTS] + ["..."] * (len(unmerged) > NAMED_CONFLICTS)
            raise InputError(
                f"the index has unresolved conflicts ({', '.join(names)}): "
                "resolve them and `git add` them, or check the work tree"
            )
        return self._repository.snapshot_of(files, self._repository.head, self._former_paths)

    def _work_tree(self) -> Snapshot:
        repository = self._repository
        root, options = repository.work_tree or "", ("--stage", "--others", "--exclude-standard")
        wait_for_listing = repository.git.begin("ls-files", "-zt", *options)
        known = known_hashes(root)
        entries = wait_for_listing().split("\0")[:-1]
        tags = {_path_of(entry): entry[0] for entry in entries}
        folder = FolderSnapshot(root, tags, known, self._former_paths)
        # Without `core.symlinks`, as on Windows, a link is a plain file that holds its target.
        links = {(_path_of(e), e.split(" ")[2]) for e in entries if e.startswith("H 120000 ")}
        if stand_ins := [path for path, _ in links & folder.files.items()]:
            folder.files = {**folder.files, **dict.fromkeys(stand_ins, SYMLINK)}
        # A sparse checkout leaves these out of the folder without deleting them.
        if absent := [p for p, tag in tags.items() if tag == "S" and p not in folder.files]:
            staged, _ = repository.index()
            files = {path: staged[path] for path in absent}
            folder.fill_from(repository.snapshot_of(files, repository.head, dict))
        return folder

    def change(self) -> Change:
        merged = tuple(map(self._since, self._repository.merging()))
        return Change(self._before(), self.snapshot, self._renames, merged)

    def _since(self, commit: str) -> Change:
        renames = self._repository.renames(*["--cached"] * self._staged, commit)
        return Change(self._repository.snapshot(commit), self.snapshot, renames)

    def _before(self) -> Snapshot:
        after, before = self.snapshot, self._head
        if self._staged or not self._repository.head:
            return before
        git = self._repository.git
        differing = {path for path, _ in before.files.items() - after.files.items()}
        untouched = work_tree.unchanged(git, differing & after.files.keys())
        changed = _with_text(before, differing - untouched)
        if untouched:
            before = _Untouched(before, after, untouched)
        if converted := work_tree.as_checked_out(git, self._repository.head, changed):
            before = Edited(before, converted)
        return before

    @cached_property
    def _head(self) -> Snapshot:
        head = self._repository.head
        return self._repository.snapshot(head) if head else Snapshot(complete=True)

    @cached_property
    def _gone(self) -> list[str]:
        return sorted(self._head.files.keys() - self.snapshot.files.keys())

    @cached_property
    def _renames(self) -> dict[str, str]:
        if not (self._gone and self._repository.head):
            return {}
        tracked = self._repository.renames(*["--cached"] * self._staged, self._repository.head)
        return tracked if self._staged else self._untracked_renames(tracked) | tracked

    def _untracked_renames(self, tracked: Mapping[str, str]) -> dict[str, str]:
        """Git does not see a rename to a file that it does not track yet."""
        before, after = self._head.files, self.snapshot.files
        gone = [path for path in self._gone if path not in tracked]
        added = sorted(after.keys() - before.keys() - set(tracked.values())) if gone else []
        ids = {path: after[path] for path in added}
        ids |= work_tree.blob_ids(self._repository.git, _with_text(self.snapshot, added))
        by_id = {blob: path for path, blob in ids.items()}
        return {path: by_id.pop(before[path]) for path in gone if before[path] in by_id}

    def _former_paths(self) -> Mapping[str, str | None]:
        return with_removed(self._head, {path: self._renames.get(path) for path in self._gone})


class _Untouched(Snapshot):
    """HEAD, with the files that git finds untouched taken from disk, so that both sides agree."""

    def __init__(self, head: Snapshot, folder: Snapshot, paths: set[str]) -> None:
        files = {**head.files, **{path: folder.files[path] for path in paths}}
        super().__init__(files, complete=head.complete, history=head.former_paths)
        self._head, self._folder, self._paths = head, folder, paths

    def read(self, path: str) -> Content:
        return (self._folder if path in self._paths else self._head).read(path)

    def prefetch(self, paths: Sequence[str]) -> None:
        self._head.prefetch([path for path in paths if path not in self._paths])


def _path_of(entry: str) -> str:
    """Of a line of `git ls-files -t --stage`, where an untracked file has only its tag."""
    return entry[2:].rstrip("/") if entry[0] == "?" else entry.partition("\t")[2]


def _with_text(snapshot: Snapshot, paths: Iterable[str]) -> list[str]:
    special = SYMLINK, SUBMODULE, UNREAD
    return [path for path in paths if language_of(path) and snapshot.files[path] not in special]
