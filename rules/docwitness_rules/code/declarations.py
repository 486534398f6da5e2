"""The documented functions, classes and macros of a file, each with its doc comment."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from docwitness_rules.code.adapters import ADAPTERS, read_documented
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


def read_declarations(document: Document, test: Callable[[str], object]) -> list[Declaration]:
    """Those whose doc's text passes the test, in the order of the docs. Each is read once."""
    return _read(document, [doc for doc in document.derived(_docs) if test(doc.text)])


def declarations_of(document: Document, passages: Iterable[Prose]) -> list[Declaration]:
    """Those that these passages document."""
    starts = {passage.start for passage in passages}
    docs = [doc for doc in document.derived(_docs) if doc.start in starts] if starts else []
    return _read(document, docs)


def _read(document: Document, docs: list[Prose]) -> list[Declaration]:
    known = document.derived(_declarations_read)
    unread = {doc.start: doc for doc in docs if doc.start not in known}
    symbols = read_documented(document, [*unread.values()]) if unread else ()
    known.update(dict.fromkeys(unread, ()))
    for symbol in symbols:
        if symbol.doc is not None and (kind := _kind(symbol)):
            doc, place = unread[symbol.doc], (symbol.name, symbol.start, symbol.scope)
            found = Declaration(kind, *place, symbol.parameters, doc, read_entries(doc), symbol)
            known[symbol.doc] += (found,)
    return [declaration for doc in docs for declaration in known[doc.start]]


def _docs(document: Document) -> list[Prose]:
    passages = document.passages if document.language in ADAPTERS else []
    return plain_passages([p for p in passages if p.kind != "comment" or "param" in p.text])


def _declarations_read(_: Document) -> dict[int, tuple[Declaration, ...]]:
    """One table for each document, by the start of the doc, which `read_declarations` fills."""
    return {}


def _kind(symbol: Symbol) -> Kind | None:
    if symbol.kind in ("class", "enum"):
        return "class"
    if symbol.kind == "function":
        return "function"
    if symbol.parameters is None:
        return None
    # An alias with parameters names the type of a function.
    return "macro" if symbol.kind == "macro" else "function"
