"""A link's address is malformed, so that it leads nowhere whether or not its page exists."""

import re

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Marked, Rendered, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.elements import HOST

RULE = Rule(
    "markup/address",
    "warning",
    __doc__,
    (
        Example(
            {"use.md": "Get [LLVM](llvm.org/docs).\n"},
            (("llvm.org/docs", "https://llvm.org/docs"),),
        ),
        Example(
            {"use.rst": "Get `it <htps://llvm.org>`_.\n"},
            (("htps://llvm.org", "https://llvm.org"),),
        ),
        Example({"use.md": "See [the notes](notes.org) and [LLVM](//llvm.org).\n"}),
    ),
)
# Nearly all addresses start so, and are sound.
_UNUSUAL = r"(?!https?://(?!/|https?:|github\.com/[^/\s]++/[^/\s]++/(?!blob|tree|issues|pull)))"
IN_MARKDOWN = rf"\]\((?P<target>{_UNUSUAL}[^\s()<>]{{5,500}}+)\)"
IN_RST = rf"<(?P<target>{_UNUSUAL}[^\s<>]{{5,500}}+)>`_"
WITHOUT_SCHEME = lazy_regex(HOST)
MISTYPED_SCHEME = lazy_regex(
    r"(?:https?://(?=https?://))?(?:h{0,2}t{1,3}p{1,2}s{0,2}|htts|htpps)[:;]?/{1,3}(?=\w+\.)"
)
QUOTED = lazy_regex(r"([\"'])(?P<address>https?://.+)\1")
_PAGES_OF_GITHUB = (
    "blob|tree|raw|blame|commits?|edit|releases|archive|wiki|files|assets|actions|workflows|compare"
    "|discussions|search|find|new"
)
WITHOUT_BRANCH = lazy_regex(
    rf"https://github\.com/(?!user-attachments/)[\w.-]++/[\w.-]++/(?!(?:{_PAGES_OF_GITHUB})/)"
    r"[\w./-]+\.(?:py|ipynb|md|rst|c|cc|cpp|cu|h|hpp|td|mlir|sh)(?:#.*)?"
)


@needs(r"\]\(")
def in_markdown(text: Marked) -> Findings:
    # Most addresses are sound, and then it need not be known which stand in code.
    if any(any(_fault(text, match)) for match in re.finditer(IN_MARKDOWN, text.text)):
        for match in text.matches(IN_MARKDOWN, "]("):
            yield from _fault(text, match)


@needs(">`_")
def in_rst(text: Rst) -> Findings:
    for match in text.matches(IN_RST, ">`_"):
        yield from _fault(text, match)


def _fault(text: Rendered, match: re.Match[str]) -> Findings:
    target, span = match["target"], match.span("target")
    if WITHOUT_SCHEME.match(target):
        message = "without `https://`, this address is taken for a file beside the page"
        yield text.finding(RULE, span, message, f"https://{target}")
    elif quoted := QUOTED.fullmatch(target):
        yield text.finding(RULE, span, "these quotes become part of the address", quoted["address"])
    elif WITHOUT_BRANCH.fullmatch(target):
        yield text.finding(RULE, span, "GitHub shows a file only after `blob/` and a branch")
    elif (scheme := MISTYPED_SCHEME.match(target)) and scheme[0] not in ("http://", "https://"):
        message = "this address does not start with a plain `https://`"
        yield text.finding(RULE, span, message, f"https://{target[scheme.end() :]}")
