"""Parses the statements of TableGen. One that cannot be read is left out, and the rest is kept."""

from docwitness_rules.ops.tablegen.expressions import ExpressionParser, ParseError
from docwitness_rules.ops.tablegen.lexer import END
from docwitness_rules.ops.tablegen.tree import (
    Binding,
    Class,
    Def,
    Defset,
    Expression,
    Foreach,
    If,
    Instance,
    Let,
    Multiclass,
    Operator,
    Source,
    Statement,
)

# Where reading starts again after a fault. `let` is not one: it also stands in bodies.
RESTARTS = frozenset({"def", "defm", "class", "multiclass", "foreach", END})
WITHOUT_EFFECT = frozenset({"assert", "dump", "deftype"})


def parse(text: str) -> Source:
    parser = _Parser(text)
    statements: list[Statement] = []
    complete = True
    while parser.peek() != END:
        start = parser.at
        try:
            statements += parser.statement()
        except ParseError:
            complete, parser.depth, parser.at = False, 0, max(parser.at, start + 1)
            while parser.peek() not in RESTARTS:
                parser.take()
    return Source(tuple(statements), complete, len(parser.tokens))


class _Parser(ExpressionParser):
    def statement(self) -> list[Statement]:
        start = self.starts[self.at]
        match self.take():
            case "def" | "defm" as keyword:
                name = None if self.peek() in (":", ";", "{") else self.value(before_body=True)
                parents, body = self._parents(), self._body()
                return [Def(name, parents, body, start, self.starts[self.at], keyword == "defm")]
            case "class":
                return [Class(self.name(), self._parameters(), self._parents(), self._body())]
            case "multiclass":
                return [Multiclass(self.name(), self._parameters(), self._parents(), self._block())]
            case "defvar":
                return [self._defvar()]
            case "let":
                return [Let(self.listed(self._assignment, "in"), self._block())]
            case "foreach":
                return [Foreach(self.name(), self._iterated(), self._block())]
            case "if":
                condition = self.value()
                self.expect("then")
                return [If(condition, self._block(), self._block() if self.accept("else") else ())]
            case "defset":
                self.type()
                set_name = self.name()
                self.expect("=")
                return [Defset(set_name, self._block())]
            case "include":
                self.take()
            case keyword if keyword in WITHOUT_EFFECT:
                self._skip_statement()
            case keyword if keyword != ";":
                raise ParseError(f"no statement starts with {keyword}")
        return []

    def _block(self) -> tuple[Statement, ...]:
        self.descend()
        statements: list[Statement] = []
        if self.accept("{"):
            while not self.accept("}"):
                statements += self.statement()
        else:
            statements = self.statement()
        self.depth -= 1
        return tuple(statements)

    def _iterated(self) -> Expression:
        self.expect("=")
        pieces = self.listed(self.range_piece, "}") if self.accept("{") else (self.range_piece(),)
        self.expect("in")
        return Operator("listflatten", (Operator("[", pieces),))

    def _parameters(self) -> tuple[Binding, ...]:
        return self.listed(self._declaration, ">") if self.accept("<") else ()

    def _parents(self) -> tuple[Instance, ...]:
        parents: list[Instance] = []
        while self.accept("," if parents else ":"):
            parents.append(self.instance())
        return tuple(parents)

    def _body(self) -> tuple[Binding, ...]:
        if self.accept(";"):
            return ()
        self.expect("{")
        items = []
        while not self.accept("}"):
            if self.peek() in WITHOUT_EFFECT:
                self._skip_statement()
            elif self.accept("defvar"):
                items.append(self._defvar())
            else:
                items.append(self._assignment() if self.accept("let") else self._declaration())
                self.expect(";")
        return tuple(items)

    def _declaration(self) -> Binding:
        self.accept("field")
        self.type()
        return Binding(self.name(), self.value() if self.accept("=") else None)

    def _assignment(self) -> Binding:
        name = self.name()
        # `let append traits = [...]`. We do not follow what it adds to, or single bits.
        partial = name in ("append", "prepend") and self.peek() != "="
        if partial:
            name = self.name()
        elif partial := self.peek() in ("{", "<"):
            self.listed(self.range_piece, "}" if self.take() == "{" else ">")
        self.expect("=")
        value = self.value()
        return Binding(name, Operator("bits", ()) if partial else value)

    def _defvar(self) -> Binding:
        binding = self._assignment()
        self.expect(";")
        return binding._replace(local=True)

    def _skip_statement(self) -> None:
        while self.take() != ";":
            pass
