"""A section's banner repeats that of another section, and names what only that one defines.

A banner is a comment of a title and ruled lines. The title is one name such as `AddOp`, or has a
word that the names of the other section's definitions share.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from docwitness_rules.checks.copy.siblings import MAX_COPIES, VAGUE
from docwitness_rules.code.name_words import letters_of, words_of
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Place, Verdict

SECTION = "\n\n//===-----===//\n// {}\n//===-----===//\n\nvoid {}::verify();"
FIRST = SECTION.format("AddOp", "AddOp")
RULE = Rule(
    "copy/section",
    "note",
    __doc__,
    (
        Example({"Ops.cpp": FIRST + SECTION.format("AddOp", "SubOp")}, (("AddOp", "SubOp"),)),
        Example({"Ops.cpp": FIRST + SECTION.format("SubOp", "SubOp")}),
    ),
)
_RULED = r"(?://|#) ?[-=#/*~]{8,}+[ \t]*+\n"
_TITLE = r"(?://++|#++) *+(\w(?>[ \t]*+\S++)*+)[ \t]*+\n"
BANNER = lazy_regex(rf"\n[ \t]*+\n(?:{_RULED})?{_TITLE}(?>(?!{_RULED})//[^\n]*+\n){{0,9}}+{_RULED}")
CLASS_NAME = lazy_regex(r"\b(?>[A-Z]++[a-z0-9]*+){2,}+\b")
# One name may have a word by chance.
MIN_NAMES = 2


class Section(NamedTuple):
    title: re.Match[str]
    end: int


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if document.fragment:
        return
    banners = list(BANNER.finditer(document.text))
    ends = [banner.start() for banner in banners[1:]] + [len(document.text)]
    by_title: dict[str, list[Section]] = {}
    for banner, end in zip(banners, ends, strict=False):
        by_title.setdefault(banner[1], []).append(Section(banner, end))
    for title, sections in by_title.items():
        compare = _by_class if CLASS_NAME.fullmatch(title) else _by_word
        for own, other in permutations(sections if len(sections) <= MAX_COPIES else (), 2):
            if (fixes := compare(title, own, other, document)) is not None:
                witness = Place(document.path, document.line_of(other.title.start(1)))
                message = f'"{title}" has a section of its own, and this one defines other things'
                fix = fixes.pop() if len(fixes) == 1 else None
                yield Contradicted(RULE.id, *own.title.span(1), message, fix, witness=witness)


def _by_class(title: str, own: Section, other: Section, document: Document) -> set[str] | None:
    """The titles that would fit, if this one fits the other section alone."""
    mine, theirs = (document.text[section.title.end() : section.end] for section in (own, other))
    if letters_of(title) in letters_of(mine) or letters_of(title) not in letters_of(theirs):
        return None
    # Of the same kind: `SubOp` for `AddOp`.
    return {n for n in CLASS_NAME.findall(mine) if words_of(n)[-1] == words_of(title)[-1]} or None


def _by_word(title: str, own: Section, other: Section, document: Document) -> set[str] | None:
    mine, theirs = (_defined(section, document) for section in (own, other))
    words = {word for word in words_of(title) if not VAGUE.fullmatch(word)}
    if min(len(mine), len(theirs)) < MIN_NAMES or any(w[:4] in n for w in words for n in mine):
        return None
    is_theirs = any(sum(word in name for name in theirs) > len(theirs) / 2 for word in words)
    return set() if is_theirs else None


def _defined(section: Section, document: Document) -> list[str]:
    symbols, span = document.outline.symbols, (section.title.end(), section.end)
    first, last = (bisect_left(symbols, offset, key=lambda symbol: symbol.start) for offset in span)
    return [
        letters_of("".join((*symbol.scope, symbol.name)))
        for symbol in symbols[first:last]
        if symbol.kind in ("function", "class")
    ]
