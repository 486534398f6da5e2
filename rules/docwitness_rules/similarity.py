"""How alike two names or numbers are, and which known name a wrong one may stand for."""

import re
from collections.abc import Collection

# Among more names than this, a close one is chance; and the search stays cheap.
MAX_CANDIDATES = 2000
# The start of a longer name tells enough, and comparing costs the square of the length.
MAX_CHARACTERS = 200
# Enough for "did you mean" in an error, where a wrong guess costs nothing.
HINT_SIMILARITY = 0.6


def similarity(one: str, other: str) -> float:
    """From 0 to 1: the share of their characters that they have in common, in order."""
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(one[:MAX_CHARACTERS], other[:MAX_CHARACTERS])


def one_edit_apart(one: str, other: str) -> bool:
    """One character was added, dropped or changed, or two neighbours were swapped."""
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other, score_cutoff=1) == 1


def is_rounded(written: str, number: object) -> bool:
    """As 0.33 is for 0.3333: it has two digits or more, and leaves out two or more."""
    short = re.fullmatch(r"-?\d{1,9}\.(\d{2,9})", written)
    if not short or not isinstance(number, float) or len(written.strip("-0.")) < 2:
        return False
    places = len(short[1])
    return round(number, places) == float(written) and round(number, places + 1) != number


def nearest(name: str, known: Collection[str], cutoff: float = 0.9) -> str | None:
    """The closest with at least this similarity. A name with another number in it is no typo."""
    if not 0 < len(known) <= MAX_CANDIDATES:
        return None
    from rapidfuzz import fuzz, process

    close = process.extract(name, known, scorer=fuzz.ratio, score_cutoff=100 * cutoff, limit=None)
    ranked = sorted((-score, other) for other, score, _ in close)[:3]
    return next((other for _, other in ranked if _digits(other) == _digits(name)), None)


def _digits(name: str) -> str:
    return re.sub(r"\D", "", name)
