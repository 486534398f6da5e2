"""What surrounds a place in a file's docs: an example, the past, or code that is commented out."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from docwitness_rules.changes.audience import is_private
from docwitness_rules.changes.edits import WITHOUT_CODE
from docwitness_rules.changes.removal import is_within, merged
from docwitness_rules.checks.reference.context import is_test_directive
from docwitness_rules.code.symbols import Span
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.sentences import why_not_current

if TYPE_CHECKING:
    from docwitness_rules.document import Document

CONTEXT_CHARACTERS = 200
# Under such a heading, or after such a mark in a paragraph, old names are in their place.
PAST_SECTION = lazy_regex(
    r"(?i)change ?log|release notes|\bto-?do\b|\bhistory\b|migrat|upgrading|deprecat|what'?s new"
    r"|(?:api|breaking) changes|^\W*+v?\d++\.\d++\.\d++\W*+(?:$|\d)"
)
PAST_MARK = lazy_regex(
    r"(?:\.\. |\{|[@\\])(?:deprecated|version(?:changed|removed))\b(?!(?s:.*)\n\s*\n {0,4}\S)"
)
# "We call `read_all`, not `read_rows`" is as true once the latter is gone.
REJECTED = lazy_regex(r"(?:[(,]\s*+not|n(?:ot|'t) (?:use|call))[\s/*#`'\"]++\Z")
# The start of a quoted sentence, such as a compiler's message.
QUOTATION = lazy_regex(r'(?<![\w"=(,])(?<![=,] )"(?=\w)(?>[^"\s]++\s++){3,}+[^"\s]*+\Z')
# A line of code that was commented out: of C, of MLIR, and of Python.
STATEMENT = lazy_regex(
    r"(?:[;{]|\w\()\s*+(?://.*)?\Z|#define |%\w++ = | = \d++ : [su]?[if]\d"
    r"|\A\W*+\w++(?: = \w++|,)\Z|\A\W*+(?:[\w.\[\], ]++=\s*+(?:[\w.]++\(|\w++\.[a-z_]|['\"\[{])"
    r"|(?:return |(?:def|class|if|elif|while|raise) )?[\w.]++\(.*\):?\s*+\Z)"
)
BLOCK = lazy_regex(r"\}\s*+\Z|\A\s*+(?:assert |(?:with|if|for) .*:\Z|\w++ = )")
# What a program once printed: a frame of a traceback, or a message.
OUTPUT = lazy_regex(
    r'(?:File "[^"\n]*+", line \d++.*+\n|\w(?:Error|Exception): |Check failed: ).*\Z'
)
# A string that Python never uses, made of a whole definition.
DISABLED_DEFINITION = lazy_regex(r" *+(?:class|def) \w++\(.*:\n")


@lru_cache(maxsize=1)
def _is_code(comment: str) -> bool:
    """Whether most of it is code that was commented out, with that code's own comments."""
    lines = [line for line in comment.split("\n") if line.strip()]
    statements = sum(bool(STATEMENT.search(line) or BLOCK.search(line)) for line in lines)
    wrapped = sum(line.endswith((",", "(", "=")) for line in map(str.rstrip, lines))
    return '"""' in comment or (statements > 1 and 2 * (statements + wrapped) > len(lines) > 2)


class Surroundings:
    def __init__(self, document: Document) -> None:
        self._document, self._text = document, document.text
        self.is_notebook = document.path.endswith(".ipynb")

    def is_about_today(self, start: int, end: int) -> bool:
        """Whether a name here is said to exist, and is no part of a record, a log or old code."""
        document, (before, after) = self._document, self.line_around(start, end)
        line = before + self._text[start:end] + after
        if is_within(start, self._past_sections):
            return False
        if PAST_MARK.search(self._text, max(start - 2 * CONTEXT_CHARACTERS, 0), start):
            return False
        if REJECTED.search(self._text, max(start - CONTEXT_CHARACTERS, 0), start):
            return False
        if OUTPUT.search(self._text, max(start - CONTEXT_CHARACTERS, 0), start) and (
            self.in_example(start) or document.page.prose_at(start).kind == "comment"
        ):
            return False
        if is_within(start, self._disabled_code):
            return False
        if self.in_example(start):
            return True
        prose = document.page.prose_at(start)
        # Code that was commented out documents nothing.
        if prose.kind == "doc" and is_private(document.path) and _is_code(prose.text):
            return False
        if prose.kind == "comment" and (
            STATEMENT.search(line) or is_test_directive(document, start) or _is_code(prose.text)
        ):
            return False
        return not why_not_current(prose.text, start - prose.start, end - prose.start)

    def in_quotation(self, start: int) -> bool:
        if self.in_example(start) or self.is_notebook:
            return False
        opening = max(start - CONTEXT_CHARACTERS, self._document.page.prose_at(start).start)
        return bool(QUOTATION.search(self._text, opening, start))

    def line_around(self, start: int, end: int) -> tuple[str, str]:
        before = self._text[max(start - CONTEXT_CHARACTERS, 0) : start].rpartition("\n")[2]
        return before, self._text[end : end + CONTEXT_CHARACTERS].partition("\n")[0]

    def in_example(self, offset: int) -> bool:
        if self.is_notebook and self._document.language not in WITHOUT_CODE:
            return True
        is_doctest = self.line_around(offset, offset)[0].lstrip().startswith((">>> ", "... "))
        return is_doctest or is_within(offset, self._blocks)

    @cached_property
    def _past_sections(self) -> tuple[Span, ...]:
        headings = self._document.page.headings
        return merged((h.start, h.end) for h in headings if PAST_SECTION.search(h.title))

    @cached_property
    def _disabled_code(self) -> tuple[Span, ...]:
        passages = self._document.passages if self._document.language == "python" else ()
        return merged((p.start, p.end) for p in passages if DISABLED_DEFINITION.match(p.text))

    @cached_property
    def _blocks(self) -> tuple[Span, ...]:
        return merged((block.start, block.end) for block in self._document.blocks)
