"""Reads the claim in the description of one parameter."""

import functools
import re
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from docwitness_rules.checks.dtype.claims import phrases
from docwitness_rules.checks.dtype.claims.mentions import (
    Mention,
    Run,
    channel_mask,
    read_runs,
    unquoted,
)
from docwitness_rules.checks.dtype.claims.subjects import own_lists
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.vocabulary import Vocabulary, union
from docwitness_rules.screens import Screen
from docwitness_rules.text.hedges import DEFAULT, OPEN_ENDED
from docwitness_rules.text.parts import Entry, blanked

# Types are named early in a description, and reading costs the square of its length.
MAX_ENTRY_CHARACTERS = 4000
# A heading, a width in the name of a type or before "bit", a qualified name, or OpenCV's wording.
STARTS_CLAIM = lazy_regex(
    r"[Tt]ype|[A-Za-z_](?:[48]|16|32|64|128)|[8624](?:[- ]?bit|[USF])"
    r"|[.:](?:float|bool|double|half|long)|channel"
)
SCREEN = Screen(
    everything=[phrases.EVERYTHING, phrases.ANY_TYPE],
    same=[phrases.SAME_AFTER_HEADING, phrases.SAME_TYPE, phrases.SAME_IN_LIST],
    default=[DEFAULT],
)


class SameAs(NamedTuple):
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
    # Those that it names outside its lists, as the int32 of "float16 pairs packed in int32".
    asides: tuple[Run, ...] = ()
    same_as: SameAs | None = None
    everything: tuple[int, int] | None = None
    cases: tuple[Case, ...] = ()
    is_conditional: bool = False
    # It gives examples, or rules types out, so what it omits is not denied.
    is_open: bool = False
    # Some of its types are for one device, whose checks may lie elsewhere.
    varies_by_device: bool = False
    # Only its place shows the list to be one of types, which a number's description may have too.
    is_bare: bool = False

    @property
    def mentions(self) -> list[Mention]:
        return [mention for run in self.runs for mention in run]

    @property
    def mentions_aside(self) -> list[Mention]:
        return [mention for run in self.asides for mention in run]

    @property
    def span(self) -> tuple[int, int]:
        if self.runs:
            return self.runs[0][0].outer_start, self.runs[0][-1].end
        return self.everything or (self.same_as or (0, 0))[:2]

    def wording(self, span: tuple[int, int] | None = None) -> str:
        start, end = span or self.span
        return unquoted(self.entry.text[start:end])


def read_claim(entry: Entry, names: Collection[str], vocabulary: Vocabulary) -> Claim | None:
    text = entry.text[:MAX_ENTRY_CHARACTERS]
    if not STARTS_CLAIM.search(text):
        return None
    claim = _read(entry.name, text, frozenset(filter(text.__contains__, names)), vocabulary)
    return claim._replace(entry=entry) if claim else None


@functools.lru_cache(2**12)
def _read(name: str, text: str, names: frozenset[str], vocabulary: Vocabulary) -> Claim | None:
    """Overloads, and the same operator for other devices, repeat most descriptions."""
    parts, everything = SCREEN.passing(text), None
    if "everything" in parts:
        everything = phrases.EVERYTHING.search(text) or phrases.ANY_TYPE.search(text)
    claim = Claim(
        Entry(name, 0, 0, text),
        same_as=_same_as(text, name, names) if "same" in parts else None,
        everything=everything.span("claim") if everything else None,
    )
    ends = [match.end() for match in phrases.SENTENCE_END.finditer(text)]
    for start, end in pairwise((0, *ends, len(text))):
        if "default" in parts and (default := DEFAULT.search(text, start, end)):
            end = default.start()
        claim = _with_sentence(claim, " " * start + text[start:end], names, vocabulary)
    if channels := channel_mask(text, vocabulary):
        claim = claim._replace(covered=_with_channels(claim, channels, vocabulary))
    return claim if claim.runs or claim.same_as or claim.everything else None


