"""Compares names by their words."""

import functools
import re

from docwitness_rules.lazy_regex import lazy_regex

WORD = lazy_regex(r"[0-9]++[dD](?![a-z])|[A-Z]?[a-z]++|[A-Z]+(?![a-z])|[0-9]++")
NOT_ALPHANUMERIC = lazy_regex(r"[\W_]++")


def words_of(text: str) -> list[str]:
    """`maxPool2d` and `MAX_POOL_2D` both have `max`, `pool` and `2d`."""
    return [word.lower() for word in WORD.findall(text)]


@functools.lru_cache(maxsize=256)
def spelt_out(name: str) -> re.Pattern[str]:
    """Finds `max_pool` also as `MaxPool` and as "max pool"."""
    return re.compile(rf"(?i)(?<![\w.:-]){'[ _-]?'.join(words_of(name))}(?![\w-])")


def letters_of(name: str) -> str:
    return (name if name.isalnum() else NOT_ALPHANUMERIC.sub("", name)).lower()


def abbreviates(short: str, long: str) -> bool:
    """Whether it only leaves out letters, or has the words in another order."""
    rest = iter(letters_of(long))
    in_order = all(letter in rest for letter in letters_of(short))
    return in_order or set(words_of(short)) <= set(words_of(long))


def are_alike(one: str, other: str) -> bool:
    return abbreviates(one, other) or abbreviates(other, one)


def one_difference(one: str, other: str) -> tuple[str, str] | None:
    """The words of each, if two names differ in one word alone, and it is no abbreviation."""
    mine, theirs = words_of(one), words_of(other)
    if len(mine) != len(theirs):
        return None
    pairs = [pair for pair in zip(mine, theirs, strict=True) if pair[0] != pair[1]]
    return pairs[0] if len(pairs) == 1 and not are_alike(*pairs[0]) else None
