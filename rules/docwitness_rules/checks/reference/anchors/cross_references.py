"""Holds the cross-references of Sphinx, MyST and AsciiDoc against the labels that are defined."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from docwitness_rules.checks.reference.anchors.labels import (
    CITATION,
    CITED_WORK,
    PARTIAL_ASCIIDOC,
    TITLE,
    UNREAD_INCLUDE,
    is_defined,
    labels,
    letters,
    may_be_generated,
    renamed_label,
)
from docwitness_rules.checks.reference.context import is_vendored
from docwitness_rules.checks.reference.lookups import (
    HOLDS,
    NO_REPOSITORY,
    Lookup,
    renamed,
    undecided,
)
from docwitness_rules.errors import UnreadableError
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import Question, View
from docwitness_rules.similarity import nearest
from docwitness_rules.site_settings import settings_named
from docwitness_rules.text.elements import label_key

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.evidence import Evidence
    from docwitness_rules.verdicts import Verdict

# Sphinx and its extensions make these; a prefix names another project or a document.
GENERATED = lazy_regex(
    r"genindex$|(?:py-)?modindex$|search$|sphx_glr_|doxid-|exhale_|file_\S+\.\w+$|.*[:/]"
)
CITES = lazy_regex(r"\[(?<![^\s(]\[)([A-Za-z][\w.-]{2,100}+)\]_(?![^\s.,;:)])")
# A label this much like one of ours is ours misspelt, and not another project's.
LIKE_A_LABEL = 0.75
SPHINX_FEATURES = "intersphinx_mapping", "autosectionlabel", "breathe"
# A conf.py that takes its extensions from elsewhere may have any of them.
SHARED_SETTINGS = lazy_regex(r"(?m)^from \S++ import \*|rocm_docs|^globals\(\)")


def check_asciidoc(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    for link in document.page.links:
        if link.kind == "label":
            lookup = _asciidoc_label(evidence, link.target)
            yield lookup.verdict("dead-anchor", link.start, link.target)


def check_citations(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    """Sphinx resolves `[Name2020]_` across all pages and docstrings, and minds its case."""
    own = CITED_WORK.findall(document.text)
    by_key = {name.lower(): name for name in own}
    for prose in document.prose:
        is_rendered = prose.kind != "comment" and not is_vendored(document.path)
        for match in CITES.finditer(prose.text) if is_rendered else ():
            lookup = Lookup("absent", "is not a citation that any page defines")
            if match[1] not in own and (meant := by_key.get(match[1].lower())):
                lookup = Lookup("absent", f"misses this page's {meant} by its case", meant)
            elif evidence.ask(labels, CITATION + match[1]):
                lookup = HOLDS
            elif not evidence.complete:
                lookup = NO_REPOSITORY
            yield lookup.verdict("dead-anchor", prose.start + match.start(1), match[1])


def _asciidoc_label(evidence: Evidence, name: str) -> Lookup:
    if is_defined(evidence, name) or evidence.ask(labels, TITLE + letters(name)):
        return HOLDS
    if not evidence.complete:
        return NO_REPOSITORY
    # A generator tends to name its sections after code, in one word.
    generated = evidence.ask(labels, PARTIAL_ASCIIDOC) and " " not in name
    if generated or name.endswith(".adoc"):
        return undecided("may be in a generated or another document")
    return dead_label(evidence, name)


def sphinx_label(evidence: Evidence, name: str) -> Lookup:
    if is_defined(evidence, name):
        return HOLDS
    if (features := evidence.ask(sphinx_features)) is None:
        return undecided("belongs to docs that are built elsewhere")
    if GENERATED.match(name) or ("breathe" in features and "_" in name):
        return undecided("may be generated, or another project's")
    if "autosectionlabel" in features and evidence.ask(labels, TITLE + letters(name)):
        return HOLDS
    if "intersphinx_mapping" in features and not evidence.ask(resembles_a_label, name):
        return undecided("may be another project's")
    if evidence.ask(labels, UNREAD_INCLUDE) and not evidence.ask(resembles_a_label, name):
        return undecided("may be in an included file that is not read")
    if may_be_generated(evidence, name):
        return undecided("may be written by a script")
    return dead_label(evidence, name)


def dead_label(evidence: Evidence, name: str) -> Lookup:
    if new := evidence.ask(renamed_label, name):
        return renamed(new)
    return Lookup("absent", "is not a label or title of any page")


@Question
def sphinx_features(view: View) -> tuple[str, ...] | None:
    """Those that the repository's conf.py files use; None if it has no such file."""
    try:
        texts = settings_named(view, "conf.py")
    except UnreadableError:
        return None
    if any(map(SHARED_SETTINGS.search, texts)):
        return SPHINX_FEATURES
    used = tuple(name for name in SPHINX_FEATURES if any(name in text for text in texts))
    return used if texts else None


@Question
def resembles_a_label(view: View, name: str) -> bool:
    """Whether one of the repository's own labels starts with the same word, or is much like it."""
    known, first_words = view.derived(_labels_and_first_words)
    return _first_word(label_key(name)) in first_words or bool(
        nearest(label_key(name), known, LIKE_A_LABEL)
    )


def _labels_and_first_words(view: View) -> tuple[list[str], set[str]]:
    known = [label for label in view.catalog(labels) if not label.startswith("\t")]
    return known, set(map(_first_word, known))


def _first_word(label: str) -> str:
    return re.split(r"[\W_]", label, maxsplit=1)[0]
