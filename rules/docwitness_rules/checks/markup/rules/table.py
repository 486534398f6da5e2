"""A table's row has a wrong number of cells, or a line does not fit the table's borders."""

import re
from itertools import pairwise
from unicodedata import category, east_asian_width

from docwitness_rules.checks.markup.clues import needs
from docwitness_rules.checks.markup.rendered import Findings, Marked, Rst
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.rule import Example, Rule
from docwitness_rules.text.elements import Cell
from docwitness_rules.text.markup.markdown import TABLE, MarkdownReader
from docwitness_rules.text.markup.rst_blocks import Line, Node

RULE = Rule(
    "markup/table",
    "warning",
    __doc__,
    (
        Example(
            {"ops.md": "| Op | Is |\n|--|--|\n| or | `a | b` |\n"}, (("| or | `a | b` |", None),)
        ),
        Example({"ops.md": "| Op | Is |\n|--|--|\n| or | `a \\| b` |\n| not |\n"}),
    ),
)
BORDER = lazy_regex(r"\+[-=+]++")
ARROW = lazy_regex(r"[|+] ++(?:<-|->|<=|=>|←|→)[^|]*+$")
DELIMITER_CELL = lazy_regex(r":?-++:?")
DASHES_BY_A_BAR = lazy_regex(r"-[ :]?\||\|[ :]?-")
_ROW = r"\|(?![ :|]*+-)(?>[^|\n]++\|){2,}+[ \t]*+(?:\n|\Z)"
WITHOUT_DELIMITER = rf"(?:\A|(?<=\n\n))(?=(?P<header>.++)){_ROW}(?>{_ROW}){{2,}}+(?!\|)"
# These make a cell span, or repeat it.
ASCIIDOC_SPAN = lazy_regex(r"\d[+*][<^>.a-z]*+\||separator=|format=|include::|ifn?def::")
# A template's filter, and a wiki's link, which are replaced before the table is read.
OWN_BAR = lazy_regex(r"\{[{%][^{}]*\||\[\[[^][]*\|")
# A column that a row may well leave out.
REMARKS = lazy_regex(r"(?i)\b(?:note|comment|remark|default|detail)s?\b")
# As `a0` or `1`: what a drawing of a matrix has in each cell.
ELEMENT = lazy_regex(r"(?:[A-Za-z]_?)?-?[\d.]++|")
# It takes two full rows to show that a third should be so.
MIN_ROWS = 3
# The cells of each line below the row of dashes.
Body = dict[re.Match[str], tuple[Cell, ...]]


@needs(r"\n\|", DASHES_BY_A_BAR)
def in_markdown(text: Marked) -> Findings:
    for match in text.matches(WITHOUT_DELIMITER, "\n|") if text.is_page else ():
        if all(ELEMENT.fullmatch(cell.strip()) for cell in match["header"].split("|")):
            continue
        message = "without a row of dashes below this header, no table is shown"
        yield text.finding(RULE, match.span("header"), message)
    if "|" not in text.text or not DASHES_BY_A_BAR.search(text.text):
        return
    for match in re.finditer(TABLE, text.text):
        lines = list(re.compile(".+").finditer(text.text, *match.span()))
        header, delimiter, *rows = (MarkdownReader(text.prose).row(*line.span()) for line in lines)
        is_table = all(DELIMITER_CELL.fullmatch(cell.text) for cell in delimiter)
        # In a comment, a row of bars and dashes may be part of a drawing.
        if not is_table or len(delimiter) < 2 or not text.visible[slice(*lines[1].span())].strip():
            continue
        if len(header) == len(delimiter):
            body = dict(zip(lines[2:], rows, strict=True))
            yield from _long_rows(text, len(header), body)
            # A last column without its closing bar holds remarks, which any row may lack.
            if match["header"].rstrip().endswith("|") and not REMARKS.search(header[-1].text):
                yield from _short_row(text, len(header), body)
        # In a quote, its marks count as cells.
        elif text.is_page and not match["header"].lstrip().startswith(">"):
            message = f"this row needs the header's {len(header)} cells, or no table is shown"
            yield text.finding(RULE, _trimmed(lines[1]), message)


