"""Reads a chapter: a section for each op, with its tables and its listings."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, groupby

from docwitness_rules.dialects.tosa.listings import Listing, SpecificationFile, argument, words_of
from docwitness_rules.document import Document
from docwitness_rules.ops.schema import Member, OpSchema, TypeConstraint
from docwitness_rules.text.elements import Table
from docwitness_rules.text.parts import blanked

OP_NAME = re.compile(r"[A-Z][A-Z0-9_]++")
INCLUDE = re.compile(r"(?m)^(?:include|ifn?def|endif)::[^\n]*+")
SIZED_NAME = re.compile(r"(\w++)(\[.*\])")
TAGS = ("c", "c++", "cpp")
# Its cells, and its span.
Row = tuple[list[str], int, int]


def read_chapter(document: Document) -> SpecificationFile:
    prose = blanked(document.text, [(block.opening, block.end) for block in document.blocks])
    sections = list(_sections(document))
    starts = [start for start, _ in sections]
    tables: dict[int, list[list[Row]]] = {}
    for table in document.page.tables:
        section_start = starts[bisect_right(starts, table.start) - 1]
        tables.setdefault(section_start, []).append(list(_lines(document, table)))
    operators: list[OpSchema] = []
    defined: list[str | None] = []
    words: dict[str | None, set[str]] = {}
    for (start, name), end in zip(sections, [*starts[1:], len(prose)], strict=True):
        words.setdefault(name, set()).update(words_of(prose[start:end]))
        operator = _operator(name, tables.get(start, []), start) if name else None
        operators += [operator] if operator else []
        # An appendix names its sections after ops too, but has no table of arguments.
        has_table = operator or f"operators/{name}.adoc" in prose[start:end]
        defined.append(name if has_table else None)
    listings = [
        Listing(
            block.start,
            INCLUDE.sub(lambda line: " " * len(line[0]), block.text),
            defined[bisect_right(starts, block.start) - 1],
        )
        for block in document.blocks
        if block.closed and (block.tag.lower() in TAGS if block.tag else ";" in block.text)
    ]
    frozen = {name: frozenset(found) for name, found in words.items()}
    return SpecificationFile(tuple(operators), tuple(listings), frozen)


def _sections(document: Document) -> Iterator[tuple[int, str | None]]:
    """Where each stretch starts, and its op. Subsections belong to their op."""
    yield 0, None
    op_level = None
    for heading in document.page.headings:
        level, title = heading.level, heading.title
        if OP_NAME.fullmatch(title):
            op_level = level
            yield heading.start, title
        elif op_level and level <= op_level:
            op_level = None
            yield heading.start, None


def _lines(document: Document, table: Table) -> Iterator[Row]:
    """TOSA writes a row on a line. Read so, a row that lacks a cell does not shift the others."""
    cells = chain(table.header, *table.rows)
    for line, row in groupby(cells, lambda cell: document.line_of(cell.start)):
        texts = [cell.text.partition("\n")[0].strip() for cell in row]
        yield texts, document.offset_of(line), document.offset_of(line + 1) - 1


def _operator(name: str, tables: list[list[Row]], start: int) -> OpSchema | None:
    arguments: list[Member] = []
    columns: list[str] = []
    rows: list[TypeConstraint] = []
    for lines in tables:
        header = lines[0][0] if lines else []
        if header[1:3] == ["Type", "Name"]:
            arguments += [_argument(cells, header) for cells, _, _ in lines[1:] if len(cells) > 2]
        elif header[:2] == ["Profile", "Mode"] and not columns:
            columns = header[2:]
            rows = [_type_row(columns, row) for row in lines[1:] if len(row[0]) > 2]
    return (
        OpSchema(name, "tosa", tuple(arguments), tuple(columns), tuple(rows), start=start)
        if arguments
        else None
    )


def _argument(cells: list[str], header: list[str]) -> Member:
    # A table of graphs and lists has no shapes.
    if header[3:] == ["Description"]:
        cells = [*cells[:3], "", *cells[3:]]
    category, type_, name, shape, description = (*cells, "", "")[:5]
    if sized := SIZED_NAME.fullmatch(name):
        name, shape = sized.groups()
    return argument(name, category, type_, shape, description)


def _type_row(columns: list[str], row: Row) -> TypeConstraint:
    cells, start, end = row
    filled = tuple((column, (cell,)) for column, cell in zip(columns, cells[2:], strict=False))
    return TypeConstraint(cells[1], filled, start, end)
