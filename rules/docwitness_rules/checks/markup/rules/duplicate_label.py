"""A label, link name or citation is defined twice, so that references may lead astray."""

from collections.abc import Iterator

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Marked, Rst
from docwitness_rules.document import Document
from docwitness_rules.evidence import Evidence
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import ancestors, folder_of, joined, name_of
from docwitness_rules.questions import exists, index
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.elements import label_key
from docwitness_rules.text.markup.markdown import DEFINITION
from docwitness_rules.text.markup.rst_blocks import Node

RULE = Rule(
    "markup/duplicate-label",
    "warning",
    __doc__,
    (
        Example(
            {"a.md": "[x][1]\n\n[1]: https://llvm.org\n[1]: https://gnu.org\n"},
            (("[1]: https://gnu.org", None),),
        ),
        Example({"a.rst": "`Here <https://llvm.org>`__ and `here <https://gnu.org>`__.\n"}),
    ),
)
NAMING_LINK = lazy_regex(r"(?s)([^<]++)(?<=\s)<([^<>]++)>")


def in_markdown(text: Marked) -> Findings:
    targets: dict[str, str] = {}
    for match in text.matches(DEFINITION, "]:") if text.is_page else ():
        label = label_key(text.text[slice(*match.span("text"))])
        # `[//]: #` is how people write comments.
        if targets.setdefault(label, match["target"]) != match["target"] and label not in (
            "//",
            "comment",
        ):
            yield text.finding(
                RULE, match.span(), f"`[{label}]` is defined above, and that address wins"
            )


@needs(r"\.\.[ \t]+[\[_]", ">`_")
def in_rst(text: Rst) -> Findings:
    targets: dict[str, str] = {}
    for node in text.of_kind("footnote", "target"):
        if node.name.strip("#*_"):
            name = label_key(node.name if node.kind == "target" else f"[{node.name}]")
            address = label_key(text.text[node.start : node.end].partition(": ")[2])
            if name in targets and (not address or targets[name] != address):
                yield text.at_line(RULE, node.lines[0], f"`{name}` is already defined above")
            targets[name] = address
    for inline in (inline for found in text.inlines.values() for inline in found):
        is_named = inline.kind == "reference" and text.text[inline.end - 2] == "`"
        if is_named and (match := NAMING_LINK.fullmatch(inline.content)):
            name, address = label_key(match[1]), "".join(match[2].lower().split())
            if targets.setdefault(name, address) != address:
                message = f"`{name}` already names another address; end this link with `__`"
                finding = text.finding(RULE, (inline.end - 2, inline.end), message, "`__")
                yield finding._replace(claim=inline.content, severity="note")


def _shared(text: Rst) -> Iterator[tuple[str, Node]]:
    """Citations and labels, which Sphinx resolves across all pages."""
    for node in text.of_kind("footnote", "target"):
        if node.kind == "footnote" and node.name[0].isalpha():
            yield f"[{node.name}]", node
        elif node.name and len(node.lines) == 1 and node.lines[0].text.endswith(":"):
            yield label_key(node.name), node


@index("rst")
def shared_labels(document: Document) -> Iterator[str]:
    if b".. [" in document.data or b".. _" in document.data:
        yield from (name for name, _ in _shared(Rst(document, document.passages[0], ())))


def across_pages(text: Rst, evidence: Evidence) -> Findings:
    path = text.document.path
    for name, node in _shared(text):
        others = [other for other in evidence.ask(shared_labels, name) if other != path]
        # A page of the same name is a translation, or another version.
        others = [o for o in others if name_of(o) != name_of(path)]
        if other := next((o for o in others if _in_one_project(path, o, evidence)), None):
            finding = text.at_line(RULE, node.lines[0], f"`{name}` is also defined in {other}")
            yield finding._replace(cause=name, claim=name)


def _in_one_project(path: str, other: str, evidence: Evidence) -> bool:
    def root(page: str) -> str | None:
        folders = ancestors(folder_of(page))
        return next((f for f in folders if evidence.ask(exists, joined(f, "conf.py"))), None)

    # Without a conf.py, only neighbours are sure to be built together.
    if (own := root(path)) is None:
        return folder_of(path) == folder_of(other)
    return own == root(other)
