"""Reviews a pull request with one-click fixes. Each finding is mentioned once, ever."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from docwitness.github.client import Client, RefusedError
from docwitness.github.markup import fenced
from docwitness.github.outcome import bullets, described, listed
from docwitness_rules.report import Finding, as_unicode
from docwitness_rules.suppression import how_to_silence

# Larger reviews are said to trip GitHub's abuse limits, and nobody wants to read them.
MAX_COMMENTS = 30
MAX_FINDINGS = 200
MAX_SUGGESTION_CHARACTERS = 8000
# Read only at the start of a body, where no text from a patch can stand.
MARKER = re.compile(r"<!-- docwitness ([0-9a-f ]+) -->")
BOM = "\ufeff"


class Review:
    def __init__(
        self, client: Client, number: int, head: str, files_url: str, *, beside_check: bool
    ) -> None:
        """Beside a check it holds only fixes. Without one it is the sole place for findings."""
        self._client, self._path, self._head = client, f"/pulls/{number}", head
        self._files_url = files_url
        self._beside_check = beside_check

    def post(self, findings: Sequence[Finding], lines_in_diff: Mapping[str, list[str]]) -> None:
        if self._beside_check:
            findings = [f for f in findings if _fixed(lines_in_diff.get(f.fingerprint), [f])]
        # The caps come before what was said is left out, or each retry would say some more.
        findings = findings[:MAX_FINDINGS]
        by_span: dict[tuple[str, int, int], list[Finding]] = {}
        for finding in findings:
            if finding.fingerprint in lines_in_diff:
                by_span.setdefault((finding.path, finding.line, finding.end_line), []).append(
                    finding
                )
        groups = list(by_span.values())[:MAX_COMMENTS]
        if self._beside_check:
            findings = list(chain(*groups))
        said = self._said() if findings else set()
        fresh = [finding for finding in findings if finding.fingerprint not in said]
        groups = [new for old in groups if (new := [f for f in old if f.fingerprint not in said])]
        try:
            if fresh:
                self._submit(fresh, groups, lines_in_diff)
        except RefusedError as error:
            # GitHub's diff does not show one of the lines, and it does not tell which.
            if error.status != 422 or self._beside_check or not groups:
                raise
            self._submit(fresh, [], lines_in_diff)

    def _said(self) -> set[str]:
        """A review's marker names all its findings, and stays when a comment is deleted."""
        bodies = (review["body"] or "" for review in self._client.each(f"{self._path}/reviews"))
        markers = filter(None, map(MARKER.match, bodies))
        return {fingerprint for marker in markers for fingerprint in marker[1].split()}

    def _submit(
        self, findings: list[Finding], groups: list[list[Finding]], lines: Mapping[str, list[str]]
    ) -> None:
        inline = {finding.fingerprint for finding in chain(*groups)}
        others = [listed(f, self._files_url) for f in findings if f.fingerprint not in inline]
        parts = [
            f"<!-- docwitness {' '.join(finding.fingerprint for finding in findings)} -->",
            "docwitness found documentation that needs a change.",
            bullets(others),
        ]
        review = {
            "commit_id": self._head,
            "event": "COMMENT",
            "body": "\n\n".join(parts).strip(),
            "comments": [self._comment(group, lines[group[0].fingerprint]) for group in groups],
        }
        self._client.write("POST", f"{self._path}/reviews", review)

    def _comment(self, findings: list[Finding], lines: list[str]) -> dict[str, Any]:
        """One for all findings on the same lines, as only one suggestion a line can be applied."""
        first = findings[0]
        parts = [bullets(described(finding, self._files_url) for finding in findings)]
        if (fixed := _fixed(lines, findings)) is not None:
            parts.append(fenced(fixed, "suggestion"))
        parts.append(f"<sub>{how_to_silence(first.rule)}</sub>")
        comment = {"path": as_unicode(first.path), "line": first.end_line, "side": "RIGHT"}
        if first.line < first.end_line:
            comment |= {"start_line": first.line, "start_side": "RIGHT"}
        return comment | {"body": "\n\n".join(parts)}


def _fixed(lines: list[str] | None, findings: list[Finding]) -> str | None:
    """The lines with the fixes applied, or None if a suggestion cannot carry them faithfully."""
    if lines is None:
        return None
    whole = "\n".join(lines)
    # Columns do not count a byte order mark.
    prefix = BOM if findings[0].line == 1 and whole.startswith(BOM) else ""
    text = before = whole.removeprefix(prefix)
    untouched = len(text)
    for finding in sorted(findings, key=lambda finding: -finding.column):
        start = finding.column - 1
        end = start + len(finding.text)
        if finding.fix is not None and end <= untouched and text[start:end] == finding.text:
            text, untouched = text[:start] + finding.fix + text[end:], start
    is_faithful = as_unicode(text) == text and not {"\r", "\0"} & set(text)
    if text == before or not is_faithful or len(text) > MAX_SUGGESTION_CHARACTERS:
        return None
    return prefix + text
