"""A passage as its generator reads it. Positions are in the passage."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache, cached_property

from docwitness_rules.document import Document
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Rule
from docwitness_rules.text.markup import rst_blocks
from docwitness_rules.text.markup.rst_blocks import Line, Node
from docwitness_rules.text.markup.rst_inline import SOUND, Inline, read_inlines
from docwitness_rules.text.page import Page
from docwitness_rules.text.parts import Prose, blank, blanked
from docwitness_rules.verdicts import Contradicted

Findings = Iterator[Contradicted]
Span = tuple[int, int]
# Room for a paragraph that is written on one line.
LINE_REACH = 4000
DOCTEST = lazy_regex(r">>> .*+(?>\n[ \t]*+\S.*+)*+")
DOXYGEN_CODE = lazy_regex(r"(?s)[@\\](code|verbatim)\b.*?(?:[@\\]end\1|\Z)")

DOXYGEN_PAGE = lazy_regex(r"\{#[\w-]++\}|[@\\](?:endcode|ref)\b")
_MYST_CODE = r"code[\w-]*+|sourcecode|eval-rst|math|mermaid|raw|test\w++|doctest"
# What CommonMark takes for prose, and a browser or a site generator does not.
NO_PROSE = lazy_regex(
    r"<(pre|code|script|style)\b(?s:.*?)(?:</\1>|\Z)"
    r"|\{/\*(?s:.*?)(?:\*/\}|\Z)"
    rf"|^[ \t]*+:::++ ?\{{(?:{_MYST_CODE})\}}(?s:.*?)(?=^[ \t]*+:::|\Z)"
    r"|^% .*+"
    r"|^export (?:const|function|default)\b(?s:.*?)(?:^[`})\]]++;?$|;$|\Z)",
    re.MULTILINE,
)
# The rules have a fixed set of patterns, and the cache of `re` is too small for those of a scan.
_compiled: Callable[[str], re.Pattern[str]] = cache(re.compile)


class Rendered:
    def __init__(self, document: Document, prose: Prose, generators: tuple[str, ...]) -> None:
        self.document = document
        self.prose = prose
        self.text = prose.text
        self.generators = generators
        self.is_page = prose.kind == "page"
        self.is_docstring = prose.markup == "docstring"

    @cached_property
    def is_raw(self) -> bool:
        """Whether its backslashes reach the generator as they are."""
        prefix = self.document.text[max(self.prose.start - 1, 0) : self.prose.start]
        return not self.is_docstring or prefix in ("r", "R")

    def finding(self, rule: Rule, span: Span, message: str, fix: str | None = None) -> Contradicted:
        start = self.prose.start
        return Contradicted(rule.id, start + span[0], start + span[1], message, fix)

    def at_line(self, rule: Rule, line: Line, message: str, fix: str | None = None) -> Contradicted:
        return self.finding(rule, (line.start, line.end), message, fix)


class Rst(Rendered):
    @cached_property
    def nodes(self) -> list[Node]:
        lines = rst_blocks.read_lines(self.text, is_docstring=self.is_docstring, is_raw=self.is_raw)
        return rst_blocks.parse(lines, is_docstring=self.is_docstring)

    def of_kind(self, *kinds: rst_blocks.Kind) -> list[Node]:
        return [node for node in self.nodes if node.kind in kinds]

    @cached_property
    def paragraphs(self) -> list[Span]:
        """All text in which inline markup counts: also titles and terms."""
        spans = []
        code_end = 0
        for node in self.nodes:
            if _is_meant_as_code(node):
                code_end = max(code_end, node.end)
            if node.start < code_end:
                continue
            if node.kind == "paragraph" and not rst_blocks.is_adornment(node.lines[0]):
                spans.append((node.start, node.end))
            elif node.kind in ("title", "definition"):
                line = node.lines[-2 if node.kind == "title" else 0]
                spans.append((line.start, line.end))
        return spans

    @cached_property
    def inlines(self) -> dict[Span, list[Inline]]:
        """Of each paragraph that has a backtick."""
        marked = (span for span in self.paragraphs if self.text.find("`", *span) >= 0)
        return {span: list(read_inlines(self.text, *span)) for span in marked}

    @cached_property
    def unexplained(self) -> str:
        """With a comma for each markup that is plainly sound. If no backtick is left, all are."""
        return SOUND.sub(",", self.text) if "`" in self.text else self.text

    @cached_property
    def visible(self) -> str:
        """The text without its inline literals, which may show any markup."""
        inlines = (inline for found in self.inlines.values() for inline in found)
        spans = [(i.start + 2, i.end - 2) for i in inlines if i.kind == "literal"]
        return blanked(self.text, spans)

    @cached_property
    def plain(self) -> str:
        """The text with commas in place of all that stands in backticks."""
        text = self.text
        parts: list[str] = []
        done = 0
        for (_, end), inlines in sorted(self.inlines.items()):
            for inline in inlines:
                stop = end if inline.kind == "unclosed" else inline.end
                parts += text[done : inline.start], "," * (stop - inline.start)
                done = stop
        return "".join(parts) + text[done:]

    def plain_matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """In its paragraphs, outside backticks."""
        # The look at the raw text spares the parse.
        for span in self.paragraphs if pattern.search(self.text) else ():
            yield from pattern.finditer(self.plain, *span)

    def matches(self, pattern: str, clue: str) -> Iterator[re.Match[str]]:
        """In its paragraphs. Every match has the clue, which is much quicker to look for."""
        for span in self.paragraphs if clue in self.text else ():
            if self.text.find(clue, *span) >= 0:
                yield from _compiled(pattern).finditer(self.visible, *span)


def _is_meant_as_code(node: rst_blocks.Node) -> bool:
    """The body of a directive that lacks the blank line above it, which is its one fault."""
    above = node.previous
    if node.kind != "quote" or not above or above.kind != "paragraph":
        return False
    return above.lines[-1].text.startswith((".. code", ".. sourcecode", ".. math"))


def line_before(text: str, offset: int) -> str:
    """Its line up to the offset. Of a very long one, which may hold many findings, the end."""
    return text[max(offset - LINE_REACH, 0) : offset].rpartition("\n")[2]


class Marked(Rendered):
    """Markdown, Doxygen or AsciiDoc, whose code blocks are blanked."""

    @cached_property
    def page(self) -> Page:
        if self.is_page:
            return self.document.page
        return Page([self.prose], ([self.prose], []))

    @cached_property
    def visible(self) -> str:
        visible = self.page.visible(self.prose)
        # Doxygen's blocks in a page, and a docstring's doctests, are code too.
        pattern = DOCTEST if self.is_docstring else DOXYGEN_CODE
        return pattern.sub(lambda match: blank(match[0]), visible)

    @cached_property
    def is_for_doxygen(self) -> bool:
        """Its Markdown needs no space in a heading, and shows a tag that it does not know."""
        return self.prose.markup == "doxygen" or bool(DOXYGEN_PAGE.search(self.text))

    @property
    def splits_code_spans(self) -> bool:
        """Whether a bar in a code span ends a table's cell."""
        return "mkdocs" not in self.generators and self.prose.markup != "doxygen"

    def is_prose(self, finding: Contradicted) -> bool:
        at = finding.start - self.prose.start
        index = bisect_right(self._no_prose, at, key=lambda span: span[0])
        return not index or at >= self._no_prose[index - 1][1]

    @cached_property
    def _no_prose(self) -> list[Span]:
        return [match.span() for match in NO_PROSE.finditer(self.visible)]

    def matches(self, pattern: str, clue: str) -> Iterator[re.Match[str]]:
        """Outside code. Every match has the clue, which is much quicker to look for."""
        # The look at the raw text spares the parse that `visible` needs.
        if clue in self.text and _compiled(pattern).search(self.text):
            yield from _compiled(pattern).finditer(self.visible)
