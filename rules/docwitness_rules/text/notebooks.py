"""The cells of a Jupyter notebook, and where each of their characters stands in its JSON."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from docwitness_rules.errors import UnreadableError
from docwitness_rules.languages import BY_TAG, LANGUAGES
from docwitness_rules.lazy_regex import lazy_regex

DECODER = json.JSONDecoder()
SEPARATORS = lazy_regex(r"[\s,:]*+")
# A run of characters that stand for themselves, or what stands for one character.
PIECE = lazy_regex(r'(?i)[^"\\]++|\\ud[89ab]..\\ud[c-f]..|\\u....|\\r\\n|\\.')
# IPython's own syntax: `!pip install`, `%time` and `files = !ls`, with continued lines.
MAGIC = lazy_regex(r"(?m)^([ \t]*+)((?:\w++ *+= *+)?(?:!++ ?|%++)[A-Za-z./{$](?:.*\\\n)*.*)")
# Any other cell magic, such as `%%bash`, makes the cell another language.
OTHER_LANGUAGE = lazy_regex(r"\s*+%%(?!time|capture|prun)")
RAISES_TAG = "raises-exception"


class Piece(NamedTuple):
    """Characters of a cell, and their span in the file."""

    text: str
    start: int
    end: int


class Cell(NamedTuple):
    language: str
    pieces: list[Piece]
    expects_error: bool

    @property
    def text(self) -> str:
        """With IPython's magics masked, so that a code cell parses as Python."""
        text = "".join(piece.text for piece in self.pieces)
        return MAGIC.sub(_as_statement, text) if self.language == "python" else text


class SourceMap:
    """Leads from the offsets of a text that is joined from pieces to those of their file."""

    def __init__(self) -> None:
        self._offsets: list[int] = []
        self._pieces: list[Piece] = []

    def add(self, offset: int, pieces: list[Piece]) -> None:
        for piece in pieces:
            self._offsets.append(offset)
            self._pieces.append(piece)
            offset += len(piece.text)

    def span(self, start: int, end: int) -> tuple[int, int]:
        # Between two strings of JSON, a start belongs to the second and an end to the first.
        first = self._offset(start, start)
        return first, self._offset(end, end - 1) if end > start else first

    def _offset(self, offset: int, within: int) -> int:
        number = max(bisect_right(self._offsets, within) - 1, 0)
        piece, into = self._pieces[number], max(offset - self._offsets[number], 0)
        return piece.start + into if into < len(piece.text) else piece.end


def read_cells(text: str) -> list[Cell]:
    """The Markdown cells, and the code cells in a language that we read. Outputs are data."""
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not valid JSON: {error}") from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise UnreadableError("it is no notebook of format 4, which has a list of cells")
    languages = {"markdown": "markdown", "code": _code_language(notebook)}
    starts = _values(text, _members(text, text.index("{"))["cells"])
    cells = []
    for cell, start in zip(notebook["cells"], starts, strict=True):
        language = languages.get(str(_lookup(cell, "cell_type")))
        if not language or "source" not in cell:
            continue
        source = _members(text, start)["source"]
        strings = _values(text, source) if text[source] == "[" else [source]
        pieces = [piece for at in strings if text[at] == '"' for piece in _pieces(text, at)]
        if pieces and (language == "markdown" or not OTHER_LANGUAGE.match(pieces[0].text)):
            tags = _lookup(cell, "metadata", "tags")
            cells.append(Cell(language, pieces, isinstance(tags, list) and RAISES_TAG in tags))
    return cells


def escaped(text: str) -> str:
    """As it must be written inside a string of JSON."""
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _code_language(notebook: dict[str, Any]) -> str | None:
    stated = _lookup(notebook, "metadata", "language_info", "name")
    stated = stated or _lookup(notebook, "metadata", "kernelspec", "language") or "python"
    language = BY_TAG.get(str(stated).lower().rstrip("0123456789"))
    is_code = language and LANGUAGES[language].reader in ("python", "slashes", "hashes")
    return language if is_code else None


def _lookup(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _values(text: str, opening: int) -> Iterator[int]:
    """Where each item of a valid array starts, or each key and each value of an object."""
    position = opening + 1
    while (gap := SEPARATORS.match(text, position)) and text[gap.end()] not in "]}":
        yield gap.end()
        position = DECODER.raw_decode(text, gap.end())[1]


def _members(text: str, opening: int) -> dict[str, int]:
    starts = _values(text, opening)
    pairs = zip(starts, starts, strict=True)
    return {DECODER.raw_decode(text, key)[0]: value for key, value in pairs}


def _pieces(text: str, quote: int) -> Iterator[Piece]:
    position = quote + 1
    while piece := PIECE.match(text, position):
        written, position = piece[0], piece.end()
        meant = json.loads(f'"{written}"') if written[0] == "\\" else written
        yield Piece("\n" if meant == "\r\n" else meant, *piece.span())


def _as_statement(magic: re.Match[str]) -> str:
    """A magic may be all that a block holds, so it cannot simply be blanked."""
    return magic[1] + "0" + re.sub(".", " ", magic[2][1:])
