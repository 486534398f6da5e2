"""A doc has a line of its twin in another file, and names the twin where the two differ.

`TrackerKCF` says "Implements the MIL algorithm", as `TrackerMIL` does. A twin has a name that
differs in one word, or the same name in a file whose path does. The twin's word is nowhere in this
file's code.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from docwitness_rules.checks.copy.siblings import (
    MAX_COPIES,
    MIN_WORDS,
    VAGUE,
    code_between,
    name_near,
    summary_of,
    top_names,
)
from docwitness_rules.code.cpp import index as cpp
from docwitness_rules.code.name_words import WORD, are_alike, letters_of, words_of
from docwitness_rules.code.python import index as python
from docwitness_rules.code.words import distinct_words
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import bare_name_of
from docwitness_rules.questions import Question, View
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.parts import Prose
from docwitness_rules.verdicts import Contradicted, Place, Verdict

SOURCE = "/// Follows a box with the {} algorithm.\nclass Tracker{} {{}};\n"
TWIN = {"mil.h": SOURCE.format("MIL", "MIL")}
RULE = Rule(
    "copy/other-file",
    "warning",
    __doc__,
    (
        Example({**TWIN, "kcf.h": SOURCE.format("MIL", "KCF")}, (("MIL", None),)),
        Example({**TWIN, "kcf.h": SOURCE.format("KCF", "KCF")}),
    ),
)
# No word of a sentence is written so: `MIL`, `RegNet`, `2D`.
LABEL = lazy_regex(r"\b(?:[A-Z][a-z]*+[A-Z][A-Za-z]*+|\d[dD])\b")
# As in `NEPoolingKernel`.
PREFIX = lazy_regex(r"\b[A-Z]{2,4}(?=[A-Z][a-z]{2})")

# For one doc, of which each costs a reading. A summary has far fewer words.
MAX_SUSPECTS = 100


class Suspect(NamedTuple):
    """A word of a doc, and the name of the twin that it would fit."""

    doc: Prose
    start: int
    word: str
    # Of the class or function that has the doc, with a method's class in place of the method.
    name: str
    twin: str


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    if document.fragment or not evidence.complete:
        return
    suspects = list(_suspects(document))
    twins = tuple(sorted({suspect.twin for suspect in suspects}))
    paths = evidence.ask(defined_in, document.language, twins) if twins else {}
    suspects = [s for s in suspects if s.twin in paths]
    suspects = [s for s in suspects if any(_is_twin(s, path, document) for path in paths[s.twin])]
    if not suspects:
        return
    code = code_between(0, len(document.text), document).encode(errors="replace")
    known = {*words_of(" ".join(distinct_words(code))), *_parts_of(document.path)}
    suspects = [
        s for s in suspects if s.word.lower() not in known and not known >= {*words_of(s.word)}
    ]
    done = set()
    for suspect in suspects:
        for path in paths[suspect.twin]:
            if suspect.start not in done and (
                place := _original(suspect, path, document, evidence)
            ):
                done.add(suspect.start)
                _, start, word, name, twin = suspect
                message = f'{name} has a line of {twin} in {path}, which says "{word}"'
                yield Contradicted(RULE.id, start, start + len(word), message, None, name, place)


@Question
def defined_in(view: View, language: str, names: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    is_python = language == "python"
    keys = view.catalog(python.candidates if is_python else cpp.candidates)
    paths = ((name, keys.get(name if is_python else f"class {name}", ())) for name in names)
    return {name: its for name, its in paths if 0 < len(its) <= MAX_COPIES}


def _suspects(document: Document) -> Iterator[Suspect]:
    docs = [passage for passage in document.passages if passage.kind == "doc"]
    # The prefix of a class counts in the docs of its methods too. Its file is named after it.
    prefix = PREFIX.match(bare_name_of(document.path))
    # Methods share their names with too many others, and only classes are indexed for C++.
    names = document.derived(top_names) if docs else ()
    for doc in docs:
        if prefix:
            yield from islice(_other_prefixes(doc, prefix), MAX_SUSPECTS)
        if names and (name := name_near(doc, document)) in names:
            yield from islice(_other_words(doc, name), MAX_SUSPECTS)


def _other_prefixes(doc: Prose, prefix: re.Match[str]) -> Iterator[Suspect]:
    name = prefix.string
    for other in PREFIX.finditer(doc.text):
        if other[0] != prefix[0]:
            twin = other[0] + name[prefix.end() :]
            yield Suspect(doc, doc.start + other.start(), other[0], name, twin)


def _other_words(doc: Prose, name: str) -> Iterator[Suspect]:
    # A test's name is a sketch, and no index has its twin's.
    if name.startswith("test_") or not (summary := summary_of(doc)):
        return
    labels = list(LABEL.finditer(doc.text, *summary.span(1)))
    for label in labels:
        yield Suspect(doc, doc.start + label.start(), label[0], name, name)
    parts = list(WORD.finditer(name))
    said = summary[1].lower()
    lacking = [part for part in parts if part[0].lower()[:4] not in said]
    if len(parts) < 2 or not lacking:
        return
    # If the summary spells out the rest of the name, any of its words may stand in the gap.
    words = WORD.finditer(doc.text, *summary.span(1)) if len(lacking) == 1 else labels
    words = [w for w in words if not (VAGUE.fullmatch(low := w[0].lower()) or low in name.lower())]
    for part in lacking:
        for word in words:
            twin = name[: part.start()] + _in_case_of(part[0], word[0]) + name[part.end() :]
            yield Suspect(doc, doc.start + word.start(), word[0], name, twin)


def _in_case_of(model: str, word: str) -> str:
    if model.islower():
        return word.lower()
    return word.upper() if word[0].isdigit() else word[0].upper() + word[1:]


def _is_twin(suspect: Suspect, path: str, document: Document) -> bool:
    if suspect.twin == suspect.name:
        is_apart = _sets_apart(suspect.word, path, document.path)
        # A function that passes the call on to its twin rightly speaks as that one does.
        return is_apart and f".{suspect.name}(" not in document.text
    return path != document.path and not are_alike(suspect.twin, suspect.name)


def _sets_apart(word: str, path: str, own: str) -> bool:
    """Whether two paths differ in this word alone. A file that differs in more was only moved."""
    if path == own or letters_of(word) not in letters_of(path):
        return False
    theirs, mine = (re.split(r"[/.]", each) for each in (path, own))
    differing = {one for one, other in zip(theirs, mine, strict=False) if one != other}
    is_parallel = len(theirs) == len(mine) and bool(differing)
    return is_parallel and all(letters_of(word) in _parts_of(part) for part in differing)


def _original(suspect: Suspect, path: str, document: Document, evidence: Evidence) -> Place | None:
    """Where the twin's doc has the same line."""
    doc, start, _, name, twin = suspect
    if not _is_twin(suspect, path, document):
        return None
    text, at = doc.text, start - doc.start
    line = (text[:at].rpartition("\n")[2] + text[at:].partition("\n")[0]).strip()
    other = evidence.document(path) if line.count(" ") >= MIN_WORDS else None
    if not other or all(line not in passage.text for passage in other.passages):
        return None
    # A line that names both speaks of both.
    if set(words_of(line)) & (set(words_of(name)) - set(words_of(twin))):
        return None
    if all(own.start != doc.start for own in document.derived(_docs).get(name, ())):
        return None
    originals = (each for each in other.derived(_docs).get(twin, ()) if line in each.text)
    return next((Place(path, other.line_of(o.start + o.text.index(line))) for o in originals), None)


def _docs(document: Document) -> dict[str, list[Prose]]:
    """By the name of their owner, or of its class for a method."""
    docs: dict[str, list[Prose]] = {}
    for each in document.declarations:
        is_method = each.kind != "class" and each.scope
        docs.setdefault(each.scope[-1] if is_method else each.name, []).append(each.doc)
    return docs


def _parts_of(path: str) -> set[str]:
    return {*words_of(path), *map(letters_of, re.split(r"[/.]", path))}
