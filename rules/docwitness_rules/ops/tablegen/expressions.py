"""Parses the values of TableGen."""

from collections.abc import Callable
from typing import TypeVar

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.tablegen.lexer import END, read_tokens
from docwitness_rules.ops.tablegen.tree import DagLiteral, Expression, Instance, Operator, Quoted

T = TypeVar("T")
# Real files nest a third as deep. The parser recurses, so there must be a bound.
MAX_DEPTH = 60
NUMBER = lazy_regex(r"[-+]?\d{1,20}|0x[\da-fA-F]{1,32}|0b[01]{1,128}")
ESCAPE = lazy_regex(r"\\(.)")
ESCAPED = {"n": "\n", "t": "\t"}
CONSTANTS: dict[str, int | None] = {"true": 1, "false": 0, "?": None}
VALUE_ENDS = frozenset(",:;)]>")


class ParseError(Exception):
    pass


class ExpressionParser:
    def __init__(self, text: str) -> None:
        self.tokens, self.starts = read_tokens(text)
        self.at = 0
        self.depth = 0

    def peek(self) -> str:
        return self.tokens[self.at]

    def take(self) -> str:
        if (token := self.tokens[self.at]) == END:
            raise ParseError("the file ends")
        self.at += 1
        return token

    def accept(self, token: str) -> bool:
        if found := self.tokens[self.at] == token:
            self.at += 1
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise ParseError(f"expected {token}")

    def name(self) -> str:
        if not (token := self.tokens[self.at]).lstrip("0123456789").isidentifier():
            raise ParseError("expected a name")
        self.at += 1
        return token

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ParseError("nested too deeply")

    def listed(self, item: Callable[[], T], closer: str) -> tuple[T, ...]:
        items = []
        tokens = self.tokens
        while tokens[self.at] != closer:
            items.append(item())
            if tokens[self.at] == ",":
                self.at += 1
            elif tokens[self.at] != closer:
                raise ParseError(f"expected {closer}")
        self.at += 1
        return tuple(items)

    def type(self) -> str:
        """Its outermost name: values carry no types here."""
        name = self.name()
        depth = int(self.accept("<"))
        while depth:
            depth += {"<": 1, ">": -1}.get(self.take(), 0)
        return name

    def value(self, *, before_body: bool = False) -> Expression:
        """With `before_body`, a brace opens a record's body, and selects no bits."""
        token = self.tokens[self.at]
        # Most values are a bare name.
        if token.isidentifier() and self.tokens[self.at + 1] in VALUE_ENDS:
            self.at += 1
            return CONSTANTS.get(token, token)
        self.descend()
        parts = [self._with_suffixes(before_body)]
        while self.accept("#"):
            last = self.peek() in (":", ";", "{")
            parts.append(Quoted("", 0, 0) if last else self._with_suffixes(before_body))
        self.depth -= 1
        return parts[0] if len(parts) == 1 else Operator("#", tuple(parts))

    def range_piece(self) -> Expression:
        first = self.value(before_body=True)
        if self.accept("...") or self.accept("-"):
            return Operator("..", (first, self.value(before_body=True)))
        # The lexer takes the dash of `0-3` for a sign.
        if self.peek().startswith("-") and NUMBER.fullmatch(self.peek()):
            return Operator("..", (first, -int(self.take())))
        return first

    def instance(self) -> Instance:
        name = self.name()
        if not self.accept("<"):
            return Instance(name)
        arguments = self.listed(self._argument, ">")
        return Instance(
            name,
            tuple(value for key, value in arguments if not key),
            tuple(pair for pair in arguments if pair[0]),
        )

    def _argument(self) -> tuple[str, Expression]:
        if self.peek() == END or self.tokens[self.at + 1] != "=":
            return "", self.value()
        key = self.take().strip('"')
        self.take()
        return key, self.value()

    def _with_suffixes(self, before_body: bool) -> Expression:
        value = self._simple()
        while (token := self.peek()) in (".", "[") or (token == "{" and not before_body):
            self.take()
            if token == ".":
                value = Operator(".", (value, self.name()))
            elif token == "[":
                value = Operator("[]", (value, *self.listed(self.range_piece, "]")))
            else:
                value = Operator("bits", (value, *self.listed(self.range_piece, "}")))
        return value

    def _simple(self) -> Expression:
        token = self.peek()
        if token.startswith(('"', "[{")):
            return self._quoted()
        if token in CONSTANTS:
            return CONSTANTS[self.take()]
        if token[:1] in "-+0123456789" and NUMBER.fullmatch(token):
            return int(self.take(), 0 if token[1:2] in ("x", "b") else 10)
        if self.accept("["):
            items = self.listed(self.value, "]")
            if self.accept("<"):
                self.type()
                self.expect(">")
            return Operator("[", items)
        if self.accept("{"):
            return Operator("bits", self.listed(self.value, "}"))
        if self.accept("("):
            operator, _ = self._dag_argument()
            return DagLiteral(operator, self.listed(self._dag_argument, ")"))
        if token.startswith("!"):
            return self._bang()
        if token != END and self.tokens[self.at + 1] == "<":
            return self.instance()
        return self.name()

    def _quoted(self) -> Expression:
        if self.peek().startswith("["):
            start, token = self.starts[self.at], self.take()
            return Quoted(token[2:-2], start + 2, start + len(token) - 2)
        parts = []
        while self.peek().startswith('"'):
            start, token = self.starts[self.at], self.take()
            text = token[1:-1]
            if "\\" in text:
                text = ESCAPE.sub(lambda match: ESCAPED.get(match[1], match[1]), text)
            parts.append(Quoted(text, start + 1, start + len(token) - 1))
        return parts[0] if len(parts) == 1 else Operator("strconcat", tuple(parts))

    def _dag_argument(self) -> tuple[Expression, str]:
        if self.peek().startswith("$"):
            return None, self.take()[1:]
        return self.value(), self.take()[1:] if self.accept(":") else ""

    def _bang(self) -> Operator:
        name, type_ = self.take()[1:], ""
        if self.accept("<"):
            type_ = self.type()
            self.expect(">")
        self.expect("(")
        if name != "cond":
            return Operator(name, self.listed(self.value, ")"), type_)
        return Operator(name, tuple(x for case in self.listed(self._case, ")") for x in case))

    def _case(self) -> tuple[Expression, Expression]:
        condition = self.value()
        self.expect(":")
        return condition, self.value()
