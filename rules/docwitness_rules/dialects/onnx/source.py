"""C++ with its comments and strings masked, to follow calls and find what a name holds."""

import re
from bisect import bisect_left
from functools import cached_property

from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.cpp_strings import PLAIN_STRING
from docwitness_rules.text.parts import blank

Span = tuple[int, int]
_RAW = r'R"(?P<delimiter>[^()\s\\"]{0,16})\((?P<raw>(?s:.*?))(?:\)(?P=delimiter)"|\Z)'
_SKIPPED = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|'(?:[^'\\\n]|\\.)'|#[ \t]*+define(?>\\\n|[^\n])*+"
MASKED = lazy_regex(f"{_RAW}|{PLAIN_STRING}|{_SKIPPED}")
BRACKET = lazy_regex(r"[(){}\[\]]")
SEPARATOR = lazy_regex(r"[,(\[{]")
_ASSIGNS = r"\s*+(?:\[\]\s*+)?\+?=(?!=)"
# Stepping over whole words is several times faster than trying each character.
NEXT_ASSIGNMENT = lazy_regex(rf"(?>\W++|\w++(?!{_ASSIGNS}))*+(?:(\w++){_ASSIGNS}([^;{{}}]*+)|\Z)")
BEFORE_A_BODY = lazy_regex(r"\)\s*+\{")
LAST_WORD = lazy_regex(r"\b(\w++)\s*+\Z")
# Room for a function's name, and the white space before its bracket.
MAX_NAME_CHARACTERS = 200


class Code:
    def __init__(self, document: Document) -> None:
        self.source = document.text
        self._literals: list[Span] = []
        self.text = MASKED.sub(self._mask, self.source)
        self._closers: dict[int, int] = {}
        opened = []
        for match in BRACKET.finditer(self.text):
            if match[0] in "([{":
                opened.append(match.start())
            elif opened:
                self._closers[opened.pop()] = match.start()

    def _mask(self, match: re.Match[str]) -> str:
        if match["raw"] is None and match["plain"] is None:
            return blank(match[0])
        self._literals.append(match.span("plain" if match["raw"] is None else "raw"))
        return '"' * len(match[0])

    def arguments(self, position: int) -> tuple[list[Span], int]:
        """Of the call whose bracket comes next, and where that call ends."""
        opener = self.text.index("(", position)
        closer = self._closers.get(opener, opener + 1)
        spans, start, position = [], opener + 1, opener + 1
        while match := SEPARATOR.search(self.text, position, closer):
            position = self._closers.get(match.start(), match.end())
            if match[0] == ",":
                spans.append((start, match.start()))
                start = position
        return [*spans, (start, closer)], closer + 1

    def written(self, span: Span) -> str:
        """The source between the first and the last token."""
        masked = self.text[slice(*span)]
        start = span[0] + len(masked) - len(masked.lstrip())
        return self.source[start : start + len(masked.strip())]

    def literals(self, span: Span) -> list[Span]:
        """The contents of the strings in it."""
        first, last = (bisect_left(self._literals, (offset, 0)) for offset in span)
        return self._literals[first:last]

    def string(self, span: Span) -> str:
        return "".join(self.source[start:end] for start, end in self.literals(span))

    def function_body(self, name: str) -> Span | None:
        return self.functions.get(name)

    @cached_property
    def functions(self) -> dict[str, Span]:
        bodies = {match.start(): match.end() for match in BEFORE_A_BODY.finditer(self.text)}
        found = {}
        for opener, closer in sorted(pair for pair in self._closers.items() if pair[1] in bodies):
            if name := LAST_WORD.search(self.text, max(opener - MAX_NAME_CHARACTERS, 0), opener):
                body = bodies[closer]
                found[name[1]] = body, self._closers.get(body - 1, body)
        return found

    @cached_property
    def assignments(self) -> dict[str, list[Span]]:
        found: dict[str, list[Span]] = {}
        for match in NEXT_ASSIGNMENT.finditer(self.text):
            if match[1]:
                found.setdefault(match[1], []).append(match.span(2))
        return found

    def assigned(self, name: str, scope: Span) -> list[Span]:
        """The values that a variable gets in the scope, or else the last one before it."""
        values = self.assignments.get(name, [])
        first, last = (bisect_left(values, (offset, 0)) for offset in scope)
        return values[first:last] or values[max(first - 1, 0) : first]
