"""The labels of Sphinx, MyST, Doxygen and AsciiDoc, which resolve across files."""

import re
from collections.abc import Iterator
from typing import Literal

from docwitness_rules.checks.reference import LABEL_MARKS
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.languages import PAGES, Markup, language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Question, View, presence
from docwitness_rules.text.elements import label_key
from docwitness_rules.text.page import labels_in
from docwitness_rules.text.parts import Prose

# The markup in which a file of each language defines labels.
MARKUP: dict[str, Markup] = {
    "cpp": "doxygen",
    "objc": "doxygen",
    "doxygen": "doxygen",
    "markdown": "markdown",
    "text": "plain",
    "rst": "rst",
    "python": "docstring",
    "asciidoc": "asciidoc",
}
CODE = "cpp", "objc", "python"
# A directive of reST or MyST, with the name that it describes: the one before its parameters, or
# the last one.
DESCRIBES = lazy_regex(
    r"(?m)(?:\.\. |\{)(?:(?:py|c|cpp):\w++|class|function|method|data|attribute|exception|module)"
    r"(?:::|\}) [^(\n]{0,200}?(\w++)[ \t]*+(?:[(\[]|$)"
)
# Doxygen documents these without any code.
DECLARES = lazy_regex(r"[@\\](?:def|concept) ++(\w++)")
INCLUDE = lazy_regex(r"\.\. include:: ++(?!<)(?:\S*/)?(\S++)")
MARKDOWN_TITLE = lazy_regex(r"\n#++ (.++)")
# MyST's, or that of a raw cell, at the start of a line of a notebook's JSON.
IN_NOTEBOOK = lazy_regex(r'"(?:\(|\.\. _)([\w.-]++)(?:\)=|:)')
EQUATION = lazy_regex(r"\$\$ *+\(([\w:.-]++)\)")
CITED_WORK = lazy_regex(r"\.\. \[([A-Za-z][\w.-]*+)\]")
# A script writes labels that start alike: `f"(op-{name})="`, `".. _op-%s:"`.
# Each pattern stands under a mark that it needs, which is quicker to look for.
FORMATTED = {
    ".. _": lazy_regex(r"\.\. _([\w.-]{2,100}+)(?:\{|%[s(]|[\"'] ?\+)"),
    ")=": lazy_regex(r"\(([\w.-]{2,100}+)[{%][^\s()]{1,100}+\)="),
}
# Keys that no label can be, for what the labels alone do not tell.
TITLE = "\ttitle "
OBJECT = "\tobject "
CITATION = "\tcitation "
INCLUDED = "\tincluded "
UNREAD_INCLUDE = "\tincludes what is not read"
STARTS_WITH = "\tstarts with "
PARTIAL_ASCIIDOC = "\tincludes what is generated"


def defined_labels(document: Document) -> list[str]:
    """Read from the whole text: a script may write a label from a string, and this is faster."""
    if document.language not in MARKUP:
        return []
    kind: Literal["page", "doc"] = "page" if document.language in (*PAGES, "doxygen") else "doc"
    whole = Prose(0, document.text, MARKUP[document.language], kind)
    return [label.name for label in labels_in([whole])]


@presence(*MARKUP, "notebook")
def labels(document: Document) -> Iterator[str]:
    if document.language in CODE and document.triggers.isdisjoint(LABEL_MARKS):
        return
    if document.language == "notebook":
        yield from map(label_key, IN_NOTEBOOK.findall(document.text))
        return
    defined = defined_labels(document)
    yield from map(label_key, defined)
    if ".. [" in document.text:
        yield from (CITATION + name for name in CITED_WORK.findall(document.text))
    if document.language == "asciidoc":
        # Asciidoctor derives an id from each title, with a prefix and separator of one's choice.
        yield from (TITLE + letters(label) for label in defined)
        if re.search(r"include::[^\[\n]*\{", document.text):
            yield PARTIAL_ASCIIDOC
    elif document.language == "rst":
        yield from (TITLE + letters(heading.title) for heading in document.page.headings)
        yield from (OBJECT + name for name in DESCRIBES.findall(document.text))
        for name in INCLUDE.findall(document.text):
            yield INCLUDED + name if language_of(name) else UNREAD_INCLUDE
    elif document.language == "markdown":
        yield from (TITLE + letters(t) for t in MARKDOWN_TITLE.findall(f"\n{document.text}"))
        yield from map(label_key, EQUATION.findall(document.text))
        if "``{" in document.text:
            yield from (OBJECT + name for name in DESCRIBES.findall(document.text))
    elif document.language in ("cpp", "doxygen"):
        yield from (OBJECT + name for name in DECLARES.findall(document.text))
    elif document.language == "python":
        patterns = (pattern for mark, pattern in FORMATTED.items() if mark in document.text)
        starts = (start for pattern in patterns for start in pattern.findall(document.text))
        yield from (STARTS_WITH + start.lower() for start in starts)


def letters(title: str) -> str:
    return re.sub(r"[\W_]", "", title.lower())


def is_defined(evidence: Evidence, label: str) -> bool:
    return bool(evidence.ask(labels, label_key(label)))


def may_be_generated(evidence: Evidence, label: str) -> bool:
    starts = (label[:length].lower() for length in range(2, len(label)))
    return any(evidence.ask(labels, STARTS_WITH + start) for start in starts)


@Question
def renamed_label(view: View, name: str) -> str | None:
    from docwitness_rules.changes.edits import edits_naming
    from docwitness_rules.changes.renames import in_place_of

    for before, after in edits_naming(view, name):
        old = defined_labels(before)
        for label in (label for label in old if label_key(label) == label_key(name)):
            if new := in_place_of(label, old, defined_labels(after)):
                return new
    return None
