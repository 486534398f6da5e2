"""The parts of a doc comment that name a role, such as "Input:", and the parameters they mean."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from docwitness_rules.lazy_regex import lazy_regex

if TYPE_CHECKING:
    from docwitness_rules.code.declarations import Declaration

_TITLE = r"[A-Za-z][\w ,/&]{0,40}?"
_EMPHASIS = r"(?:\*\*|</?b>)?"
# A title alone on its line: before a colon, or after a mark that makes it a heading.
HEADING = lazy_regex(
    rf"(?m)^[ \t]*+(?:[-+*] )?{_EMPHASIS}(?P<title>{_TITLE}){_EMPHASIS}:{_EMPHASIS}[ \t]*+$"
    rf"|^[ \t]*+(?:#++ |[@\\]par |\*\*|<b>)(?P<marked>{_TITLE}):?{_EMPHASIS}[ \t]*+$"
    r"|^[ \t]*+(?:[@\\](?:param|returns?|retval|throws?|see|sa)\b|\w++/\w++[\w ]*+$)"
)
# Titles of what stands inside a role's part.
INNER = lazy_regex(r"(?i)types?$|layouts?$|channels?$|formats?$")
WORD = lazy_regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
SEPARATOR = lazy_regex(r",|/|&| and ")
TENSOR_TYPE = lazy_regex(r"(?i)tensor|image|array|mat\b|matrix|blob|memory_desc")
MARKED_OUTPUT = lazy_regex(r"\[out\]\s*+(\w+)")
OUTPUT_NAME = lazy_regex(r"(?i)_?(?:dst|dest|out|res)")
INPUT_WORDS = frozenset(("input", "in", "src", "source"))
OUTPUT_WORDS = frozenset(("output", "out", "dst", "destination", "result"))
FILLERS = frozenset(("tensor", "image", "matrix", "batch", "data", "the", "supported", "array"))


class Role(NamedTuple):
    parameters: tuple[str, ...]
    # Of the text under its heading, in the document.
    start: int
    end: int


class Tensors(NamedTuple):
    inputs: list[str]
    outputs: list[str]

    def called(self, title: str) -> list[str]:
        """The parameters that a title such as "Mask" or "Input, Output" stands for."""
        found = [self._called(_words(part)) for part in SEPARATOR.split(title) if part.strip()]
        return [name for name in found if name] if all(found) else []

    def _called(self, words: frozenset[str]) -> str | None:
        names = [*self.inputs, *self.outputs]
        if exact := [name for name in names if _words(name) == words]:
            return exact[0]
        if own := words - FILLERS - INPUT_WORDS - OUTPUT_WORDS:
            alike = [name for name in names if own <= _words(name)]
            return alike[0] if len(alike) == 1 else None
        names = self.inputs if words & INPUT_WORDS else self.outputs if words & OUTPUT_WORDS else []
        return next(iter(names), None)


@functools.lru_cache(2**12)
def _words(text: str) -> frozenset[str]:
    return frozenset(word.lower().removesuffix("s") for word in WORD.findall(text))


def tensors_of(declaration: Declaration) -> Tensors:
    """By the names of their classes. Without types, as in Python, every parameter may be one."""
    parameters = declaration.parameters or ()
    names = [p.name for p in parameters if p.name and (_may_be_tensor(p.type))]
    marked = MARKED_OUTPUT.findall(declaration.doc.text)
    outputs = [name for name in names if name in marked or OUTPUT_NAME.match(name)]
    return Tensors([n for n in names if n not in outputs and n not in ("self", "cls")], outputs)


@functools.lru_cache(2**12)
def _may_be_tensor(written: str) -> bool:
    return not written or bool(TENSOR_TYPE.search(written))


def read_roles(declaration: Declaration) -> Iterator[Role]:
    doc = declaration.doc
    if doc.markup == "docstring" or not any(tensors := tensors_of(declaration)):
        return
    headings = [m for m in HEADING.finditer(doc.text) if not INNER.search(_title(m))]
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        if names := tensors.called(_title(heading)):
            end = doc.start + following.start() if following else doc.end
            yield Role(tuple(names), doc.start + heading.end(), end)


def _title(heading: re.Match[str]) -> str:
    return heading["title"] or heading["marked"] or ""
