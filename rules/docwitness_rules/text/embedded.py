"""Prose that stands within code: in a code block, a quoted script or an expected diagnostic."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import TYPE_CHECKING

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.parts import Prose

if TYPE_CHECKING:
    from docwitness_rules.document import Document

# No programming language has these between two plain words.
ENGLISH = lazy_regex(r" (?<=[a-z,] )(?:th(?:e|is|ese|at)|will|are|should|must|has|was|be) [A-Za-z]")
# These quote what a program printed or a file held, faults and all.
VERBATIM = frozenset(("console", "shell-session", "diff", "patch", "output", "log"))
# A line, or what stands between its quotes.
SEGMENT = lazy_regex(r"[^\n\"]++")
SCRIPT = lazy_regex(r'''"""(?:(?<== """)|(?<== [rf]"""))(?P<text>(?>[^"]++|"(?!""))*+)"""''')
SCRIPT_COMMENT = lazy_regex(r"\n[ \t]*+(?:#|//)[ \xa0](?P<text>.++)")
DIAGNOSTIC = lazy_regex(
    r"expected-(?:error|warning|note|remark)[^\n{]{0,20}+\{\{(?P<text>[^\n{}]++)"
)
# What a diagnostic quotes is the test's input, which is often misspelt on purpose.
UNQUOTED = lazy_regex(r"""(?<!\w)['"][^'"]*+['"]|((?>[^'"]|(?<=\w)')++)""")


def embedded_prose(document: Document) -> list[Prose]:
    """None of it is in `document.prose` as a passage of its own."""
    spans = [*_sentences_of_blocks(document)]
    if document.language == "python":
        spans += _comments_of_scripts(document)
    elif document.language == "mlir":
        for match in DIAGNOSTIC.finditer(document.text):
            spans += (
                m.span(1) for m in UNQUOTED.finditer(document.text, *match.span("text")) if m[1]
            )
    return [
        Prose(start, document.text[start:end], "plain", "comment") for start, end in sorted(spans)
    ]


def _sentences_of_blocks(document: Document) -> Iterator[tuple[int, int]]:
    blocks = [b for b in document.blocks if b.tag not in VERBATIM and ENGLISH.search(b.text)]
    own = {passage.start for passage in document.passages} if blocks else set()
    comments = sorted(p for p in document.prose if p.start not in own) if blocks else []
    for block in blocks:
        for segment in SEGMENT.finditer(block.text):
            start, end = block.start + segment.start(), block.start + segment.end()
            if ENGLISH.search(segment[0]) and not overlaps(comments, start, end):
                yield end - len(segment[0].lstrip()), end


def _comments_of_scripts(document: Document) -> Iterator[tuple[int, int]]:
    """In the long strings that are assigned to a name, such as the source of a kernel."""
    for script in SCRIPT.finditer(document.text):
        for comment in SCRIPT_COMMENT.finditer(document.text, *script.span("text")):
            if not overlaps(document.passages, *comment.span("text")):
                yield comment.span("text")


def overlaps(passages: list[Prose], start: int, end: int) -> bool:
    """The passages are in order."""
    above = bisect_right(passages, end, key=lambda passage: passage.start)
    return above > 0 and passages[above - 1].end > start
