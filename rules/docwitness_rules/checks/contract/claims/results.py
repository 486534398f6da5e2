"""Reads how many values a function is said to return."""

import re
from itertools import pairwise
from typing import NamedTuple

from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.python.annotations import tuple_length
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.sections import Section

NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_COUNT = r"[2-9]|two|three|four|five|six"
_TUPLE = r"(?:(?:\d-)?tuple|pair|triplet?)"
_NAME = r"[`*]*+[A-Za-z_][\w.]{0,40}+[`*]*+"
_NAMES = rf"\({_NAME}(?>,\s*+{_NAME}){{1,11}}+\)"
# "A tuple (a, b)", "(a, b) where..." and "An (a, b) pair". "(B, C) tensor" is a shape.
NAMED = lazy_regex(
    rf"(?i)\s*+(?:(?:an?|the)\s++)?(?P<before>{_TUPLE}(?:\s++(?:of|containing|with))?)?[\s:`]*+"
    rf"(?P<claim>{_NAMES})(?(before)|(?=`*+(?:\s++{_TUPLE}|,?\s++where|\s*+[:.]|[ \t]*+(?:\n|\Z))))"
)
# "A 3-tuple", or "a tuple of two uint32 arrays"; but not "a tuple of 2 D arrays".
COUNTED = lazy_regex(
    rf"(?i)\s*+(?:(?:an?|the)\s++)?(?P<claim>(?P<count>{_COUNT})[- ]tuple"
    rf"|tuple\s++(?:of|with|containing)\s++(?P<length>{_COUNT})"
    r"(?=\s++(?:\w\w++\s++)?[\w`.]+s\b(?![^.]*\band\b)))"
)
# "A pair (lo, hi) for each column", or "A pair (f, g) and the state".
PART = lazy_regex(r"`*+(?:\s++of\s++\w++)?,?\s++(?:for\s++(?:each|every)|per|and)\b")
HEADER = lazy_regex(r"(?i)\W*+tuple(?:\W*+\Z|.* (?:of|containing):?\Z)")
ANNOUNCED = lazy_regex(
    r"(?i)\s*+(?:an? )?(?:\w++ ?: )?(?P<claim>tuple)"
    r"(?: (?:of|containing|with|consisting of))?:?[ \t]*+(?=\n)"
)
BULLETED = lazy_regex(r"(?=\s*+[-*] (?P<claim>[`*]*+\w++[`*]*+))")
LINE = lazy_regex(
    r"\n(?P<indent>[ \t]*+)(?=\S)"
    r"(?P<name>(?:[-*] |\d\. )?[`*]*+\w++[`*]*+ ?(?:\([^\n]*\))?(?::| - ))?"
)
UNEVEN = lazy_regex(r"\w++(?>, \w++)++|.*\\")
# The section tells what the function does, in place of a result.
EFFECT = lazy_regex(
    r"(?i)\A\W*+(?:(?:it|th\w++ (?:function|method)) )?"
    r"(?:raise|throw|write|print|save|update|set|store|fill)s\s(?!of)"
    r"|\b(?:is|are|be) (?:updated|written|stored|saved|modified|filled)\b"
    r"|\A\W*+(?:(?:modifie|mutate|overwrite|populate|append)s|when|once|after|immediately)\b"
    r"|\A\W*+(?:side.effects?|(?:errors|exceptions)\s++are)\b"
)
# A parameter that takes the result: "the sums, written to `out`", or "`out` holds the sums".
_MARKED = r"(?:[@\\]p\s++|[`*]*+)"
DESTINATION = lazy_regex(
    rf"\b(?:(?:written|stored|placed|saved|copied|returned|[Oo]utputs?|[Rr]esults?)\s++(?:in|into|to)"
    rf"|\w+ed\s++into|via|through)\s++(?:the\s++)?{_MARKED}(\w++)"
    rf"|(?:\A|,)\W*?{_MARKED}(\w++)`*+\s++(?:holds|contains|receives|will|now)\b"
)
# Names that only the extents of a tensor have.
EXTENT = lazy_regex(r"[(, ][A-Z][,)]|\((?:batch(?:_size)?|num_tokens|n_samples|seq_?len)\w*+,")
REMARKS = frozenset("Example Examples Note Notes Warning Shape Shapes Layout Dtype Device".split())
SOMETIMES = lazy_regex(r"(?i)\b(?:if|when|only|optional\w*+|otherwise|unless|depending)\b")


