"""The words that may have been meant.

Two words are near when dropping a letter or two from each leaves the same, or when they sound
alike. The lexicon lists each word that we suggest under all of these keys.
"""

import functools
import math
from typing import NamedTuple

from docwitness_rules.checks.spelling import edits
from docwitness_rules.checks.spelling.lexicon import (
    CACHED_WORDS,
    affinity,
    facts_of,
    frequency,
    hash_file,
    is_english,
    pair_uses,
    suggestible,
)
from docwitness_rules.checks.spelling.morphology import FUNCTION_WORDS, irregular_form
from docwitness_rules.lazy_regex import lazy_regex

# In a shorter word, that many edits lead to other words by chance.
LETTERS_FOR_TWO_EDITS, LETTERS_FOR_THREE_EDITS = 6, 10
# The runners-up only show how clear the first one's lead is.
MAX_KEPT = 4
# A dropped space costs about as much as a nearby key, and the pair must be a common one.
RUN_TOGETHER_COST, RUN_TOGETHER_USES = 5.0, 40
# Rare words are misspelt more often, use for use, so frequency is discounted.
FREQUENCY_WEIGHT = 0.8
# The two neighbours are not independent evidence, so their sum is discounted.
CONTEXT_WEIGHT = 0.7
SOUNDS = str.maketrans("czkq", "ssss", "aeiouyh")
BRITISH_ENDING = lazy_regex(r"is(?:e[drs]?|ers|ing|ations?)$")
REPEATED = lazy_regex(r"(.)(?=\1)")


class Correction(NamedTuple):
    # The log of how likely it is, before its neighbours are considered.
    likelihood: float
    word: str
    cost: float

    def fit(self, before: str, after: str) -> tuple[float, float]:
        words = self.word.split()
        return affinity(before, words[0]), affinity(words[-1], after)

    def likelihood_between(self, before: str, after: str) -> float:
        return self.likelihood + CONTEXT_WEIGHT * sum(self.fit(before, after))


def keys_of(word: str) -> set[str]:
    keys = {word, *_shortened(word, 1)}
    if len(word) > LETTERS_FOR_TWO_EDITS:
        keys.update(_shortened(word, 2))
        keys.add("~" + REPEATED.sub("", word[0] + word[1:].translate(SOUNDS)))
    return keys


def _shortened(word: str, letters: int) -> list[str]:
    return [word[:i] + word[i + letters :] for i in range(len(word) - letters + 1)]


@functools.lru_cache(CACHED_WORDS)
def corrections(typed: str) -> tuple[Correction, ...]:
    """The likeliest first."""
    most_edits = 1 + (len(typed) >= LETTERS_FOR_TWO_EDITS) + (len(typed) >= LETTERS_FOR_THREE_EDITS)
    found = _split_in_two(typed)
    for number in hash_file("near").gather(keys_of(typed)):
        listed = suggestible()[number]
        word = _spelt_like(typed, listed) if "iz" in listed else listed
        if 0 < (cost := edits.cost(typed, word, most_edits)) < math.inf:
            found.append(_correction(word, frequency(listed), cost))
    is_unseen = not (facts_of(typed).uses or facts_of(typed).in_names)
    for word in _undone_slips(typed) if is_unseen and len(typed) >= LETTERS_FOR_TWO_EDITS else ():
        if is_english(word) or is_english(word.removeprefix("un")):
            found.append(
                _correction(word, frequency(word), edits.cost(typed, word, most_edits + 1))
            )
    if irregular := irregular_form(typed):
        found.append(_correction(irregular, frequency(irregular), edits.DROPPED_DOUBLE))
    best_of_each = {correction.word: correction for correction in sorted(found)}
    return tuple(sorted(best_of_each.values(), reverse=True)[:MAX_KEPT])


def _undone_slips(typed: str) -> set[str]:
    """With two letters swapped back, or a consonant doubled.

    These slips are so common that they also lead to words too rare for the index.
    """
    inner = range(1, len(typed) - 2)
    words = {typed[:i] + typed[i + 1] + typed[i] + typed[i + 2 :] for i in inner}
    single = (
        i for i in inner if typed[i] in "lmnprst" and typed.count(typed[i], i - 1, i + 2) == 1
    )
    words.update(typed[: i + 1] + typed[i:] for i in single)
    return words - {typed}


def _spelt_like(typed: str, word: str) -> str:
    """`quantise` for someone who typed `quntise`."""
    if BRITISH_ENDING.search(typed):
        british = "is".join(word.rsplit("iz", 1))
        return british if british != typed and "size" not in word else word
    return word


def _correction(word: str, uses: float, cost: float) -> Correction:
    return Correction(FREQUENCY_WEIGHT * math.log(uses) - cost, word, cost)


def _split_in_two(typed: str) -> list[Correction]:
    """Two words that ran together. Without a function word they would be a compound."""
    halves = [(typed[:i], typed[i:]) for i in range(2, len(typed) - 1)]
    return [
        _correction(" ".join(pair), uses, RUN_TOGETHER_COST)
        for pair in halves
        if not FUNCTION_WORDS.isdisjoint(pair) and (uses := pair_uses(*pair)) >= RUN_TOGETHER_USES
    ]


def in_case_of(typed: str, word: str) -> str:
    if len(typed) > 1 and typed.isupper():
        return word.upper()
    return word[0].upper() + word[1:] if typed[0].isupper() else word
