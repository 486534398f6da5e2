"""The banner at the top of a file names another file.

That is LLVM's `//===- Name.cpp - ... -===//`, a field such as `File: name.c`, or a name that stands
alone at the start of a comment. A page called `chapter3` whose title is "Chapter 4" counts too.
`reference/wrong-file` checks Doxygen's command for it.
"""

import re
from collections.abc import Iterator

from docwitness_rules.code.name_words import letters_of
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.languages import PAGES, language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import name_of
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Holds, Undecided, Verdict

BANNER = "//===- {} - Pooling ---------------===//\n"
RULE = Rule(
    "copy/banner",
    "note",
    __doc__,
    (
        Example({"Pool.cpp": BANNER.format("Conv.cpp")}, (("Conv.cpp", "Pool.cpp"),)),
        Example({"Pool.cpp": BANNER.format("Pool.cpp")}),
    ),
)
_RULE_LINE = r"===?-*+[ \t]*+"
_FIELD = r"(?i:file(?: ?name)?|title|name)[ \t]*+:[ \t]*+"
_NAME = r"(?>[\w.+-]++/)*+(?P<name>\w[\w+-]*+(?>\.\w++)++)"
_END = r"(?=[ \t]*+(?:$|\*/|\"\"\"|--|:[ \t])|[ \t]++-)"
NAMED = lazy_regex(
    rf"^[ \t/*#!\"]*+(?P<label>{_RULE_LINE}|{_FIELD})?{_NAME}{_END}",
    re.MULTILINE,
)
# Finding these first is far quicker than trying `NAMED` at each character.
EXTENSION = lazy_regex(rf"\.\w++{_END}", re.MULTILINE)
_PARTS = "chapter|part|tutorial|lesson|step|lab|example|exercise|lecture"
NUMBERED_FILE = lazy_regex(rf"(?i)(?<![a-z])({_PARTS}|ch|chap|ex)[_-]?(\d++)(?![_.-]?\d)")
NUMBERED_TITLE = lazy_regex(rf"(?i)\b({_PARTS}) (\d++)(?!\.\d)")
LETTER = lazy_regex(r"[A-Za-z]")
# Room for a licence above the banner.
HEAD_CHARACTERS = 1500


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if document.first_line > 1:
        return
    if document.language in PAGES:
        yield from _title(document)
    elif not document.path.endswith(".ipynb"):
        yield from _banner(document)


def _title(document: Document) -> Iterator[Verdict]:
    file = NUMBERED_FILE.search(name_of(document.path))
    for heading in document.page.headings[:1] if file else ():
        said = NUMBERED_TITLE.match(heading.title)
        if file and said and said[1].lower().startswith(file[1].lower()):
            if said[2].lstrip("0") == file[2].lstrip("0"):
                yield Holds()
            else:
                message = f"the title says {said[0]}, but this file is {name_of(document.path)}"
                yield Contradicted(RULE.id, heading.start, heading.start + said.end(), message)


def _banner(document: Document) -> Iterator[Verdict]:
    head = document.text
    if len(head) > HEAD_CHARACTERS:
        head = head[: head.rfind("\n", 0, HEAD_CHARACTERS) + 1]
    lines = (head.rfind("\n", 0, dot.start()) + 1 for dot in EXTENSION.finditer(head))
    matches = (NAMED.match(head, start) for start in dict.fromkeys(lines))
    match = next((m for m in matches if m and language_of(m["name"])), None)
    if not match:
        return
    own, said = name_of(document.path), match["name"]
    if said in (own, own.removesuffix(".in")):
        yield Holds()
    elif _is_banner(match, document):
        if own in head or _may_be_meant(said, own):
            yield Undecided(match.start("name"), "the banner may mean this file, or its output")
        else:
            message = f"the banner names {said}, but this file is {own}"
            yield Contradicted(RULE.id, *match.span("name"), message, own)


def _is_banner(match: re.Match[str], document: Document) -> bool:
    """Whether it opens a comment that no code stands above."""
    start, done = match.start("name"), 0
    for passage in document.passages:
        if passage.start > start or LETTER.search(document.text, done, passage.start):
            return False
        if start < passage.end:
            return bool(match["label"]) or not LETTER.search(passage.text, 0, start - passage.start)
        done = passage.end
    return False


def _may_be_meant(said: str, own: str) -> bool:
    """A template is named after what it becomes, and a build file may title what it builds."""
    if letters_of(own).startswith(letters_of(said)) and own.count(".") > said.count("."):
        return True
    if letters_of(own) == letters_of(said) or own.endswith(".in") or "template" in own.lower():
        return True
    is_same_stem = letters_of(said.partition(".")[0]) == letters_of(own.partition(".")[0])
    kinds = {language_of(said), language_of(own)}
    return len(kinds) > 1 and not is_same_stem and not kinds <= {"cpp", "tablegen"}
