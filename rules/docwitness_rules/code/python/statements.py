"""Finds Python's statements: masks comments and strings, and joins continued lines."""

from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING

from docwitness_rules.code.brackets import balanced
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.text.hash_comments import LONG_STRING

if TYPE_CHECKING:
    from docwitness_rules.document import Document

# Since Python 3.12, a field of an f-string may hold the quote that the string ends with.
_F_STRING = "|".join(
    rf"{q}(?:(?<=\b[fF].)|(?<=\brf.|\bfr.))(?>[^{q}{{\\\n]++|\\(?s:.)|\{{\{{|\{{[^{{}}\n]*+\}})*+{q}"
    for q in "\"'"
)
_SHORT_STRING = "|".join(rf"{q}(?>[^{q}\\\n]++|\\(?s:.))*+{q}?" for q in "\"'")
# With NUL among the first characters, `re` looks them up in a table, which is faster.
NOT_CODE = lazy_regex(rf"(#[^\n]*+|{LONG_STRING}|{_F_STRING}|{_SHORT_STRING}|\0)")
# No bracket holds a definition. So one that a hunk leaves open costs no more than its own block.
_IN_BRACKETS = r"[^][(){}\n]++|\n(?![ \t]*+(?:def|class|async def) )"
# As deep as the values of real programs go.
_BRACKETS = balanced(_IN_BRACKETS, "[({[]", "[])}]", 12)
# The rest of a statement's line, with the lines that brackets or a backslash join to it.
REST = rf"(?>[^({{[\n\\]++|{_BRACKETS}|\\\n?)*+[^\n]*+"
# A line that starts with a closing bracket continues a statement that a hunk does not show.
STATEMENT = lazy_regex(rf"(?m)^([ \t\f]*+)(?=[^\s)\]}}]){REST}")


def masked(text: str, start: int) -> str:
    """Comments and all before `start` become spaces, and strings keep only their quotes."""
    parts = NOT_CODE.split(text[start:])
    parts[1::2] = [
        " " * len(part) if part[0] == "#" or len(part) < 2 else f'"{" " * (len(part) - 2)}"'
        for part in parts[1::2]
    ]
    return " " * start + "".join(parts)


def masked_code(document: Document) -> str:
    """A fragment may start inside a docstring."""
    first = document.passages[0] if document.first_line > 1 and document.passages else None
    start = min(first.end + len('"""'), len(document.text)) if first and first.cut_before else 0
    return masked(document.text, start)


@functools.lru_cache(maxsize=64)
def next_of_interest(indent: int, *, or_definition: bool) -> re.Pattern[str]:
    """A line that leaves the block of a definition with this indentation, or defines something."""
    defines = r"|[ \t]++(?:@|(?:def|class|async|import|from)\s)" * or_definition
    return re.compile(rf"\n(?:[ \t\f]{{0,{indent}}}+[^\s)\]}}]{defines})")


def is_complete(code: str) -> bool:
    """Whether these statements leave no bracket open, and no line to be continued."""
    count = code.count
    opened, closed = count("(") + count("[") + count("{"), count(")") + count("]") + count("}")
    return opened == closed and not code.endswith("\\")
