"""A doctest's output has a prompt, so it is shown and run as code."""

from itertools import pairwise

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.markup.rst_blocks import Line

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
BARE_CALL = lazy_regex(r">>> (?!print)\w++\([-\d.,()\[\] ]*\)")
# These print nothing, so the line below them is no output.
SILENT = lazy_regex(r">>> (?:[\w.]*\.)?(?:set_?\w++|\w*seed)\(")


@needs(PRINTED)
def in_rst(text: Rst) -> Findings:
    for node in text.of_kind("doctest", "literal"):
        lines = node.lines
        for (above, line), below in zip(pairwise(lines), [*lines[2:], None], strict=False):
            has_output = below and below.glued and not below.text.startswith(PROMPT)
            is_result = line.glued and not has_output and PRINTED.fullmatch(line.text)
            if is_result and _shows_value(above.text) and not _lists_calls(above, line, below):
                message = "this is the output of the line above, and takes no prompt"
                finding = text.finding(RULE, (line.start, line.start + len(PROMPT)), message, "")
                yield finding._replace(claim=line.text)


def _shows_value(line: str) -> bool:
    return bool(EXPRESSION.fullmatch(line)) and not SILENT.match(line)


def _lists_calls(above: Line, line: Line, below: Line | None) -> bool:
    """`tensor([1, 2])` is also code: one of several ways to make a tensor, none with its output."""
    callee = line.text.partition("(")[0]
    if not callee.removeprefix(PROMPT).isalpha():
        return False
    is_bare_call = bool(below and below.glued and BARE_CALL.fullmatch(below.text))
    return above.text.startswith(f"{callee}(") or (
        is_bare_call and bool(BARE_CALL.fullmatch(above.text))
    )
