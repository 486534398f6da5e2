"""A rare word where a common one, one edit away, fits both neighbours: `make sue that`."""

import functools
import math
from collections import Counter
from collections.abc import Iterator

from docwitness_rules.checks.spelling import edits
from docwitness_rules.checks.spelling.hash_file import DATA
from docwitness_rules.checks.spelling.lexicon import (
    BREAK,
    CACHED_WORDS,
    SIZES,
    affinity,
    facts_of,
    frequency,
    pair_uses,
)
from docwitness_rules.checks.spelling.masks import is_prose
from docwitness_rules.checks.spelling.place import Word
from docwitness_rules.checks.spelling.usage import Usage
from docwitness_rules.checks.spelling.words import Words
from docwitness_rules.lazy_regex import lazy_regex

# In log odds: the rival must be some 500 times as likely, as most rare words are right.
MIN_LEAD = 6.2
RIVAL_IN_FILE_BONUS = 0.7
# The commonest words of English are likelier than technical writing suggests: `my`, `his`.
PLAIN_WORD_BONUS = 1.0
# A rarer pair may be an accident of the corpus; a word that a file repeats more often is meant.
MIN_USES, MAX_REPEATS = 5, 3
ENDING = lazy_regex(r"(?<=\w{3})(?:s|ed|ing)$")


@functools.cache
def rivals() -> dict[str, str]:
    """For a rare word, the far commoner ones that are one edit away, between commas."""
    with open(f"{DATA}/rivals.txt", encoding="ascii") as file:
        fields = file.read().split()
    return dict(zip(fields[::2], fields[1::2], strict=True))


def lookalikes(words: Words) -> Iterator[tuple[Word, str]]:
    """Each wrong word, and what it should be."""
    rivalled = words.where(filter(rivals().__contains__, words.watched))
    if not rivalled:
        return
    tokens, usage = words.tokens, Usage(words)
    repeats = Counter(map(tokens.__getitem__, rivalled))
    # A word that the file uses again and again is meant.
    rare = (i for i in rivalled if repeats[tokens[i]] <= MAX_REPEATS)
    for index, word in words.at(i for i in rare if _is_out_of_place(tokens[i - 1], tokens[i])):
        typed = tokens[index]
        before, after = word.previous.lower(), word.next.lower()
        if before == BREAK or (after == BREAK and not word.ends_a_clause()):
            continue
        lead, rival = _best_rival(before, typed, after)
        lead += RIVAL_IN_FILE_BONUS * (rival in words.distinct) - math.log(repeats[typed])
        if lead < MIN_LEAD or _is_meant(word, rival, usage):
            continue
        if word.stands_apart() and is_prose(word):
            yield word, rival


def _is_meant(word: Word, rival: str, usage: Usage) -> bool:
    """Whether it is a form of a name in the code: `culled` beside `cull_faces`."""
    stem = ENDING.sub("", word.text)
    return stem != word.text and not rival.startswith(stem) and usage.names(stem, word)


@functools.lru_cache(CACHED_WORDS)
def _is_out_of_place(before: str, typed: str) -> bool:
    before = before.lower()
    if not before.isalpha() or pair_uses(before, typed) >= MIN_USES:
        return False
    return any(pair_uses(before, rival) >= MIN_USES for rival in rivals()[typed].split(","))


def _best_rival(before: str, typed: str, after: str) -> tuple[float, str]:
    def likelihood(word: str) -> float:
        return math.log(frequency(word)) + affinity(before, word) + affinity(word, after)

    leads = [
        (likelihood(rival) - edits.cost(typed, rival, 1) - likelihood(typed), rival)
        for rival in rivals()[typed].split(",")
        if min(pair_uses(before, rival), pair_uses(rival, after)) >= MIN_USES
    ]
    lead, rival = max(leads, default=(0.0, typed))
    return lead - PLAIN_WORD_BONUS * (facts_of(typed).size == SIZES[0]), rival
