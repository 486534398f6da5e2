"""Writes types as the comment itself would."""

import re
from itertools import pairwise

from docwitness_rules.checks.dtype.claims.mentions import Run
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.vocabulary import Vocabulary, union

# Enough of a comment to see how it spells types.
STYLE_CHARACTERS = 2000
QUOTES = "`'\""
CONJUNCTION = lazy_regex(r"\b(?:or|and)\b")


def names_of(mask: int, style: str, vocabulary: Vocabulary) -> str:
    """The types, spelt like those in the text `style`."""
    return "/".join(
        name for _, name in vocabulary.spell(mask, re.findall(r"\w+", style[-STYLE_CHARACTERS:]))
    )


def rewrite(text: str, run: Run, keep: int, add: int, vocabulary: Vocabulary) -> str | None:
    """The list without the types outside `keep`, and with those of `add`."""
    words = [text[mention.start : mention.end] for mention in run]
    prefix = text[run[0].outer_start : run[0].start]
    items = [(m.mask, text[m.outer_start : m.end]) for m in run if m.mask & keep]
    for mask, name in vocabulary.spell(add & ~union(mask for mask, _ in items), words):
        later = (n for n, (other, _) in enumerate(items) if _lowest(other) > _lowest(mask))
        items.insert(next(later, len(items)), (mask, prefix + name))
    # In `float32/64`, a type cannot be put in or taken out by itself.
    if any(word.isdigit() for word in words):
        return None
    if not items or not any(mention.is_exact for mention in run):
        return None
    between, before_last = _separators(text, run, vocabulary)
    *head, last = [name for _, name in items]
    return between.join(head) + before_last + last if head else last


def _lowest(mask: int) -> int:
    return mask & -mask


def _separators(text: str, run: Run, vocabulary: Vocabulary) -> tuple[str, str]:
    """What goes between two types, and before the last. Both include the types' quotes."""
    gaps = [text[a.end : b.outer_start] for a, b in pairwise(run)]
    gaps = [re.sub(r"(?<![\s\\])[\s\\]*\n\s*", " ", gap) for gap in gaps]
    after = text[run[-1].end :]
    quote = after[: len(after) - len(after.lstrip(QUOTES))]
    if not gaps:
        is_terse = text[run[0].start : run[0].end].isupper() and not vocabulary.depths
        return (
            (f"{quote}/{quote}",) * 2 if is_terse else (f"{quote}, {quote}", f"{quote} or {quote}")
        )
    plain = next((gap for gap in gaps if not CONJUNCTION.search(gap)), None)
    quote = gaps[0][: len(gaps[0]) - len(gaps[0].lstrip(QUOTES))]
    return plain or f"{quote}, {quote}", gaps[-1]