def _long_rows(text: Marked, columns: int, body: Body) -> Findings:
    for line, row in body.items():
        lost = [cell for cell in row[columns:] if cell.text and not cell.text.startswith("<!--")]
        if OWN_BAR.search(line[0]):
            continue
        if lost and (text.splits_code_spans or not re.search("[`$]", line[0])):
            message = f"this row has {len(row)} cells, and its header only {columns}"
            yield text.finding(RULE, _trimmed(line), message)


def _short_row(text: Marked, columns: int, body: Body) -> Findings:
    """Where several rows end early, that is a way to write. A single cell is a caption."""
    unfilled = [line for line, row in body.items() if len(row) < columns or not row[-1].text]
    if len(unfilled) == 1 and len(body) >= MIN_ROWS:
        row = body[unfilled[0]]
        if len(row) < columns and sum(bool(cell.text.strip(".…⋮")) for cell in row) > 1:
            message = f"this row has {len(row)} cells, and all others have {columns}"
            yield text.finding(RULE, _trimmed(unfilled[0]), message)


def _trimmed(line: re.Match[str]) -> tuple[int, int]:
    return line.end() - len(line[0].lstrip()), line.start() + len(line[0].rstrip())


@needs(r"\+-[-+]", "= +=", "(?i)list-table")
def in_rst(text: Rst) -> Findings:
    for node in text.of_kind("table"):
        # Escapes, tabs and wide characters take other room than they seem to.
        source = text.text[node.start : node.end]
        if "\t" in source or ("\\" in source and not text.is_raw):
            continue
        if any(east_asian_width(c) in "WF" or category(c) == "Mn" for c in set(source)):
            continue
        if line := _misfit(node):
            yield text.at_line(
                RULE, line, "this line does not fit the borders, so no table is shown"
            )
    for node in text.of_kind("directive"):
        if node.name == "list-table":
            yield from _list_table(text, node)


def _misfit(table: Node) -> Line | None:
    top, *lines = table.lines
    if top.text[0] == "+":
        # A drawing of boxes has arrows and captions too.
        if not lines or not BORDER.fullmatch(lines[-1].text) or lines[-1].indent != top.indent:
            return None
        rows = (line for line in lines if line.text[0] in "+|" and not ARROW.search(line.text))
        return next((r for r in rows if r.indent + len(r.text) != top.indent + len(top.text)), None)
    gaps = [gap.span() for gap in re.finditer(" ++", top.text)]
    for line, below in pairwise(lines):
        # An underline joins the columns of the row above it.
        if not line.text.strip("-= ") or (not below.text.strip("-= ") and below.text != top.text):
            continue
        row = " " * (line.indent - top.indent) + line.text
        if any(row[start:end].strip() for start, end in gaps):
            return line
    return None


def _list_table(text: Rst, node: Node) -> Findings:
    rows: list[tuple[Line, int]] = []
    for line in node.lines:
        if line.text.startswith(("* -", "- -", "- *")) and (
            not rows or line.indent == rows[0][0].indent
        ):
            rows.append((line, 1))
        elif (
            rows
            and line.indent == rows[-1][0].indent + 2
            and line.text[:2].strip() == rows[-1][0].text[2]
        ):
            rows[-1] = rows[-1][0], rows[-1][1] + 1
        elif rows and line.indent <= rows[0][0].indent:
            return
    for line, cells in rows:
        if cells != rows[0][1]:
            message = f"this row has {cells} cells and the first {rows[0][1]}, so no table is shown"
            yield text.at_line(RULE, line, message)
            return


def in_asciidoc(text: Marked) -> Findings:
    for table in text.page.tables:
        rows = [row for row in (table.header, *table.rows) if row]
        if (
            rows
            and len(rows[-1]) < len(rows[0])
            and not ASCIIDOC_SPAN.search(text.text, max(table.start - 200, 0), table.end)
        ):
            message = "the cells of this table do not fill its last row, which is dropped"
            yield text.finding(RULE, (table.start, table.start + len("|===")), message)