def _same_as(text: str, own: str, names: Collection[str]) -> SameAs | None:
    match = phrases.SAME_AFTER_HEADING.search(text) or phrases.SAME_TYPE.search(text)
    if not match and (heading := phrases.ANY_HEADING.search(text)):
        end = phrases.SENTENCE_END.search(text, heading.end())
        match = phrases.SAME_IN_LIST.search(text, heading.end(), end.start() if end else len(text))
    if not match or match["name"] == own or phrases.ANOTHER_NAME.match(text, match.end()):
        return None
    is_name = match["name"] in names or phrases.MARKED_NAME.search(match["claim"])
    return SameAs(*match.span("claim"), match["name"]) if is_name else None


def _with_sentence(
    claim: Claim, text: str, names: Collection[str], vocabulary: Vocabulary
) -> Claim:
    """`text` is one sentence, after spaces that stand for those before it."""
    same_as = claim.same_as
    if same_as and text[same_as.start : same_as.end].strip():
        claim = claim._replace(is_conditional=bool(phrases.CONDITION.search(text, same_as.end)))
    found = read_runs(text, vocabulary) if phrases.WORTH_READING.search(text) else []
    if any(phrases.DENIES.match(text, run[-1].end) for run in found[:1]):
        return claim
    runs = [run for run in found if _is_list(run, text, claim, vocabulary)]
    if not (runs or claim.runs) and found and _is_bare(found[0], text, claim.entry):
        runs, asides = found[:1], tuple(found[1:])
        claim = claim._replace(is_bare=True, asides=asides, is_open=claim.is_open or bool(asides))
    if runs:
        if not phrases.ANY_HEADING.search(text):
            runs = [_stored(run, text, vocabulary) for run in runs]
        covered = claim.covered | union(mention.mask for run in runs for mention in run)
        return _with_lists(claim._replace(covered=covered), text, runs, names)
    return claim._replace(is_open=True) if phrases.ADDITION.search(text) else claim


def _with_lists(claim: Claim, text: str, runs: list[Run], names: Collection[str]) -> Claim:
    """Only the lists that say outright what the parameter is can be too wide."""
    heading = phrases.ANY_HEADING.search(text, 0, runs[0][0].start)
    start = heading.start() if heading else 0
    conditions = [m for m in phrases.CONDITION.finditer(text, start) if _is_condition(m, runs)]
    plain = blanked(text, [match.span() for match in conditions])
    lead = plain[start : runs[0][0].start]
    if phrases.NEGATED.search(lead) or (phrases.ELSEWHERE.search(lead) and not heading):
        return claim._replace(is_conditional=claim.is_conditional or bool(claim.same_as))
    if not heading and (claim.runs or claim.same_as or claim.everything):
        return claim._replace(is_conditional=True)
    negation = phrases.NEGATED.search(plain, runs[0][-1].end)
    end = negation.start() if negation else len(plain)
    outright = [run for run in runs if run[0].start < end and plain[run[0].start] != " "]
    stated = list(own_lists(outright, text, claim.entry))
    # "float32 if `y` is int8" leaves the other cases untold.
    is_partial = not heading and any(match.start() == runs[0][-1].end + 1 for match in conditions)
    is_open = is_partial or OPEN_ENDED.search(plain, start) or _goes_on(stated, text)
    cases = filter(None, (_case(match, runs, names) for match in conditions))
    return claim._replace(
        runs=(*claim.runs, *stated),
        asides=(*claim.asides, *(run for run in outright if run not in stated)),
        cases=(*claim.cases, *cases),
        is_conditional=claim.is_conditional or bool(conditions),
        is_open=claim.is_open or bool(is_open),
        varies_by_device=claim.varies_by_device or bool(phrases.DEVICE.search(text, start)),
    )


