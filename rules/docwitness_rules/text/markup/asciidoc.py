"""Reads AsciiDoc."""

import re
from collections.abc import Iterator
from functools import cached_property

from docwitness_rules.text.elements import (
    Directive,
    Formula,
    Heading,
    Label,
    Link,
    LinkKind,
    Table,
)
from docwitness_rules.text.markup.reader import Reader
from docwitness_rules.text.parts import blank

HEADING = r"(?m)^(={1,6}) (.++)"
COMMENT = r"(?m)^//.*+"
_TARGET_AND_TEXT = r"(?P<target>[^\s\[]{1,500}+)\[(?P<text>[^\]\n]{0,500}+)"
_LABEL = r"(?P<target>\w[\w :.'/-]{0,200}+)(?<! )"
LINKS: tuple[tuple[LinkKind, str], ...] = (
    ("link", f"link:{_TARGET_AND_TEXT}"),
    ("source", f"(?m)^include::{_TARGET_AND_TEXT}"),
    ("label", rf"<<#?{_LABEL}(?:,(?P<text>[^<>]{{0,200}}+))?>>"),
    ("label", r"xref:(?P<target>[\w-]++)\[(?P<text>[^\]\n]{0,500}+)"),
)
BLOCK_MACRO = r"(?m)^(?P<name>\w++)::(?P<argument>[^\s\[]*+\[.*+)"
LABELS = (
    r"\[\[\[?([\w:.-]++)",
    r"\[\w*+#([\w:-]++)",
    r"\[id=[\"']?([\w:.-]++)",
    r"anchor:([\w:.-]++)\[",
    r"reftext=\"?([^\"\]\n]++)",
    # The title of a section or of a block is a label too.
    r"\n(?:=++ |\.(?=\w))(.++)",
)
INLINE_FORMULA = r"(?:stem|latexmath):\[((?>\\.|[^\]\n]){1,500}+)\]"
BLOCK_FORMULA = r"\[(?:stem|latexmath)\] *+\n\+{4} *+\n((?>(?!\+{4}).*+\n)*+)\+{4}"
TABLE = (
    r"(?m)^(?:\[(?P<attributes>.*+)\n)?(?P<open>\|===++)[ \t]*+"
    r"(?P<body>(?>\n(?!\|===).*+)*+)\n\|===++"
)
CELL = r"\|((?>\\.|[^|])*+)"


class AsciiDocReader(Reader):
    @cached_property
    def visible(self) -> str:
        return re.sub(COMMENT, lambda match: blank(match[0]), super().visible)

    def headings(self) -> Iterator[Heading]:
        for match in re.finditer(HEADING, self.text):
            yield Heading(*self.cell(*match.span(2)), len(match[1]))

    def links(self) -> Iterator[Link]:
        for kind, pattern in LINKS:
            yield from (self.link(match, kind) for match in re.finditer(pattern, self.visible))

    def directives(self) -> Iterator[Directive]:
        return map(self.directive, re.finditer(BLOCK_MACRO, self.text))

    def labels(self) -> Iterator[Label]:
        return self.labels_matching(LABELS)

    def formulas(self) -> Iterator[Formula]:
        for pattern in (INLINE_FORMULA, BLOCK_FORMULA):
            yield from (self.formula(*match.span(1)) for match in re.finditer(pattern, self.text))

    def tables(self) -> Iterator[Table]:
        for match in re.finditer(TABLE, self.text):
            found = re.compile(CELL).finditer(self.text, *match.span("body"))
            cells = [self.cell(*cell.span(1)) for cell in found]
            first_line, _, rest = match["body"].lstrip().partition("\n")
            attributes = match["attributes"] or ""
            width = _columns(attributes) or len(re.findall(CELL, first_line)) or 1
            rows = tuple(tuple(cells[i : i + width]) for i in range(0, len(cells), width))
            # A first line that a blank one follows is a header without saying so.
            headed = bool(re.search(r"\bheader", attributes)) or rest.lstrip(" \t")[:1] == "\n"
            header, rows = (rows[0], rows[1:]) if headed and rows else ((), rows)
            yield Table(self.start + match.start("open"), self.start + match.end(), header, rows)


def _columns(attributes: str) -> int:
    """How many there are by `cols="1,2*3"` or `cols=3`; 0 if it does not say."""
    match = re.search(r"cols=(?:\"([^\"]*+)|([^,\]]*+))", attributes)
    if not match:
        return 0
    specifiers = match[1] or match[2] or ""
    if re.fullmatch(r"\d{1,3}", specifiers):
        return int(specifiers)
    repeats = (re.match(r"\s*+(\d{1,3})\*", part) for part in specifiers.split(","))
    return sum(int(repeat[1]) if repeat else 1 for repeat in repeats)
