"""Reads the claim in the description of one parameter."""

import re
from collections.abc import Collection
from typing import NamedTuple

from docwitness_rules.dtype.claims.mentions import Mention, Run, channel_mask, read_runs
from docwitness_rules.dtype.vocabulary import Vocabulary, union
from docwitness_rules.readers.parts import Entry, blanked

WORTH_READING = re.compile(r"(?i)type|\d\d|8|float")
HEADING = r"(?:data[ _-]?types?|\bdtypes?|\btypes?(?=\s++supported)|supported\s++types?)"
CUE = re.compile(
    rf"(?i){HEADING}|\btypes?\b|\bdepths?\b|\bsupport|\btensors?\b|\barrays?\b|\bof\s*+\Z"
)
STRONG_CUE = re.compile(f"(?i){HEADING}")
FILLER = (
    r"(?:[\s:,]|\b(?:and|data|layouts?|supported|is|are|should|must|be|the"
    r"|of\s++\S++(?=\s++(?:should|must|is))))*+"
)
NAMED = (
    r"""[\s`'"]*+(?:the\s++)?(?:input\s++(?=[@\\:`]|\w\b))?"""
    r"""(?:[@\\][pa]\s++|:attr:)?[`'"]*+(?P<name>\w++)`*+"""
)
SAME = r"(?:same\s++(?:(?:data\s*+)?type\s++)?(?:as|of|with)|match(?:es)?|as)"
SAME_AFTER_HEADING = re.compile(rf"(?i){HEADING}{FILLER}(?P<claim>{SAME}{NAMED})")
SAME_TYPE = re.compile(
    r"(?i)(?P<claim>same\s++(?:(?:shape|size)s?(?:,|\s++and)\s++(?:(?:the\s++)?same\s++)?)?"
    r"(?:data[ _-]?|d)?types?"
    rf"(?:\s++and\s++(?:the\s++)?(?:same\s++)?(?:shape|size)s?)?\s++(?:as|of|with){NAMED})"
)
SAME_IN_LIST = re.compile(rf"(?i)(?:otherwise|else|,|\bor)\s++(?P<claim>same\s++as{NAMED})")
ANOTHER_NAME = re.compile(r"\s*+(?:/|or\b|and\b)\s*+[@\\]p\b")
EVERYTHING = re.compile(
    rf"(?i){HEADING}{FILLER}(?P<claim>all|any)\b(?=\s*+(?:[.,(]|\Z|data\b|types\b))"
)
SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.;](?=\s|\Z)")
CONDITION = re.compile(
    r"(?i)\b(?:if|when|whenever|unless|for|where|in\s++case)\b(?:(?!\botherwise\b|\belse\b)(?:[^,()]|\([^()]*+\))){0,200}+"
)
DEFAULT = re.compile(r"(?i)\bdefault(?:s|ed)?\b")
OPEN_ENDED = re.compile(
    r"(?i)\b(?:etc|e\.g|such\s++as|for\s++example|like|usually|typically|and\s++so\s++on|others?|any|recommended)\b|\.\.\."
)
NEGATED = re.compile(r"(?i)\b(?:not|cannot|except|excluding|but|no|unsupported)\b|n't|!=")
ELSEWHERE = re.compile(
    r"(?i)\b(?:output|result|return|convert|cast|promot|comput|accumulat|internal)\w*+"
)
ON_PARAMETER = re.compile(rf"(?i)(?:if|when){NAMED}\s++is\b")
MAX_ENTRY_CHARACTERS = 4000


class Reference(NamedTuple):
    start: int
    end: int
    name: str


class Case(NamedTuple):
    """`run` applies while the parameter `name` has one of `types`."""

    run: Run
    name: str
    types: int


class Claim(NamedTuple):
    """Offsets count from the start of the entry's text."""

    entry: Entry
    # The lists that say what the parameter may be.
    runs: tuple[Run, ...] = ()
    # Every type that the entry allows for, however loosely.
    covered: int = 0
    same_as: Reference | None = None
    everything: tuple[int, int] | None = None
    cases: tuple[Case, ...] = ()
    is_conditional: bool = False
    # It gives examples, or rules types out, so what it omits is not denied.
    is_open: bool = False

    @property
    def mentions(self) -> list[Mention]:
        return [mention for run in self.runs for mention in run]

    @property
    def span(self) -> tuple[int, int]:
        if self.runs:
            return self.runs[0][0].outer_start, self.runs[0][-1].end
        return self.everything or (self.same_as or (0, 0))[:2]

    def wording(self, span: tuple[int, int] | None = None) -> str:
        start, end = span or self.span
        return " ".join(self.entry.text[start:end].split())


def read_claim(entry: Entry, names: Collection[str], vocabulary: Vocabulary) -> Claim | None:
    text = entry.text[:MAX_ENTRY_CHARACTERS]
    if not WORTH_READING.search(text):
        return None
    claim = Claim(entry, same_as=_reference(text, entry.name, names))
    if match := EVERYTHING.search(text):
        claim = claim._replace(everything=match.span("claim"))
    start = 0
    for end in [match.end() for match in SENTENCE_END.finditer(text)] + [len(text)]:
        sentence = " " * start + text[start:end]
        claim, start = _with_sentence(claim, sentence, names, vocabulary), end
    if channels := channel_mask(text, vocabulary):
        claim = claim._replace(covered=_with_channels(claim, channels, vocabulary))
    return claim if claim.runs or claim.same_as or claim.everything else None


