"""A Doxygen group, an mdBook anchor or another block is only opened, or only closed.

A Doxygen group that stays open ends with its file, which does no harm, and is not reported.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from docwitness_rules.checks.markup import DOXYGEN_MARKS
from docwitness_rules.checks.markup.rendered import Findings, Marked
from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.verdicts import Contradicted

RULE = Rule(
    "markup/unbalanced",
    "warning",
    __doc__,
    (
        Example({"nn.h": "/// @addtogroup nn\nint size();\n/// @}\n"}, (("@}", None),)),
        Example({"nn.h": "/// @addtogroup nn\n/// @{\nint size();\n/// @}\n"}),
    ),
)
DOXYGEN = lazy_regex(
    r"[@\\](?<![\w\\`\"'@].)(?:(?P<brace>[{}])(?![\w\"'`])|(?P<end>end)?(?P<name>cond|if|ifnot"
    r"|parblock|htmlonly|latexonly|dot|msc)(?![\w-]))"
)
FORMULA = lazy_regex(r"[@\\]f[$\[{(]")
ANCHOR = lazy_regex(r"ANCHOR(?P<end>_END)?: *+(?P<name>[\w-]++)")
HTML = r"<(?P<end>/)?(?P<name>details|table)(?=[\s>])"
COLON_FENCE = r"(?m):::(?<!::::):*+(?:(?P<name>\{[\w-]++\})|[ \t]*+$)"
ASCIIDOC = r"(?m)^(?:ifn?def::[^\[\n]++\[\]|ifeval::|(?P<end>endif)::)"


class Mark(NamedTuple):
    start: int
    end: int
    name: str
    opens: bool


def in_doxygen(document: Document) -> Findings:
    if document.triggers.isdisjoint(DOXYGEN_MARKS):
        return
    seen: list[Mark] = []
    unseen: list[Mark] = []
    own = {passage.start for passage in document.passages}
    for prose in (prose for prose in document.prose if prose.start in own):
        has_formula = FORMULA.search(prose.text)
        for match in DOXYGEN.finditer(prose.text):
            # In a formula, `\{` is a brace.
            if match["brace"] and match[0][0] == "\\" and has_formula:
                continue
            name = "{" if match["brace"] else match["name"].removesuffix("not")
            opens = match["brace"] == "{" if match["brace"] else not match["end"]
            mark = Mark(prose.start + match.start(), prose.start + match.end(), name, opens)
            # Its preprocessor takes conditions from any comment.
            (seen if prose.kind == "doc" or name == "cond" else unseen).append(mark)
    lone = list(_lone(seen))
    # Doxygen reads no plain comment, so a partner there is the fault.
    if lone and unseen and not any(_lone(sorted(seen + unseen))):
        for mark in (mark for mark in unseen if mark.start < seen[-1].start):
            message = "Doxygen does not read a plain comment, so the partner of this stays alone"
            yield Contradicted(RULE.id, mark.start, mark.end, message)
    else:
        # Neither a group that ends with its file nor a spare `@endcond` changes the page.
        yield from (_finding(m) for m in lone if m.name != ("{" if m.opens else "cond"))


def anchors(document: Document) -> Findings:
    """mdBook includes the lines between `ANCHOR: name` and `ANCHOR_END: name`."""
    if "ANCHOR" in document.text:
        comments = (p for p in document.passages if p.markup != "docstring")
        marks = [_mark(m, p.start) for p in comments for m in ANCHOR.finditer(p.text)]
        # An anchor without an end runs to the end of the file, which may be meant if it is alone.
        for mark in _lone(marks):
            if not mark.opens or len(marks) > 1:
                yield _finding(mark)


def in_markdown(text: Marked) -> Findings:
    if text.is_page:
        marks = [_mark(match, 0) for match in text.matches(HTML, "<")]
        yield from (_finding(mark) for mark in _lone(marks) if mark.opens)
        # One closing fence of MyST ends all that are open in it, so only the last can be lone.
        fences = list(text.matches(COLON_FENCE, ":::"))
        if fences and fences[-1]["name"]:
            message = "this is never closed, and takes in the rest of the page"
            yield text.finding(RULE, fences[-1].span(), message)
        start = text.text.rfind("\n<!--") + 1
        if text.text.startswith("<!--", start) and "-->" not in text.document.text[start:]:
            message = "this comment is never closed, and hides the rest of the page"
            yield text.finding(RULE, (start, start + len("<!--")), message)


def in_asciidoc(text: Marked) -> Findings:
    marks = [Mark(*m.span(), "if", not m["end"]) for m in re.finditer(ASCIIDOC, text.document.text)]
    yield from map(_finding, _lone(marks))
    for delimiter in (r"\|===++", r"====++", r"\*\*\*\*++"):
        lines = list(re.finditer(rf"(?m)^{delimiter}$", text.text))
        if len(lines) % 2:
            yield text.finding(RULE, lines[-1].span(), "the delimiters of these blocks do not pair")


def _mark(match: re.Match[str], offset: int) -> Mark:
    return Mark(offset + match.start(), offset + match.end(), match["name"], not match["end"])


def _lone(marks: Iterable[Mark]) -> Iterator[Mark]:
    opened: dict[str, list[Mark]] = {}
    for mark in marks:
        alike = opened.setdefault(mark.name, [])
        if mark.opens:
            alike.append(mark)
        elif alike:
            alike.pop()
        else:
            yield mark
    yield from (mark for alike in opened.values() for mark in alike)


def _finding(mark: Mark) -> Contradicted:
    message = "this is never closed" if mark.opens else "this closes nothing"
    return Contradicted(RULE.id, mark.start, mark.end, message)
