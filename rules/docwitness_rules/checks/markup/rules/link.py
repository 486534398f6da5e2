"""A link's brackets, spaces or underscore are misplaced, so that it does not work."""

import re

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Marked, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule

RULE = Rule(
    "markup/link",
    "warning",
    __doc__,
    (
        Example(
            {"use.md": "Get (LLVM)[https://llvm.org].\n"},
            (("(LLVM)[https://llvm.org]", "[LLVM](https://llvm.org)"),),
        ),
        Example(
            {"use.rst": "Get `LLVM <https://llvm.org>`.\n"},
            (("`LLVM <https://llvm.org>`", "`LLVM <https://llvm.org>`_"),),
        ),
        Example({"use.rst": "See [1].\n\n.. [1] A paper.\n"}, (("[1]", "[1]_"),)),
        Example({"use.md": "Take shape(x)[0], as in [1] (https://llvm.org).\n"}),
    ),
)
_URL = r"https?://(?>[^\s()\[\]<>]|\([^\s()]*+\))++"
_PAGE = r"[\w./-]{1,200}\.(?:md|html|rst)(?:#[\w-]++)?"
_TARGET = rf"(?P<target>{_URL}|\.\.?/[\w./#-]++|#[a-z][\w-]++|{_PAGE})"
_TEXT = r"(?P<text>[^\[\]()]{1,200}+)"
# Each has the text and the target of the link that was meant, and a clue to look for.
MISWRITTEN = (
    (
        rf"\((?<![\]\\].){_TEXT}\)\[{_TARGET}\](?![(\[])",
        ")[",
        "the brackets of this link are swapped",
    ),
    (
        rf"\[(?<![\w\]\\].)(?![\d, ]++\]|[ xX]\]){_TEXT}\] \({_TARGET}\)",
        "] (",
        "a space parts this link",
    ),
    (
        rf"\[(?<![\w\]\\].)(?![\d, ]++\]|[ xX]\]){_TEXT}\]\n[ \t>]*+\({_TARGET}\)",
        "]\n",
        "a line break parts this link",
    ),
    (rf"\[{_TEXT}\]\(\({_TARGET}\)\)", "]((", "the address of this link has two pairs of brackets"),
    (rf"\[{_TEXT}\](?P<target>{_URL})\)", "]http", "the address of this link lacks its `(`"),
    (
        rf"\[(?<![\w\\].)(?P<text>[^\[\]()\n]{{1,200}}+)\((?P<target>{_URL})\)(?![^\[]{{0,300}}\])",
        "(http",
        "the text of this link lacks its `]`",
    ),
    (rf"\[{_TEXT}\]\[(?P<target>{_URL})\]", "][h", "the address of a link takes round brackets"),
    (
        rf"\[{_TEXT}\]\((?P<target>{_URL})(?:\]|(?=\s*+\Z|[ \t]*+\n[ \t]*+\n))",
        "](h",
        "this link is never closed",
    ),
)
BROKEN_ADDRESS = (
    rf"\]\({_URL}\s++(?![\"'()=])[^()]{{1,300}}+\)"
    r"|\]\([\w./-]++(?> [\w./-]++){1,5}+(?:(?<=\.md)|(?<=\.png|\.jpg|\.svg|\.pdf))\)"
)
# Before a body, it is a lambda of C++.
EMPTY = r"\[(?<![\w\]\\].)(?P<text>[A-Za-z][^\[\]]{0,200}+)\]\(\)(?! ?(?:\{|->|mutable))"
RST_LINK = lazy_regex(
    r"(?s)(?P<text>.*?)(?<!\s)(?P<space>\s*+)<(?P<target>https?://[^<>]++)>(?P<rest>[_ ]*+)"
)
# `[1]`, `_[1]`, `[2, 3]` and `[Hunt]`. After an operator, it is a list.
BRACKETED = lazy_regex(
    r"(?=[_\[])(?:(?<=[\w.,)] )|(?<=\()|(?<=\n)|(?<=  ))_?"
    r"\[(?P<labels>\d{1,2}+(?>, ?\d{1,2}+)*+|#?[A-Za-z][\w-]{2,40}+)\](?![^\s.,;:)])"
)
CITING = lazy_regex(
    r"(?:\b(?i:see|in|by|from|to|of|following|cf\.|al\.?|also|and|paper)|\b[A-Z][a-z]++|\d{4}\)?)"
    r"\s++\Z"
)
# A range, a shape or a default value.
A_VALUE = lazy_regex(
    r"(?i)\b(?:range|interval|shape|size|defaults?|values?|set|is|be)\b[\w ]{0,9}\Z"
)
CONTEXT_CHARACTERS = 30


