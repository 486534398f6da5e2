"""Applies a patch in memory: to whole files where we have them, else to the lines that it shows."""

import io
from bisect import bisect_right

from docwitness.sources.patch_parse import FileEdit, Hunk
from docwitness_rules.errors import InputError, UnreadableError
from docwitness_rules.languages import NOT_SHOWN
from docwitness_rules.snapshot import (
    SUBMODULE,
    SYMLINK,
    Change,
    Content,
    Edited,
    Fragment,
    Snapshot,
)

OPAQUE = b"\0"  # reads as a binary file
MAX_OFFSET_LINES = 2000


class _WholeFile:
    def __init__(self, data: bytes) -> None:
        self.data = data

    def apply(self, hunks: list[Hunk], path: str) -> None:
        lines = io.BytesIO(self.data).readlines()
        bare = list(map(_bare, lines))
        result: list[bytes] = []
        done = drift = 0
        for hunk in hunks:
            start = _locate(bare, list(map(_bare, hunk.old)), hunk.old_start + drift, done)
            if start is None:
                raise _mismatch(path, hunk.old_start)
            result += lines[done:start] + hunk.new
            done, drift = start + len(hunk.old), start - hunk.old_start
        self.data = b"".join(result + lines[done:])

    def content(self) -> Content:
        return self.data


class _PartialFile:
    """The lines that the hunks so far have shown, before the first of them and after the last."""

    def __init__(self) -> None:
        self.before: dict[int, bytes] = {}
        self.after: dict[int, bytes] = {}
        # For each patch so far: where its hunks end afterwards, and how far lines move there.
        self._moves: list[tuple[list[int], list[int]]] = []

    def apply(self, hunks: list[Hunk], path: str) -> None:
        old_ends, shifts = [], [0]
        added: dict[int, bytes] = {}
        for hunk in hunks:
            for number, line in enumerate(hunk.old, hunk.old_start):
                known = self.after.pop(number, None)
                if known is None:
                    self.before[self._original(number)] = line
                elif _bare(known) != _bare(line):
                    raise _mismatch(path, number)
            added.update(enumerate(hunk.new, hunk.old_start + shifts[-1]))
            old_ends.append(hunk.old_start + len(hunk.old))
            shifts.append(shifts[-1] + len(hunk.new) - len(hunk.old))
        kept = {n + shifts[bisect_right(old_ends, n)]: line for n, line in self.after.items()}
        self.after = kept | added
        self._moves.append(
            ([end + shift for end, shift in zip(old_ends, shifts[1:], strict=True)], shifts)
        )

    def _original(self, number: int) -> int:
        for ends, shifts in reversed(self._moves):
            number -= shifts[bisect_right(ends, number)]
        return number

    def content(self) -> Content:
        return _fragments(self.after)


def apply_patch(commits: list[list[FileEdit]], base: Snapshot) -> Change:
    current: dict[str, _WholeFile | _PartialFile | None] = {}
    partial: dict[str, _PartialFile] = {}  # by original path
    origins: dict[str, str] = {}  # current path -> original path

    def opened(path: str, edit: FileEdit) -> _WholeFile | _PartialFile:
        file = current.get(path)
        if file is None and (path in current or (base.complete and path not in base.files)):
            raise InputError(f"the patch does not apply: there is no file {path!r}")
        if edit.opaque or base.files.get(path) in (SYMLINK, SUBMODULE):
            return _WholeFile(_stand_in(edit))
        if file is None and (data := _whole(base, path)) is not None:
            return _WholeFile(data)
        if edit.copy:
            return _WholeFile(file.data) if isinstance(file, _WholeFile) else _PartialFile()
        return file or partial.setdefault(path, _PartialFile())

    for edits in commits:
        # Within a commit, renames and copies refer to the files as they were before it.
        moved = {
            edit.new_path: opened(edit.old_path, edit)
            for edit in edits
            if _moves(edit) and edit.old_path
        }
        renamed = {
            e.new_path: e.old_path
            for e in edits
            if _moves(e) and not e.copy and e.new_path and e.old_path
        }
        origins |= {new: origins.pop(old, old) for new, old in renamed.items()}
        current.update(dict.fromkeys(renamed.values()))
        for edit in edits:
            path = edit.new_path or edit.old_path or ""
            if edit.old_path is None:
                if current.get(path) or (path in base.files and path not in current):
                    raise InputError(f"the patch does not apply: {path!r} exists already")
                file: _WholeFile | _PartialFile = _WholeFile(
                    _stand_in(edit) if edit.opaque else b""
                )
            else:
                file = moved[path] if _moves(edit) else opened(path, edit)
            file.apply(edit.hunks, path)
            current[path] = file if edit.new_path else None

    before = Edited(base, {path: _fragments(file.before) for path, file in partial.items()})
    renames = {old: new for new, old in origins.items() if current.get(new) and old in before.files}
    after = {path: file.content() if file else None for path, file in current.items()}
    return Change(before, Edited(before, after, renames), renames)


def _stand_in(edit: FileEdit) -> bytes:
    return NOT_SHOWN if edit.binary else OPAQUE


def _moves(edit: FileEdit) -> bool:
    return None not in (edit.old_path, edit.new_path) and edit.old_path != edit.new_path


def _whole(base: Snapshot, path: str) -> bytes | None:
    try:
        content = base.read(path) if path in base.files else None
    except UnreadableError:
        return None
    return content if isinstance(content, bytes) else None


def _bare(line: bytes) -> bytes:
    """Editors and mail change line ends, trailing spaces and the BOM; those still match."""
    return line.rstrip().removeprefix(b"\xef\xbb\xbf")


def _locate(lines: list[bytes], wanted: list[bytes], stated: int, earliest: int) -> int | None:
    """The nearest place where a hunk fits, as `git apply` looks for it."""
    for distance in range(MAX_OFFSET_LINES if wanted else 1):
        for start in (stated + distance, stated - distance):
            fits = earliest <= start <= len(lines) - len(wanted)
            if (
                fits
                and lines[start : start + 1][: len(wanted)] == wanted[:1]
                and lines[start : start + len(wanted)] == wanted
            ):
                return start
    return None


def _mismatch(path: str, number: int) -> InputError:
    return InputError(f"the patch does not apply: {path!r} differs from it at line {number + 1}")


def _fragments(lines: dict[int, bytes]) -> tuple[Fragment, ...]:
    starts = sorted([number for number in lines if number - 1 not in lines])
    ends = sorted([number + 1 for number in lines if number + 1 not in lines])
    return tuple(
        Fragment(start + 1, b"".join([lines[number] for number in range(start, end)]))
        for start, end in zip(starts, ends, strict=True)
    )