def _reference(text: str, own: str, names: Collection[str]) -> Reference | None:
    match = SAME_AFTER_HEADING.search(text) or SAME_TYPE.search(text)
    if not match and (heading := STRONG_CUE.search(text)):
        end = SENTENCE_END.search(text, heading.end())
        match = SAME_IN_LIST.search(text, heading.end(), end.start() if end else len(text))
    if not match or ANOTHER_NAME.match(text, match.end()):
        return None
    if match["name"] not in names and not re.search(r"[@\\]p\s", match["claim"]):
        return None
    return Reference(*match.span("claim"), match["name"]) if match["name"] != own else None


def _with_sentence(
    claim: Claim, text: str, names: Collection[str], vocabulary: Vocabulary
) -> Claim:
    if default := DEFAULT.search(text):
        text = text[: default.start()]
    runs = [run for run in read_runs(text, vocabulary) if _is_list(run, text, claim, vocabulary)]
    if not runs:
        reference = claim.same_as
        is_here = reference and text[reference.start : reference.end].strip()
        is_qualified = reference and is_here and CONDITION.search(text, reference.end)
        return claim._replace(is_conditional=True) if is_qualified else claim
    cue = STRONG_CUE.search(text, 0, runs[0][0].start)
    conditions = [
        m for m in CONDITION.finditer(text, cue.end() if cue else 0) if _is_condition(m, runs)
    ]
    plain = blanked(text, [match.span() for match in conditions])
    stated = [run for run in runs if plain[run[0].start] != " "]
    covered = claim.covered | union(mention.mask for run in runs for mention in run)
    is_first = not (claim.runs or claim.same_as or claim.everything) or bool(cue)
    lead = plain[cue.start() if cue else 0 : runs[0][0].start]
    if NEGATED.search(lead) or (ELSEWHERE.search(lead) and not (is_first and cue)):
        return claim._replace(
            covered=covered, is_conditional=claim.is_conditional or bool(claim.same_as)
        )
    if negation := NEGATED.search(plain, runs[0][-1].end):
        stated = [run for run in stated if run[0].start < negation.start()]
    if stated and not claim.runs and not (is_first or claim.same_as):
        stated = []
    cases = [_case(match, runs, text, names) for match in conditions]
    return claim._replace(
        runs=(*claim.runs, *stated) if is_first else claim.runs,
        covered=covered,
        cases=(*claim.cases, *filter(None, cases)),
        is_conditional=claim.is_conditional or bool(conditions) or not is_first,
        is_open=claim.is_open or bool(OPEN_ENDED.search(plain, cue.start() if cue else 0)),
    )


def _is_condition(match: re.Match[str], runs: list[Run]) -> bool:
    """In "image for filtering with 8-bit depth", what follows "for" is no condition."""
    return match.start() > runs[0][0].start or match[0][:2].lower() in ("if", "wh")


def _is_list(run: Run, text: str, claim: Claim, vocabulary: Vocabulary) -> bool:
    """Whether the words name data types here, as they do not in "a list of int"."""
    if not any(mention.mask for mention in run):
        return False
    before = text[: run[0].start]
    if any(mention.is_exact for mention in run):
        return bool(claim.runs or claim.same_as or vocabulary.depths or CUE.search(text))
    if "bit" in text[run[0].start : run[-1].end] and (vocabulary.depths or CUE.search(text)):
        return True
    is_image = bool(vocabulary.depths) and "float" in text[run[0].start : run[-1].end]
    return bool(claim.runs or (is_image and "channel" in text) or _follows_heading(before))


def _follows_heading(before: str) -> bool:
    return bool(
        re.search(
            rf"(?i){HEADING}{FILLER}(?:(?:can|only|one|of|either|a|be)\s++|[`'\"])*+\Z",
            before[-120:],
        )
    )


def _case(
    condition: re.Match[str], runs: list[Run], text: str, names: Collection[str]
) -> Case | None:
    on = ON_PARAMETER.match(text, condition.start())
    before = [run for run in runs if run[-1].end <= condition.start()]
    within = [run for run in runs if condition.start() < run[0].start < condition.end()]
    if not (on and on["name"] in names and before and len(within) == 1):
        return None
    if (
        text[on.end() : within[0][0].outer_start].strip()
        or text[before[-1][-1].end : on.start()].strip()
    ):
        return None
    return Case(before[-1], on["name"], union(mention.mask for mention in within[0]))


def _with_channels(claim: Claim, channels: int, vocabulary: Vocabulary) -> int:
    """ "16-bit, one channel" covers less than "16-bit"; `CV_8UC3` keeps its own count."""
    exact = union(m.mask for m in claim.mentions if m.mask != vocabulary.whole(m.mask))
    return claim.covered & channels | exact | (vocabulary.whole(exact) & channels)
