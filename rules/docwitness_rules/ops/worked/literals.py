"""Tensors in running text: commas may be missing, rows elided, and comments stand between rows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.mlir.tokens import MAX_DEPTH

_DECIMAL = r"(?:\d{1,40}+(?:\.(?!\.)\d{0,40}+)?|\.\d{1,40}+)(?:e[-+]?\d{1,3})?f?"
_BITS = r"0x[\da-f]{1,16}|0b[01]{1,64}|\d\d?'b[01_]{1,80}|\d\d?'h[\da-f_]{1,20}"
_INFINITY = r"(?:(?:np|numpy|math)\.)?(?:inf(?:inity)?|nan)|∞|float\([\"'](?:inf|nan)[\"']\)"
NUMBER = rf"(?i:[-+\u2212]?(?:{_BITS}|{_DECIMAL}|{_INFINITY})|true|false)(?![\w'])"
# A comment marker that starts a line only continues the comment that holds the value.
_GAP = r"\n[ \t]*+(?://++|#)(?=[ \t]*+[-+\[\]\d.])|[\s,]|(?://|#|<--)[^\n]*+"
PART = lazy_regex(
    rf"(?>{_GAP})*+(?:(?P<open>[\[{{])|(?P<close>[\]}}])|(?P<dots>\.\.\.|…)|(?P<number>{NUMBER}))"
)
SIZED = lazy_regex(r"(\d++)'([bh])(\w++)")
Index = tuple[int, ...]


class Literal(NamedTuple):
    """A number, a word, `...`, or a list."""

    start: int
    end: int
    # Empty for a list.
    text: str
    items: tuple["Literal", ...] = ()

    @property
    def is_dots(self) -> bool:
        return self.text in ("...", "…")

    @property
    def leaves(self) -> list["Literal"]:
        return [self] if self.text else [leaf for item in self.items for leaf in item.leaves]

    @property
    def elided(self) -> bool:
        return any(leaf.is_dots for leaf in self.leaves)

    @property
    def shape(self) -> Index | None:
        """None if its rows differ."""
        if self.text:
            return ()
        first, *others = {item.shape for item in self.items} or {()}
        return None if others or first is None else (len(self.items), *first)

    @property
    def head(self) -> "Literal":
        """Without what follows a `...`."""
        count = next((i for i, item in enumerate(self.items) if item.is_dots), len(self.items))
        return self._replace(items=tuple(item.head for item in self.items[:count]))

    @property
    def value(self) -> object:
        """As Python's numbers, strings and lists."""
        if not self.text:
            return [item.value for item in self.items]
        if re.fullmatch(NUMBER, self.text):
            return number(self.text)
        return None if self.text == "None" else self.text.strip("\"'")

    def places(self, shape: Index) -> list[tuple["Literal", Index]] | None:
        """Each number with its index in a tensor of this shape, or None if they do not fit."""
        try:
            return list(self._places(shape, ()))
        except IndexError:
            return None

    def _places(self, shape: Index, index: Index) -> Iterator[tuple["Literal", Index]]:
        if bool(self.text) == bool(shape):
            raise IndexError
        if self.text:
            yield self, index
            return
        dots = [i for i, item in enumerate(self.items) if item.is_dots]
        missing = shape[0] - len(self.items)
        # Where rows are elided, further rows may be left out without dots.
        if missing < -len(dots) or (missing and not dots and not self.elided):
            raise IndexError
        for i, item in enumerate(self.items):
            if not dots or i < dots[0]:
                yield from item._places(shape[1:], (*index, i))
            elif i > dots[-1]:
                yield from item._places(shape[1:], (*index, i + missing))


def number(text: str) -> bool | int | float:
    word = text.lower().replace("\u2212", "-")
    sign = -1 if word.startswith("-") else 1
    if word in ("true", "false"):
        return word == "true"
    if "nan" in word or "inf" in word or "∞" in word:
        return sign * float("nan" if "nan" in word else "inf")
    if sized := SIZED.search(word):
        return sign * int("0" + sized[3].replace("_", ""), 2 if sized[2] == "b" else 16)
    if word.lstrip("+-").startswith(("0x", "0b")):
        return int(word, 0)
    return int(word) if word.lstrip("+-").isdecimal() else float(word.removesuffix("f"))


def read_list(text: str, start: int, offset: int) -> tuple[Literal | None, int]:
    """The list that opens at `start`, if it holds only numbers, and where reading stopped."""
    stack: list[tuple[int, list[Literal]]] = []
    done = start
    while (part := PART.match(text, done)) and len(stack) < MAX_DEPTH:
        first, glued = part.start(part.lastgroup or 0), part.start(part.lastgroup or 0) == done
        # `[1-2]` is a range or a difference.
        if part["number"] and glued and text[done - 1] not in "[{":
            break
        done = part.end()
        if part["open"]:
            stack.append((first, []))
            continue
        item = Literal(offset + first, offset + done, text[first:done])
        if part["close"]:
            opening, items = stack.pop()
            item = Literal(offset + opening, offset + done, "", tuple(items))
            if not stack:
                return item, done
        stack[-1][1].append(item)
    return None, max(done, start + 1)
