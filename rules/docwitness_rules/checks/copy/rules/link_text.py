"""A link's text names one thing, and its target names a sibling of it.

The text is one name, and the same file shows that it has a place of its own: as a heading, or at
the end of an address that is otherwise the same. Or the two names differ in one word, or are
those of two files of one kind.
"""

import re
from collections.abc import Iterator

from docwitness_rules.code.name_words import are_alike, letters_of, one_difference, words_of
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.languages import language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import name_of
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted, Holds, Place, Undecided, Verdict

PAGE = "## floor\n\n## ceil\n\nIt rounds as [{}](#ceil) does.\n"
RULE = Rule(
    "copy/link-text",
    "warning",
    __doc__,
    (
        Example({"ops.md": PAGE.format("floor")}, (("floor", None),)),
        Example({"ops.md": PAGE.format("ceil")}),
    ),
)
_NAME = r"[A-Za-z_][\w./:-]{1,150}+"
# A quick look for a link whose text is one name; the page then confirms that it is a link.
MARKDOWN = lazy_regex(rf"\[`?(?P<text>{_NAME})(?:\(\))?`?\]\((?P<target>[^\s()]{{1,400}}+)\)")
REST = lazy_regex(rf"`(?P<text>{_NAME})(?:\(\))? <(?P<target>[^\s<>]{{1,400}}+)>`")
PAGE_ENDING = lazy_regex(r"(?:\.html|\.md|\.rst|/)$")
# Each suspect costs a search of the file.
MAX_SUSPECTS = 200


def check(document: Document, evidence: Evidence) -> Iterator[Verdict]:
    suspects = []
    for link in (*MARKDOWN.finditer(document.text), *REST.finditer(document.text)):
        if letters_of(_last_name(link["text"])) in letters_of(link["target"]):
            yield Holds()
        else:
            suspects.append(link)
    for link in suspects[:MAX_SUSPECTS]:
        text, target = link["text"], link["target"]
        if are_alike(_last_name(text), _last_name(target)):
            continue
        sibling = _own_place(text, target, document)
        if sibling is None and not (_are_two_files(text, target) or _are_twins(text, target)):
            yield Undecided(link.start("text"), "the link's text may describe its target")
        elif _is_link(link.start("target"), document):
            witness = None if sibling is None else Place(document.path, document.line_of(sibling))
            message = f"the link says {text}, but leads to {_last_name(target)}"
            yield Contradicted(RULE.id, *link.span("text"), message, witness=witness)


def _last_name(address: str) -> str:
    address = re.sub(r"#L\d[\dL-]*+$", "", address)
    last = name_of(PAGE_ENDING.sub("", address)).rpartition("#")[2].rpartition(":")[2]
    # `gates.H` is no header.
    is_file = language_of(last) and not last.rpartition(".")[2].isupper()
    return last.partition(".")[0] if is_file else last.rpartition(".")[2]


def _are_two_files(text: str, target: str) -> bool:
    file = name_of(target.partition("#")[0])
    is_same_kind = language_of(text) and language_of(text) == language_of(file)
    return bool(is_same_kind) and "." in text and not are_alike(_last_name(text), _last_name(file))


def _are_twins(text: str, target: str) -> bool:
    """As `conv2d` and `conv3d` are."""
    name = _last_name(text)
    return len(words_of(name)) > 1 and bool(one_difference(name, _last_name(target)))


def _own_place(text: str, target: str, document: Document) -> int | None:
    """Where the file shows what the text names, as a peer of the target."""
    name, other = _last_name(text), _last_name(target)
    base, _, ending = target.rpartition(other) if other else ("", "", "")
    if base and other[0].isalpha():
        address = rf"{re.escape(base)}(?i:{re.escape(name)}){re.escape(ending)}(?![\w/-])"
        if found := re.search(address, document.text):
            return found.start()
    if base.endswith("#") and name_of(base[:-1]) in ("", name_of(document.path)):
        headings = {letters_of(heading.title): heading for heading in document.page.headings}
        own, linked = headings.get(letters_of(name)), headings.get(letters_of(other))
        if own and linked and own.level == linked.level:
            return own.start
    return None


def _is_link(target_start: int, document: Document) -> bool:
    page = document.page
    return any(link.start == target_start for link in page.links) or any(
        span.role and span.target[0] == target_start for span in page.spans
    )
