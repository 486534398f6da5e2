"""One pass over the words of a document, shared by the rules that read them."""

from collections.abc import Iterator

from docwitness_rules.checks.spelling.grammar import FIRST_WORDS
from docwitness_rules.checks.spelling.lexicon import accepted
from docwitness_rules.checks.spelling.lookalikes import rivals
from docwitness_rules.checks.spelling.memo import memoised
from docwitness_rules.checks.spelling.rules.article import OTHER, articles
from docwitness_rules.checks.spelling.rules.command import commands, is_near_a_command
from docwitness_rules.checks.spelling.rules.nonword import is_doubtful, nonwords
from docwitness_rules.checks.spelling.rules.realword import realwords
from docwitness_rules.checks.spelling.rules.repeat import CAPITALISED, repeats
from docwitness_rules.checks.spelling.words import Words
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.languages import is_data
from docwitness_rules.text.embedded import overlaps
from docwitness_rules.verdicts import Contradicted, Holds, Verdict

OPENS_A_PAIR = frozenset([*FIRST_WORDS, *CAPITALISED, *OTHER])


@memoised
def _is_watched(token: str) -> bool:
    """Whether any rule looks for it."""
    if token in OPENS_A_PAIR or token in rivals():
        return True
    return token not in accepted() and (is_doubtful(token) or is_near_a_command(token))


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if is_data(document.path):
        return
    words = Words(document, _is_watched)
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
