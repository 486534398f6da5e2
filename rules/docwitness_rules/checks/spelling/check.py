"""One pass over the words of a document, shared by the rules that read them."""

import functools
from collections.abc import Iterator

from docwitness_rules.checks.spelling.grammar import FIRST_WORDS
from docwitness_rules.checks.spelling.lookalikes import rivals
from docwitness_rules.checks.spelling.rules.article import OTHER, articles
from docwitness_rules.checks.spelling.rules.command import commands
from docwitness_rules.checks.spelling.rules.nonword import nonwords
from docwitness_rules.checks.spelling.rules.realword import realwords
from docwitness_rules.checks.spelling.rules.repeat import CAPITALISED, repeats
from docwitness_rules.checks.spelling.words import Words
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.languages import is_data
from docwitness_rules.text.embedded import overlaps
from docwitness_rules.verdicts import Contradicted, Holds, Verdict


@functools.cache
def _watched() -> frozenset[str]:
    """The tokens that the rules look for in every file."""
    return frozenset([*FIRST_WORDS, *CAPITALISED, *OTHER, *rivals()])


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if is_data(document.path):
        return
    words = Words(document, _watched())
    # Many hunks are all code.
    if not words.passages:
        return
    doubted = [
        *nonwords(words, evidence),
        *repeats(words),
        *articles(words),
        *realwords(words, evidence),
        *commands(words),
    ]
    for verdict in doubted:
        # Within code, a program or a test may depend on the text as it is.
        if isinstance(verdict, Contradicted) and overlaps(
            words.embedded, verdict.start, verdict.end
        ):
            yield verdict._replace(safe=False)
        else:
            yield verdict
    # Each distinct word of a file is one claim.
    if held := max(sum(map(str.isalpha, words.distinct)) - len(doubted), 0):
        yield Holds(claims=held)
