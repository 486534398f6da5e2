"""What markup makes of prose, in the same records for Markdown, reST, AsciiDoc and Doxygen.

Every offset points into the document's text.
"""

from typing import Literal, NamedTuple

LinkKind = Literal["link", "image", "page", "source", "label"]


class Heading(NamedTuple):
    # Of its title, which is as written.
    start: int
    title: str
    level: int
    # Where its section ends: at the next heading of its level or a higher one.
    end: int = 0


# The start of an address that lacks its scheme. Without a slash, `notes.org` may be a file.
HOST = r"www\.[\w-]++\.|(?>[a-z\d-]++\.)++(?:com|org|net|edu|io|ai|dev|gov)/"


class Link(NamedTuple):
    # Of its target, which is as written.
    start: int
    target: str
    # `page` names a document without its extension; `source` is read while the docs are built.
    # `label` leads to a label or a title on any page, as AsciiDoc's `<<name>>` does.
    kind: LinkKind
    text: str = ""
    # Where its markup starts.
    opening: int = 0


class CodeSpan(NamedTuple):
    """Text in backticks, with its role if it has one: `func` or `py:func` in Sphinx and MyST."""

    # Of its content.
    start: int
    content: str
    role: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.content)

    @property
    def target(self) -> tuple[int, str]:
        """The offset and the text of what a role refers to, as in `` :ref:`title <target>` ``."""
        title, bracket, rest = self.content.rpartition("<")
        if bracket and rest.endswith(">") and (not title or title[-1].isspace()):
            return self.start + len(title) + 1, rest[:-1]
        return self.start, self.content


class Directive(NamedTuple):
    """A directive of reST or MyST, a command of Doxygen, or a block macro of AsciiDoc."""

    # Of its name.
    start: int
    name: str
    # The rest of its line.
    argument: str
    argument_start: int


class Label(NamedTuple):
    """A name that cross-references can lead to."""

    start: int
    name: str


class Formula(NamedTuple):
    # Of its LaTeX, without the delimiters.
    start: int
    text: str


class Cell(NamedTuple):
    start: int
    text: str


class Table(NamedTuple):
    start: int
    end: int
    # Empty if the table has no header.
    header: tuple[Cell, ...]
    rows: tuple[tuple[Cell, ...], ...]


class Paragraph(NamedTuple):
    """A paragraph, or the text of a list item without its marker and its sublists."""

    start: int
    text: str
    # How many lists it lies in.
    depth: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def label_key(label: str) -> str:
    """Labels match whatever their case and white space."""
    return " ".join(label.lower().split())
