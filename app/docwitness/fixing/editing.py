"""Puts fixes into a file's content, and keeps every other byte."""

import codecs
from collections.abc import Iterable
from itertools import accumulate

from docwitness_rules.document import Document
from docwitness_rules.report import Finding
from docwitness_rules.snapshot import Content, Fragment


def fixable(findings: Iterable[Finding], *, unsafe: bool) -> dict[str, list[Finding]]:
    """By path, the findings whose fixes may be applied."""
    by_path: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.fix not in (None, finding.text) and (finding.safe or unsafe):
            by_path.setdefault(finding.path, []).append(finding)
    return by_path


def as_fragments(content: Content) -> tuple[Fragment, ...]:
    return (Fragment(1, content),) if isinstance(content, bytes) else content


def fix_content(content: Content, findings: list[Finding]) -> tuple[Content, list[Finding]]:
    """The new content, and the findings whose fixes went into it."""
    if isinstance(content, bytes):
        return fix_bytes(content, findings)
    waiting = sorted(findings, key=lambda finding: finding.position, reverse=True)
    fragments, applied, shift = [], [], 0
    for first_line, data in content:
        last_line, inside = first_line + data.count(b"\n"), []
        while waiting and waiting[-1].line <= last_line:
            inside.append(waiting.pop())
        fixed, done = fix_bytes(data, inside, first_line) if inside else (data, [])
        fragments.append(Fragment(first_line + shift, fixed))
        shift += fixed.count(b"\n") - data.count(b"\n")
        applied += done
    return tuple(fragments), applied


def fix_bytes(
    data: bytes, findings: list[Finding], first_line: int = 1
) -> tuple[bytes, list[Finding]]:
    """Leaves out a fix that overlaps an earlier one, or whose surroundings are not as checked."""
    document = Document("", "text", data, first_line=first_line)
    # Unlike the document's text, this keeps each CR. Lines and columns are the same in both.
    text = data.decode("utf-8-sig", "surrogateescape")
    starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    is_utf8 = text.encode(errors="replace") == data.removeprefix(codecs.BOM_UTF8)
    pieces: list[str] = []
    applied, done = [], 0
    for finding in sorted(findings, key=lambda finding: finding.position):
        fix = finding.fix or ""
        if not (_stands(finding, document) and (is_utf8 or fix.isascii())):
            continue
        row = finding.line - first_line
        start = starts[row] + finding.column - 1
        if start < done:
            continue
        line_end = "\r\n" if text.endswith("\r", 0, starts[row + 1] - 1) else "\n"
        pieces += text[done:start], fix.replace("\n", line_end)
        done = starts[finding.end_line - first_line] + finding.end_column - 1
        applied.append(finding)
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    return mark + "".join([*pieces, text[done:]]).encode(errors="surrogateescape"), applied


def _stands(finding: Finding, document: Document) -> bool:
    places = (finding.line, finding.column, finding.text), finding.excerpt
    return all(
        document.position(offset := document.offset_of(line) + column - 1) == (line, column)
        and document.text.startswith(text, offset)
        for line, column, text in places
    )