@needs(r"\]\(", *(re.escape(clue) for _, clue, _ in MISWRITTEN))
def in_markdown(text: Marked) -> Findings:
    for pattern, clue, message in MISWRITTEN:
        # Some generators of API pages, such as TensorFlow's, take a link that is wrapped there.
        if clue == "]\n" and text.is_docstring and "mkdocs" not in text.generators:
            continue
        for match in text.matches(pattern, clue):
            fix = f"[{text.text[slice(*match.span('text'))]}]({match['target']})"
            yield text.finding(RULE, match.span(), message, fix if "\n" not in match[0] else None)
    # Python-Markdown takes spaces in an address.
    for match in text.matches(BROKEN_ADDRESS, "](") if "mkdocs" not in text.generators else ():
        # A site generator fills in these before it reads the Markdown.
        if "{{" in match[0] or "{%" in match[0]:
            continue
        if text.is_page or "\n" not in match[0] or text.prose.markup == "markdown":
            message = "a space or a line break in its address, or a missing `)`, breaks this link"
            yield text.finding(RULE, match.span(), message)
    for match in text.matches(EMPTY, "]()") if text.is_page else ():
        # In the summary of an mdBook, that is a chapter yet to be written.
        if not text.document.path.endswith("SUMMARY.md"):
            yield text.finding(RULE, match.span(), "this link has no address")


@needs(r"\.\. \[", "<http")
def in_rst(text: Rst) -> Findings:
    if ".. [" in text.text:
        yield from _footnote_references(text)
    if "<http" in text.text:
        yield from _addresses(text)


def _footnote_references(text: Rst) -> Findings:
    """Brackets around the label of one of the text's own footnotes, or around its author."""
    notes = {node.name: node for node in text.of_kind("footnote")}
    for match in text.plain_matches(BRACKETED):
        labels = re.split(", ?", match["labels"])
        before = text.text[max(match.start() - CONTEXT_CHARACTERS, 0) : match.start()]
        is_citing = CITING.search(before) and not A_VALUE.search(before)
        if all(label in notes for label in labels):
            # Nothing else refers to the footnote, so this was meant to.
            is_only = all(f"[{label}]_" not in text.text for label in labels)
            if not (is_citing or (is_only and not A_VALUE.search(before))):
                continue
        else:
            is_author = is_citing and labels[0].istitle()
            author = re.compile(rf"\b{labels[0]}\b(?<!-{labels[0]})")
            works = [
                n for n, node in notes.items() if is_author and author.search(node.lines[0].text)
            ]
            if len(labels := works) != 1:
                continue
        fix = " ".join(f"[{label}]_" for label in labels)
        yield text.finding(
            RULE, match.span(), f"this does not link to its footnote, as `{fix}` does", fix
        )


def _addresses(text: Rst) -> Findings:
    for inline in (inline for found in text.inlines.values() for inline in found):
        match = RST_LINK.fullmatch(inline.content)
        if not match or inline.role or inline.kind == "literal" or "`" in inline.content:
            continue
        if inline.kind == "interpreted":
            message = "without an underscore after its backticks, this is no link"
        elif match["rest"] or (match["text"] and not match["space"]):
            message = "a link needs a space before its `<`, and none after its `>`"
        else:
            continue
        written = text.text[inline.start : inline.end]
        ending = "__" if "__" in written[-3:] else "_"
        fix = f"`{match['text']} <{match['target']}>`{ending}".replace("` <", "`<")
        span = inline.start, inline.end
        yield text.finding(RULE, span, message, None if "\n" in written else fix)


def in_asciidoc(text: Marked) -> Findings:
    for match in text.matches(rf"(?<![\w\]])\[{_TEXT}\]\((?P<target>{_URL})\)", "](h"):
        message = "this link is Markdown, which AsciiDoc shows as typed"
        yield text.finding(RULE, match.span(), message, f"{match['target']}[{match['text']}]")
