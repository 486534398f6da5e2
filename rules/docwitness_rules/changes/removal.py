"""A name that a change took out of the code, as it bears on one file's docs."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from docwitness_rules.changes.declared import Declared, Role
from docwitness_rules.changes.edits import Edit
from docwitness_rules.code.symbols import Span
from docwitness_rules.verdicts import Place


class Removal(NamedTuple):
    name: str
    new: str | None
    role: Role
    # The line that was removed, and its text.
    witness: Place
    line: str
    # If other code still has the name: the file that it left.
    left: str | None = None
    # The parts of the file in which it is a mention, in order; None for all of it.
    spans: tuple[Span, ...] | None = None
    # A file that names none of these speaks of something else.
    owners: tuple[str, ...] = ()
    # If only `Owner.name` is a mention: the language that can say whether that is dead.
    qualified_in: str | None = None
    # Whether it is a mention only where it is written as code.
    needs_markup: bool = False
    # Whether the file's code never had it, so that the file may mean a thing of its own.
    is_far: bool = False
    # Of a module: the names that it declared.
    members: frozenset[str] = frozenset()

    @classmethod
    def of(cls, name: str, new: str | None, declared: Declared, edit: Edit) -> "Removal":
        document = edit.before.document
        line = document.line_of(declared.start)
        text = document.text[document.offset_of(line) : document.offset_of(line + 1)]
        removal = cls(name, new, declared.role, Place(document.path, line), text.rstrip("\n"))
        if declared.role == "module":
            return removal._replace(members=frozenset(document.outline.by_name))
        return removal

    @property
    def cause(self) -> str:
        return cause_of(self.name, self.left)


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """In order, and with those that overlap made one."""
    kept: list[Span] = []
    for start, end in sorted(spans):
        if kept and start < kept[-1][1]:
            kept[-1] = kept[-1][0], max(end, kept[-1][1])
        else:
            kept.append((start, end))
    return tuple(kept)


def is_within(offset: int, spans: Sequence[Span]) -> bool:
    """The spans are as `merged` gives them."""
    return overlaps((offset, offset + 1), spans)


def overlaps(span: Span, spans: Sequence[Span]) -> bool:
    """The spans are as `merged` gives them."""
    at = bisect_right(spans, span[0], key=lambda other: other[1])
    return at < len(spans) and spans[at][0] < span[1]


def cause_of(name: str, path: str | None) -> str:
    return f"{name} in {path}" if path else name
