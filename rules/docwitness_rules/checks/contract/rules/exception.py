"""The documented exception is not the one that the guard, or its helper, raises.

An entry is matched with the guards that test the parameter that it names, and that ask the same
thing of it: its shape, its type or its value. A subclass of the documented class is right. An entry
that no guard matches is undecided, as any library that the function calls may raise the class. Only
a class of the repository's own is also held against a function's single `raise`.
"""

import builtins
import functools
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from docwitness_rules.code.bodies import path_of
from docwitness_rules.code.declarations import Declaration
from docwitness_rules.code.program import Program, program_for
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.flow.following import CHECKING
from docwitness_rules.flow.samples import TOPICS, Raised
from docwitness_rules.flow.stack import on_roomy_stack
from docwitness_rules.flow.trials import Trials
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.choice import conventions_for
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.entries import read_sections
from docwitness_rules.text.parts import Entry
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

ROWS = '''def unique_rows(table):
    """Drop the rows that repeat.

    Raises:
        %s: If `table` is not two-dimensional.
    """
    if table.ndim != 2:
        raise ValueError("expected a matrix")
'''
RULE = Rule(
    "contract/exception",
    "warning",
    __doc__,
    (
        Example({"rows.py": ROWS % "TypeError"}, (("TypeError", "ValueError"),)),
        Example({"rows.py": ROWS % "ValueError"}),
    ),
)
CLASS = lazy_regex(
    r"\W*+(?::\w++:`~?)?(?>\w++(?:\.|::))*+(?P<name>(?!(?:An?|The|If|When)\b)[A-Z]\w*+|(?<=std::)\w++)`*+\s*+(?::|\Z)"
)
ABOUT_SHAPE = lazy_regex(
    r"(?i)shape|dimension|\b\d-?D\b|\brank|ndim|length|\bsizes?\b|empty"
    r"|number of|more than|channels"
)
ABOUT_TYPE = lazy_regex(
    r"(?i)type\b|instance|callable"
    r"|\b(?:not|neither) an? (?!valid|known|supported|recogni|legal|power|multiple|member|key)"
)
# What a guard on the type must name too.
KIND = lazy_regex(r"(?i)\bnot an? \W*+(?:\w++\.)?(?P<noun>\w++)\W*+\Z|\bdtype\b")
# The entry tells of work that goes wrong, which no guard need foresee.
FAILS = lazy_regex(
    r"(?i)\bfail|\bno \w++ (?:supports|fits|is available)"
    r"|\b(?:cannot|can't|could not|unable to) (?:be \w+(?:ed|cast)|(?!be)\w+)\b"
)
ABOUT_BOUND = lazy_regex(r"(?i)positive|negative|(?:greater|less|smaller|larger) than|one of")
# These come from what a function calls, whatever its own guards say.
ENVIRONMENT = lazy_regex(
    r"^(?:Import|Module|OS|IO|File|Permission|Memory|Timeout|Connection|LinAlg)"
)
WORD = lazy_regex(r"[a-z]{4,}")
FILLER = frozenset(
    "when with that this than from have must should does error raise raised input tensor".split()
)
# The message of a `raise` seldom takes more lines.
MESSAGE_LINES = 4

CLASS_WORD = lazy_regex(r"\b(?:[A-Z]\w++|(?=\w+?_\w)\w++)")


class Refusal(NamedTuple):
    raised: Raised
    # Its class and all bases of that; None if they cannot be seen.
    classes: list[str] | None


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    declarations = document.declarations_where(_speaks_of_raising)
    documented = [(one, entries) for one in declarations if (entries := _entries(one))]
    if document.fragment or not documented:
        reason = "the patch does not show the code"
        yield from (Undecided(e.type_start, reason, e.type) for _, own in documented for e in own)
    else:
        yield from on_roomy_stack(_judge_all(documented, document, evidence))


def _judge_all(
    documented: list[tuple[Declaration, list[Entry]]], document: Document, evidence: Evidence
) -> Iterator[Verdict]:
    program = program_for(document.language, evidence)
    conventions = conventions_for(document, evidence)
    for declaration, entries in documented:
        names = program.parameters_of(document.path, declaration)
        found = Trials(program, conventions, document.path, declaration).raised(names)
        if isinstance(found, str):
            yield from (Undecided(entry.type_start, found, entry.type) for entry in entries)
            continue
        refusals = [_refusal(raised, program) for raised in found[0]]
        for entry, rivals in zip(entries, _rivals(entries, names), strict=True):
            yield _judge(entry, refusals, found[1], rivals, program)


def _rivals(entries: list[Entry], names: list[str]) -> list[set[str]]:
    """For each, the classes of those that may speak of its guard: all but those on other names."""
    named = [frozenset(re.findall(r"\w++", entry.text)).intersection(names) for entry in entries]
    classes: dict[frozenset[str], set[str]] = {own: set() for own in named}
    for entry, own in zip(entries, named, strict=True):
        classes[own].update(CLASS_WORD.findall(f"{entry.type} {entry.text}"))
    rivals = {
        own: {word for its in classes if not (own and its) or own & its for word in classes[its]}
        for own in classes
    }
    return [rivals[own] for own in named]


def _speaks_of_raising(text: str) -> bool:
    return "aise" in text or "throw" in text or "exception" in text


def _entries(declaration: Declaration) -> list[Entry]:
    """Each with the bare name of its class as its type."""
    return [
        entry._replace(
            type=match["name"],
            type_start=entry.type_start + match.start("name"),
            text=f"{match.string[match.end() :]} {entry.text}",
        )
        for section in read_sections(declaration.doc)
        for entry in (section.entries if section.kind == "raises" else ())
        for entry in [_as_raised(entry)]
        if (match := CLASS.match(entry.type or ""))
    ]


