"""Decides which of two definitions a text that both have was written for."""

import functools
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from docwitness_rules.checks.copy.names import WORD, one_difference, words_of
from docwitness_rules.code.symbols import Symbol
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.similarity import one_edit_apart
from docwitness_rules.text.parts import Prose
from docwitness_rules.verdicts import Contradicted, Place

# A text that more definitions have is shared on purpose.
MAX_COPIES = 6
MIN_WORDS = 3
# Other pairs may be synonyms, as `print` and `dump` are, or both be true of one function.
OPPOSITES = frozenset(
    frozenset(pair.split("/"))
    for pair in """
    get/set get/register read/write load/save load/store open/close push/pop start/stop begin/end
    start/end add/remove insert/remove insert/erase enable/disable encode/decode retain/release
    acquire/release create/destroy send/receive send/recv import/export parse/print upload/download
    increment/decrement add/subtract add/sub multiply/divide gather/scatter min/max minimum/maximum
    first/last left/right forward/backward floor/ceil row/column input/output width/height
    real/imag host/device cpu/gpu static/dynamic lower/upper signed/unsigned zeros/ones max/avg
    with/without
    """.split()
)
VERB = lazy_regex(
    r"get|set|is|has|find|contains|check|make|create|build|add|update|run|do|free|init|compute|try"
)
# Prose has these words for other reasons, and a name that has one stands for its siblings too.
VAGUE = lazy_regex(
    r"\d++|an?|the|to|from|of|in|on|at|as|by|for|with|if|is|it|this|no|not|new|one|all|and|or"
    r"|common|base|default|generic|impl|simple|basic|helper|operator|internal|tests?"
)
SUMMARY = lazy_regex(
    r"\s*+(?:[@\\]brief\s)?((?!\w++:\n)(?>[^.\n]++|\.(?!\s)|\n(?![ \t]*+[\n@\\:]))*+)"
)
# Room for a long list of parameters.
HEAD_CHARACTERS = 3000
# Up to the parameters, the bases or the body.
HEAD = lazy_regex(r"\W*+(?:template\s*+<[^{;]{0,2000}?>\s*\n)?((?>[^({;:]++|::){0,9}+)")
NAME = lazy_regex(r"\b\w{1,100}+\b")


class Copy(NamedTuple):
    """A text, and the definition that it belongs to."""

    start: int
    text: str
    owner: Symbol


def summary_of(doc: Prose) -> re.Match[str] | None:
    """Its first sentence or paragraph is the first group, unless that is a section."""
    return SUMMARY.match(doc.text)


def name_near(doc: Prose, document: Document) -> str:
    """A quick guess at the name of its owner, to tell whether the file is worth parsing."""
    text, start = document.text, doc.end
    if document.language == "python":
        first = max(doc.start - HEAD_CHARACTERS, 0)
        start = max(text.rfind("def ", first, doc.start), text.rfind("class ", first, doc.start), 0)
    head = HEAD.match(text, start)
    names = re.findall(r"\w++", head[1].removesuffix("final ")) if head else ()
    return names[-1] if names else ""


def not_adapted(copies: Sequence[Copy], document: Document) -> Iterator[tuple[Copy, Copy, slice]]:
    """Each copy that fits a sibling alone, that sibling, and the word of the text that shows it."""
    done = set()
    for own, sibling in permutations(copies, 2):
        if own.start not in done and (word := _siblings_word(own, sibling, document)):
            done.add(own.start)
            yield own, sibling, slice(*word.span())


def finding(
    rule: str, what: str, own: Copy, sibling: Copy, word: slice, document: Document
) -> Contradicted:
    mine, theirs = names_of(own.owner, sibling.owner)
    message = f'{mine} has the {what} of {theirs}, which says "{own.text[word]}"'
    witness = Place(document.path, document.line_of(sibling.start))
    start, end = own.start + word.start, own.start + word.stop
    return Contradicted(rule, start, end, message, None, mine, witness)


def code_of(symbol: Symbol, document: Document) -> str:
    """Its head and its body, without their comments."""
    code = code_between(symbol.head[0], (symbol.body or symbol.head)[1], document)
    return " ".join((*symbol.scope, *symbol.bases, code))


def code_between(done: int, end: int, document: Document) -> str:
    passages, parts = document.passages, []
    for index in range(bisect_left(passages, done, key=lambda p: p.start), len(passages)):
        if passages[index].start >= end:
            break
        parts.append(document.text[done : passages[index].start])
        done = passages[index].end
    return " ".join((*parts, document.text[done:end]))


def names_of(own: Symbol, sibling: Symbol) -> tuple[str, str]:
    """Methods of one name are told apart by their classes."""
    if own.name == sibling.name and own.scope and sibling.scope:
        return own.scope[-1], sibling.scope[-1]
    return own.name, sibling.name


def _siblings_word(own: Copy, sibling: Copy, document: Document) -> re.Match[str] | None:
    mine, theirs = names_of(own.owner, sibling.owner)
    pair = one_difference(mine, theirs)
    if not pair or own.owner.kind != sibling.owner.kind or any(map(VAGUE.fullmatch, pair)):
        return None
    my_word, their_word = pair
    words = [word for word in WORD.finditer(own.text) if word[0].lower() == their_word]
    said = words_of(own.text)
    # Four letters are enough of a stem for `inverse` to be found in `inverts`.
    if not words or any(word.startswith(my_word[:4]) for word in said):
        return None
    leads_name = own.owner.kind == "function" and words_of(own.owner.name)[:1] == [my_word]
    is_verb = leads_name and (said[0] == their_word or any(map(VERB.fullmatch, pair)))
    if is_verb and frozenset(pair) not in OPPOSITES:
        return None
    if their_word in words_of(code_of(own.owner, document)):
        return None
    names_function = own.owner.kind == "function" and mine == own.owner.name
    return None if names_function and not _are_alternatives(pair, document) else words[0]


def _are_alternatives(pair: tuple[str, str], document: Document) -> bool:
    """Whether one word excludes the other, as it does if they tell more names of the file apart."""
    if frozenset(pair) in OPPOSITES or one_edit_apart(*pair):
        return True
    mine, theirs = (_contexts(document.text).get(word, set()) for word in pair)
    return len(mine & theirs) > 1


@functools.lru_cache(maxsize=1)
def _contexts(text: str) -> dict[str, set[str]]:
    """For each word, the longer names that have it, with a gap in its place."""
    contexts: dict[str, set[str]] = {}
    for words in map(words_of, set(NAME.findall(text))):
        for index, word in enumerate(words if len(words) > 1 else ()):
            contexts.setdefault(word, set()).add(
                " ".join((*words[:index], "*", *words[index + 1 :]))
            )
    return contexts
