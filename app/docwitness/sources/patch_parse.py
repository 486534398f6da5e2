"""Parses a patch into edits. unidiff reads the hunks; headers it gets wrong, so we read those."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk as UnidiffHunk
from unidiff.patch import PatchSet

from docwitness.sources.patch_paths import NO_FILE, checked, git_header_path, shared_path, unquoted
from docwitness.sources.patch_text import LOG_ENTRY, commit_diffs, patch_text, to_bytes
from docwitness_rules.errors import InputError, TooLargeError
from docwitness_rules.languages import language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.limits import limit

_GIT_FIELD = r"(?:index|(?:old|new|deleted)(?: file)? mode|(?:dis)?similarity index|rename|copy) "
FILE_START = lazy_regex(r"\n(?=diff --git |--- )")
FILE_HEADER = lazy_regex(
    rf"(?:diff --git (?P<names>[^\n]++)\n(?P<fields>(?>{_GIT_FIELD}[^\n]*+\n)*+)"
    r"|(?=--- [^\n]*+\n\+\+\+ ))"
    r"(?:--- (?P<old>[^\n]++)\n\+\+\+ (?P<new>[^\n]++)\n)?"
)
FIELD = lazy_regex(
    r"(?m)^((?:rename|copy) (?:from|to)|index|(?:new|deleted) file mode|\w+ mode) (.*)"
)
SPECIAL_MODE = lazy_regex(r"(?m)^(?:index|new|deleted)\b.* 1[26]0000$")
# Ends the hunks of a file: a mail's signature, or the preamble of the next file.
TRAILER = lazy_regex(r"\n(?=-- ?\n(?![-+@\\ \n]).|[^-+@\\ \n])")
HUNK_START = lazy_regex(rb"\n@@[^\n]*+")
STRAY_LINE = lazy_regex(r"(?m)^(?:@@ -\d|\+(?!\+\+ )|\+\+\+ )")
EMPTY_COMMITS = r"(?>(?:(?:commit |Author|Commit|Date: |    ).*+)?\n)++"
ONLY_IN = lazy_regex(r"\nOnly in .*: (.*)")
# `diff -N` marks a file that is absent by the first second of 1970, and Subversion in words.
ABSENT = lazy_regex(r"\t(?:19(?:70-01-01|69-12-31) |\(nonexistent\)|\(revision 0\))")
MAX_LINE_NUMBER = 2**30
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
    # Binary files, symlinks and submodules have no hunks that we could read.
    opaque: bool = False
    blobs: tuple[str, ...] = ()
    # The patch calls it binary, as it does a text file with the attribute `-diff`.
    binary: bool = False


def parse_patch(patch: str | bytes) -> list[list[FileEdit]]:
    """The edits of each commit in the patch, oldest first."""
    text = patch_text(patch)
    commits = [edits for diff in commit_diffs(text) if (edits := _edits(diff))]
    is_log = bool(LOG_ENTRY.match(text))
    if not commits and text.strip() and not (is_log and re.fullmatch(EMPTY_COMMITS, text)):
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
    return commits[::-1] if _newest_first(commits, is_log) else commits


def _why_no_diff(text: str) -> str:
    if LOG_ENTRY.match(text) and "\nMerge: " in text:
        return "the patch shows a merge without its changes; use `git show --first-parent`"
    if re.search(r"(?m)^@@ -\d", text):
        return "the patch has hunks, but no `--- ` and `+++ ` lines that name their file"
    if re.search(r"(?m)^[ \t>]+@@ -\d", text):
        return "the patch is indented or quoted; its lines must start in the first column"
    return (
        f"the input is not a patch: it has no unified diff, and starts with {text.strip()[:40]!r}"
    )


def _newest_first(commits: list[list[FileEdit]], is_log: bool) -> bool:
    """`git log -p` lists commits backwards, unless a file changed twice shows otherwise."""
    seen: dict[str | None, FileEdit] = {}
    for edits in commits if is_log else ():
        for edit in edits:
            earlier = seen.get(edit.old_path) or seen.get(edit.new_path)
            if earlier and _leads_to(edit, earlier) != _leads_to(earlier, edit):
                return _leads_to(edit, earlier)
        seen |= {path: edit for edit in edits for path in (edit.old_path, edit.new_path) if path}
    return is_log


def _leads_to(first: FileEdit, second: FileEdit) -> bool:
    has_ids = len(first.blobs) == len(second.blobs) == 2
    return first.new_path == second.old_path and not (has_ids and first.blobs[1] != second.blobs[0])


def _edits(diff: str) -> list[FileEdit]:
    diff = diff if diff.endswith("\n") else diff + "\n"
    for pattern, reason in UNSUPPORTED.items():
        if re.search(pattern, diff):
            raise InputError(f"the patch cannot be read: {reason}")
    for name in ONLY_IN.findall(f"\n{diff}"):
        if language_of(name) or "." not in name:
            raise InputError(f"the patch names {name!r} without its text; use `diff -ruN`")
    headers = list(_headers(diff))
    if headers and headers[0]["names"]:
        # In git's format, a pair of `---` and `+++` lines on its own is part of a hunk.
        headers = [header for header in headers if header["names"]]
    if headers and re.search(r"(?m)^@@ -\d", diff[: headers[0].start()]):
        raise InputError("the patch starts with a hunk that has no `--- ` and `+++ ` lines")
    bounds = [header.start() for header in headers] + [len(diff)]
    return [
        _edit(header, diff[header.end() : end])
        for header, (_, end) in zip(headers, pairwise(bounds), strict=True)
    ]


def _headers(diff: str) -> Iterator[re.Match[str]]:
    end = 0
    for start in FILE_START.finditer(f"\n{diff}"):
        header = FILE_HEADER.match(diff, start.start())
        # An empty match is a pair of `---` and `+++` lines without names.
        if header and header[0] and header.start() >= end:
            end = header.end()
            yield header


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
    needs_no_hunks = not old_name and fields and (empty_blobs or "deleted file mode" in fields)
    if not (hunks or binary or needs_no_hunks):
        raise InputError(
            f"the patch is cut short or damaged: no hunk follows the header of {new!r}"
        )
    absent = [ABSENT.search(header[side] or "") for side in ("old", "new")]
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
    return FileEdit(*paths, [] if opaque else hunks, "copy to" in fields, opaque, blobs, binary)


def _hunks(body: str, path: str) -> list[Hunk]:
    trailer = TRAILER.search(body)
    lines, rest = (body[: trailer.end()], body[trailer.end() :]) if trailer else (body, "")
    try:
        stream = io.StringIO(f"--- a\n+++ a\n{lines}", newline="\n")
        # It checks the counts. Its record for each line would double the cost of a patch.
        [parsed] = PatchSet(stream, metadata_only=True)
    except (UnidiffParseError, ValueError) as error:
        if re.search(r"\[-.*?-\]|\{\+.*?\+\}", body[:5000]):
            raise InputError("the patch is a word diff; make it without `--word-diff`") from error
        cause = str(error).partition("\n")[0][:100].lower()
        raise InputError(f"the patch of {path!r} is cut short or damaged: {cause}") from error
    uncounted = lines.count("\n+") + lines.count("\n-") - parsed.added - parsed.removed
    has_signature = lines.rstrip().endswith("\n--")
    if (
        uncounted > has_signature
        or STRAY_LINE.search(rest.partition("Property changes on:")[0])
        or not parsed
    ):
        raise InputError(
            f"the patch of {path!r} is damaged: it has more lines than its hunks count"
        )
    hunks = list(map(_hunk, parsed, HUNK_START.split(to_bytes(f"\n{lines}"))[1:]))
    if any(max(hunk.old_start, hunk.new_start) > MAX_LINE_NUMBER for hunk in hunks):
        raise InputError(f"the patch of {path!r} is damaged: no file has that many lines")
    if any(b.old_start < a.old_start + len(a.old) for a, b in pairwise(hunks)):
        raise InputError(f"the patch of {path!r} is damaged: its hunks overlap or are out of order")
    return hunks


def _hunk(hunk: UnidiffHunk, body: bytes) -> Hunk:
    """`body` has a line break before each line, and may go on after the hunk."""
    lines = body.split(b"\n")[1:]
    old = _side(lines, b"+", hunk.source_length)
    new = _side(lines, b"-", hunk.target_length)
    # An empty side names the line before it.
    return Hunk(
        max(hunk.source_start - bool(old), 0), old, max(hunk.target_start - bool(new), 0), new
    )


def _side(lines: list[bytes], other_sign: bytes, length: int) -> list[bytes]:
    side: list[bytes] = []
    is_ours = False
    for line in lines:
        sign = line[:1]
        if sign == b"\\":
            if is_ours:
                side[-1] = side[-1].removesuffix(b"\n")
        elif is_ours := sign != other_sign:
            side.append(line[1:] + b"\n")
    return side[:length]
