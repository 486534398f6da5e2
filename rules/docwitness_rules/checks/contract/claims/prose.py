"""Finds what a doc comment says of a parameter outside its entry."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from docwitness_rules.checks.contract.claims.context import (
    BLANK_LINE,
    CONDITION,
    MAX_CHARACTERS,
    Description,
)
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.sentences import CLAIM, SUBJECT, Token, any_of, fits, word

MODALS = "must should shall can may has needs"
VERB = lazy_regex(
    r"\s(?:must|should|shall|can|may|(?:has|needs|is\s++(?:expected|assumed))\s++to)\s++(?:be|have)\b"
)
# The subject stands this many words before its verb at most, as in "the `x` input tensor must".
SUBJECT_WORDS = 3
WORD = lazy_regex(r"\w++")
SENTENCE_END = lazy_regex(rf"(?<!\.\.)\.\s|{BLANK_LINE}|\n\s*+(?:[-*] |[@\\:]\w{{3}})|\Z")
# "ValueError: If `x` is not one of ...", and Doxygen's "@pre x > 0".
DEMAND = lazy_regex(
    r"(?:Error`?:?\s++(?:[Ii]f|[Ww]hen)\s++(?:the\s++)?(?:input\s++)?(?::attr:)?`*+(?P<name>\w++)`*+"
    r"\s++(?:is\s++not|isn't|does\s++not\s++have)\b"
    r"|[@\\]pre\s++(?:[@\\]p\s++)?(?P<first>\w++)(?= [<>]))"
)


class Sentence(NamedTuple):
    """One that cheap tests take to be about `subject`. Only its grammar can confirm that."""

    start: int
    text: str
    subject: str

    def says(self, start: int, end: int) -> bool:
        """Whether it says of its subject what stands at these offsets of the document."""
        return fits(_grammar, self.text, self.subject, (start - self.start, end - self.start))


def _grammar() -> list[list[Token]]:
    nouns = "input argument parameter tensor array matrix image value values shape size"
    # In "the length of x must be 2", `x` is not the subject.
    opening: Token = {"LOWER": {"NOT_IN": "of in for to from by with per between and or".split()}}
    rest = [any_of(nouns), word(f"{MODALS} is"), any_of("expected assumed to"), word("be have")]
    rest += [{"OP": "{0,8}", "LOWER": {"NOT_IN": "than as by with to".split()}}, CLAIM]
    return [
        [SUBJECT | {"IS_SENT_START": True}, *rest],
        [word("the") | {"IS_SENT_START": True}, any_of(nouns), SUBJECT, *rest],
        [opening, word("the"), any_of(nouns), SUBJECT, *rest],
        [opening | {"LOWER": {"NOT_IN": [*opening["LOWER"]["NOT_IN"], "the"]}}, SUBJECT, *rest],
    ]


def read_sentences(
    declaration: Declaration, names: Collection[str]
) -> Iterator[tuple[Description, Sentence | None]]:
    """Each with the sentence that has yet to be confirmed, unless its form leaves no doubt."""
    doc = declaration.doc
    text, whole = doc.text, Description("", 0, doc.text, ())
    for verb in VERB.finditer(text):
        at = doc.start + verb.end()
        if any(e.start <= at <= e.start + len(e.text) for e in declaration.entries):
            continue
        start = whole.clause_start(verb.start())
        lead = text[start : verb.start()]
        subjects = [one for one in WORD.findall(lead)[-SUBJECT_WORDS:] if one in names]
        if subjects and not (CONDITION.search(lead) or re.search(r"(?i)\b(?:for|then)\b", lead)):
            end = _end(text, verb.end())
            said = Description(
                subjects[-1], doc.start + verb.start(), text[verb.start() : end], names
            )
            yield said, Sentence(doc.start + start, text[start:end], subjects[-1])
    for match in DEMAND.finditer(text) if "Error" in text or "pre " in text else ():
        phrase = text[match.end() : _end(text, match.end())].partition("\n")[0]
        name = match["name"] or match["first"]
        # A further condition may narrow it.
        if name in names and not re.search(
            r"\b(?:and|when|while|if|for)\s++\W*[a-z_]+\W* is", phrase
        ):
            yield Description(name, doc.start + match.end(), phrase, names, is_demand=True), None


def _end(text: str, at: int) -> int:
    end = SENTENCE_END.search(text, at, at + MAX_CHARACTERS)
    return end.start() if end else at
