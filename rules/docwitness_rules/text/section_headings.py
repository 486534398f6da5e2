"""Sections under a heading, as Google and NumPy write them, and as projects name their own."""

import re
from collections.abc import Iterator
from itertools import pairwise

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.parts import Entry, Prose
from docwitness_rules.text.section_tags import COMMAND
from docwitness_rules.text.sections import (
    KINDS,
    LINE,
    Kind,
    Section,
    dedent_at,
    entries_of,
    line_end,
    section_of,
)

_TITLE = r"(?P<title>[A-Z][\w/-]*+(?> [\w/-]++){0,3}+)"
_UNDERLINED = r"[ \t]*+:?[ \t]*+\n[ \t]*+(?P<rule>-{3,}+)[ \t]*+$"
_ON_ONE_LINE = r"(?=Returns?:|Yields:|Raises:|Notes?:|Warning:)"
HEADING = lazy_regex(
    rf"(?m)^(?P<indent>[ \t]*+)(?P<inline>{_ON_ONE_LINE})?{_TITLE}"
    rf"(?:{_UNDERLINED}|[ \t]*+:[ \t]*+(?(inline)|$))"
)
# As Keras long wrote them. Other titles might be comments in an example.
HASHED = lazy_regex(
    r"(?m)^(?P<indent>[ \t]*+)# (?P<title>Arguments|Returns|Raises)(?P<rule>(?!))?:?[ \t]*+$"
)
# Finding these first is far quicker than trying `HEADING` at each character.
BEFORE_A_HEADING = lazy_regex(r"\n(?=[ \t]*+[A-Z][\w/ \t-]*+(?::|\n[ \t]*+---)|[ \t]*+# [AR])")
# How the titles of lists of parameters start.
PARAMETERS_TITLE = r"P(?i:aram)|A(?i:rg)|K(?i:eyword)|O(?i:ther param)"
BEFORE_PARAMETERS = lazy_regex(rf"\n(?=[ \t]*+(?:{PARAMETERS_TITLE}|# Arg))")
# At the depth of a section's entries, this is the next heading, even if it is badly indented.
NEXT_HEADING = lazy_regex(
    r"[^\n]*+\n[ \t]*+[-=~^]{3}|(?=[A-Z])(?i:returns?|yields|raises|examples?|notes?|attributes"
    r"|references?|warnings?|see also|shape)[ \t]*+:?[ \t]*+\n"
    r"|(?:Args|Arguments|Parameters|Params|Keyword [Aa]rg(?:ument)?s|Other Parameters) *+: *+\n"
)
_NAMES = r"[\\*`]*+(?P<names>[A-Za-z_]\w*+(?>, ?[\\*]*+[A-Za-z_]\w*+)*+)(?:`|\*\*)?"
_COLON = r"[ \t]*+:(?![:/])"
_BRACKETED_TYPE = r"[ \t]*+\((?P<type>(?>[^()]|\([^()]*+\))*+)\)"
_TYPE = r"`*+(?P<type>[\w.]++(?:\[[^\n:]*\])?(?> (?:or|of|\|) [\w.]++(?:\[[^\n:]*\])?)*+)`*+"
GOOGLE = lazy_regex(rf"{_NAMES}(?:{_BRACKETED_TYPE})?{_COLON}")
DASHED = lazy_regex(rf"{_NAMES}(?:{_BRACKETED_TYPE})? --? (?=[A-Za-z])")
BULLETED = lazy_regex(rf"[-*] {GOOGLE.pattern}")
NUMPY = lazy_regex(rf"{_NAMES}[ \t]*+(?::(?![:/])[ \t]*+(?P<type>[^\n]*+)|(?=\n))")
# Where a parameter has its name, a result or an exception has its type.
GOOGLE_RESULT = lazy_regex(rf"{_NAMES}{_BRACKETED_TYPE}{_COLON}"), lazy_regex(_TYPE + _COLON)
NUMPY_RESULT = lazy_regex(rf"{_NAMES}{_COLON}[ \t]*+(?P<type>[^\n]*+)"), lazy_regex(r"(?P<type>.+)")
# A long description of one parameter.
ENTRY_CHARACTERS = 1000


def read_headed(doc: Prose) -> Iterator[Section]:
    headings = _headings(doc.text, BEFORE_A_HEADING)
    for number, heading in enumerate(headings):
        kind = KINDS.get(heading["title"].lower(), "other")
        if kind in ("parameters", "type parameters", "attributes", "returns", "raises"):
            entries, end = _entries(doc, heading, kind)
        else:
            entries, end = [], _end_of_text(doc.text, heading, headings, number)
        yield section_of(doc, kind, heading["title"], heading, end, entries)


