"""A rare word where a common one, one slip away, fits both neighbours: `make sue that`."""

import functools
import math
from collections import Counter
from collections.abc import Iterator

from docwitness_rules.spelling.corrections import rivals
from docwitness_rules.spelling.lexicon import (
    BREAK,
    CACHED_WORDS,
    SIZES,
    affinity,
    entry,
    frequency,
    pair_uses,
)
from docwitness_rules.spelling.place import Word
from docwitness_rules.spelling.words import Words

# In log odds: how far the rival must lead.
LEAST_LEAD = 6.2
RIVAL_IN_FILE_BONUS = 0.7
# The commonest words of English are likelier than technical writing suggests: `my`, `his`.
PLAIN_WORD_BONUS = 1.0
LEAST_USES = 5


def lookalikes(words: Words) -> Iterator[tuple[Word, str]]:
    """Each wrong word, and what it should be."""
    tokens = words.tokens
    rivalled = list(words.where(filter(rivals, words.distinct)))
    repeats = Counter(tokens[index] for index in rivalled)
    for index, word in words.at(i for i in rivalled if _is_out_of_place(tokens[i - 1], tokens[i])):
        typed = tokens[index]
        before, after = word.previous.lower(), word.next.lower()
        if word.text != typed or before == BREAK or (after == BREAK and not word.ends_a_clause()):
            continue
        lead, rival = _best_rival(before, typed, after)
        # A word that the file uses again is probably meant.
        lead += RIVAL_IN_FILE_BONUS * (rival in words.distinct) - math.log(repeats[typed])
        if lead >= LEAST_LEAD and word.stands_apart() and word.is_prose():
            yield word, rival


@functools.lru_cache(CACHED_WORDS)
def _is_out_of_place(before: str, typed: str) -> bool:
    least = LEAST_USES * (1 + 20 * pair_uses(before, typed))
    return any(pair_uses(before, rival.word) >= least for rival in rivals(typed))


def _best_rival(before: str, typed: str, after: str) -> tuple[float, str]:
    own = math.log(frequency(typed)) + affinity(before, typed) + affinity(typed, after)
    own += PLAIN_WORD_BONUS * (entry(typed).size == SIZES[0])
    leads = [
        (
            math.log(frequency(rival.word)) + sum(rival.fit(before, after)) - rival.cost - own,
            rival.word,
        )
        for rival in rivals(typed)
        if min(pair_uses(before, rival.word), pair_uses(rival.word, after)) >= LEAST_USES
    ]
    return max(leads, default=(0.0, typed))
