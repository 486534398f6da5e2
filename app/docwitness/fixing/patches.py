"""Writes edits as a patch that `git apply` takes."""

import io
import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

from docwitness.fixing.editing import as_fragments, fix_content, fixable
from docwitness_rules.report import Finding
from docwitness_rules.snapshot import Content, Fragment, Snapshot

NEEDS_QUOTES = re.compile(rb'[\x00-\x1f"\\\x7f-\xff]')


class _Lines(SequenceMatcher[bytes]):
    """Few fixes add or remove a line, and without those there is nothing to search for."""

    def __init__(self, old: list[bytes], new: list[bytes]) -> None:
        super().__init__(None, old, new)
        self._pairs = list(zip(old, new, strict=True)) if len(old) == len(new) else None

    def get_opcodes(self) -> Any:
        if self._pairs is None:
            return super().get_opcodes()
        opcodes, start = [], 0
        for equal, run in groupby(old == new for old, new in self._pairs):
            end = start + len(list(run))
            opcodes.append(("equal" if equal else "replace", start, end, start, end))
            start = end
        return opcodes


def patch_of_fixes(snapshot: Snapshot, findings: list[Finding], *, unsafe: bool) -> bytes:
    by_path = fixable(findings, unsafe=unsafe)
    edits = {path: fix_content(snapshot.read(path), by_path[path])[0] for path in by_path}
    return render_patch(snapshot, edits)


def render_patch(snapshot: Snapshot, edits: Mapping[str, Content]) -> bytes:
    lines: list[bytes] = []
    for path in sorted(edits):
        pairs = zip(as_fragments(snapshot.read(path)), as_fragments(edits[path]), strict=True)
        if hunks := [line for old, new in pairs if old != new for line in _hunks(old, new)]:
            lines += _header(path), *hunks
    return b"".join(lines)


def _header(path: str) -> bytes:
    old, new = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    tab = b"\t" if " " in path else b""
    return b"diff --git %s %s\n--- %s%s\n+++ %s%s\n" % (old, new, old, tab, new, tab)


def _quoted(path: str) -> bytes:
    name = path.encode(errors="surrogateescape")
    escaped = NEEDS_QUOTES.sub(lambda match: b"\\%03o" % match[0][0], name)
    return name if escaped == name else b'"%s"' % escaped


def _hunks(before: Fragment, after: Fragment) -> Iterator[bytes]:
    # Unlike `splitlines`, this ends a line only at LF, as git does.
    old, new = io.BytesIO(before.data).readlines(), io.BytesIO(after.data).readlines()
    for group in _Lines(old, new).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        old_range = before.first_line + old_start, old_end - old_start
        new_range = after.first_line + new_start, new_end - new_start
        yield b"@@ -%d,%d +%d,%d @@\n" % (*old_range, *new_range)
        for tag, old_start, old_end, new_start, new_end in group:
            yield from _marked(b" " if tag == "equal" else b"-", old[old_start:old_end])
            if tag != "equal":
                yield from _marked(b"+", new[new_start:new_end])


def _marked(mark: bytes, lines: list[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
