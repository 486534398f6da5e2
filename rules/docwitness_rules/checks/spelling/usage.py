"""How a file itself uses a word: what its code names is spelt as its author meant."""

from bisect import bisect_right
from collections import Counter
from functools import cached_property
from typing import Literal

from docwitness_rules.checks.spelling.place import Word
from docwitness_rules.checks.spelling.words import Words
from docwitness_rules.lazy_regex import lazy_regex

Role = Literal["word", "identifier", "part of a name"]

# A file is searched in blocks of this size, so that a huge one costs no more than its words.
BLOCK = 30_000
# The features take the log of these counts, so more would change little.
MAX_HITS = 40
JOINS_A_NAME = lazy_regex(r"[\w`]")
# Code that passes, assigns or indexes a name, as the text of a string would not.
USED_AS_A_NAME = lazy_regex(r"\(.|.[(\[;]|. =")


class Usage:
    def __init__(self, words: Words) -> None:
        self._passages = words.passages
        self._text = words.document.text
        self.size = min(len(self._text), BLOCK)
        self._roles: dict[tuple[str, int], Counter[Role]] = {}

    @cached_property
    def _lower(self) -> bytes:
        return self._text.encode("ascii", "replace").lower()

    @cached_property
    def _starts(self) -> list[int]:
        return [passage.start for passage in self._passages]

    def mentions(self, text: str, near: Word) -> int:
        return self._lower.count(text.encode(), *_window(near))

    def names(self, stem: str, near: Word) -> bool:
        """Whether the code near this place has a name with this part."""
        roles = self._roles_of(stem, near)
        return roles.total() > roles["word"]

    def roles(self, word: Word) -> Counter[Role]:
        """What the word is, each time that it stands near this place."""
        return self._roles_of(word.text.lower(), word)

    def _roles_of(self, typed: str, near: Word) -> Counter[Role]:
        start, end = _window(near)
        if (typed, end) not in self._roles:
            roles: list[Role] = []
            for _ in range(MAX_HITS):
                if (found := self._lower.find(typed.encode(), start, end)) < 0:
                    break
                start = found + len(typed)
                roles += self._role(found, start)
            self._roles[typed, end] = Counter(roles)
        return self._roles[typed, end]

    def _role(self, start: int, end: int) -> list[Role]:
        """Nothing for letters that only happen to lie inside a longer word."""
        before, after = self._text[max(start - 2, 0) : start], self._text[end : end + 2]
        if after[:1].islower() or (before[-1:].isalpha() and not self._text[start].isupper()):
            return []
        if JOINS_A_NAME.search(before[-1:] + after[:1]):
            return ["part of a name"]
        number = bisect_right(self._starts, start) - 1
        if number >= 0 and start < self._passages[number].end:
            return ["word"]
        if USED_AS_A_NAME.match((before[-1:] or " ") + after):
            return ["identifier"]
        # The messages in a file's strings repeat the typos of its comments.
        between_words = before[1:] + after[:1] == "  " and (before[:1] + after[1:]).isalpha()
        return ["word" if between_words else "part of a name"]


def _window(word: Word) -> tuple[int, int]:
    block = word.span[0] // BLOCK
    return max(block - 1, 0) * BLOCK, (block + 2) * BLOCK
