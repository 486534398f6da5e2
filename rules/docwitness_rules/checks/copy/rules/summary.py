"""A summary is that of a sibling, and names the sibling where the two names differ.

`min_pool` and `max_pool` both say "Takes the max of each window". The word that sets the sibling
apart is nowhere in this definition's code, and its own word is nowhere in its summary. Two
summaries that were swapped are reported too.
"""

import re
from collections.abc import Iterator

from docwitness_rules.checks.copy.siblings import (
    MAX_COPIES,
    MIN_WORDS,
    OPPOSITES,
    SUMMARY,
    VAGUE,
    VERB,
    Copy,
    declared_by,
    finding,
    head_near,
    name_near,
    names_of,
    not_adapted,
    owners_of,
    says,
    summary_of,
    top_names,
)
from docwitness_rules.code.name_words import words_of
from docwitness_rules.code.symbols import Symbol
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.parts import Prose
from docwitness_rules.verdicts import Verdict

SOURCE = (
    "/// Takes the max of each window.\nvoid max_pool(Image image);\n\n"
    "/// Takes the {} of each window.\nvoid min_pool(Image image);\n"
)
RULE = Rule(
    "copy/summary",
    "warning",
    __doc__,
    (
        Example({"pool.h": SOURCE.format("max")}, (("max", None),)),
        Example({"pool.h": SOURCE.format("min")}),
    ),
)
# As in "Returns the max".
OPENING_WORDS = 3
BODY_INDENT = " " * 5
Summaries = dict[str, list[tuple[Prose, re.Match[str]]]]
OPPOSED = frozenset[str]().union(*OPPOSITES)
OPPOSITE = {
    word: sorted(other for pair in OPPOSITES if word in pair for other in pair - {word})
    for word in OPPOSED
}


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    by_text: Summaries = {}
    for passage in document.passages:
        summary = summary_of(passage) if _may_document(passage, document) else None
        if summary and len(words := summary[1].split()) >= MIN_WORDS:
            by_text.setdefault(" ".join(words), []).append((passage, summary))
    groups = [
        group
        for text, group in by_text.items()
        if 1 < len(group) <= MAX_COPIES and _may_name_one(text, [doc for doc, _ in group], document)
    ]
    owners = owners_of((doc for group in groups for doc, _ in group), document) if groups else {}
    for group in groups:
        for found in not_adapted(_copies(group, owners), document):
            if _is_plain_to_see(*found[:2]):
                yield finding(RULE.id, "summary", *found, document)
    if len(by_text) > 1:
        yield from _swapped(by_text, document)


def _may_document(passage: Prose, document: Document) -> bool:
    """A plain comment that is indented far stands in a body, as most do."""
    if passage.kind != "comment":
        return passage.kind == "doc"
    return not document.text.endswith(BODY_INDENT, 0, passage.start)


def _may_name_one(text: str, docs: list[Prose], document: Document) -> bool:
    """Whether it has a word that only some of their heads have, or spells out a class."""
    if len(texts := {head_near(doc, document) for doc in docs}) > 1:
        heads, said = [{*words_of(head)} for head in texts], words_of(text)
        differing = tuple(set.union(*heads) - set.intersection(*heads))
        return any(
            says(word, other) for word in said if word.startswith(differing) for other in differing
        )
    return docs[0].kind == "doc" and _spells_class(text, document)


def _spells_class(text: str, document: Document) -> bool:
    return any(name in text.lower() for name in document.derived(_spelt_classes))


def _spelt_classes(document: Document) -> list[str]:
    return [
        " ".join(words) for words in map(words_of, document.derived(top_names)) if len(words) > 1
    ]


def _swapped(summaries: Summaries, document: Document) -> Iterator[Verdict]:
    """Two names differ in a pair of opposites, and each summary has the other's word alone."""
    saying = _saying_opposites(summaries, document)
    pairs = [pair for pair, group in saying.items() if group and saying.get(pair[::-1])]
    owners = declared_by((doc for pair in pairs for doc, _ in saying[pair]), document)
    for theirs, mine in pairs:
        copies, siblings = (
            _copies(saying[key], owners) for key in ((theirs, mine), (mine, theirs))
        )
        by_name = {(c.owner.scope, *words_of(c.owner.name)): c for c in siblings}
        for own in copies:
            twin = (theirs if word == mine else word for word in words_of(own.owner.name))
            sibling = by_name.get((own.owner.scope, *twin))
            word_at = re.search(rf"(?i)\b{theirs}\b", own.text)
            if (
                sibling
                and word_at
                and mine in words_of(own.owner.name)
                and _is_worded_as_name(own, mine, theirs)
            ):
                yield finding(RULE.id, "summary", own, sibling, slice(*word_at.span()), document)


def _is_worded_as_name(own: Copy, mine: str, theirs: str) -> bool:
    """`to_device` does convert "from host", and `align_left` pads "the right side"."""
    said = words_of(own.text)
    rest = [x for x in words_of(own.owner.name) if x != mine and not VERB.fullmatch(x)]
    if mine in said:
        return False
    if rest:
        return any(says(word, x) for word in said for x in rest if not VAGUE.fullmatch(x))
    return theirs in said[:OPENING_WORDS]


def _saying_opposites(
    summaries: Summaries, document: Document
) -> dict[tuple[str, str], list[tuple[Prose, re.Match[str]]]]:
    """The summaries that have the first word of a pair alone, and whose names have the second."""
    texts: dict[tuple[str, str], list[str]] = {}
    for text, group in summaries.items():
        if group[0][0].kind == "doc":
            said = text.lower().rstrip(".").replace(",", "").split()
            for word in () if OPPOSED.isdisjoint(said) else sorted(OPPOSED.intersection(said)):
                for other in OPPOSITE[word]:
                    if other not in said:
                        texts.setdefault((word, other), []).append(text)
    return {
        (word, other): [
            each
            for text in its
            for each in summaries[text]
            if other in name_near(each[0], document).lower()
        ]
        for (word, other), its in texts.items()
        if (other, word) in texts
    }


def _copies(group: list[tuple[Prose, re.Match[str]]], owners: dict[int, Symbol]) -> list[Copy]:
    return [
        Copy(passage.start + summary.start(1), summary[1], owners[passage.start])
        for passage, summary in group
        if passage.start in owners
    ]


def check_ops(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    """The summaries and descriptions of TableGen's definitions."""
    from docwitness_rules.dialects.definitions import documented_in

    by_text: dict[str, dict[int, Copy]] = {}
    for op in documented_in(document, evidence):
        declared = (*op.traits, *(f"{member.name} {member.type}" for member in op.members))
        owner = Symbol("class", op.name, (), op.start, (0, 0), bases=declared)
        for doc in op.docs:
            summary = SUMMARY.match(doc.text) if doc.topic != "member" else None
            if summary and len(words := summary[1].split()) > 1:
                copy = Copy(doc.start + summary.start(1), summary[1], owner)
                # Definitions that inherit one text have no copies of it.
                by_text.setdefault(" ".join(words), {})[copy.start] = copy
    for copies in by_text.values():
        if len(copies) <= MAX_COPIES:
            for found in not_adapted(list(copies.values()), document):
                yield finding(RULE.id, "summary", *found, document)


def _is_plain_to_see(own: Copy, sibling: Copy) -> bool:
    """A method often speaks of a base class or a partner, so it must spell out the other class."""
    if own.owner.name != sibling.owner.name:
        return True
    other = words_of(names_of(own.owner, sibling.owner)[1])
    return len(other) > 1 and " ".join(other) in own.text.lower()
