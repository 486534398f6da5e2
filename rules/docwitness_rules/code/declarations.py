"""The documented functions, classes and macros of a file, each with its doc comment."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from docwitness_rules.code.adapters import ADAPTERS
from docwitness_rules.code.symbols import Parameter, Scope, Symbol
from docwitness_rules.text.entries import read_entries
from docwitness_rules.text.parts import Entry, Prose
from docwitness_rules.text.typography import plain_passages

if TYPE_CHECKING:
    from docwitness_rules.document import Document

Kind = Literal["function", "class", "macro"]


class Declaration(NamedTuple):
    kind: Kind
    name: str
    start: int
    # Enclosing namespaces and classes, outermost first, as far as the text shows them.
    scope: Scope
    # None if they cannot all be seen. For a Python class, those of its `__init__`.
    parameters: tuple[Parameter, ...] | None
    doc: Prose
    entries: tuple[Entry, ...]
    symbol: Symbol


def read_declarations(document: Document) -> list[Declaration]:
    if document.language not in ADAPTERS:
        return []
    passages = {passage.start: passage for passage in plain_passages(document.passages)}
    found = []
    for symbol in document.documented:
        if symbol.doc is not None and (kind := _kind(symbol)) and (doc := passages.get(symbol.doc)):
            place = symbol.name, symbol.start, symbol.scope
            found.append(
                Declaration(kind, *place, symbol.parameters, doc, read_entries(doc), symbol)
            )
    return found


def _kind(symbol: Symbol) -> Kind | None:
    if symbol.kind in ("class", "enum"):
        return "class"
    if symbol.kind == "function":
        return "function"
    if symbol.parameters is None:
        return None
    # An alias with parameters names the type of a function.
    return "macro" if symbol.kind == "macro" else "function"
