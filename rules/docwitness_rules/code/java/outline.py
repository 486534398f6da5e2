"""Outlines a Java file. A symbol's scope starts with the parts of its package."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from docwitness_rules.code.grammars import NodeReader, parse
from docwitness_rules.code.symbols import Kind, Outline, Parameter, Scope, Span, Symbol, outline_of

if TYPE_CHECKING:
    from tree_sitter import Node

    from docwitness_rules.document import Document
    from docwitness_rules.text.parts import Prose

KINDS: dict[str, Kind] = {
    "class_declaration": "class",
    "interface_declaration": "class",
    "record_declaration": "class",
    "annotation_type_declaration": "class",
    "enum_declaration": "enum",
    "enum_constant": "enumerator",
    "method_declaration": "function",
    "constructor_declaration": "function",
    "annotation_type_element_declaration": "function",
}
FIELDS = "field_declaration", "constant_declaration"
BASE_LISTS = "superclass", "super_interfaces", "extends_interfaces"
COMMENTS = "line_comment", "block_comment"
IMPORT = re.compile(r"import\s++(?:static\s++)?((?>\w++\.)++)(\w++|\*)")
# Real classes are nested less deep. This keeps contrived input cheap.
MAX_DEPTH = 32
# The grammar tries both readings of each `<`, so a run of unclosed ones costs its square.
UNCLOSED_ANGLES = re.compile(r"<(?>[\w\s.,?]++<){32}")


def read_outline(document: Document) -> Outline:
    if UNCLOSED_ANGLES.search(document.text):
        return outline_of([], open=True)
    reader = _Reader(document.text)
    root = parse("java", document.text)
    reader.members(root, (), 0)
    return outline_of(reader.symbols, tuple(reader.wildcards), open=root.has_error)


def read_documented(document: Document, docs: Sequence[Prose]) -> list[Symbol]:
    starts = {doc.start for doc in docs}
    return [symbol for symbol in document.outline.symbols if symbol.doc in starts]


class _Reader(NodeReader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.symbols: list[Symbol] = []
        self.wildcards: list[str] = []

    def members(self, block: Node, scope: Scope, depth: int) -> None:
        doc = None
        for node in block.named_children if depth < MAX_DEPTH else ():
            kind = node.type
            if kind in COMMENTS:
                # A plain block between it and the code has most likely disabled what it was for.
                if kind == "block_comment":
                    doc = node.start_byte if self.text.startswith("/**", node.start_byte) else None
                continue
            if kind in KINDS:
                self._declaration(node, scope, doc, depth)
            elif kind in FIELDS:
                self.symbols += self._fields(node, scope, doc)
            elif kind == "package_declaration":
                scope = tuple(self.text_of(node.named_children[-1]).split("."))
            elif kind == "import_declaration":
                self._import(node)
            elif kind in ("enum_body_declarations", "ERROR"):
                self.members(node, scope, depth + 1)
            doc = None

    def _import(self, node: Node) -> None:
        if not (match := IMPORT.match(self.text, node.start_byte, node.end_byte)):
            return
        if match[2] == "*":
            self.wildcards.append(match[1].rstrip("."))
        else:
            place = match.start(2), match.span()
            self.symbols.append(Symbol("import", match[2], (), *place, type=match[1] + match[2]))

    def _declaration(self, node: Node, scope: Scope, doc: int | None, depth: int) -> None:
        name, body, listed, generic = map(
            node.child_by_field_name, ("name", "body", "parameters", "type_parameters")
        )
        if name is None:
            return
        symbol = Symbol(
            KINDS[node.type],
            self.text_of(name),
            scope,
            name.start_byte,
            head=(node.start_byte, body.start_byte if body else node.end_byte),
            body=_span(body),
            type=self.text_of(node.child_by_field_name("type")),
            parameters=tuple(self._parameters(listed)) if listed and not listed.has_error else None,
            type_parameters=tuple(self._type_parameters(generic)) if generic else (),
            bases=tuple(self._bases(node)),
            modifiers=self._modifiers(node),
            doc=doc,
            open=node.has_error,
        )
        self.symbols.append(symbol)
        if body and symbol.kind in ("class", "enum"):
            # The components of a record are its members too.
            self.symbols += (
                Symbol("variable", p.name, symbol.inner_scope, p.start, symbol.head, type=p.type)
                for p in symbol.parameters or ()
                if p.name
            )
            self.members(body, symbol.inner_scope, depth + 1)

    def _fields(self, node: Node, scope: Scope, doc: int | None) -> Iterator[Symbol]:
        type_, modifiers = self.text_of(node.child_by_field_name("type")), self._modifiers(node)
        for declarator in node.children_by_field_name("declarator"):
            name, value = declarator.children[0], _span(declarator.child_by_field_name("value"))
            place = scope, name.start_byte, (node.start_byte, name.end_byte), value
            yield Symbol(
                "variable", self.text_of(name), *place, type_, modifiers=modifiers, doc=doc
            )

    def _parameters(self, listed: Node) -> Iterator[Parameter]:
        for node in listed.named_children:
            if node.type == "formal_parameter" and (name := node.child_by_field_name("name")):
                type_ = self.text_of(node.child_by_field_name("type"))
                yield Parameter(self.text_of(name), name.start_byte, type_, None, "position")
            elif node.type == "spread_parameter":
                name = node.named_children[-1]
                type_ = self.text[node.start_byte : name.start_byte].rstrip()
                yield Parameter(self.text_of(name), name.start_byte, type_, None, "more positions")

    def _type_parameters(self, listed: Node) -> Iterator[str]:
        parts = (part for parameter in listed.named_children for part in parameter.named_children)
        return (self.text_of(part) for part in parts if part.type == "type_identifier")

    def _bases(self, node: Node) -> Iterator[str]:
        lists = (child for child in node.named_children if child.type in BASE_LISTS)
        for listed in (child for one in lists for child in one.named_children):
            for base in listed.named_children if listed.type == "type_list" else [listed]:
                if base.type not in COMMENTS:
                    yield self.text_of(base).partition("<")[0].strip()

    def _modifiers(self, node: Node) -> tuple[str, ...]:
        first = node.children[0]
        listed = first.children if first.type == "modifiers" else ()
        written = (self.text_of(child) for child in listed if child.type not in COMMENTS)
        return tuple(modifier.partition("(")[0].lstrip("@") for modifier in written)


def _span(node: Node | None) -> Span | None:
    return (node.start_byte, node.end_byte) if node else None
