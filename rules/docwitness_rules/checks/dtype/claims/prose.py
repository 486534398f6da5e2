"""Reads claims in the running text of a doc comment, such as "convert a from U8 to int32"."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from docwitness_rules.checks.dtype.claims.mentions import Run, read_runs
from docwitness_rules.checks.dtype.claims.tables import OUTPUT
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.roles import tensors_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.vocabulary import Vocabulary
from docwitness_rules.text.sentences import (
    CLAIM,
    MARKUP,
    SUBJECT,
    Token,
    any_of,
    fits,
    without_markup,
    word,
)

CONVERTS = ["convert", "converts", "cast", "casts", "widen", "widens", "dequantize", "dequantizes"]
QUANTIZES = ["quantize", "quantizes", "requantize", "requantizes"]
_DEMAND = r"(?:must|should|(?:expected|required|assumed|needs?|has)\s++to)\s++(?:be|have)"
VERB = lazy_regex(
    rf"(?i)\b(?:(?:{'|'.join(CONVERTS)})\b[^.\n]{{1,60}}?\bfrom|(?:{'|'.join(QUANTIZES)})\s++to|{_DEMAND})\s"
)
WORTH_READING = lazy_regex(r"[Cc]onvert|[Cc]ast|[Ww]iden|uantize|must|should|to (?:be|have)")
# `VERB`, in a text that still has its markup.
MARKED_VERB = lazy_regex(VERB.pattern.replace(r"\s", rf"(?>\s|{MARKUP.pattern})"))
SENTENCE = lazy_regex(r"(?>[^.\n]++|\.(?=\w)|\n(?![ \t]*+(?:[-*@\\\n]|\d\.)))++")
THE_INPUT = lazy_regex(r"\s*+(?:The )?([Ii]nput)\b")
HEDGE = lazy_regex(r"(?i)\b(?:if|when|unless|for|otherwise|or\s++else|case)\b")
WORD = lazy_regex(r"\w+")
# Anything longer is a list or a formula that lacks full stops.
MAX_SENTENCE_CHARACTERS = 400


class Candidate(NamedTuple):
    """A sentence that cheap tests take for a claim about `subject`. Only spaCy can confirm it."""

    start: int  # in the document
    text: str
    subject: str
    run: Run
    # To quantize says which quantized type the output has, and nothing about its other types.
    only_quantized: bool
    # What the sentence calls the subject.
    called: str


def candidates(
    declaration: Declaration, names: Collection[str], vocabulary: Vocabulary
) -> Iterator[Candidate]:
    doc = declaration.doc
    first_entry = min((entry.name_start - doc.start for entry in declaration.entries), default=None)
    text = doc.text[:first_entry]
    for sentence in SENTENCE.finditer(text) if WORTH_READING.search(text) else ():
        if not WORTH_READING.search(sentence[0].lower()):
            continue
        words = without_markup(sentence[0])
        if len(words) > MAX_SENTENCE_CHARACTERS or not (verb := VERB.search(words)):
            continue
        run, *more = [r for r in read_runs(words, vocabulary) if r[0].start >= verb.end()] or [[]]
        # "uint8 in [0, 255] or float in [0, 1]" goes on after its first list.
        if more and " or " in words[run[-1].end : more[0][0].start]:
            continue
        if not run or not all(
            m.mask and (m.is_exact or "bit" in words[m.start : m.end]) for m in run
        ):
            continue
        quantizes = verb[0].lower().split()[0] in QUANTIZES
        if quantizes:
            subjects = [name for name in names if OUTPUT.match(name)]
        else:
            subjects = [one for one in WORD.findall(words, 0, verb.end()) if one in names]
        called = "".join(subjects)
        if not (subjects or quantizes) and (match := THE_INPUT.match(words)):
            subjects, called = tensors_of(declaration).inputs, match[1]
        if len(subjects) == 1 and (quantizes or not HEDGE.search(words)):
            start = doc.start + sentence.start()
            yield Candidate(start, words, subjects[0], run, quantizes, called)


def is_claim(candidate: Candidate) -> bool:
    """Whether the sentence's grammar gives the types to the subject."""
    span = candidate.run[0].outer_start, candidate.run[-1].end
    return fits(_grammar, candidate.text, candidate.called, span)


def _grammar() -> list[list[Token]]:
    nouns = any_of("the 's of input tensor matrix image array values elements data type dtype")
    typed = any_of("a an of either one data type dtype depth")
    expected = any_of("is are"), word("expected required assumed need needs has")
    return [
        [word(" ".join(CONVERTS)), nouns, SUBJECT, nouns, word("from"), CLAIM],
        [SUBJECT, nouns, word("must should"), word("be have"), typed, CLAIM],
        [SUBJECT, nouns, *expected, word("to"), word("be have"), typed, CLAIM],
        [word(" ".join(QUANTIZES)), word("to"), CLAIM],
    ]
