"""Reviews a pull request with one-click fixes. Each finding is mentioned once, ever."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from docwitness.fixing.editing import fix_bytes, fixable
from docwitness.github.client import Client, RefusedError
from docwitness.github.markup import fenced
from docwitness.github.outcome import bullets, described, listed
from docwitness_rules.report import Excerpt, Finding, as_unicode
from docwitness_rules.suppression import how_to_silence

# Larger reviews are said to trip GitHub's abuse limits, and nobody wants to read them.
MAX_COMMENTS = 30
MAX_FINDINGS_PER_COMMENT = 10
MAX_FINDINGS = MAX_COMMENTS * MAX_FINDINGS_PER_COMMENT
# Read only at the start of a body, where no text from a patch can stand.
MARKER = re.compile(r"<!-- docwitness ([0-9a-f ]+) -->")


class Review:
    def __init__(
        self, client: Client, number: int, head: str, files_url: str, *, beside_check: bool
    ) -> None:
        """Beside a check it holds only fixes. Without one it is the sole place for findings."""
        self._client, self._path, self._head = client, f"/pulls/{number}", head
        self._files_url = files_url
        self._beside_check = beside_check

    def post(self, findings: Sequence[Finding], lines_in_diff: Mapping[str, bytes]) -> None:
        # The caps come before what was said is left out, or each retry would say some more.
        groups = self._grouped(findings, lines_in_diff)[:MAX_COMMENTS]
        others = () if self._beside_check else findings
        findings = list({f.fingerprint: f for f in chain(*groups, others)}.values())[:MAX_FINDINGS]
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

    def _grouped(
        self, findings: Sequence[Finding], lines_in_diff: Mapping[str, bytes]
    ) -> list[list[Finding]]:
        """Findings on the same lines share a comment, as only one suggestion a line applies."""
        by_span = defaultdict(list)
        for finding in findings:
            lines = lines_in_diff.get(finding.fingerprint)
            if lines is not None and (
                not self._beside_check or _fixed(lines, [finding]) is not None
            ):
                by_span[finding.path, finding.line, finding.end_line].append(finding)
        return [group[:MAX_FINDINGS_PER_COMMENT] for group in by_span.values()]

    def _said(self) -> set[str]:
        """A review's marker names all its findings, and stays when a comment is deleted."""
        bodies = (review["body"] or "" for review in self._client.each(f"{self._path}/reviews"))
        markers = filter(None, map(MARKER.match, bodies))
        return {fingerprint for marker in markers for fingerprint in marker[1].split()}

    def _submit(
        self, findings: list[Finding], groups: list[list[Finding]], lines: Mapping[str, bytes]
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

    def _comment(self, findings: list[Finding], lines: bytes) -> dict[str, Any]:
        first = findings[0]
        parts = [bullets(described(finding, self._files_url) for finding in findings)]
        if (fixed := _fixed(lines, findings)) is not None:
            parts.append(fenced(fixed, "suggestion"))
        parts.append(f"<sub>{how_to_silence(first.rule)}</sub>")
        comment = {"path": as_unicode(first.path), "line": first.end_line, "side": "RIGHT"}
        if first.line < first.end_line:
            comment |= {"start_line": first.line, "start_side": "RIGHT"}
        return comment | {"body": "\n\n".join(parts)}


def _fixed(lines: bytes, findings: list[Finding]) -> str | None:
    """The lines with the fixes applied, or None if a suggestion cannot carry them faithfully."""
    # An excerpt, which each fix is checked against, may reach beyond these lines.
    narrowed = [f._replace(excerpt=Excerpt(f.line, f.column, f.text)) for f in findings]
    fixes = fixable(narrowed, unsafe=True).get(findings[0].path, [])
    data, applied = fix_bytes(lines, fixes, findings[0].line)
    text = data.decode(errors="replace")
    is_faithful = text.encode() == data and not {"\r", "\0"} & set(text)
    return text if applied and is_faithful else None
