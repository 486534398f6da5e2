"""A cache for what is asked of nearly every token."""

from collections.abc import Callable
from typing import TypeVar

from docwitness_rules.checks.spelling.lexicon import CACHED_WORDS

T = TypeVar("T")


class _Memo(dict[str, T]):
    def __init__(self, function: Callable[[str], T], most: int) -> None:
        self._function, self._most = function, most

    def __missing__(self, token: str) -> T:
        if len(self) >= self._most:
            self.clear()
        value = self[token] = self._function(token)
        return value


def memoised(function: Callable[[str], T], most: int = 2 * CACHED_WORDS) -> Callable[[str], T]:
    """`lru_cache` takes twice as long to answer, as it keeps its entries in order."""
    return _Memo(function, most).__getitem__
