"""Looks for many patterns in one pass. Searching for each in turn takes up to ten times as long."""

import re
from collections.abc import Iterable, Iterator

import re2


class Searcher:
    """The patterns are literal, or else in RE2's syntax."""

    def __init__(self, patterns: Iterable[bytes], *, literal: bool = True) -> None:
        self._patterns = sorted(set(patterns))
        options = re2.Options()
        options.encoding, options.literal = re2.Options.Encoding.LATIN1, literal
        self._automaton = re2.Set.SearchSet(options)
        for pattern in self._patterns:
            self._automaton.Add(pattern)
        self._automaton.Compile()

    def found_in(self, data: bytes) -> frozenset[bytes]:
        return frozenset(map(self._patterns.__getitem__, self._automaton.Match(data) or ()))


def on_lines_with(
    clue: re.Pattern[str], pattern: re.Pattern[str], text: str
) -> Iterator[re.Match[str]]:
    """The matches of a slow pattern, each of which lies within a line and contains the clue."""
    end = 0
    while found := clue.search(text, end):
        start = text.rfind("\n", 0, found.start()) + 1
        end = text.find("\n", found.start()) + 1 or len(text)
        yield from pattern.finditer(text, start, end)