def _goes_on(runs: list[Run], text: str) -> bool:
    """Whether an alternative is in words that we cannot read, as in "int32 or wider"."""
    if not runs:
        return False
    is_unknown = any(not m.mask and phrases.NARROW_FORMAT.match(text, m.start) for m in runs[0])
    return is_unknown or bool(
        phrases.OR_MORE.match(text, runs[-1][-1].end)
        or phrases.MORE_ALLOWED.search(text, runs[-1][-1].end)
        or phrases.ONE_OF_MORE.search(text, 0, runs[0][0].outer_start)
    )


def _is_condition(match: re.Match[str], runs: list[Run]) -> bool:
    """In "image for filtering with 8-bit depth", what follows "for" is no condition."""
    return match.start() > runs[0][0].start or match[0].lower().startswith(("if", "when"))


def _is_list(run: Run, text: str, claim: Claim, vocabulary: Vocabulary) -> bool:
    """Whether the words name data types here, as they do not in "a list of int"."""
    if not any(mention.mask for mention in run):
        return False
    words = text[run[0].start : run[-1].end]
    is_exact = any(mention.is_exact for mention in run)
    if claim.runs or (is_exact and claim.same_as):
        return True
    if is_exact or "bit" in words:
        # What a parameter such as `out_dtype` takes can only be data types.
        is_choice = is_exact and len(run) > 1 and claim.entry.name.lower().endswith("type")
        return bool(vocabulary.depths or is_choice or phrases.CUE.search(text))
    if vocabulary.depths and "float" in words and "channel" in text:
        return True
    if phrases.STARTS_WITH_HEADING.match(text, run[-1].end):
        return True
    return bool(phrases.ENDS_IN_HEADING.search(text, max(run[0].start - 120, 0), run[0].start))


def _is_bare(run: Run, text: str, entry: Entry) -> bool:
    """It stands apart, or is an exact name in the opening words, such as "int32 offsets"."""
    lead = text[: run[0].outer_start].lstrip()
    is_exact = any(m.is_exact or "bit" in text[m.start : m.end] for m in run)
    if not (is_exact and all(m.mask for m in run)) or phrases.CHANGED.search(text, run[-1].end):
        return False
    is_opening = run[0].is_exact and phrases.OPENING.fullmatch(entry.text, 0, run[0].outer_start)
    is_apart = phrases.SETS_OFF.search(lead) and phrases.ENDS_APART.match(text, run[-1].end)
    return bool(is_opening or is_apart)


def _stored(run: Run, text: str, vocabulary: Vocabulary) -> Run:
    """In "a tensor of int4 values", the type is packed into one that the library has."""
    narrow = vocabulary.rare | vocabulary.union(("int4", "uint4"))
    # PyTorch long had no wide unsigned types, so the signed one holds their bits.
    for name in ("int32", "int64"):
        signed, unsigned = vocabulary.union([name]), vocabulary.union([f"u{name}"])
        run = [m._replace(mask=m.mask | signed) if m.mask == unsigned else m for m in run]
    if phrases.PACKED.search(text, 0, run[0].outer_start):
        narrow |= vocabulary.union(("bool", "8-bit", "16-bit"))
    words = vocabulary.union(("uint8", "int8", "uint32", "int32"))
    return [m._replace(mask=m.mask | words) if m.mask and not m.mask & ~narrow else m for m in run]


def _case(condition: re.Match[str], runs: list[Run], names: Collection[str]) -> Case | None:
    """Reads "S32 if @p src is U8/S8"."""
    on = phrases.ON_PARAMETER.match(condition.string, condition.start())
    if not on or on["name"] not in names:
        return None
    for before, within in pairwise(runs):
        gap = condition.string[before[-1].end : on.start()]
        if within[0].outer_start == on.end() and gap.isspace():
            return Case(before, on["name"], union(mention.mask for mention in within))
    return None


def _with_channels(claim: Claim, channels: int, vocabulary: Vocabulary) -> int:
    """A count of channels in words narrows "16-bit", but `CV_8UC3` keeps its own."""
    exact = union(m.mask for m in claim.mentions if m.mask != vocabulary.whole(m.mask))
    return (claim.covered | vocabulary.whole(exact)) & channels | exact
