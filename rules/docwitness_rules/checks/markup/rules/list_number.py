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
# Without a word, it is the row of a matrix.
NUMBER = lazy_regex(r"(\d{1,3})([.)]) (?=[^\n]*?[^\W\d])")
ALTERNATIVE = lazy_regex(r"\W*+(?:Or|Alternatively)\b")


@needs(NUMBER)
def in_rst(text: Rst) -> Findings:
    for node in text.of_kind("paragraph", "item"):
        lines = node.lines if node.kind == "paragraph" else node.lines[:1]
        if not NUMBER.match(lines[0].text):
            continue
        if node.previous and node.previous.kind == "item":
            lines = [node.previous.lines[0], *lines]
        numbered = [(m, line) for line in lines if (m := NUMBER.match(line.text))]
        for (above, _), (match, line) in pairwise(numbered):
            last, number = int(above[1]), int(match[1])
            # After a blank line, each number is shown as written: a new list may start, or the
            # numbers may be codes. Only one that is off by one is a slip there.
            is_slip = above[2] == match[2] and number - last in (0, 2)
            is_slip = is_slip and not ALTERNATIVE.match(line.text, match.end())
            if number != last + 1 and (line.glued or is_slip):
                span = line.start, line.start + len(str(number))
                message = f"item {number} follows item {last}, which breaks the list"
                yield text.finding(RULE, span, message, str(last + 1))
                break
