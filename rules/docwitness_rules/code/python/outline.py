"""Outlines a Python file, or a fragment of one, by its indentation."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from docwitness_rules.code.python import bindings
from docwitness_rules.code.python.heads import HEADER, read_head
from docwitness_rules.code.python.statements import (
    STATEMENT,
    is_complete,
    masked_code,
    next_of_interest,
)
from docwitness_rules.code.symbols import Outline, Parameter, Scope, Symbol, outline_of
from docwitness_rules.lazy_regex import lazy_regex

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.text.parts import Prose

DECORATOR = lazy_regex(r"@[ \t]*+([\w.]++)")
DOCSTRING = lazy_regex(r'[\s\\]*+[rRuU]?(?=")')
# No bracket holds one, so whatever stands above it has ended.
DEFINITION = lazy_regex(r"\s*+(?:def |class |async def |\Z)")
CONSTRUCTORS = "__init__", "__cinit__"
# Python itself refuses more levels of indentation.
MAX_DEPTH = 100


class _Block(NamedTuple):
    """A definition whose block has not ended yet."""

    indent: int
    # The scope of its members.
    scope: Scope
    is_class: bool
    # None if only its scope matters.
    symbol: Symbol | None
    # If it is a class: the parameters of each overload of its constructor.
    constructors: list[tuple[Parameter, ...] | None]


def read_outline(document: Document) -> Outline:
    scanner = _Scanner(document, wanted=None)
    is_open = bindings.makes_names(scanner.code)
    return outline_of(scanner.read(), tuple(scanner.wildcards), open=is_open)


def read_documented(document: Document, docs: Sequence[Prose]) -> list[Symbol]:
    # One at the start of its line is the module's.
    starts = [doc.start for doc in docs if doc.kind == "doc"]
    wanted = [start for start in starts if document.text[start - 1 : start] not in "\n"]
    symbols, kept = _Scanner(document, wanted).read() if wanted else [], set(wanted)
    return sorted((s for s in symbols if s.doc in kept), key=lambda symbol: symbol.start)


def _heads_read(_: Document) -> dict[int, Symbol]:
    """One table for each document, by the start of the head, as it is scanned several times."""
    return {}


class _Scanner:
    def __init__(self, document: Document, wanted: list[int] | None) -> None:
        """With `wanted`, it reads only the definitions whose docstrings start at these offsets."""
        self.text, self.code, self.wanted = document.text, document.derived(masked_code), wanted
        self.heads = document.derived(_heads_read)
        self.symbols: list[Symbol] = []
        self.wildcards: list[str] = []
        self.blocks: list[_Block] = []
        # Up to here, a function's block has to be read statement by statement.
        self.stepping_until = 0

    def read(self) -> list[Symbol]:
        code, blocks = self.code, self.blocks
        decorators: list[re.Match[str]] = []
        last_end = 0
        while statement := STATEMENT.search(code, last_end):
            line, start = statement.span(1)
            while blocks and blocks[-1].indent >= start - line:
                self._close(last_end)
            if self.wanted and not blocks and start > self.wanted[-1]:
                break
            last_end = statement.end()
            if code[start] == "@" and (decorator := DECORATOR.match(code, start)):
                decorators.append(decorator)
                continue
            if code[start] in "acd" and (header := HEADER.match(code, start)):
                last_end = self._open(header, decorators, start - line, last_end)
            elif not self.wanted:
                self._bind(start, last_end)
            if blocks and not blocks[-1].is_class and last_end >= self.stepping_until:
                last_end = self._skip_plain_statements(last_end)
            decorators = []
        while blocks:
            self._close(last_end)
        return self.symbols

    def _skip_plain_statements(self, start: int) -> int:
        """Most of a file is function bodies that define nothing. Returns where those end."""
        self.stepping_until = self._next_line(start, or_definition=True)
        has_import = self.code.find(": import", start, self.stepping_until) >= 0
        return start if has_import else self._skip(start, self.stepping_until)

    def _next_line(self, start: int, *, or_definition: bool) -> int:
        pattern = next_of_interest(self.blocks[-1].indent, or_definition=or_definition)
        return line.start() if (line := pattern.search(self.code, start)) else len(self.code)

    def _skip(self, start: int, end: int) -> int:
        """Where the statements up to `end` end; `start` if the last one goes on after it."""
        skipped = self.code[start:end].rstrip()
        has_ended = DEFINITION.match(self.code, end) or is_complete(skipped)
        return start + len(skipped) if has_ended else start

    def _scope(self) -> Scope:
        return self.blocks[-1].scope if self.blocks else ()

    def _open(
        self, header: re.Match[str], decorators: list[re.Match[str]], indent: int, end: int
    ) -> int:
        """Returns where to go on: after its head, or after a block that has nothing wanted."""
        name, scope, is_class = header["name"], self._scope(), bool(header["class"])
        owner = self.blocks[-1] if name in CONSTRUCTORS and self.blocks else None
        # Its docstring stands on its own line, or starts the next one.
        doc_end = doc.end() + 1 if (doc := DOCSTRING.match(self.code, end)) else end
        symbol = None
        if (owner and owner.symbol) or self._is_wanted(header.end(), doc_end):
            if (start := header.start()) not in self.heads:
                self.heads[start] = read_head(self.text, header, scope, end, decorators)
            symbol = self.heads[start]
        if symbol and owner:
            owner.constructors.append(symbol.parameters)
        self.blocks.append(_Block(indent, (*scope, name)[-MAX_DEPTH:], is_class, symbol, []))
        if not self.wanted:
            if symbol and self.code[symbol.head[1] : end].strip():
                self._bind(symbol.head[1], end)
        elif not (symbol and is_class) and len(self.blocks) < MAX_DEPTH:
            after = self._next_line(end, or_definition=False)
            if not self._is_wanted(doc_end, after) and (last := self._skip(end, after)) > end:
                self._close(last)
                return last
        return end

    def _is_wanted(self, start: int, end: int) -> bool:
        return not self.wanted or bisect_left(self.wanted, start) != bisect_left(self.wanted, end)

    def _close(self, end: int) -> None:
        *_, symbol, constructors = self.blocks.pop()
        if not symbol:
            return
        start, parameters = symbol.head[1], symbol.parameters
        docstring = DOCSTRING.match(self.code, start, end)
        if symbol.kind == "class" and constructors and None not in constructors:
            parameters = tuple(p for overload in constructors for p in overload or ())
        # Without a comment on its last line.
        body = start, start + len(self.code[start:end].rstrip())
        doc = docstring.end() if docstring else None
        symbol = symbol._replace(body=body, parameters=parameters, doc=doc)
        self.symbols.append(symbol)
        is_method = symbol.kind == "function" and self.blocks and self.blocks[-1].is_class
        if is_method and not self.wanted:
            self.symbols += bindings.attributes_set_in(self.code, symbol)

    def _bind(self, start: int, end: int) -> None:
        in_function = bool(self.blocks) and not self.blocks[-1].is_class
        if in_function and self.code.find("import", start, end) < 0:
            return
        scope = self._scope()
        for span in bindings.simple_statements(self.code, start, end):
            if statement := bindings.IMPORT.match(self.code, *span):
                self.symbols += bindings.imported(statement, scope)
                self.wildcards += [bindings.module_of(statement)] * bindings.is_wildcard(statement)
            elif not in_function:
                self.symbols += bindings.assigned(self.text, self.code, span, scope)
