"""Tells by its grammar, as spaCy reads it, whether a sentence says something of its subject.

spaCy takes long to load. So cheap patterns find a sentence, and it is read here only if a finding
rests on it.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from docwitness_rules.lazy_regex import lazy_regex

if TYPE_CHECKING:
    from spacy.matcher import Matcher
    from spacy.tokens import Doc

MARKUP = lazy_regex(r"[@\\][pac]\b|:\w++:(?=`)|[`*]")
Token = dict[str, Any]
# The wordings that count, each a sequence of tokens as spaCy's matcher takes them.
Grammar = Callable[[], Sequence[list[Token]]]
SUBJECT: Token = {"TAG": "SUBJECT"}
CLAIM: Token = {"ORTH": "CLAIM"}


def word(words: str) -> Token:
    """One of these words."""
    return {"LOWER": {"IN": words.split()}}


def any_of(words: str) -> Token:
    """Any number of these words."""
    return word(words) | {"OP": "*"}


def without_markup(sentence: str) -> str:
    """Offsets stay as they are."""
    return MARKUP.sub(lambda match: " " * len(match[0]), sentence)


def fits(grammar: Grammar, sentence: str, subject: str, claim: tuple[int, int]) -> bool:
    """`claim` is the span of what is said, which counts as one word."""
    tokenizer, matcher = _reader(grammar)
    text = without_markup(f"{sentence[: claim[0]]} CLAIM {sentence[claim[1] :]}")
    # spaCy refuses what stands for a byte that was not UTF-8.
    tokens = tokenizer(" ".join(text.encode(errors="replace").decode().split()))
    for token in tokens:
        token.tag_ = "SUBJECT" if token.text == subject else "WORD"
    return bool(matcher(tokens))


@functools.cache
def _reader(grammar: Grammar) -> tuple[Callable[[str], Doc], Matcher]:
    from spacy.lang.en import English
    from spacy.matcher import Matcher

    language = English()
    matcher = Matcher(language.vocab)
    matcher.add("claim", list(grammar()))
    return language.tokenizer, matcher
