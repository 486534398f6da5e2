"""Reads tables of valid combinations of types, and ties their columns to parameters."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from docwitness_rules.checks.dtype.claims.mentions import read_runs
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.packs.vocabulary import Vocabulary
from docwitness_rules.text.elements import Table
from docwitness_rules.text.parts import Prose

# "Valid configurations (Input1,Input2) -> Output :", then a list of rows in the same form.
_ARROW_HEADS = r"\((?P<heads>\w++(?>, ?\w++)*+\) *+-> *+\w++) *+:?[ \t]*+\n"
_LINES_BETWEEN = r"(?:[^\n(]*+\n){0,2}?"
_ARROW_ROWS = r"(?P<rows>(?>[ \t]*+- *+\([^\n]*+\n?)++)"
ARROWS = lazy_regex(_ARROW_HEADS + _LINES_BETWEEN + _ARROW_ROWS)
ARROW_ROW = lazy_regex(r"- *+\(([^()\n]*+)\)[ \t]*+->([^\n]*+)")
# A table has a line below its header: `|---|`, `---+---` or `=== ===`.
RULE_LINE = lazy_regex(r"-[ \t:]*+[|+]|\|[ \t:]*+-|= ++=")
WORD = lazy_regex(r"\w+")
INPUT = lazy_regex(r"(?i)src|in|[lr]hs")
OUTPUT = lazy_regex(r"(?i)dst|out|res")


class Row(NamedTuple):
    start: int  # in the document
    end: int
    cells: tuple[tuple[int, ...], ...]  # the types in each


class TypeTable(NamedTuple):
    start: int
    heads: tuple[str, ...]
    rows: tuple[Row, ...]


def grids_in(doc: Prose) -> list[Table]:
    from docwitness_rules.text.page import Page

    return list(Page([doc]).tables)


def read_tables(doc: Prose, grids: list[Table], vocabulary: Vocabulary) -> Iterator[TypeTable]:
    for table in (*_grids(doc, grids, vocabulary), *_arrow_lists(doc, vocabulary)):
        rows = [row for row in table.rows if len(row.cells) == len(table.heads) and any(row.cells)]
        if rows:
            yield table._replace(rows=tuple(rows))


def _grids(doc: Prose, grids: list[Table], vocabulary: Vocabulary) -> Iterator[TypeTable]:
    for table in grids:
        heads = tuple(word for cell in table.header for word in WORD.findall(cell.text))
        rows = tuple(
            Row(*_line_at(doc, row[0].start), _types([cell.text for cell in row], vocabulary))
            for row in table.rows
            if row
        )
        if heads:
            yield TypeTable(table.header[0].start, heads, rows)


def _line_at(doc: Prose, offset: int) -> tuple[int, int]:
    """The span of the line, without the white space around it."""
    start = doc.text.rfind("\n", 0, offset - doc.start) + 1
    end = doc.text.find("\n", start)
    line = doc.text[start : end if end >= 0 else None].rstrip()
    return doc.start + start + len(line) - len(line.lstrip()), doc.start + start + len(line)


def _arrow_lists(doc: Prose, vocabulary: Vocabulary) -> Iterator[TypeTable]:
    for match in ARROWS.finditer(doc.text):
        rows = tuple(
            Row(
                *_line_at(doc, doc.start + row.start()),
                _types([*row[1].split(","), row[2]], vocabulary),
            )
            for row in ARROW_ROW.finditer(doc.text, *match.span("rows"))
        )
        yield TypeTable(doc.start + match.start("heads"), tuple(WORD.findall(match["heads"])), rows)


def _types(cells: list[str], vocabulary: Vocabulary) -> tuple[tuple[int, ...], ...]:
    runs = [next(iter(read_runs(cell, vocabulary)), []) for cell in cells]
    return tuple(tuple(mention.mask for mention in run if mention.mask) for run in runs)


def columns_of(table: TypeTable, inputs: Sequence[str], outputs: Sequence[str]) -> list[str] | None:
    """The parameter of each column: by name, else inputs and outputs each in their order."""
    by_name = {name.lower(): name for name in (*inputs, *outputs)}
    if all(head.lower() in by_name for head in table.heads):
        return [by_name[head.lower()] for head in table.heads]
    if not all(INPUT.match(head) or OUTPUT.match(head) for head in table.heads):
        return None
    wanted = [bool(OUTPUT.match(head)) for head in table.heads]
    if sum(wanted) > len(outputs) or len(wanted) - sum(wanted) > len(inputs):
        return None
    next_input, next_output = iter(inputs), iter(outputs)
    return [next(next_output if is_output else next_input) for is_output in wanted]
