"""Parses a patch into edits. unidiff reads the hunks; headers it gets wrong, so we read those."""

import io
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk as UnidiffHunk
from unidiff.patch import PatchSet

from docwitness.sources.patch_paths import NO_FILE, checked, git_header_path, shared_path, unquoted
from docwitness.sources.patch_text import commit_diffs, patch_text, to_bytes
from docwitness_rules.errors import InputError, TooLargeError
from docwitness_rules.limits import limit

_GIT_FIELD = r"(?:index|(?:old|new|deleted)(?: file)? mode|(?:dis)?similarity index|rename|copy) "
FILE_HEADER = re.compile(
    rf"(?m)^(?:diff --git (?P<names>[^\n]++)\n(?P<fields>(?:{_GIT_FIELD}[^\n]*+\n)*+)"
    r"|(?=--- [^\n]*+\n\+\+\+ ))"
    r"(?:--- (?P<old>[^\n]++)\n\+\+\+ (?P<new>[^\n]++)\n)?"
)
FIELD = re.compile(
    r"(?m)^((?:rename|copy) (?:from|to)|index|(?:new|deleted) file mode|\w+ mode) (.*)"
)
SPECIAL_MODE = re.compile(r"(?m)^(?:index|new|deleted)\b.* 1[26]0000$")
# Ends the hunks of a file: a mail's signature, or the preamble of the next file.
TRAILER = re.compile(r"(?m)^(?:-- ?\n(?![-+@\\ \n])(?=.)|[^-+@\\ \n])")
STRAY_LINE = re.compile(r"(?m)^(?:@@ -\d|\+(?!\+\+ )|\+\+\+ )")
UNSUPPORTED = {
    r"\n@@@ -\d": "it is a combined diff; use `git show --first-parent`",
    r"\n\*{15}\n\*\*\* \d": "it is a context diff; use `diff -u`",
}


class Hunk(NamedTuple):
    """Starts count from 0, and lines keep their ends."""

    old_start: int
    old: list[bytes]
    new_start: int
    new: list[bytes]


class FileEdit(NamedTuple):
    old_path: str | None  # None for a new file
    new_path: str | None  # None for a deleted file
    hunks: list[Hunk]
    copy: bool = False
    # Binary files, symlinks and submodules have no text that a patch could show.
    opaque: bool = False
    blobs: tuple[str, ...] = ()


def parse_patch(patch: str | bytes) -> list[list[FileEdit]]:
    """The edits of each commit in the patch, oldest first."""
    text = patch_text(patch)
    for pattern, reason in UNSUPPORTED.items():
        if re.search(pattern, text):
            raise InputError(f"the patch cannot be read: {reason}")
    commits = [edits for diff in commit_diffs(text) if (edits := _edits(diff))]
    if not commits and text.strip():
        raise InputError(_why_no_diff(text))
    if sum(map(len, commits)) > (most := limit("MAX_CHANGED_FILES")):
        raise TooLargeError(
            f"the patch changes more than {most} files (DOCWITNESS_MAX_CHANGED_FILES)"
        )
    repeats = Counter(edit.new_path or edit.old_path for edits in commits for edit in edits)
    if max(repeats.values(), default=0) > (most := limit("MAX_PATCHES_PER_FILE")):
        raise TooLargeError(
            f"the series changes one file over {most} times (DOCWITNESS_MAX_PATCHES_PER_FILE)"
        )
    return commits[::-1] if _newest_first(commits) else commits


def _why_no_diff(text: str) -> str:
    if re.search(r"(?m)^@@ -\d", text):
        return "the patch has hunks, but no `--- ` and `+++ ` lines that name their file"
    if re.search(r"(?m)^[ \t>]+@@ -\d", text):
        return "the patch is indented or quoted; its lines must start in the first column"
    return (
        f"the input is not a patch: it has no unified diff, and starts with {text.strip()[:40]!r}"
    )


def _newest_first(commits: list[list[FileEdit]]) -> bool:
    """`git log -p` lists commits backwards, which shows in the blob ids of a repeated file."""
    blobs: dict[str | None, tuple[str, ...]] = {}
    for edit in (edit for edits in commits for edit in edits if len(edit.blobs) == 2):
        earlier = blobs.get(edit.new_path)
        if earlier and (earlier[0] == edit.blobs[1]) != (earlier[1] == edit.blobs[0]):
            return earlier[0] == edit.blobs[1]
        blobs[edit.new_path] = edit.blobs
    return False


