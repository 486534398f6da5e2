"""Finds the words that no list has, that stand in prose, and that are near a word which one has."""

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from docwitness_rules.checks.spelling.corrections import Correction, corrections
from docwitness_rules.checks.spelling.lexicon import CACHED_WORDS, accepted, facts_of, is_english
from docwitness_rules.checks.spelling.masks import is_a_name, looks_like_prose
from docwitness_rules.checks.spelling.morphology import is_british, lacks_apostrophe
from docwitness_rules.checks.spelling.place import Word
from docwitness_rules.checks.spelling.words import Words
from docwitness_rules.lazy_regex import lazy_regex

# A short word in capitals is an acronym, and one in mixed case a name.
SHAPE = lazy_regex(r"([A-Za-z][a-z]{2,23}(?:'n?t)?|[A-Z]{7,24})(?:'s)?")
BROKEN_BEFORE = lazy_regex(r"\b([A-Za-z]++)- *+\n[ \t]*+\Z")
BROKEN_AFTER = lazy_regex(r"- *+\n[ \t]*+([a-z]++)")
# What this many packages use in identifiers is an abbreviation, not a typo.
COMMON_NAME_PACKAGES = 8


class Suspect(NamedTuple):
    word: Word
    # The likeliest first, given the words beside it.
    corrections: list[Correction]


def suspects(words: Words, is_doubtful: Callable[[str], object]) -> Iterator[Suspect]:
    """`is_doubtful` judges a token without its context, and passes only unknown words.

    The caller drops those that are marked up.
    """
    for index, token in words.at(words.where(filter(is_doubtful, words.unlisted))):
        if looks_like_prose(token) and not is_a_name(token) and not _is_hyphenated(token):
            typed = unknown_word_in(words.tokens[index])
            word = token.other(token.start, token.start + len(typed))
            beside = word.previous.lower(), word.next.lower()
            yield Suspect(
                word, sorted(corrections(typed), key=lambda c: -c.likelihood_between(*beside))
            )


def _is_hyphenated(word: Word) -> bool:
    """Whether it is half of a word that is broken at the end of a line."""
    head, tail = BROKEN_BEFORE.search(word.before), BROKEN_AFTER.match(word.after)
    whole = (head[1] if head else "") + word.text + (tail[1] if tail else "")
    return whole != word.text and is_english(whole.lower())


def unknown_word_in(token: str) -> str:
    """In lower case and without a possessive; empty if the token is no such word."""
    match = SHAPE.fullmatch(token)
    return _if_unknown(match[1].lower()) if match else ""


@functools.lru_cache(CACHED_WORDS)
def _if_unknown(word: str) -> str:
    if word in accepted() or is_english(word) or is_british(word):
        return ""
    return word if lacks_apostrophe(word) or facts_of(word).in_names < COMMON_NAME_PACKAGES else ""
