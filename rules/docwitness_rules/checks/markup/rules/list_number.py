"""A numbered list of reST repeats or skips a number, which breaks the list."""

from itertools import pairwise

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule

RULE = Rule(
    "markup/list-number",
    "warning",
    __doc__,
    (
        Example({"hog.rst": "1. Smooth.\n2. Derive.\n2. Count.\n"}, (("2", "3"),)),
        Example({"hog.rst": "#. Smooth.\n#. Derive.\n", "hog.md": "1. Smooth.\n1. Derive.\n"}),
    ),
)
NUMBER = lazy_regex(r"(\d{1,3})[.)] ")


@needs(NUMBER)
def in_rst(text: Rst) -> Findings:
    for node in text.of_kind("paragraph", "item"):
        lines = node.lines if node.kind == "paragraph" else node.lines[:1]
        if not NUMBER.match(lines[0].text):
            continue
        if node.previous and node.previous.kind == "item":
            lines = [node.previous.lines[0], *lines]
        numbered = [(int(m[1]), line) for line in lines if (m := NUMBER.match(line.text))]
        for (last, _), (number, line) in pairwise(numbered):
            # After a blank line, a new list may start.
            if number != last + 1 and (line.glued or number > 1 or last == 1):
                span = line.start, line.start + len(str(number))
                message = f"item {number} follows item {last}, which breaks the list"
                yield text.finding(RULE, span, message, str(last + 1))
                break
