r"""LaTeX with a double subscript, or with braces, environments or `\left` that do not pair."""

import re

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Marked, Rendered, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.elements import Formula
from docwitness_rules.text.markup.doxygen import DoxygenReader
from docwitness_rules.text.markup.rst import RstReader

RULE = Rule(
    "markup/formula",
    "warning",
    __doc__,
    (
        Example({"loss.rst": "It is :math:`\\frac{a}{b`.\n"}, (("{b", None),)),
        Example({"loss.h": "/// It is \\f$ x^2.\nfloat loss();\n"}, (("\\f$", None),)),
        Example({"loss.md": "It is $\\left\\{ \\frac{a}{b} \\right.$ on $[0, 1)$.\n"}),
    ),
)
TOKEN = lazy_regex(r"\\(?:(?:begin|end) ?\{[\w*]++\}|(?:left|right)(?![a-zA-Z])|(?s:.))|[{}]")
DELIMITER = lazy_regex(r"[@\\]f[$\[\]]")
TWO_SUBSCRIPTS = lazy_regex(r"(?<!\\)_(?:[A-Za-z\d]|\{[^{}]*+\})_")
TEXT = lazy_regex(r"\\(?:text\w*+|mbox|label|tag|(?:eq)?ref|href|url)\{[^{}]*+\}")
COMMAND = lazy_regex(r"\\[a-z]{2}")
SHOWN = lazy_regex(r"\S{1,20}+")


@needs(r"[{}]|\\(?:left|right)", TWO_SUBSCRIPTS)
def in_rst(text: Rst) -> Findings:
    if "math:" not in text.text:
        return
    spans = [(n.start, n.end) for n in text.of_kind("directive") if n.name == "math"]
    spans += [
        (i.start, i.end) for found in text.inlines.values() for i in found if i.role == "math"
    ]
    for start, end in spans:
        part = text.prose._replace(start=text.prose.start + start, text=text.text[start:end])
        for formula in RstReader(part).formulas():
            yield from _pairs(text, formula)


@needs(COMMAND)
def in_markdown(text: Marked) -> Findings:
    for formula in text.page.formulas if "\\" in text.text else ():
        # Between two dollars without a command may as well stand a shell's variables.
        if COMMAND.search(formula.text):
            yield from _pairs(text, formula)


@needs(r"[@\\]f")
def in_doxygen(text: Marked) -> Findings:
    opening = None
    for mark in DELIMITER.finditer(text.text):
        if opening and opening[0][-1] + mark[0][-1] in ("$$", "[]"):
            opening = None
        elif opening:
            break
        else:
            opening = mark
    if opening:
        yield text.finding(RULE, opening.span(), "the delimiters of the formulas here do not pair")
        return
    for formula in DoxygenReader(text.prose).formulas():
        yield from _pairs(text, formula)


def _pairs(text: Rendered, formula: Formula) -> Findings:
    # Python and GitHub both take one backslash off. Padded, so that positions stay.
    is_doubled = not text.is_raw or (text.prose.markup == "markdown" and "\\\\{" in formula.text)
    source = formula.text.replace("\\\\", " \\") if is_doubled else formula.text
    if twice := TWO_SUBSCRIPTS.search(TEXT.sub(lambda match: " " * len(match[0]), source)):
        start = formula.start - text.prose.start
        message = "two subscripts in a row need braces, or the formula cannot be typeset"
        yield text.finding(RULE, (start + twice.start(), start + twice.end()), message)
    opened: list[re.Match[str]] = []
    fault = None
    for token in TOKEN.finditer(source):
        name = token[0].replace(" ", "")
        if name in ("{", r"\left") or name.startswith(r"\begin"):
            opened.append(token)
        elif name in ("}", r"\right") or name.startswith(r"\end"):
            partner = {"}": "{", r"\right": r"\left"}.get(name, name.replace("end", "begin", 1))
            if not opened or opened[-1][0].replace(" ", "") != partner:
                fault = opened[-1] if any(o[0] == partner for o in opened) else token
                break
            opened.pop()
    if fault := fault or (opened[-1] if opened else None):
        shown = SHOWN.match(source, fault.start()) or fault
        start = formula.start - text.prose.start
        message = f"`{fault[0]}` has no partner, so the formula cannot be typeset"
        yield text.finding(RULE, (start + shown.start(), start + shown.end()), message)