def _edits(diff: str) -> list[FileEdit]:
    diff = diff if diff.endswith("\n") else diff + "\n"
    headers = [header for header in FILE_HEADER.finditer(diff) if header[0]]
    if headers and re.search(r"(?m)^@@ -\d", diff[: headers[0].start()]):
        raise InputError("the patch starts with a hunk that has no `--- ` and `+++ ` lines")
    bounds = [header.start() for header in headers] + [len(diff)]
    return [
        _edit(header, diff[header.end() : end])
        for header, (_, end) in zip(headers, pairwise(bounds), strict=True)
    ]


def _edit(header: re.Match[str], body: str) -> FileEdit:
    fields = dict(FIELD.findall(header["fields"] or ""))
    old_name, new_name = unquoted(header["old"] or ""), unquoted(header["new"] or "")
    source = fields.get("rename from") or fields.get("copy from")
    target = fields.get("rename to") or fields.get("copy to")
    if source and target:
        old, new = checked(unquoted(source)), checked(unquoted(target))
    elif header["names"] and (not old_name or NO_FILE in (old_name, new_name)):
        old = new = checked(git_header_path(header["names"].rstrip(" ")))
    else:
        old = new = checked(shared_path(old_name, new_name))
    blobs = tuple(fields["index"].partition(" ")[0].split("..")) if "index" in fields else ()
    binary = body.startswith(("Binary files ", "GIT binary patch"))
    hunks = _hunks(body, new) if body.startswith("@@") else []
    empty_blobs = all(not blob.strip("0") or blob.startswith("e69de29") for blob in blobs)
    if not (hunks or binary) and (old_name or not empty_blobs or not fields):
        raise InputError(
            f"the patch is cut short or damaged: no hunk follows the header of {new!r}"
        )
    # `diff -N` marks a file that is absent by the first second of 1970.
    absent = [
        bool(re.search(r"\t19(?:70-01-01|69-12-31) ", header[side] or ""))
        for side in ("old", "new")
    ]
    created = (
        "new file mode" in fields
        or old_name == NO_FILE
        or (absent[0] and not any(hunk.old for hunk in hunks))
    )
    deleted = (
        "deleted file mode" in fields
        or new_name == NO_FILE
        or (absent[1] and not any(hunk.new for hunk in hunks))
    )
    opaque = binary or bool(SPECIAL_MODE.search(header["fields"] or ""))
    paths = None if created else old, None if deleted else new
    if paths == (None, None):
        raise InputError("the patch has a file that exists neither before nor after it")
    return FileEdit(*paths, [] if opaque else hunks, "copy to" in fields, opaque, blobs)


def _hunks(body: str, path: str) -> list[Hunk]:
    trailer = TRAILER.search(body)
    lines, rest = (body[: trailer.start()], body[trailer.start() :]) if trailer else (body, "")
    try:
        [parsed] = PatchSet(io.StringIO(f"--- a\n+++ a\n{lines}", newline="\n"))
    except (UnidiffParseError, ValueError) as error:
        if re.search(r"\[-.*?-\]|\{\+.*?\+\}", body[:5000]):
            raise InputError("the patch is a word diff; make it without `--word-diff`") from error
        cause = str(error).partition("\n")[0][:100].lower()
        raise InputError(f"the patch of {path!r} is cut short or damaged: {cause}") from error
    last = max((line.diff_line_no or 0 for hunk in parsed for line in hunk), default=2) - 2
    leftover = "".join(lines.split("\n")[last:]).strip()
    changes = sum(hunk.added + hunk.removed for hunk in parsed)
    shown = lines.count("\n+") + lines.count("\n-") - (leftover == "--")
    if changes != shown or STRAY_LINE.search(rest) or not parsed:
        raise InputError(
            f"the patch of {path!r} is damaged: it has more lines than its hunks count"
        )
    hunks = [_hunk(hunk) for hunk in parsed]
    if any(b.old_start < a.old_start + len(a.old) for a, b in pairwise(hunks)):
        raise InputError(f"the patch of {path!r} is damaged: its hunks overlap or are out of order")
    return hunks


def _hunk(hunk: UnidiffHunk) -> Hunk:
    old: list[bytes] = []
    new: list[bytes] = []
    sides: tuple[list[bytes], ...] = ()
    by_sign = {" ": (old, new), "-": (old,), "+": (new,)}
    for line in hunk:
        if line.line_type == "\\":
            for side in sides:
                side[-1] = side[-1].removesuffix(b"\n")
            continue
        sides = by_sign.get(line.line_type, ())
        for side in sides:
            side.append(to_bytes(line.value))
    # An empty side names the line before it.
    return Hunk(
        max(hunk.source_start - bool(old), 0), old, max(hunk.target_start - bool(new), 0), new
    )
