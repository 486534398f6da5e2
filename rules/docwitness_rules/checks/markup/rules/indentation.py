"""Indentation tears a list item, a field or a paragraph of reST apart in the middle of its text."""

from itertools import pairwise

from docwitness_rules.checks.markup.rendered import Findings, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.markup.rst_blocks import START, Line, Node
from docwitness_rules.text.sections import KINDS

RULE = Rule(
    "markup/indentation",
    "warning",
    __doc__,
    (
        Example(
            {"ops.rst": "- Register the op with\nits arity.\n- Wrap it.\n"}, (("its arity.", None),)
        ),
        Example({"ops.rst": "- Register the op with\n  its arity.\n- Wrap it.\n"}),
    ),
)
NAMES = {"item": "list item", "field": "field", "footnote": "footnote", "directive": "directive"}
# A line that ends so is complete, and what is indented below it is meant to be set off.
COMPLETE = lazy_regex(r"[:.;!?][*`)\"']*+$|[{(\[]$")
PHRASE = lazy_regex(r"\w \w")
ENTRY = lazy_regex(r"\*{0,2}\w++(?: ?\(.*\))? ?: ")
# A shorter line is a term or a caption: nobody wraps a sentence there.
MIN_WRAPPED_CHARACTERS = 45


def in_rst(text: Rst) -> Findings:
    for node in text.nodes:
        line = node.lines[0]
        if (above := node.glued_to) and (message := _tear(text, above, node)):
            yield text.at_line(RULE, line, message)
        starts_item = node.parent and node.parent.kind == "item" and not node.previous
        if node.kind == "definition" and starts_item and _is_wrapped(line, node.lines[1]):
            message = "this line is indented too far, so the one above is set as a bold term"
            yield text.at_line(RULE, node.lines[1], message)
        elif node.kind == "paragraph" and (announcement := _announcement(node)):
            message = "`::` announces code, but what follows is not indented and is shown as prose"
            yield text.at_line(RULE, announcement, message)
        elif node.kind == "paragraph" and text.is_docstring:
            yield from _flat_section(text, node)
        elif node.kind == "literal":
            yield from _swallowed(text, node)
        elif node.kind == "directive" and node.name.startswith("code"):
            yield from _swallowed(text, node)
            yield from _tabs(text, node)


def _announcement(node: Node) -> Line | None:
    above = node.previous
    # Lines that all start with the same mark are code without being indented.
    if not above or above.kind != "paragraph" or not node.lines[0].text[0].isalnum():
        return None
    last = above.lines[-1]
    return last if last.text.endswith("::") and last.text[0] != "." else None


def _tear(text: Rst, above: Node, node: Node) -> str | None:
    """Why the block is not the rest of the one right above it, if it was meant to be."""
    last, line = above.lines[-1], node.lines[0]
    if above.kind in NAMES and node.kind in ("paragraph", "definition", "quote"):
        message = f"this line is indented too little to continue the {NAMES[above.kind]}"
        return message if _continues(above, line) else None
    # Where either line starts a list, the fault is the lack of a blank line.
    # In a glossary, several terms may share a definition.
    in_glossary = node.parent and node.parent.name == "glossary"
    if above.kind == "paragraph" and node.kind == "quote" and not in_glossary:
        is_list = START.match(last.text) or START.match(line.text)
        if not is_list and (_is_wrapped(last, line) or not text.is_docstring):
            return "this line is indented further than its paragraph, and becomes a quote"
    if node.kind == "entry" and node.parent and node.parent.kind == "section":
        is_prose = ":" not in line.text and PHRASE.search(line.text)
        if is_prose and ENTRY.match(above.lines[0].text):
            return "this line is not indented below its entry, and is taken for another"
    return None


def _continues(above: Node, line: Line) -> bool:
    last = above.lines[-1].text
    if (
        START.match(line.text)
        or last.rstrip("*").endswith(":")
        or line.text.removesuffix(":").lower() in KINDS
    ):
        return False
    if above.kind == "directive" and above.name not in ("note", "warning", "tip", "important"):
        return False
    return (
        line.indent > above.lines[0].indent
        or line.text[0].islower()
        or (not COMPLETE.search(last) and len(last) >= MIN_WRAPPED_CHARACTERS)
    )


def _is_wrapped(above: Line, line: Line) -> bool:
    # References are often given a hanging indent.
    if COMPLETE.search(above.text) or START.match(line.text) or above.text[0] == "[":
        return False
    goes_on = line.text[0].islower() or above.text.endswith(",")
    return goes_on and len(above.text) >= MIN_WRAPPED_CHARACTERS


def _flat_section(text: Rst, node: Node) -> Findings:
    for heading, line in pairwise(node.lines):
        # The quotes hide how deep a docstring's first line stands.
        if (
            heading.text.endswith(":")
            and "\n" in text.text[: heading.start]
            and KINDS.get(heading.text[:-1].lower()) == "parameters"
            and ENTRY.match(line.text)
        ):
            message = f"the entries are not indented below `{heading.text}`, and run together"
            yield text.at_line(RULE, heading, message)


def _swallowed(text: Rst, node: Node) -> Findings:
    """Prose that announces more code, and is not dedented far enough to leave the block above."""
    body = [line for line in node.lines[node.kind != "literal" :] if line.text[0] != ":"]
    for line in body:
        if line.indent < body[0].indent and line.text.endswith("::"):
            yield text.at_line(RULE, line, "this line is still indented, and is shown as code")
            return


def _tabs(text: Rst, node: Node) -> Findings:
    """A tab is eight columns wide here, whatever the editor showed."""
    body = [line for line in node.lines[1:] if line.text[0] != ":"]
    tabbed = [line for line in body if text.text.endswith("\n\t", 0, line.start)]
    if (
        tabbed
        and body[0] is not tabbed[0]
        and text.text[body[0].start - 1] == " "
        and body[0].indent < tabbed[0].indent
        and "make" not in node.lines[0].text
    ):
        message = "a tab among spaces shifts this line of code against the others"
        yield text.at_line(RULE, tabbed[0], message)
