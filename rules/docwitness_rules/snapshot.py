"""The engine's input: states of a repository, and a change between two of them."""

import hashlib
from abc import abstractmethod
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, cast

# Stand in `Snapshot.files` for entries that exist but have no text of their own.
SYMLINK = "symlink"
SUBMODULE = "submodule"
# Why a partial clone cannot give a file.
MISSING = "its content is missing from this clone"


class Fragment(NamedTuple):
    """Consecutive lines of a file whose other lines are unknown."""

    first_line: int
    data: bytes


History = Callable[[], Mapping[str, str | None]]
Content = bytes | tuple[Fragment, ...]


def blob_id(content: Content) -> str:
    """Git's id for a whole file, and an id of our own for fragments."""
    if isinstance(content, bytes):
        kind, data = b"blob", content
    else:
        parts = [b"%d %d %s" % (first, len(lines), lines) for first, lines in content]
        kind, data = b"part", b"".join(parts)
    digest = hashlib.sha1(b"%s %d\0" % (kind, len(data)), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


class Snapshot:
    """Paths and their content. The base class is the empty snapshot of a bare patch."""

    # The commit that has exactly these files, if that is known.
    commit: str | None = None

    def __init__(
        self,
        files: Mapping[str, str] | None = None,
        *,
        complete: bool = False,
        history: History = dict,
    ) -> None:
        self._history = history
        self._former: Mapping[str, str | None] | None = None
        self.files: Mapping[str, str] = files or {}  # path -> blob id
        # False when only some files are known, so that absence proves nothing.
        self.complete = complete
        # The files with a reader that a partial clone has not fetched.
        self.missing: frozenset[str] = frozenset()
        self._compared: tuple[Mapping[str, str], frozenset[str]] | None = None

    def read(self, path: str) -> Content:
        """The content of one of `files`; raises `UnreadableError` if it cannot be had."""
        raise KeyError(path)

    def prefetch(self, paths: Sequence[str]) -> None:
        """A hint that these will be read next."""

    def former_paths(self) -> Mapping[str, str | None]:
        """Each path that history deleted, with its new name if it was renamed."""
        if self._former is None:
            self._former = self._history()
        return self._former

    def differences_from(self, commit: str) -> frozenset[str] | None:
        """As `differences`. None unless they can be told without listing that commit."""
        return None

    def differences(self, other: "Snapshot") -> frozenset[str]:
        """The paths that only one of the two has, or has with other content."""
        for one, another in (self, other), (other, self):
            if one._compared and one._compared[0] is another.files:
                return one._compared[1]
        self._compared = other.files, differing_paths(self.files, other.files)
        return self._compared[1]


def differing_paths(one: Mapping[str, str], other: Mapping[str, str]) -> frozenset[str]:
    return frozenset(path for path, _ in one.items() ^ other.items())


class LazyHistory(Mapping[str, str | None]):
    """Former paths whose new names are found on demand."""

    @abstractmethod
    def versions(self) -> Mapping[str, str]:
        """For each path, a text that changes whenever its new name may."""


def versions_of(former: Mapping[str, str | None]) -> Mapping[str, str]:
    """As `LazyHistory.versions`, for whatever `Snapshot.former_paths` gives."""
    if isinstance(former, ChainMap):
        return dict(item for part in reversed(former.maps) for item in versions_of(part).items())
    if isinstance(former, LazyHistory):
        return former.versions()
    return {path: repr(new) for path, new in former.items()}


def with_removed(base: Snapshot, removed: dict[str, str | None]) -> Mapping[str, str | None]:
    """The base's former paths and these. New names are found on demand, so nothing is copied."""
    former = cast("dict[str, str | None]", base.former_paths())
    return ChainMap(removed, former) if removed else former


class Edited(Snapshot):
    """Another snapshot with files replaced, added or (where the content is None) removed."""

    def __init__(
        self,
        base: Snapshot,
        edits: Mapping[str, Content | None],
        renames: Mapping[str, str] | None = None,
    ) -> None:
        self.base = base
        self.contents = {path: content for path, content in edits.items() if content is not None}
        self.removed = {path: (renames or {}).get(path) for path in edits.keys() - self.contents}
        files = dict(base.files)
        for path in self.removed:
            files.pop(path, None)
        files.update((path, blob_id(content)) for path, content in self.contents.items())
        super().__init__(files, complete=base.complete)
        self.missing = base.missing.difference(edits)

    def read(self, path: str) -> Content:
        return self.contents[path] if path in self.contents else self.base.read(path)

    def prefetch(self, paths: Sequence[str]) -> None:
        self.base.prefetch([path for path in paths if path not in self.contents])

    def former_paths(self) -> Mapping[str, str | None]:
        return with_removed(self.base, self.removed)


def snapshot_of(files: Mapping[str, str], *, complete: bool = True) -> Snapshot:
    encoded = {path: text.encode(errors="surrogateescape") for path, text in files.items()}
    return Edited(Snapshot(complete=complete), encoded)


class Change(NamedTuple):
    before: Snapshot
    after: Snapshot
    renames: Mapping[str, str] = {}  # old path -> new path
    # During a merge, the same `after` against each branch that is merged in.
    merged: tuple["Change", ...] = ()

    def changed_paths(self) -> frozenset[str]:
        return self.after.differences(self.before)
