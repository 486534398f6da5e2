"""Shows a notebook to the checks as a page and a source file, and moves their findings back.

No rule knows of notebooks. It sees the Markdown cells as one Markdown document and the code cells
as one file of code, both under the notebook's path.
"""

from bisect import bisect_right
from codecs import BOM_UTF8
from functools import cached_property

from docwitness_rules.document import Document
from docwitness_rules.errors import UnreadableError
from docwitness_rules.report import Finding
from docwitness_rules.text.notebooks import Cell, SourceMap, escaped, read_cells
from docwitness_rules.text.parts import Prose
from docwitness_rules.text.passages import read_passages
from docwitness_rules.verdicts import Place


class Cells(Document):
    """The cells of one language, with blank lines between them."""

    def __init__(self, notebook: Document, language: str, cells: list[Cell]) -> None:
        self._notebook, self._cells, self._map = notebook, cells, SourceMap()
        self._spans: list[tuple[int, int]] = []
        parts: list[str] = []
        offset, line = 0, 1
        for cell in cells:
            # As Jupyter saves a notebook, each line then has the number that it has in the file,
            # so that a message may name it.
            gap = max(notebook.line_of(cell.pieces[0].start) - line, 2 if parts else 0)
            text = cell.text
            parts += "\n" * gap, text
            self._map.add(offset + gap, cell.pieces)
            self._spans.append((offset + gap, offset + gap + len(text)))
            offset, line = self._spans[-1][1], line + gap + text.count("\n")
        joined = "".join(parts) + "\n"
        super().__init__(notebook.path, language, joined.encode(errors="replace"))
        self.text = joined

    @cached_property
    def passages(self) -> list[Prose]:
        """A fence or a string that is left open ends with its cell."""
        return [
            passage._replace(start=start + passage.start)
            for start, end in self._spans
            for passage in read_passages(self.text[start:end], self.language, False, False)
        ]

    def expects_error(self, offset: int) -> bool:
        return self._cells[self._cell_at(offset)].expects_error

    def _cell_at(self, offset: int) -> int:
        return max(bisect_right(self._spans, offset, key=lambda span: span[0]) - 1, 0)

    def line_in_file(self, line: int) -> int:
        start = self.offset_of(line)
        return self._notebook.line_of(self._map.span(start, start)[0])

    def in_file(self, finding: Finding) -> Finding:
        """With the place, the text and the fix as they are in the notebook's JSON."""
        notebook, fix, witness = self._notebook, finding.fix, finding.witness
        first = self.offset_of(finding.line) + finding.column - 1
        last = first + len(finding.text)
        cell = self._cell_at(first)
        # Between two cells stands JSON, which no fix may replace.
        fits = self._spans[cell][0] <= first and last <= self._spans[cell][1]
        start, end = self._map.span(first, min(last, self._spans[cell][1]))
        (line, column), (end_line, end_column) = notebook.position(start), notebook.position(end)
        if isinstance(witness, Place) and witness.path == self.path:
            at = self.offset_of(witness.line)
            finding = finding._replace(
                witness=witness._replace(line=self.line_in_file(witness.line)),
                witness_excerpt=notebook.excerpt(*self._map.span(at, at)),
            )
        return finding._replace(
            line=line,
            column=column,
            end_line=end_line,
            end_column=end_column,
            text=notebook.text[start:end],
            fix=escaped(fix) if fits and fix is not None else None,
            safe=finding.safe and fits,
            excerpt=notebook.excerpt(start, end),
            after_bom=line == 1 and notebook.data.startswith(BOM_UTF8),
        )


def cells_of(notebook: Document) -> list[Document]:
    if notebook.fragment:
        raise UnreadableError("a part of a notebook does not show which cell it lies in")
    cells = read_cells(notebook.text)
    languages = sorted({cell.language for cell in cells})
    return [Cells(notebook, name, [c for c in cells if c.language == name]) for name in languages]
