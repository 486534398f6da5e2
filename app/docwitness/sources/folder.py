"""The files in a folder on disk."""

import os
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from docwitness.workspace import LocalWorkspace
from docwitness_rules.errors import UnreadableError
from docwitness_rules.globs import GitIgnore
from docwitness_rules.languages import language_of
from docwitness_rules.limits import limit
from docwitness_rules.snapshot import SUBMODULE, SYMLINK, Content, History, Snapshot, blob_id

UNREAD = "unread"
# A file changed this recently could change again without its time stamps moving.
SETTLED_NANOSECONDS = 3 * 10**9
# Hashing this many files again is cheaper than writing all hashes.
FILES_BETWEEN_CHECKPOINTS = 24
KEPT_BYTES = 128 * 2**20
# Only Windows has a text mode.
READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
Status = tuple[str, int, int, int, int]  # a file's path, size, inode and time stamps
Hashes = dict[Status, str]


def known_hashes(root: str) -> Hashes:
    with LocalWorkspace(root) as workspace:
        return workspace.get_summary(_key(root)) or {}


def _key(root: str) -> str:
    return f"blob ids {os.path.realpath(root)}"


class FolderSnapshot(Snapshot):
    """As in git's index, a file is hashed again when its size, inode or either time stamp moves."""

    def __init__(
        self, root: str, paths: Iterable[str], known: Hashes, history: History = dict
    ) -> None:
        self._root = root
        self._most = limit("MAX_FILE_BYTES")
        self._real_folders = {"": True}
        self._kept: dict[str, bytes] = {}
        self._room, self._hashed = KEPT_BYTES, 0
        self._elsewhere: dict[str, Snapshot] = {}
        settled = time.time_ns() - SETTLED_NANOSECONDS
        hashes: Hashes = {}
        files = {path: blob for path in paths if (blob := self._identify(path, known, hashes))}
        if self._hashed > FILES_BETWEEN_CHECKPOINTS:
            lasting = {status: blob for status, blob in hashes.items() if max(status[3:]) < settled}
            with LocalWorkspace(root) as workspace:
                workspace.put_summary(_key(root), lasting)
        super().__init__(files, complete=True, history=history)

    def __getstate__(self) -> dict[str, Any]:
        """A worker process reads the few files that it needs."""
        return self.__dict__ | {"_kept": {}}

    def fill_from(self, other: Snapshot) -> None:
        """Take the files that the folder lacks from another snapshot."""
        self._elsewhere = dict.fromkeys(other.files.keys() - self.files.keys(), other)
        self.files = {**other.files, **self.files}
        self.complete, self.missing = other.complete, other.missing

    def prefetch(self, paths: Sequence[str]) -> None:
        if absent := [path for path in paths if path in self._elsewhere]:
            self._elsewhere[absent[0]].prefetch(absent)

    def _identify(self, path: str, known: Hashes, hashes: Hashes) -> str | None:
        if not self._is_real_folder(path.rpartition("/")[0]):
            return None
        try:
            file = os.lstat(f"{self._root}/{path}")
            if not stat.S_ISREG(file.st_mode):
                return SUBMODULE if stat.S_ISDIR(file.st_mode) else SYMLINK
            if file.st_size > self._most:
                return UNREAD
            status = path, file.st_size, file.st_ino, file.st_mtime_ns, file.st_ctime_ns
            blob = hashes[status] = known.get(status) or self._hash(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (UnreadableError, OSError):
            return UNREAD
        return blob

    def _hash(self, path: str) -> str:
        data = self._load(path)
        self._hashed += 1
        # Fresh memory costs as much as reading, and pictures and models are never read again.
        if self._room > len(data) and language_of(path):
            self._room -= len(data)
            self._kept[path] = data
        return blob_id(data)

    def _is_real_folder(self, folder: str) -> bool:
        """Git's index may list files under a folder that has since become a symlink."""
        if folder not in self._real_folders:
            linked = os.path.islink(f"{self._root}/{folder}")
            self._real_folders[folder] = not linked and self._is_real_folder(
                folder.rpartition("/")[0]
            )
        return self._real_folders[folder]

    def _load(self, path: str) -> bytes:
        """`open` would make twice as many system calls."""
        try:
            file = os.open(f"{self._root}/{path}", READING)
            try:
                if (size := os.fstat(file).st_size) > self._most:
                    raise UnreadableError.too_large(self._most)
                if len(data := os.read(file, size + 1)) == size:
                    return data
                with open(file, "rb", closefd=False) as rest:
                    return data + rest.read()
            finally:
                os.close(file)
        except OSError as error:
            raise UnreadableError(f"it cannot be read: {error.strerror}") from error

    def read(self, path: str) -> Content:
        if path in self._elsewhere:
            return self._elsewhere[path].read(path)
        if path in self._kept:
            return self._kept[path]
        data = self._load(path)
        if blob_id(data) != self.files[path]:
            raise UnreadableError("it changed while it was being checked")
        return data


def walk(root: str) -> Iterator[str]:
    """The paths under a folder that is not a repository, without what `.gitignore` files name."""
    pending: list[tuple[str, list[tuple[str, GitIgnore]]]] = [("", [])]
    while pending:
        folder, rules = pending.pop()
        entries = {entry.name: entry for entry in os.scandir(f"{root}/{folder}")}
        if ".gitignore" in entries and entries[".gitignore"].is_file(follow_symlinks=False):
            rules = [(folder, _read_gitignore(entries[".gitignore"].path)), *rules]
        for name, entry in entries.items():
            is_folder = entry.is_dir(follow_symlinks=False)
            path = folder + name
            verdicts = (
                rule.verdict(path.removeprefix(top), is_folder=is_folder) for top, rule in rules
            )
            if name in (".git", ".hg", ".svn") or next(
                (v for v in verdicts if v is not None), False
            ):
                continue
            if not is_folder:
                yield path
            elif not os.path.exists(f"{entry.path}/pyvenv.cfg"):
                pending.append((f"{path}/", rules))


def _read_gitignore(path: str) -> GitIgnore:
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        return GitIgnore(file.read())
