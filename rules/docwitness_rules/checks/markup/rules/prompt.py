"""A doctest's output has a prompt, so it is shown and run as code."""

from itertools import pairwise

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule

RULE = Rule(
    "markup/prompt",
    "warning",
    __doc__,
    (
        Example({"use.rst": ">>> ones(2)\n>>> tensor([1., 1.])\n"}, ((">>> ", ""),)),
        Example({"use.rst": ">>> ones(2)\n>>> tensor([1., 1.])\ntensor([1., 1.])\n"}),
    ),
)
PROMPT = ">>> "
# Numbers alone, as an array, a shape or a list prints them. As code, that would do nothing.
_NUMBERS = r"[-+\d\s.,e\[\]()]"
PRINTED = lazy_regex(
    rf">>> (?=.*\d)(?:(?:tensor|array|Array|torch\.Size)\(\[{_NUMBERS}++(?:dtype=[\w.]++\))?"
    rf"|[\[(](?>-?[\d.]++|[, \[\]()])++|-?[\d.]++)"
)
# It shows something: a call, a name or an attribute, and no assignment.
EXPRESSION = lazy_regex(r">>> [A-Za-z_][\w.]*+(?:[(\[].*[)\]](?:\.\w++)?)?")


@needs(PRINTED)
def in_rst(text: Rst) -> Findings:
    for node in text.of_kind("doctest", "literal"):
        lines = node.lines
        for (above, line), below in zip(pairwise(lines), [*lines[2:], None], strict=False):
            has_output = below and below.glued and not below.text.startswith(PROMPT)
            is_result = line.glued and not has_output and PRINTED.fullmatch(line.text)
            if is_result and EXPRESSION.fullmatch(above.text):
                message = "this is the output of the line above, and takes no prompt"
                finding = text.finding(RULE, (line.start, line.start + len(PROMPT)), message, "")
                yield finding._replace(claim=line.text)
