"""Reads Markdown and MyST by patterns, which also work on a fragment and inside a comment."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from docwitness_rules.text.elements import Cell, Directive, Formula, Heading, Label, Link, Table
from docwitness_rules.text.markup.reader import Reader
from docwitness_rules.text.parts import blank

_CONTAINERS = r"[ \t>]*+(?:(?:[-*+]|\d+\.) +)?"
HASH_HEADING = rf"(?m)^{_CONTAINERS}(#{{1,6}})[ \t]++(.*+)"
UNDERLINED_HEADING = r"(?m)^ {0,3}([^\s#].*+)\n {0,3}(=++|-++)[ \t]*+$"
HTML_HEADING = r"<h([1-6])[^<>]*+>(.{0,300}?)</h[1-6]>"
HTML_COMMENT = r"<!--(?s:.*?)(?:-->|\Z)"

# In angle brackets, or without spaces and with its parentheses in pairs.
DESTINATION = (
    r"\(\s*+(?P<angle><)?"
    r"(?P<target>(?(angle)[^<>\n]{1,500}+|(?>\\.|[^\s()]|\([^\s()]*+\)){1,500}+))(?(angle)>)"
)
_TITLE = r"(?:\s++[\"'][^\n]{0,300}?)?\s*+"
# The text may hold one level of brackets, as a badge's does. Looking ahead finds both links.
_TEXT = r"(?P<text>(?>[^\[\]\\]|\\.|\[[^\[\]]{0,500}+\]){0,500}+)"
INLINE_LINK = rf"\[(?<!\\\[)(?={_TEXT}\]{DESTINATION}{_TITLE}\))"
DEFINITION = (
    r"(?m)^ {0,3}\[(?!\^)(?P<text>[^\]\n]++)\]:[ \t]*+"
    r"<?(?P<target>[^\s<>`]{1,500}+)>?[ \t]*+(?:[\"'(].*+)?$"
)
HTML_LINK = (
    r"<(a|img|source|video)\s[^<>]{0,300}?\b(?:href|src|srcset(?==.[^\s,<>]*[\"']))="
    r"(?P<quote>[\"'])?(?P<target>(?(quote)[^\"'<>\n]{1,500}+|[^\s\"'<>]{1,500}+))"
)

# MyST's `(name)=`, and the attribute `{#name}` of Pandoc, Doxygen and Python-Markdown.
LABELS = r"\n[ \t>]*+\(([^()\n]++)\)=", r"\{#([\w:.-]++)"
_DIRECTIVE = r"[ \t]*+\{(?P<name>[\w:-]++)\}[ \t]*+(?P<argument>.*+)"
COLON_DIRECTIVE = rf":::{_DIRECTIVE}"
FENCED_DIRECTIVE = rf"(?:`++|~++){_DIRECTIVE}"

DISPLAY_FORMULA = r"\$\$([^$]++)\$\$"
# No space inside either dollar, and no word outside, or it is a price or a shell's variable.
INLINE_FORMULA = r"\$(?<![\w\\$]\$)([^\s$][^$\n]{0,500}+)(?<![\s\\])\$(?![\w$])"

_DELIMITER_ROW = r"(?=.*\|)[ \t|]*+:?-[ \t|:-]*+$"
TABLE = rf"(?m)^(?=.*\|)(?P<header>.++)\n{_DELIMITER_ROW}(?P<rows>(?>\n(?=.*\|).++)*+)"
CELL = r"(?:\A[ \t]*+\||\A|\|)((?>\\.|[^|])*+)"


class MarkdownReader(Reader):
    @cached_property
    def visible(self) -> str:
        hidden = f"{HTML_COMMENT}|{DISPLAY_FORMULA}"
        return re.sub(hidden, lambda match: blank(match[0]), super().visible)

    def headings(self) -> Iterator[Heading]:
        for match in re.finditer(HASH_HEADING, self.text):
            yield self.heading(*match.span(2), len(match[1]))
        # In a comment, an underline is read as reST's.
        if self.prose.markup in ("markdown", "doxygen"):
            for match in re.finditer(UNDERLINED_HEADING, self.text):
                yield Heading(*self.cell(*match.span(1)), 1 if match[2][0] == "=" else 2)
        yield from self.html_headings()

    def heading(self, start: int, end: int, level: int) -> Heading:
        """Without the hashes that may close it."""
        first, title = self.cell(start, end)
        unclosed = title.rstrip("#")
        return Heading(first, title if unclosed[-1:].strip() else unclosed.rstrip(), level)

    def html_headings(self) -> Iterator[Heading]:
        for match in re.finditer(HTML_HEADING, self.text):
            yield Heading(*self.cell(*match.span(2)), int(match[1]))

    def links(self) -> Iterator[Link]:
        yield from self.inline_links()
        if "]:" in self.text:
            yield from (self.link(m, "link") for m in re.finditer(DEFINITION, self.visible))
        if "href=" in self.text or "src" in self.text:
            for match in re.finditer(HTML_LINK, self.visible):
                yield self.link(match, "link" if match[1] == "a" else "image")
        if "}`" in self.text:
            yield from self.role_links()

    def inline_links(self) -> Iterable[Link]:
        for match in re.finditer(INLINE_LINK, self.visible) if "](" in self.text else ():
            is_image = self.text.endswith("!", 0, match.start())
            link = self.link(match, "image" if is_image else "link")
            text = self.text[match.start("text") : match.end("text")].strip()
            yield link._replace(text=text, opening=link.opening - is_image)

    def directives(self) -> Iterator[Directive]:
        return map(self.directive, re.finditer(COLON_DIRECTIVE, self.text))

    def fenced_directive(self, opening: int) -> Directive | None:
        """The directive of MyST that the code block at this offset really is."""
        match = re.compile(FENCED_DIRECTIVE).match(self.text, opening - self.start)
        return self.directive(match) if match else None

    def labels(self) -> Iterator[Label]:
        return self.labels_matching(LABELS)

    def formulas(self) -> Iterable[Formula]:
        if "$" in self.text:
            for match in re.finditer(f"{DISPLAY_FORMULA}|{INLINE_FORMULA}", super().visible):
                yield self.dollar_formula(*match.span())

    def dollar_formula(self, start: int, end: int) -> Formula:
        """GitHub also takes backticks inside the dollars."""
        width = 2 if self.text.startswith(("$$", "$`"), start) else 1
        return self.formula(start + width, end - width)

    def tables(self) -> Iterable[Table]:
        for match in re.finditer(TABLE, self.text) if "|" in self.text else ():
            header = self.row(*match.span("header"))
            lines = re.compile(".+").finditer(self.text, *match.span("rows"))
            rows = tuple(self.row(*line.span()) for line in lines)
            yield Table(self.start + match.start(), self.start + match.end(), header, rows)

    def row(self, start: int, end: int) -> tuple[Cell, ...]:
        line = self.text[start:end].rstrip()
        cells = (m for m in re.finditer(CELL, line) if m.start(1) < len(line))
        return tuple(self.cell(start + cell.start(1), start + cell.end(1)) for cell in cells)
