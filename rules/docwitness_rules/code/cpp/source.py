"""The text of a C++ file with all but its structure masked, and ways to step through it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docwitness_rules.code.brackets import balanced
from docwitness_rules.code.cpp.preprocessor import preprocess

if TYPE_CHECKING:
    from docwitness_rules.code.symbols import Span
    from docwitness_rules.document import Document

BRACE = re.compile(r"\{")
# As deep as the default values of parameters go.
PARENTHESES = balanced(r"[^()]++", r"\(", r"\)", 10)
HEAD = re.compile(rf"(?>[^{{}};()]++|{PARENTHESES})*+")


class Source:
    def __init__(self, document: Document) -> None:
        self.text = document.text
        first = document.passages[0] if document.first_line > 1 and document.passages else None
        # A fragment may start inside a comment.
        start = first.end if first and first.cut_before else 0
        self.code, self.macros, self.includes = preprocess(" " * start + self.text[start:])
        self.closing_braces, unclosed = _paired_braces(self.code)
        self._ends = self.closing_braces | dict.fromkeys(unclosed, len(self.code) - 1)

    def head_end(self, start: int, end: int) -> int:
        """The next brace or semicolon, or a parenthesis that has no partner."""
        return match.end() if (match := HEAD.match(self.code, start, end)) else start

    def after(self, stop: int) -> int:
        """The offset after the sign at `stop`, and after the block if it opens one."""
        return self._ends.get(stop, stop) + 1

    def opens_block(self, offset: int) -> bool:
        return offset in self._ends

    def block_at(self, offset: int) -> Span | None:
        return (offset, self._ends[offset] + 1) if offset in self._ends else None


def _paired_braces(code: str) -> tuple[dict[int, int], list[int]]:
    """Where each `{` is closed, and those that never are."""
    closing, opened = {}, []
    # `re` finds one character several times faster than either of two.
    for offset in map(re.Match.start, BRACE.finditer(code.replace("}", "{"))):
        if code[offset] == "{":
            opened.append(offset)
        elif opened:
            closing[opened.pop()] = offset
    return closing, opened
