"""Finds the words that no list has, that stand in prose, and that are near a word which one has."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.spelling.corrections import Correction, corrections
from docwitness_rules.spelling.lexicon import CACHED_WORDS, entry, is_english
from docwitness_rules.spelling.morphology import is_british
from docwitness_rules.spelling.place import Word
from docwitness_rules.spelling.words import Words

SHAPE = re.compile(r"([a-z]{3,24})(?:'s)?")
# Shorter words in capitals are acronyms.
SHORTEST_IN_CAPITALS = 7


class Suspect(NamedTuple):
    word: Word
    # The likeliest first, given the words beside it.
    corrections: list[Correction]


def suspects(words: Words) -> Iterator[Suspect]:
    for _, token in words.at(words.where(filter(is_unknown, words.distinct))):
        word = (
            Word(token.passage, token.start, token.end - 2)
            if token.text[-2] in "'\u2019"
            else token
        )
        if _has_case_of_a_word(word.text) and token.stands_free():
            found = corrections(word.text.lower())
            if found and token.is_prose():
                beside = word.previous.lower(), word.next.lower()
                yield Suspect(word, sorted(found, key=lambda c: -c.likelihood_between(*beside)))


@functools.lru_cache(2 * CACHED_WORDS)
def is_unknown(token: str) -> bool:
    if not (match := SHAPE.fullmatch(token)):
        return False
    word = match[1]
    return not (is_english(word) or entry(word).uses > 200 or is_british(word))


def _has_case_of_a_word(text: str) -> bool:
    if text.islower():
        return True
    if text.isupper():
        return len(text) >= SHORTEST_IN_CAPITALS
    return text.istitle() and not entry(text.lower()).proper
