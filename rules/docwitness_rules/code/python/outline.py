"""Outlines a Python file, or a fragment of one, by its indentation."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from docwitness_rules.code.python import bindings
from docwitness_rules.code.python.heads import HEADER, read_head
from docwitness_rules.code.python.statements import STATEMENT, is_complete, masked, next_of_interest
from docwitness_rules.code.symbols import Kind, Outline, Parameter, Scope, Symbol, outline_of
from docwitness_rules.lazy_regex import lazy_regex

if TYPE_CHECKING:
    from docwitness_rules.document import Document

DECORATOR = lazy_regex(r"@[ \t]*+([\w.]++)")
DOCSTRING = lazy_regex(r'[\s\\]*+[rRuU]?(?=")')
CONSTRUCTORS = "__init__", "__cinit__"
# Python itself refuses more levels of indentation.
MAX_DEPTH = 100


class _Block(NamedTuple):
    """A definition whose block has not ended yet."""

    indent: int
    symbol: Symbol
    # If it is a class: the parameters of each overload of its constructor.
    constructors: list[tuple[Parameter, ...] | None]


def read_outline(document: Document) -> Outline:
    scanner = _Scanner(document, documented_only=False)
    is_open = bindings.makes_names(scanner.code)
    return outline_of(scanner.read(), tuple(scanner.wildcards), open=is_open)


def read_documented(document: Document) -> list[Symbol]:
    docs = (passage.start for passage in document.passages if passage.kind == "doc")
    # One at the start of its line is the module's.
    if all(document.text[start - 1 : start] in "\n" for start in docs):
        return []
    symbols = _Scanner(document, documented_only=True).read()
    return sorted(symbols, key=lambda symbol: symbol.start)


def _code_start(document: Document) -> int:
    """A fragment may start inside a docstring."""
    first = document.passages[0] if document.first_line > 1 and document.passages else None
    if first is None or not first.cut_before:
        return 0
    return min(first.end + len('"""'), len(document.text))


class _Scanner:
    def __init__(self, document: Document, *, documented_only: bool) -> None:
        self.text, self.documented_only = document.text, documented_only
        self.code = masked(self.text, _code_start(document))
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
            last_end = statement.end()
            if code[start] == "@" and (decorator := DECORATOR.match(code, start)):
                decorators.append(decorator)
                continue
            if code[start] in "acd" and (header := HEADER.match(code, start)):
                self._open(header, decorators, start - line, last_end)
            elif not self.documented_only:
                self._bind(start, last_end)
            if blocks and blocks[-1].symbol.kind == "function" and last_end >= self.stepping_until:
                last_end = self._skip_plain_statements(last_end)
            decorators = []
        while blocks:
            self._close(last_end)
        return self.symbols

    def _skip_plain_statements(self, start: int) -> int:
        """Most of a file is function bodies that define nothing. Returns where those end."""
        line = next_of_interest(self.blocks[-1].indent).search(self.code, start)
        self.stepping_until = line.start() if line else len(self.code)
        skipped = self.code[start : self.stepping_until].rstrip()
        return start + len(skipped) if is_complete(skipped) and ": import" not in skipped else start

    def _scope(self) -> Scope:
        return self.blocks[-1].symbol.inner_scope[-MAX_DEPTH:] if self.blocks else ()

    def _open(
        self, header: re.Match[str], decorators: list[re.Match[str]], indent: int, end: int
    ) -> None:
        name, scope = header["name"], self._scope()
        if self.documented_only and name not in CONSTRUCTORS and not self._has_string(header, end):
            # Only the scope that it opens matters.
            kind: Kind = "class" if header["class"] else "function"
            self.blocks.append(_Block(indent, Symbol(kind, name, scope, end, (end, end)), []))
            return
        symbol = read_head(self.text, header, scope, end)
        if decorators:
            symbol = symbol._replace(
                head=(decorators[0].start(), symbol.head[1]),
                modifiers=(*(decorator[1] for decorator in decorators), *symbol.modifiers),
            )
        if symbol.name in CONSTRUCTORS and self.blocks:
            self.blocks[-1].constructors.append(symbol.parameters)
        self.blocks.append(_Block(indent, symbol, []))
        if not self.documented_only and self.code[symbol.head[1] : end].strip():
            self._bind(symbol.head[1], end)

    def _has_string(self, header: re.Match[str], end: int) -> bool:
        """Whether a string ends the definition's line, or starts the next one."""
        line = self.code[header.end() : end].rstrip()
        return not line.endswith(":") or bool(DOCSTRING.match(self.code, end))

    def _close(self, end: int) -> None:
        _, symbol, constructors = self.blocks.pop()
        start, parameters = symbol.head[1], symbol.parameters
        docstring = DOCSTRING.match(self.code, start, end)
        if self.documented_only and not docstring:
            return
        if symbol.kind == "class" and constructors and None not in constructors:
            parameters = tuple(p for overload in constructors for p in overload or ())
        doc = docstring.end() if docstring else None
        symbol = symbol._replace(body=(start, max(start, end)), parameters=parameters, doc=doc)
        self.symbols.append(symbol)
        is_method = self.blocks and self.blocks[-1].symbol.kind == "class"
        if is_method and symbol.kind == "function" and not self.documented_only:
            self.symbols += bindings.attributes_set_in(self.code, symbol)

    def _bind(self, start: int, end: int) -> None:
        in_function = bool(self.blocks) and self.blocks[-1].symbol.kind == "function"
        if in_function and self.code.find("import", start, end) < 0:
            return
        scope = self._scope()
        for span in bindings.simple_statements(self.code, start, end):
            if statement := bindings.IMPORT.match(self.code, *span):
                self.symbols += bindings.imported(statement, scope)
                self.wildcards += [bindings.module_of(statement)] * bindings.is_wildcard(statement)
            elif not in_function:
                self.symbols += bindings.assigned(self.text, self.code, span, scope)
