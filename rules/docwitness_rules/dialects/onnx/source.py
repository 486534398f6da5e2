"""C++ with its comments and strings masked, to follow calls and find what a name holds."""

import re
from bisect import bisect_left
from functools import cached_property, lru_cache

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.cpp_strings import PLAIN_STRING
from docwitness_rules.text.parts import blank

Span = tuple[int, int]
_RAW = r'R"(?P<delimiter>[^()\s\\"]{0,16})\((?P<raw>(?s:.*?))(?:\)(?P=delimiter)"|\Z)'
_SKIPPED = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|'(?:[^'\\\n]|\\.)'|#[ \t]*+define(?>\\\n|[^\n])*+"
MASKED = lazy_regex(f"{_RAW}|{PLAIN_STRING}|{_SKIPPED}")
BRACKET = lazy_regex(r"[(){}\[\]]")
SEPARATOR = lazy_regex(r"[,(\[{]")
ASSIGNS = lazy_regex(r"=(?!=)")
VALUE = lazy_regex(r"[^;{}]*+")
BEFORE_A_BODY = lazy_regex(r"\)\s*+\{")
# These two match the reversed text. To look back from a mark is far quicker than to try each word.
FUNCTION_NAME = lazy_regex(r"\s*+(\w++)")
VARIABLE_NAME = lazy_regex(r"\+?(?:\s*+\]\[)?\s*+(\w++)")
# A file is read for its schemas and for its docs. ONNX has half as many.
RECENT_FILES = 64


class Code:
    def __init__(self, source: str) -> None:
        self.source = source
        self._literals: list[Span] = []
        self.text = MASKED.sub(self._mask, self.source)
        self._reversed = self.text[::-1]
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
        spans = self._literals
        return spans[bisect_left(spans, (span[0], 0)) : bisect_left(spans, (span[1], 0))]

    def string(self, span: Span) -> str:
        return "".join(self.source[start:end] for start, end in self.literals(span))

    @cached_property
    def functions(self) -> dict[str, Span]:
        bodies = {match.start(): match.end() for match in BEFORE_A_BODY.finditer(self.text)}
        found = {}
        for opener, closer in sorted(pair for pair in self._closers.items() if pair[1] in bodies):
            if name := self._name_before(opener, FUNCTION_NAME):
                body = bodies[closer]
                found[name] = body, self._closers.get(body - 1, body)
        return found

    @cached_property
    def assignments(self) -> dict[str, list[Span]]:
        found: dict[str, list[Span]] = {}
        done = 0
        for sign in ASSIGNS.finditer(self.text):
            name = sign.start() >= done and self._name_before(sign.start(), VARIABLE_NAME)
            if name and (value := VALUE.match(self.text, sign.end())):
                found.setdefault(name, []).append(value.span())
                done = value.end()
        return found

    def _name_before(self, position: int, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._reversed, len(self.text) - position)
        return match[1][::-1] if match else ""

    def assigned(self, name: str, scope: Span) -> list[Span]:
        """The values that a variable gets in the scope, or else the last one before it."""
        values = self.assignments.get(name, [])
        first, last = (bisect_left(values, (offset, 0)) for offset in scope)
        return values[first:last] or values[max(first - 1, 0) : first]


read_code = lru_cache(RECENT_FILES)(Code)
