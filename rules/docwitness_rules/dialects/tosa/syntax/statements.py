"""Parses statements and functions. Every kind of loop becomes a `While` or a `ForEach`."""

from docwitness_rules.dialects.tosa.syntax.cursor import ParseError
from docwitness_rules.dialects.tosa.syntax.expressions import (
    KEYWORDS,
    ORDERINGS,
    PRECEDENCE,
    ExpressionParser,
)
from docwitness_rules.dialects.tosa.syntax.tokens import SyntaxFault, Token, insertion
from docwitness_rules.ops.interpreter import tree

LOOPS = ("for", "for_each", "for_each_data_position", "for_data_positions")
# Whether the condition must be true, or must be false.
GUARDS = {"REQUIRE": True, "assert": True, "LEVEL_CHECK": True, "ERROR_IF": False}
RANGE, POSITIONS, ARRAY, ZEROS = "[range]", "[positions]", "[array]", "[zeros]"
ABOVE_COMPARISONS = PRECEDENCE["<"] + 1
NO_SEMICOLON = "this statement lacks its `;`"


class StatementParser(ExpressionParser):
    def statement(self) -> list[tree.Node]:
        """Several, for a declaration of several names."""
        token = self.token
        if self.accept(";"):
            return []
        if token.text == "{":
            return [self.block()]
        if self.accept("if"):
            condition, then = self._condition(), self._body()
            otherwise = self._body() if self.accept("else") else None
            return [self.spanning(token.start, tree.If(condition, then, otherwise))]
        if self.accept("while"):
            return [self.spanning(token.start, tree.While(self._condition(), self._body()))]
        if self.accept(*LOOPS):
            return [self.spanning(token.start, self._loop())]
        nodes = self._simple_statement()
        self._end_statement()
        return nodes

    def block(self) -> tree.Block:
        start = self.take().start
        statements: list[tree.Node] = []
        while not self.accept("}") and self.token.kind != "end":
            statements += self.statement()
        return self.spanning(start, tree.Block(tuple(statements)))

    def function_header(self) -> tree.Function:
        start, at = self.token.start, self.at
        result = self.attempt(self.type)
        if self.token.kind != "name":
            result, self.at = None, at
        name = self.name().text
        if name in KEYWORDS or name in LOOPS:
            raise ParseError
        types = self.separated(self._type_parameter, ">") if self.accept("<") else ()
        self.expect("(")
        parameters = self.separated(self._parameter, ")")
        variadic = self.peek(-2).text in ("...", "]")
        result = None if result and result.name == "void" else result
        return self.spanning(start, tree.Function(name, types, parameters, result, None, variadic))

    def _type_parameter(self) -> str:
        type_ = self.type()
        return self.take().text if self.token.kind == "name" else type_.name

    def _parameter(self) -> tree.Declare:
        start = self.token.start
        if self.accept("..."):
            return tree.Declare("...")
        type_ = self.type()
        if self.accept("("):
            self.expect("*")
            name = self.name().text
            self.expect(")")
            self.expect("(")
            self.separated(self._parameter, ")")
            return self.spanning(start, tree.Declare(name))
        if self.token.kind != "name":
            return self.spanning(start, tree.Declare(type_.name))
        name = self.take().text
        if self.accept("["):
            self.separated(self.expression, "]")
        default = self.expression() if self.accept("=") else None
        return self.spanning(start, tree.Declare(name, type_, default))

    def _condition(self) -> tree.Node:
        self.expect("(")
        condition = self.expression()
        self.expect(")")
        return condition

    def _body(self) -> tree.Block:
        if self.token.text == "{":
            return self.block()
        return self.spanning(self.token.start, tree.Block(tuple(self.statement())))

    def _end_statement(self) -> None:
        if self.accept(";"):
            return
        token = self.token
        if token.text != "}" and not (token.starts_line and token.kind in ("name", "end")):
            raise ParseError
        self.faults.append(insertion(NO_SEMICOLON, ";", self.previous, certain=True))

    def _simple_statement(self) -> list[tree.Node]:
        start = self.token.start
        if self.accept("return"):
            value = None if self.token.text in (";", "}") else self.expression()
            return [self.spanning(start, tree.Return(value))]
        if self.accept("using"):
            name = self.name().text
            self.expect("=")
            return [self.spanning(start, tree.Declare(name, None, self.expression()))]
        if type_ := self.attempt(self._declared_type):
            declarations: list[tree.Node] = [self._declarator(type_)]
            while self.accept(","):
                declarations.append(self._declarator(type_))
            return declarations
        node = self.expression()
        if isinstance(node, tree.Call) and node.name in GUARDS and len(node.arguments) == 1:
            condition = node.arguments[0]
            condition = condition if GUARDS[node.name] else tree.Unary("!", condition)
            wording = " ".join(self.text[node.start : node.end].split())
            return [self.spanning(start, tree.Require(condition, wording))]
        return [node]

    def _declared_type(self) -> tree.Name:
        type_ = self.type()
        if self.token.kind != "name" or self.token.starts_line:
            raise ParseError
        return type_

    def _declarator(self, type_: tree.Name) -> tree.Declare:
        name = self.name()
        sizes: tuple[tree.Node, ...] = ()
        value: tree.Node | None = None
        while self.accept("["):
            sizes += self.separated(self.expression, "]")
            value = tree.Call(ARRAY, sizes) if sizes else tree.Opaque()
        if self.accept("("):
            value = tree.Call(ZEROS, self.separated(self.expression, ")"))
        elif self.accept("="):
            value = self.expression()
        return self.spanning(type_.start, tree.Declare(name.text, type_, value))

    def _loop(self) -> tree.Node:
        self.expect("(")
        first = self.attempt(self._range)
        if first is None:
            return self._counting_loop()
        ranges = [first]
        while not self.accept(")"):
            self.expect(",", ";")
            ranges.append(self._range())
        loop: tree.Node = self._body()
        for name, items in reversed(ranges):
            loop = self.spanning(name.start, tree.ForEach(name.text, items, loop))
        return loop

    def _range(self) -> tuple[Token, tree.Node]:
        """`low <= i < high`, `index in shape`, or `element in list`."""
        self.at += self.token.kind == "name" and self.peek(2).text == "in"
        if self.peek().text == "in":
            name = self.name()
            self.take()
            items = self.expression()
            is_list = isinstance(items, tree.Name) and "shape" not in items.name
            return name, items if is_list else tree.Call(POSITIONS, (items,))
        low, first = self.binary(ABOVE_COMPARISONS), self._comparison()
        name, second = self.name(), self._comparison()
        high = self.binary(ABOVE_COMPARISONS)
        if first.text[0] == second.text[0] == ">":
            raise ParseError
        for token, usual in ((first, "<="), (second, "<")):
            if token.text not in ("<", "<="):
                message = f"`{token.text}` gives `{name.text}` no range"
                self.faults.append(SyntaxFault(message, token.start, token.end, usual))
        if first.text == "<":
            low = tree.Binary("+", low, tree.Constant(1))
        if second.text == "<=":
            high = tree.Binary("+", high, tree.Constant(1))
        return name, tree.Call(RANGE, (low, high))

    def _comparison(self) -> Token:
        self.expect(*ORDERINGS, "==", "!=")
        return self.previous

    def _counting_loop(self) -> tree.Node:
        first = [] if self.token.text == ";" else self._simple_statement()
        self.expect(";")
        condition = tree.Constant(True) if self.token.text == ";" else self.expression()
        self.expect(";")
        steps = self.separated(self.expression, ")")
        return tree.Block((*first, tree.While(condition, tree.Block((self._body(), *steps)))))
