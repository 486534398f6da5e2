"""Finds single ops in text that need not be MLIR as a whole: sketches, comments, descriptions."""

import functools
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.interpreter.limits import LimitError
from docwitness_rules.ops.mlir.defects import DefectError
from docwitness_rules.ops.mlir.tokens import MAX_DEPTH, TOKEN, Token, Tokens, read_tokens

_VALUE = r"%[\w$.-]++(?::\d++)?"
_BINDING = rf"(?P<binding>{_VALUE}(?>,\s*+{_VALUE}){{0,50}}+)\s*+=\s*+"
_NAME = r'(?P<quote>"?)(?P<name>[A-Za-z_]\w*+(?>\.\w++)++)(?P=quote)(?![-*.])'
START = lazy_regex(rf"(?m)^[ \t]*+(?:{_BINDING})?{_NAME}")
NEXT_STATEMENT = lazy_regex(rf'{_BINDING}|"?[a-z_]\w*+\.\w|return\b|\^|\.\.\.|[}})\]`]|[#!]\w++ *=')
CONTINUES = frozenset({"=", ",", ":", "->"})
# Room for an op with many attributes. The regions of a longer one are not needed.
MAX_CHARACTERS = 2500


class Statement(NamedTuple):
    name: str
    name_start: int
    # What stands before `=`, if anything.
    binding: Token | None
    quoted: bool
    # The text from the name's end on, and its offset.
    rest: str
    rest_start: int

    @property
    def name_end(self) -> int:
        return self.name_start + len(self.name)

    @property
    def bound_results(self) -> int:
        names = self.binding.text.split(",") if self.binding else []
        return sum(int(name.partition(":")[2][:9] or 1) for name in names)

    def tokens(self) -> Tokens | None:
        """What follows the name, or None if its brackets do not match."""
        return _tokens(self.rest, self.rest_start)


# Two checks read the same examples, each for a batch of files in turn.
@functools.lru_cache(2**11)
def _tokens(text: str, offset: int) -> Tokens | None:
    try:
        return read_tokens(_own_text(text), offset)
    except (DefectError, LimitError):
        return None


def find_statements(text: str, offset: int) -> Iterator[Statement]:
    for match in START.finditer(text):
        bound = match["binding"]
        yield Statement(
            match["name"],
            offset + match.start("name"),
            Token(bound, offset + match.start("binding"), True) if bound else None,
            bool(match["quote"]),
            text[match.end() : match.end() + MAX_CHARACTERS],
            offset + match.end(),
        )


def read_parameters(text: str, position: int, offset: int) -> Tokens:
    """What the angle brackets at this position hold; nothing if they do not match."""
    depth = 0
    for match in TOKEN.finditer(text, position, position + MAX_CHARACTERS):
        depth += bool(match["open"]) - bool(match["close"])
        if not depth:
            with suppress(DefectError, LimitError):
                return read_tokens(text[position : match.end()], offset + position)[0].inner or ()
            break
    return ()


def _own_text(text: str) -> str:
    """Up to where the next statement, or the text after the example, begins."""
    depth, done, last = 0, 0, ""
    for match in TOKEN.finditer(text):
        if (kind := match.lastgroup) == "comment":
            continue
        if not depth:
            breaks = text.count("\n", done, match.start())
            unfinished = last in CONTINUES and match[0] != "`"
            if (
                breaks
                and not unfinished
                and (breaks > 1 or NEXT_STATEMENT.match(text, match.start()))
            ):
                break
            if kind == "close":
                break
        if kind:
            depth += 1 if kind == "open" else -1
            if depth > MAX_DEPTH:
                raise LimitError("its brackets nest too deeply")
        done, last = match.end(), match[0]
    return text[:done]
