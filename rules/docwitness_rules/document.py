"""One file, or one fragment of it, read on demand."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from docwitness_rules.languages import why_unchecked
from docwitness_rules.line_index import LineIndex
from docwitness_rules.report import Excerpt
from docwitness_rules.snapshot import Content

if TYPE_CHECKING:
    from docwitness_rules.code.declarations import Declaration
    from docwitness_rules.code.symbols import Outline
    from docwitness_rules.text.page import Page
    from docwitness_rules.text.parts import Block, Prose

T = TypeVar("T")
CONTEXT_LINES = 3
EXCERPT_CHARACTERS = 3000
CLIPPED_MARGIN = 80


class Document:
    """Every offset in what the readers return points into `text`."""

    def __init__(
        self, path: str, language: str, data: bytes, *, first_line: int = 1, fragment: bool = False
    ) -> None:
        self.path = path
        self.language = language
        self.data = data
        self.first_line = first_line
        # A fragment may begin and end anywhere, also inside a comment or a fence.
        self.fragment = fragment
        self._derived: dict[Callable[[Document], Any], Any] = {}

    def derived(self, function: Callable[[Document], T]) -> T:
        """`function(document)`, worked out once. The result must not hold on to the document."""
        if function not in self._derived:
            self._derived[function] = function(self)
        value: T = self._derived[function]
        return value

    @cached_property
    def text(self) -> str:
        """Without a BOM and with LF line ends, neither of which moves a line or a column."""
        text = self.data.removeprefix(BOM_UTF8).decode(errors="surrogateescape")
        return text.replace("\r\n", "\n") if "\r" in text else text

    @cached_property
    def is_readable(self) -> bool:
        return not why_unchecked(self.data)

    def expects_error(self, offset: int) -> bool:
        """Whether this lies in a notebook's cell that is tagged as one that raises."""
        return False

    @cached_property
    def triggers(self) -> frozenset[bytes]:
        """Those that it contains, of the triggers that any check declares."""
        from docwitness_rules.triggers import triggers_in

        return triggers_in(self.data)

    @cached_property
    def passages(self) -> list[Prose]:
        """Comments, docstrings and descriptions, or a whole page; code blocks still in them."""
        from docwitness_rules.text.passages import read_passages

        passages = read_passages(self.text, self.language, self.fragment, self.first_line > 1)
        if "\u00a0" not in self.text:
            return passages
        from docwitness_rules.text.typography import with_plain_gaps

        return list(map(with_plain_gaps, passages))

    @cached_property
    def _content(self) -> tuple[list[Prose], list[Block]]:
        from docwitness_rules.text.nesting import separate

        return separate(self.passages)

    @property
    def prose(self) -> list[Prose]:
        """The passages with their code blocks blanked, and the comments inside those blocks."""
        return self._content[0]

    @property
    def blocks(self) -> list[Block]:
        return self._content[1]

    @cached_property
    def page(self) -> Page:
        """The headings, links, code spans, directives and other elements of all its prose."""
        from docwitness_rules.text.page import Page

        return Page(self.passages, self._content)

    @property
    def plain(self) -> Document:
        """With ASCII spaces, quotes and dashes. Not for reading code: a quote may end a string."""
        return self._plain_copy or self

    @cached_property
    def _plain_copy(self) -> Document | None:
        from docwitness_rules.text.typography import plain, plain_passages

        if (text := plain(self.text)) == self.text:
            return None
        copy = Document(
            self.path, self.language, self.data, first_line=self.first_line, fragment=self.fragment
        )
        copy.text, copy.passages = text, plain_passages(self.passages)
        return copy

    @cached_property
    def outline(self) -> Outline:
        """The symbols that it defines, documented or not."""
        from docwitness_rules.code.adapters import read_outline

        return read_outline(self)

    @cached_property
    def declarations(self) -> list[Declaration]:
        """The documented functions, classes and macros of a file of code."""
        return self.declarations_where(bool)

    def declarations_where(self, test: Callable[[str], object]) -> list[Declaration]:
        """Those whose doc's text passes the test. The others, as a rule most, are never read."""
        from docwitness_rules.code.declarations import read_declarations

        return read_declarations(self, test)

    @cached_property
    def _lines(self) -> LineIndex:
        return LineIndex(self.text)

    def line_of(self, offset: int) -> int:
        return self.first_line + self._lines.row_of(offset)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = self.line_of(offset)
        return line, offset - self.offset_of(line) + 1

    def offset_of(self, line: int) -> int:
        """Where a line starts; lines outside the text count as its nearest end."""
        return self._lines.start_of(line - self.first_line)

    def excerpt(self, start: int, end: int) -> Excerpt:
        first = self.offset_of(self.line_of(start) - CONTEXT_LINES)
        last = self.offset_of(self.line_of(end) + CONTEXT_LINES + 1)
        if last - first > EXCERPT_CHARACTERS:
            first = max(self.offset_of(self.line_of(start)), start - CLIPPED_MARGIN)
            last = min(last, end + CLIPPED_MARGIN, first + EXCERPT_CHARACTERS)
        return Excerpt(*self.position(first), self.text[first:last].rstrip("\n"))


def documents_in(path: str, language: str, content: Content) -> list[Document]:
    """One for a whole file, and one for each fragment of a file that a bare patch shows."""
    if isinstance(content, bytes):
        return [Document(path, language, content)]
    return [
        Document(path, language, part.data, first_line=part.first_line, fragment=True)
        for part in content
    ]