def headed_parameters(doc: Prose) -> Iterator[Entry]:
    for heading in _headings(doc.text, BEFORE_PARAMETERS):
        if KINDS.get(heading["title"].lower()) == "parameters" and not _is_in_an_entry(heading):
            yield from _entries(doc, heading, "parameters")[0]


def _is_in_an_entry(heading: re.Match[str]) -> bool:
    """The description of a callback may list the callback's own parameters."""
    text, end = heading.string, heading.start()
    above = reversed(list(LINE.finditer(text, max(end - ENTRY_CHARACTERS, 0), end)))
    parent = next((line for line in above if len(line[1]) < len(heading["indent"])), None)
    return bool(parent and text[parent.end()].islower() and GOOGLE.match(text, parent.end()))


def _headings(text: str, before: re.Pattern[str]) -> list[re.Match[str]]:
    lines = 0, *map(re.Match.end, before.finditer(text))
    headings = (HEADING.match(text, start) or HASHED.match(text, start) for start in lines)
    return list(filter(None, headings))


def _entries(doc: Prose, heading: re.Match[str], kind: Kind) -> tuple[list[Entry], int]:
    """Also returns where the section ends."""
    text, entries = doc.text, []
    starts, end = _items(text, heading)
    forms: tuple[re.Pattern[str], ...] = (NUMPY if heading["rule"] else GOOGLE,)
    # Below a plain entry, a bullet is one of its values.
    if kind == "parameters" and starts and BULLETED.match(text, starts[0]):
        forms = (BULLETED,)
    # Only if all are so, as a wrapped line of a description may have a dash too.
    elif kind == "parameters" and all(DASHED.match(text, start) for start in starts):
        forms = (DASHED,)
    if kind in ("returns", "raises"):
        forms = NUMPY_RESULT if heading["rule"] else GOOGLE_RESULT
    for start, stop in pairwise([*starts, end]):
        for form in forms:
            if head := form.match(text, start):
                # The type in brackets may wrap, and then runs into the next item.
                wraps = head.end() > stop
                own_end = dedent_at(text, head.end(), _depth(text, start)) if wraps else stop
                entries += entries_of(doc, head, own_end)
                break
        if kind == "returns" and not entries:
            # A description alone, whose lines are not indented.
            place = doc.start + start
            return [Entry("", place, place, text[start:end].rstrip())], end
    return entries, end


def _depth(text: str, offset: int) -> int:
    return offset - text.rfind("\n", 0, offset) - 1


def _items(text: str, heading: re.Match[str]) -> tuple[list[int], int]:
    """Where each line at the depth of the section's first starts, and where the section ends."""
    is_inline = heading.end() < line_end(text, heading.end())
    if is_inline:
        return [heading.end()], dedent_at(text, heading.end(), len(heading["indent"]))
    if not heading["rule"] and (flat := _flat_items(text, heading)):
        return flat
    starts: list[int] = []
    level, own = None, len(heading["indent"].expandtabs())
    for line in LINE.finditer(text, heading.end()):
        indent = len(line[1].expandtabs())
        level = indent if level is None else level
        if indent > level:
            continue
        # On the first line of a docstring, the quotes hide how deep a heading stands.
        is_outside = not heading["rule"] and heading.start() and indent <= own
        if indent < level or is_outside or NEXT_HEADING.match(text, line.end()):
            return starts, line.start()
        starts.append(line.end())
    return starts, len(text)


def _flat_items(text: str, heading: re.Match[str]) -> tuple[list[int], int] | None:
    """Parameters that stand no deeper than their `Args:`, up to the next blank line or heading."""
    if KINDS.get(heading["title"].lower()) != "parameters" or not heading.start():
        return None
    starts: list[int] = []
    end = heading.end()
    while (line := LINE.match(text, end)) and len(line[1]) >= len(heading["indent"]):
        is_level = len(line[1]) == len(heading["indent"])
        if is_level and HEADING.match(text, line.start() + 1):
            break
        if is_level and GOOGLE.match(text, line.end()):
            starts.append(line.end())
        elif not starts:
            break
        end = line_end(text, line.end())
    return (starts, end) if starts else None


def _end_of_text(text: str, heading: re.Match[str], headings: list[re.Match[str]], at: int) -> int:
    """Indented text ends with its indentation, and other text at the next heading or command."""
    end = dedent_at(text, heading.end(), len(heading["indent"]))
    if not heading["rule"] and text[heading.end() : end].strip():
        return end
    later = (headings[number] for number in range(at + 1, len(headings)))
    end = next((h.start() for h in later if h["rule"] or not heading["rule"]), len(text))
    command = COMMAND.search(text, heading.end(), end)
    return command.start() if command and not heading["rule"] else end
