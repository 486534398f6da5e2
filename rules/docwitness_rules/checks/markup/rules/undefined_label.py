"""A link by label, a footnote or a substitution that nothing defines.

reST also takes a name that ends with an underscore for a link, and `|x|` for a substitution.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Marked, Rst
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.questions import presence
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.elements import label_key
from docwitness_rules.text.markup.rst_blocks import NAME
from docwitness_rules.text.markup.rst_inline import AFTER, BEFORE, Inline

RULE = Rule(
    "markup/undefined-label",
    "warning",
    __doc__,
    (
        Example({"use.md": "See [the guide][guide].\n"}, (("[the guide][guide]", None),)),
        Example({"use.rst": "See `the guide`_.\n"}, (("`the guide`_", None),)),
        Example({"use.md": "See [the guide][a] on x[i][j].\n\n[A]: https://llvm.org\n"}),
    ),
)
REFERENCE = r"\[(?<![\w\]\\)].)(?P<text>[^\[\]]{1,200}+)\]\[(?P<label>[^\[\]]{0,100}+)\](?![\[(])"
FOOTNOTE = r"(?<!\\)\[(?P<label>\^\w{1,30}+)\](?![:+*])"
PLAIN_WORDS = lazy_regex(r"[\w ]++")
# As in `[batch size][seq len]`. The text of a link would rather have an article.
AXIS = lazy_regex(
    r"(?!the |an? )(?:(?:num|number|no\.?) [\w ]++"
    r"|[\w ]*[ _](?:size|len|length|dim|dimension|count|index|idx|id|width|height|depth|channel)s?)"
)
DEFINITION = lazy_regex(r"\[([^\[\]]{1,200}+)\]:")
RST_FOOTNOTE = rf"{BEFORE}\[(?P<label>\d++|#{NAME})\]_{AFTER}"
RST_TARGET = lazy_regex(r"\.\. ++_`?([^`\n]{1,200}?)`? ?:(?!\S)|_`([^`]{1,200}+)`|:name: (.++)")
RST_NAMING_LINK = lazy_regex(r"`([^`<]{1,200}+)<[^`]++`_(?!_)")
RST_WORD_LINK = lazy_regex(rf"{BEFORE}(?P<name>{NAME})_{AFTER}(?!_)")
WORD_LINK_CLUE = lazy_regex(r"_(?<=[^\W_]_)(?!\w)")
RST_SUBSTITUTION = lazy_regex(rf"{BEFORE}\|(?![\s|])(?P<name>[^|\n]{{1,60}}+)(?<![\s\\])\|{AFTER}")
# The configuration and extensions supply substitutions too, and name them with words.
SUPPLIED = lazy_regex(r"[A-Za-z][\w .-]{2,}")
DEFINED_SUBSTITUTION = lazy_regex(r"\.\. ++\|([^|\n]++)\|")


def in_markdown(text: Marked) -> Findings:
    # MkDocs' plug-ins resolve labels across pages, and includes bring definitions.
    if (
        not text.is_page
        or "mkdocs" in text.generators
        or re.search(r"\{[{%] ?#?include|\{include", text.document.text)
    ):
        return
    found = [*text.matches(REFERENCE, "]["), *text.matches(FOOTNOTE, "[^")]
    defined = {label_key(label) for label in DEFINITION.findall(text.text)} if found else set()
    for match in found:
        label = text.text[slice(*match.span("label" if match["label"] else "text"))]
        if label_key(label) in defined or "://" in label:
            continue
        if "text" in match.re.groupindex:
            is_meant = _is_a_link(text.text[slice(*match.span("text"))], label, defined)
        else:
            # A pattern's `[^abc]` is written as a footnote is.
            is_meant = label[1] in "123456789" or any(name[:1] == "^" for name in defined)
        if is_meant:
            yield text.finding(RULE, match.span(), f"this page defines no `[{label}]`")


def _is_a_link(words: str, label: str, defined: set[str]) -> bool:
    """Tags such as `[CI][Docs]`, indices and citations are written alike."""
    # So are the tags that start the subject of a commit, whatever their words.
    if not defined and words[0].isupper() and label[0].isupper() and label != words:
        return False
    if label != words and PLAIN_WORDS.fullmatch(label) and AXIS.fullmatch(words.lower()):
        return False
    is_phrase = re.search(r"[a-z]{2} [a-zA-Z]{2}|^`", words)
    # A changelog labels its links with versions.
    is_release = words.islower() and re.match(r"v?\d++\.\d", label)
    is_word = re.fullmatch("[a-z]{3}[a-z-]*+", words.lower()) and label == label.lower()
    return bool(is_phrase or is_release or (defined and is_word))


@needs(r"[`\]]_")
def in_rst(text: Rst) -> Findings:
    # A docstring is only part of its page, and so is a page that includes or is included.
    if not text.is_page or ".. include::" in text.text or "prolog" in text.generators:
        return
    if ".. auto" in text.text or not ("`_" in text.text or "]_" in text.text):
        return
    labels = [label for labels in RST_TARGET.findall(text.text) for label in labels]
    labels += RST_NAMING_LINK.findall(text.text)
    labels += [re.sub(r":\w++:(?=`)|[`*]", "", node.name) for node in text.of_kind("title")]
    notes = [node.name for node in text.of_kind("footnote")]
    defined = {label_key(label) for label in labels + notes}
    for inline in _named_references(text):
        if label_key(inline.content) not in defined:
            message = f"this page has no target or title `{label_key(inline.content)}`"
            yield text.finding(RULE, (inline.start, inline.end), message)
    # Footnotes with `#` are numbered as they come.
    for match in text.matches(RST_FOOTNOTE, "]_"):
        is_counted = match["label"].isdecimal() and any(note[0] == "#" for note in notes)
        if label_key(match["label"]) not in defined and not is_counted:
            yield text.finding(
                RULE, match.span(), f"this page has no footnote `[{match['label']}]`"
            )


@lru_cache(maxsize=1)
def _own_names(text: Rst) -> set[str]:
    return {label_key(node.name) for node in text.of_kind("title", "footnote")}


def _named_references(text: Rst) -> Iterator[Inline]:
    """Those that have no address of their own."""
    for inline in (
        (i for found in text.inlines.values() for i in found) if "`_" in text.text else ()
    ):
        is_named = inline.kind == "reference" and text.text[inline.end - 2] == "`"
        if is_named and not re.search("[<`]", inline.content):
            yield inline


@presence("rst")
def rst_names(document: Document) -> Iterator[str]:
    """The targets and substitutions that a text defines, which may be shown on any page."""
    yield from document.derived(_names)


def _names(document: Document) -> frozenset[str]:
    if b".. _" in document.data or b".. |" in document.data or b">`_" in document.data:
        text = document.text
        targets = (name for names in RST_TARGET.findall(text) for name in names if name)
        names = *targets, *RST_NAMING_LINK.findall(text), *DEFINED_SUBSTITUTION.findall(text)
        return frozenset(map(label_key, names))
    return frozenset()


def across_pages(text: Rst, evidence: Evidence) -> Findings:
    # What a page includes may define them, in a file of any name.
    if not evidence.complete or "sphinx" not in text.generators or ".. include::" in text.text:
        return

    def is_defined(name: str) -> bool:
        return (
            name in _own_names(text)
            or name in text.document.derived(_names)
            or bool(evidence.ask(rst_names, name))
        )

    for match in text.plain_matches(RST_WORD_LINK) if WORD_LINK_CLUE.search(text.text) else ():
        if not is_defined(label_key(match["name"])):
            message = f"reST takes `{match[0]}` for a link, and nothing defines its target"
            yield text.finding(RULE, match.span(), message)
    # A page's own are held against the page alone.
    for inline in _named_references(text) if not text.is_page else ():
        if not is_defined(label_key(inline.content)):
            message = f"nothing defines the target `{label_key(inline.content)}`"
            yield text.finding(RULE, (inline.start, inline.end), message)
    for match in text.plain_matches(RST_SUBSTITUTION) if "|" in text.text else ():
        name = text.text[slice(*match.span("name"))]
        if name.isalpha() and "prolog" in text.generators:
            continue
        # Dashes between bars are a table that was drawn by hand.
        if name.strip("-:= ") and not SUPPLIED.fullmatch(name) and not is_defined(label_key(name)):
            message = f"reST takes `|{name}|` for a substitution, and nothing defines it"
            yield text.finding(RULE, match.span(), message)