def _as_raised(entry: Entry) -> Entry:
    """NumPy's `ValueError : if ...` reads like a name and its type."""
    if not entry.name:
        return entry
    return Entry("", 0, entry.start, f"{entry.type} {entry.text}", entry.name, entry.name_start)


def _refusal(raised: Raised, program: Program) -> Refusal:
    name = path_of(raised.exception)
    return Refusal(raised, program.ancestors(raised.function, name) if name else None)


def _judge(
    entry: Entry,
    refusals: list[Refusal],
    slots: Mapping[str, int],
    listed: Collection[str],
    program: Program,
) -> Verdict:
    name = entry.type or ""
    words = set(re.findall(r"\w+", entry.text))
    words |= {f"{first}_{second}" for first, second in pairwise(re.findall(r"\w+", entry.text))}
    firsts = [slot for parameter, slot in slots.items() if parameter in words]
    about = {first + topic for first in firsts for topic in range(len(TOPICS))}
    # A raise whose condition we cannot tie to a parameter may be the documented one.
    near = [
        one for one in refusals if not (about and one.raised.tested) or one.raised.tested & about
    ]
    near += [one for one in refusals if _says_the_same(entry.text, one.raised)]
    alike = [one for one in refusals if _shared(entry.text, one.raised) > 1]
    if any(one.classes and name in one.classes for one in near + alike):
        return Holds(name)
    others = [
        one
        for one in near
        if one.classes
        and not one.raised.is_tried
        and not any(each in listed for each in one.classes[:-3] or one.classes[:1])
    ]
    # That a guard names the parameter is known, and shows nothing of what it asks.
    text = re.sub(r"\w++", lambda word: "" if word[0] in slots else word[0], entry.text)
    matched = [] if ENVIRONMENT.search(name) else _matching(name, text, others, firsts)
    own = [one for one in refusals if not one.raised.calls]
    if not matched and len(own) == 1 and own[0] in others and _is_sibling(name, own[0], program):
        matched = own
    is_hidden = any(
        one.classes is None and (one.raised.tested or not one.raised.calls) for one in near
    )
    if is_hidden or not matched:
        return Undecided(entry.type_start, f"no guard matches, and a callee may raise {name}", name)
    raised, classes = matched[0]
    actual = (classes or [""])[0]
    return Contradicted(
        RULE.id,
        entry.type_start,
        entry.type_start + len(name),
        f"{name} is documented, but the code raises {actual}, which is no {name}",
        fix=actual if all(one.classes == classes for one in matched) else None,
        subject=name,
        witness=Place(raised.function.path, raised.function.line + raised.line, raised.calls),
        claim=" ".join(f"{name} {entry.text}".split()),
        cause=f"{raised.function.path} {raised.function.name}: {actual}",
    )


def _matching(name: str, text: str, refusals: list[Refusal], firsts: list[int]) -> list[Refusal]:
    """Those that test what the description says, the nearest to the documented function first."""
    topic = "shape" if ABOUT_SHAPE.search(text) else "type" if ABOUT_TYPE.search(text) else "value"
    wanted = {first + TOPICS.index(topic) for first in firsts}
    found = [one for one in refusals if one.raised.tested & wanted and _is_own(one.raised)]
    # A guard on one of two named parameters may well be about something else.
    tested = {slot // len(TOPICS) for one in found for slot in one.raised.tested}
    found = found if len(tested) >= len(wanted) else []
    # Anything may be asked of a value. `KeyError` and its like come of using it, with no guard.
    is_refusal = name in ("ValueError", "invalid_argument") or ABOUT_BOUND.search(text)
    if FAILS.search(text):
        found = []
    elif topic == "type" and (kind := KIND.search(text)):
        word = (kind["noun"] or "type")[:3].lower()
        found = [one for one in found if word in _source(one.raised) or one.raised.calls]
    elif topic == "value" and not is_refusal:
        found = [one for one in found if _shared(text, one.raised)]
    found = found or [one for one in refusals if _says_the_same(text, one.raised)]
    return sorted(found, key=lambda one: len(one.raised.calls))


def _is_sibling(name: str, only: Refusal, program: Program) -> bool:
    """Both classes are the repository's own, so no library raises the documented one."""
    documented = program.ancestors(only.raised.function, name) or []
    shared = set(documented).intersection(only.classes or ())
    return any(one[0].isupper() and not hasattr(builtins, one) for one in shared)


def _is_own(raised: Raised) -> bool:
    """A function that does other work has guards for its own sake, which may never be reached."""
    names = (re.split(r"\.|::", step.callee)[-1] for step in raised.calls)
    return all(name.startswith(("_", "operator()")) or CHECKING.search(name) for name in names)


def _says_the_same(text: str, raised: Raised) -> bool:
    """Whether the function's own condition and message have much of the description."""
    count = len(set(WORD.findall(text.lower())) - FILLER)
    return not raised.calls and _shared(text, raised) >= max(min(count, 2), count / 3, 1)


@functools.lru_cache(maxsize=8)
def _lines(source: str) -> list[str]:
    return source.split("\n")


def _shared(text: str, raised: Raised) -> int:
    words = set(WORD.findall(text.lower())) - FILLER
    return len(words.intersection(WORD.findall(_source(raised))))


def _source(raised: Raised) -> str:
    """The condition and the message, in lower case."""
    lines = _lines(raised.function.source)[max(raised.line - 1, 0) : raised.line + MESSAGE_LINES]
    return " ".join(lines).lower()
