"""How a file itself uses a word: what its code names is spelt as its author meant."""

from bisect import bisect_right
from functools import cached_property

from docwitness_rules.spelling.words import Words

# A file is searched in blocks of this size, so that a huge one costs no more than its words.
BLOCK = 30_000
MOST_HITS = 40


class Usage:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._text = words.document.text
        self.size = min(len(self._text), BLOCK)
        self._known: dict[tuple[str, int], tuple[int, int]] = {}

    @cached_property
    def _lower(self) -> bytes:
        return self._text.encode("ascii", "replace").lower()

    @cached_property
    def _starts(self) -> list[int]:
        return [passage.start for passage in self._words.passages]

    def mentions(self, word: str, near: int) -> int:
        return self._lower.count(word.encode(), *_window(near))

    def of(self, word: str, near: int) -> tuple[int, int]:
        """How often it stands as a plain word, and how often as a name or part of one."""
        key = word, near // BLOCK
        if key not in self._known:
            starts = self._hits(word.encode(), *_window(near))
            spans = [(s, s + len(word)) for s in starts if self._is_whole(s, s + len(word))]
            plain = sum(self._is_plain(*span) for span in spans)
            self._known[key] = plain, len(spans) - plain
        return self._known[key]

    def _hits(self, word: bytes, start: int, end: int) -> list[int]:
        found: list[int] = []
        while len(found) < MOST_HITS and (start := self._lower.find(word, start, end)) >= 0:
            found.append(start)
            start += len(word)
        return found

    def _is_whole(self, start: int, end: int) -> bool:
        """Whether it is a word, or a whole part of a name in camel case."""
        before, first, after = (
            self._text[start - 1 : start],
            self._text[start],
            self._text[end : end + 1],
        )
        return (not before.isalpha() or first.isupper()) and not after.islower()

    def _is_plain(self, start: int, end: int) -> bool:
        before, after = self._text[max(start - 2, 0) : start], self._text[end : end + 2]
        if any(c.isalnum() or c in "_`" for c in before[-1:] + after[:1]):
            return False
        number = bisect_right(self._starts, start) - 1
        if number >= 0 and start < self._words.passages[number].end:
            return True
        # The messages in a file's strings repeat the typos of its comments.
        return before[:1].isalpha() and before[1:] + after[:1] == "  " and after[1:].isalpha()


def _window(near: int) -> tuple[int, int]:
    block = near // BLOCK
    return max(block - 1, 0) * BLOCK, (block + 2) * BLOCK
