"""Outlines a C++ file or a fragment of one: walks its namespaces and classes."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import TYPE_CHECKING

from docwitness_rules.code.cpp import declarators, heads
from docwitness_rules.code.cpp.bindings import read_bindings
from docwitness_rules.code.cpp.doc_comments import leading_comments, with_doc_comments
from docwitness_rules.code.cpp.heads import PARENTHESES
from docwitness_rules.code.cpp.source import Source
from docwitness_rules.code.symbols import Outline, Scope, Span, Symbol, outline_of

if TYPE_CHECKING:
    from docwitness_rules.document import Document
    from docwitness_rules.text.parts import Prose

# White space, empty statements, access labels, and the brackets that a fragment did not open.
BETWEEN = re.compile(r"(?>[\s;)}]++|(?:public|protected|private|signals)(?: \w++)?\s*+:(?!:))*+")
LONE_MACRO = re.compile(rf"([A-Z_][A-Z\d_]++)\b[ \t]*+({PARENTHESES})?(\s*+)")
STARTS_A_DECLARATION = re.compile(
    r"(?:namespace|using|template|typedef|public|protected|private)\b|[}]|\Z"
)
NAMESPACE = re.compile(
    r'(?:inline |export )?namespace\b\s*+([\w:]*+)[^=]*+\Z|extern\s*+"\s*+"\s*+\Z'
)
# Its name may stand among attributes and macros, but not before parameters or a value.
CLASS = re.compile(
    r"(?P<before>(?>(?!(?:class|struct|union|enum)\b)\w++\s++)*+)"
    r"(?P<keyword>enum(?:\s++(?:class|struct))?|class|struct|union)\b"
    rf"(?P<names>(?>{heads.ATTRIBUTE.pattern}|::|\w++|\s++)*+)(?:<.*?>\s*+(?>\w++\s*+)*+)?"
    r"(?::(?!:)(?P<bases>.*+))?\Z",
    re.DOTALL,
)
TYPEDEF_NAME = re.compile(rf"\s*+(?>{heads.ATTRIBUTE.pattern}\s*+)*+(\w++)\s*+[;,]")
USING = re.compile(
    r"(?:using|namespace)\s++(?:namespace\s++(?P<all>[\w:]++)|(?P<name>\w++)\s*+=(?P<type>.*+)"
    r"|(?P<target>.*::(?P<last>\w++))\s*+\Z)",
    re.DOTALL,
)
# Real heads are shorter, and real scopes less deep. These keep contrived input cheap.
MAX_HEAD_CHARACTERS = 20_000
MAX_DEPTH = 32


def read_outline(document: Document) -> Outline:
    source = document.derived(Source)
    scanner = _Scanner(source, wanted=None)
    symbols = with_doc_comments(scanner.read(), document.derived(leading_comments), source)
    return outline_of(symbols, tuple(scanner.wildcards), tuple(name for _, name in source.includes))


def read_documented(document: Document, docs: Sequence[Prose]) -> list[Symbol]:
    starts = {doc.start for doc in docs}
    comments = document.derived(leading_comments)
    symbols = read_below(document, [comment for comment in comments if comment.start in starts])
    if any(doc.kind == "string" for doc in docs):
        symbols += document.derived(read_bindings)
    return [symbol for symbol in symbols if symbol.doc in starts]


def read_below(document: Document, comments: Sequence[Prose]) -> list[Symbol]:
    """The symbols right below these comments, and some others."""
    source = document.derived(Source)
    symbols = _Scanner(source, wanted=[comment.end for comment in comments]).read()
    return with_doc_comments(symbols, document.derived(leading_comments), source)


class _Scanner:
    def __init__(self, source: Source, wanted: list[int] | None) -> None:
        """With `wanted`, it reads only the declarations at or around these offsets."""
        self.source, self.code, self.wanted = source, source.code, wanted
        self.symbols: list[Symbol] = []
        self.wildcards: list[str] = []

    def read(self) -> list[Symbol]:
        self._block(0, len(self.code), (), 0)
        return self.symbols + self.source.macros

    def _next_wanted(self, position: int) -> int:
        if self.wanted is None:
            return position
        number = bisect_left(self.wanted, position)
        return self.wanted[number] if number < len(self.wanted) else len(self.code)

    def _block(self, position: int, end: int, scope: Scope, depth: int) -> None:
        source, code = self.source, self.code
        while depth < MAX_DEPTH and (wanted := self._next_wanted(position)) < end:
            between = BETWEEN.match(code, position, end)
            if (start := between.end() if between else position) >= end:
                break
            macro = LONE_MACRO.match(code, start, end)
            if macro and (after_macro := self._lone_macro(macro, end, scope)):
                position = after_macro
                continue
            stop = source.head_end(start, end)
            position = source.after(stop)
            if wanted < position and stop - start <= MAX_HEAD_CHARACTERS:
                after = self._declaration((start, stop), end, scope, depth)
                # What it finds at one offset must not depend on which others are wanted.
                position = after if self.wanted is None else position

    def _lone_macro(self, match: re.Match[str], end: int, scope: Scope) -> int | None:
        """A macro that needs no semicolon. One that is no more than an attribute is not lone."""
        code, start = self.code, match.start()
        if code.startswith(("{", ";", ":", "("), match.end()):
            return None
        line_breaks = self.source.text.count("\n", *match.span(3))
        repeats = match[2] and line_breaks and code.startswith(f"{match[1]}(", match.end())
        if not (repeats or line_breaks > 1 or STARTS_A_DECLARATION.match(code, match.end(), end)):
            return None
        self.symbols.append(Symbol("expansion", match[1], scope, start, (start, match.start(3))))
        # A comment in the gap belongs to the next declaration.
        return match.start(3)

    def _declaration(self, head: Span, end: int, scope: Scope, depth: int) -> int:
        """Reads one, and returns where the next may start."""
        source, code, stop = self.source, self.code, head[1]
        start, type_parameters = heads.read_templates(code, *head)
        body = source.block_at(stop)
        draft = Symbol("variable", "", scope, start, head, body, type_parameters=type_parameters)
        if body and (match := NAMESPACE.match(code, start, stop)):
            self._namespace(draft, match, depth)
            return body[1]
        if body and (match := CLASS.match(code, start, stop)):
            return self._class(draft, match, end, depth)
        if not body and (match := USING.match(code, start, stop)):
            self._using(draft, match)
            return stop + 1
        if name := heads.find_function(code, start, stop + code.startswith("(", stop)):
            self.symbols.append(declarators.read_function(source, draft, name, end))
            return source.after(self.symbols[-1].head[1])
        variables, after = declarators.read_variables(source, draft, end)
        self.symbols += variables
        return after

    def _namespace(self, draft: Symbol, match: re.Match[str], depth: int) -> None:
        scope, (opening, after) = draft.scope, draft.body or (0, 0)
        for name in re.findall(r"\w+", match[1] or ""):
            self.symbols.append(
                draft._replace(kind="namespace", name=name, scope=scope, start=match.start(1))
            )
            scope = (*scope, name)[-MAX_DEPTH:]
        self._block(opening + 1, after, scope, depth + 1)

    def _class(self, draft: Symbol, match: re.Match[str], end: int, depth: int) -> int:
        opening, closed = draft.body or (0, 0)
        after = closed
        word = heads.class_name(self.code, *match.span("names"))
        *owners, name = word[0].split("::") if word else [""]
        start = match.start("names") + word.end() - len(name) if word else draft.start
        if "typedef" in match["before"] and (alias := TYPEDEF_NAME.match(self.code, after, end)):
            after = alias.end()
            if not name:
                name, start = alias[1], alias.start(1)
            elif name != alias[1]:
                span = alias.span(1)
                self.symbols.append(
                    Symbol("alias", alias[1], draft.scope, span[0], span, type=name)
                )
        is_enum = match["keyword"].startswith("enum")
        symbol = draft._replace(
            kind="enum" if is_enum else "class",
            name=name,
            scope=(*draft.scope, *owners),
            start=start,
            bases=() if is_enum else heads.read_bases(match["bases"] or ""),
            modifiers=("scoped",) if is_enum and match["keyword"] != "enum" else (),
        )
        # The members of what has no name belong to the scope around it.
        scope, count = symbol.inner_scope if name else draft.scope, len(self.symbols)
        if is_enum:
            self.symbols += declarators.read_enumerators(self.source, (opening, closed), scope)
        else:
            self._block(opening + 1, closed, scope, depth + 1)
        if name:
            self.symbols.append(symbol._replace(open=self._hides_members(symbol, count)))
        return after

    def _hides_members(self, symbol: Symbol, first_member: int) -> bool:
        (start, end), includes = symbol.body or (0, 0), self.source.includes
        return (
            start not in self.source.closing_braces
            or bisect_left(includes, (start, "")) != bisect_left(includes, (end, ""))
            or any(member.kind == "expansion" for member in self.symbols[first_member:])
        )

    def _using(self, draft: Symbol, match: re.Match[str]) -> None:
        if match["all"]:
            self.wildcards.append(match["all"])
            return
        name, type_ = ("name", "type") if match["name"] else ("last", "target")
        target = " ".join(match[type_].split())
        self.symbols.append(
            draft._replace(kind="alias", name=match[name], start=match.start(name), type=target)
        )
