"""The one reading of markup, in pages as in comments and docstrings."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from docwitness_rules.languages import Markup
from docwitness_rules.text.elements import (
    CodeSpan,
    Directive,
    Formula,
    Heading,
    Label,
    Link,
    Paragraph,
    Table,
)
from docwitness_rules.text.markup.asciidoc import AsciiDocReader
from docwitness_rules.text.markup.commonmark import CommonMarkReader
from docwitness_rules.text.markup.doxygen import DoxygenReader
from docwitness_rules.text.markup.markdown import MarkdownReader
from docwitness_rules.text.markup.pulldown import is_whole_page
from docwitness_rules.text.markup.reader import Reader
from docwitness_rules.text.markup.rst import RstReader
from docwitness_rules.text.nesting import separate
from docwitness_rules.text.parts import Block, Prose

Element = TypeVar("Element", CodeSpan, Directive, Formula, Label, Link, Paragraph, Table, Heading)

# A comment does not say which generator will read it, so all that may are tried.
READERS: dict[Markup, tuple[type[Reader], ...]] = {
    "markdown": (MarkdownReader, DoxygenReader),
    "rst": (RstReader,),
    "asciidoc": (AsciiDocReader,),
    "doxygen": (MarkdownReader, DoxygenReader, RstReader),
    "docstring": (MarkdownReader, DoxygenReader, RstReader),
    "plain": (MarkdownReader, DoxygenReader, RstReader),
}
# Prose without any of these has no such element.
LINK_CLUES = "`", "[", "<", "::"
FORMULA_CLUES = "$", "\\f", "@f", "math", "stem"


class Page:
    """The elements of some passages, outside their code blocks. Each list is in the text's order.

    `separated` is what `nesting.separate` makes of the passages, for a caller that has it already.
    """

    def __init__(
        self, passages: Sequence[Prose], separated: tuple[list[Prose], list[Block]] | None = None
    ) -> None:
        self._passages = passages
        self._prose, self._blocks = separated or separate(list(passages))
        self._readers: dict[Prose, list[Reader]] = {}

    @cached_property
    def headings(self) -> list[Heading]:
        found: list[Heading] = []
        for prose in self._prose:
            own = {heading for reader in self._readers_of(prose) for heading in reader.headings()}
            found += _with_ends(sorted(own), prose)
        return sorted(found)

    @cached_property
    def links(self) -> list[Link]:
        """A link by reference counts once, at its definition. A bare address is none."""
        return self._read(lambda reader: reader.links(), *LINK_CLUES)

    @cached_property
    def spans(self) -> list[CodeSpan]:
        with_spans = (prose for prose in self._prose if "`" in prose.text)
        return sorted(span for prose in with_spans for span in self._readers_of(prose)[0].spans())

    @cached_property
    def directives(self) -> list[Directive]:
        found = self._read(lambda reader: reader.directives(), "@", "\\", "::")
        for block in self._blocks:
            if block.tag.startswith("{"):
                fenced = MarkdownReader(prose_at(self._passages, block.opening))
                found += filter(None, [fenced.fenced_directive(block.opening)])
        return sorted(found)

    @cached_property
    def labels(self) -> list[Label]:
        return labels_in(self._passages)

    @cached_property
    def formulas(self) -> list[Formula]:
        found = self._read(lambda reader: reader.formulas(), *FORMULA_CLUES)
        for block in self._blocks:
            if block.tag in ("math", "{math}"):
                indentation = len(block.text) - len(block.text.lstrip())
                found.append(Formula(block.start + indentation, block.text.strip()))
        return sorted(found)

    @cached_property
    def tables(self) -> list[Table]:
        return self._read(lambda reader: reader.tables(), "|", "==")

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        """Outside whole Markdown pages, any run of lines is one: a heading or a table too."""
        return sorted(p for prose in self._prose for p in self._readers_of(prose)[0].paragraphs())

    def visible(self, prose: Prose) -> str:
        """Its text without code spans and what else is shown verbatim, or not at all."""
        return self._readers_of(prose)[0].visible

    def prose_at(self, offset: int) -> Prose:
        """The prose that an element at this offset was read from."""
        index = bisect_right(self._prose_in_order, offset, key=lambda prose: prose.start) - 1
        # The comments in a passage's code blocks start later than it does, and end sooner.
        if index >= 0 and offset < self._prose_in_order[index].end:
            return self._prose_in_order[index]
        return prose_at(self._prose_in_order, prose_at(self._passages, offset).start)

    @cached_property
    def _prose_in_order(self) -> list[Prose]:
        return sorted(self._prose)

    def _read(self, elements: Callable[[Reader], Iterable[Element]], *clues: str) -> list[Element]:
        """Only prose with one of the clues is read: most comments have no markup."""
        marked = {prose for clue in clues for prose in self._prose if clue in prose.text}
        readers = (reader for prose in marked for reader in self._readers_of(prose))
        return sorted({element for reader in readers for element in elements(reader)})

    def _readers_of(self, prose: Prose) -> list[Reader]:
        if prose not in self._readers:
            first, *others = READERS[prose.markup]
            first = CommonMarkReader if is_whole_page(prose) else first
            self._readers[prose] = [reader(prose) for reader in (first, *others)]
        return self._readers[prose]


def labels_in(passages: Iterable[Prose]) -> list[Label]:
    """Also those in code blocks, as MyST writes its directives, and any reST, in fences.

    Every file is read for these, so a comment is read only in its language's usual markup.
    """
    found: set[Label] = set()
    for passage in passages:
        readers = READERS[passage.markup]
        if passage.kind != "page":
            readers = (RstReader,) if passage.markup == "docstring" else (DoxygenReader,)
        elif passage.markup == "markdown":
            readers += (RstReader,)
        for reader in readers:
            found.update(reader(passage).labels())
    return sorted(found)


def prose_at(passages: Sequence[Prose], offset: int) -> Prose:
    """The last of these passages, which are in order, that starts at or before the offset."""
    return passages[max(bisect_right(passages, offset, key=lambda prose: prose.start) - 1, 0)]


def _with_ends(headings: list[Heading], prose: Prose) -> list[Heading]:
    # Where the line of the next heading of each level, or of a higher one, starts.
    ends = dict.fromkeys((heading.level for heading in headings), prose.end)
    found = []
    for heading in reversed(headings):
        found.append(heading._replace(end=ends[heading.level]))
        line = prose.start + prose.text.rfind("\n", 0, heading.start - prose.start) + 1
        ends.update({level: line for level in ends if level >= heading.level})
    return found