class Count(NamedTuple):
    start: int
    end: int
    length: int
    # Some of the values may be left out at times, or be alternatives.
    is_upper_bound: bool = False


def tells_effect(said: str, declaration: Declaration) -> bool:
    """Whether a section on the result says what the function does, or where the result goes."""
    names = {parameter.name for parameter in declaration.parameters or ()}
    places = (match[1] or match[2] for match in DESTINATION.finditer(said))
    return bool(EFFECT.search(said)) or not names.isdisjoint(places)


def read_count(section: Section, text: str) -> Count | None:
    """`text` is the document's."""
    body, first = text[section.body_start : section.end], section.entries[0]
    if len(section.entries) > 1 and not HEADER.match(first.type or ""):
        return _listed(section, text)
    if count := tuple_length(first.type or ""):
        return Count(first.type_start, first.type_start + len(first.type or ""), count)
    at = first.start if re.search(r"(?i)\Atuple\Z", first.type or "") else section.body_start
    if match := NAMED.match(text, at, section.end):
        is_shape = EXTENT.search(match["claim"]) and not match["before"]
        is_part = PART.match(text, match.end(), section.end)
        return (
            None
            if is_shape or is_part
            else Count(*match.span("claim"), match["claim"].count(",") + 1)
        )
    if match := COUNTED.match(text, at, section.end):
        word = (match["count"] or match["length"]).lower()
        count = NUMBERS.get(word) or int(word)
        return Count(*match.span("claim"), count, bool(SOMETIMES.search(body)))
    return _itemised(section, text)


def _itemised(section: Section, text: str) -> Count | None:
    """A line that announces a tuple, and below it an item for each value; or only bullets."""
    header = ANNOUNCED.match(text, section.body_start, section.end)
    header = header or BULLETED.match(text, section.body_start, section.end)
    lines = [*LINE.finditer(text, header.end(), section.end)] if header else []
    outer = [line for line in lines if len(line["indent"]) <= len(lines[0]["indent"])]
    is_named = all(line["name"] and line["indent"] == lines[0]["indent"] for line in outer)
    if not header or len(outer) < 2 or not is_named:
        return None
    is_upper_bound = bool(SOMETIMES.search(text, section.body_start, section.end))
    return Count(*header.span("claim"), len(outer), is_upper_bound)


def _listed(section: Section, text: str) -> Count | None:
    """An entry for each value, and nothing between or around them."""
    entries = section.entries
    starts = [entry.name_start if entry.name else entry.type_start for entry in entries]
    ends = [entry.start + len(entry.text) for entry in entries]
    gaps = [
        text[a:b] for a, b in zip([section.body_start, *ends], [*starts, section.end], strict=True)
    ]
    # A line of prose has no name, and nothing indented below it.
    is_unclear = any(not entry.name and not entry.text.strip() for entry in entries)
    is_unclear = is_unclear or any((e.name or e.type) in REMARKS for e in entries)
    # One line may list several values, and one type may run over several lines.
    is_unclear = is_unclear or any(UNEVEN.fullmatch(entry.type or "") for entry in entries)
    # `t, p : tuple` is one value with two names.
    is_unclear = is_unclear or any(
        a.start == b.start and "tuple" in (a.type or "") for a, b in pairwise(entries)
    )
    is_whole = any(tuple_length(entry.type or "") for entry in entries[:1])
    is_elided = any(
        ".." in text[a:b].partition(":")[0] for a, b in pairwise([*starts, section.end])
    )
    if is_unclear or is_whole or is_elided or any(gap.strip(" \n`*") for gap in gaps):
        return None
    first = entries[0].name or entries[0].type or ""
    is_upper_bound = bool(SOMETIMES.search(text, section.body_start, section.end))
    return Count(starts[0], starts[0] + len(first), len(entries), is_upper_bound)
