"""A docstring's field or section lacks a colon or has one too many, and is not taken for one."""

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.markup.rst_blocks import Node

SOURCE = 'def pool(x):\n    """Like :func:`len`.\n\n    %s\n    """\n'
RULE = Rule(
    "markup/field",
    "warning",
    __doc__,
    (
        Example({"nn/__init__.py": SOURCE % ":returns the size"}, ((":returns", ":returns:"),)),
        Example({"nn/__init__.py": SOURCE % "Args\n        x: A row."}, (("Args", "Args:"),)),
        Example({"nn/__init__.py": SOURCE % ":param x: A row."}),
    ),
)
UNCLOSED = lazy_regex(r":(?:returns?|rtype)(?= \w)")
# The name belongs before the second colon.
CLOSED_EARLY = lazy_regex(r":param: (?P<name>(?![A-Z][a-z])\w++):(?= )")
SECTIONS = ("Args", "Arguments", "Returns", "Yields", "Raises", "Attributes")
OTHER_SECTIONS = (*SECTIONS, "Example", "Note", "Param", "Return", "Shape", "Reference", "Warn")


def _is_section(node: Node, text: Rst) -> bool:
    """It stands at the docstring's own level. In a glossary, "Attributes" is a term like others."""
    if node.lines[0].text not in SECTIONS or _is_nested(node):
        return False
    terms = (x.lines[0].text for x in text.of_kind("definition") if not _is_nested(x))
    return not any(term.isalpha() and not term.startswith(OTHER_SECTIONS) for term in terms)


def _is_nested(node: Node) -> bool:
    return bool(node.parent and node.parent.kind != "root")


@needs(UNCLOSED, CLOSED_EARLY, rf"(?:{'|'.join(SECTIONS)})[ \t]*\n")
def in_rst(text: Rst) -> Findings:
    for node in text.nodes if text.is_docstring else ():
        line = node.lines[0]
        if node.kind == "definition" and _is_section(node, text):
            message = "without its colon, this is no section, and its entries run together"
            yield text.at_line(RULE, line, message, f"{line.text}:")
        elif node.kind == "field" and (match := CLOSED_EARLY.match(line.text)):
            span = line.start, line.start + match.end()
            message = "with a colon before the name, this is not listed among the parameters"
            yield text.finding(RULE, span, message, f":param {match['name']}:")
        elif node.kind in ("paragraph", "definition") and (match := UNCLOSED.match(line.text)):
            span = line.start, line.start + match.end()
            yield text.finding(RULE, span, "this field lacks its second colon", f"{match[0]}:")
