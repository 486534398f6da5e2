"""Lowers Python expressions."""

import functools
from collections.abc import Iterable

from tree_sitter import Node

from docwitness_rules.code.bodies import (
    MAX_NESTING,
    OPAQUE,
    Call,
    Expression,
    Literal,
    Member,
    Name,
    Operation,
)
from docwitness_rules.code.grammars import NodeReader, children
from docwitness_rules.lazy_regex import lazy_regex

COMPARISONS = {"is": "==", "is not": "!=", "<>": "!="}
LITERALS = {"true": Literal(True), "false": Literal(False), "none": Literal(None)}
SEQUENCES = frozenset(
    "list tuple set expression_list pattern_list tuple_pattern list_pattern".split()
)
COMPREHENSIONS = frozenset(("generator_expression", "list_comprehension", "set_comprehension"))
# To join sets is, for our purposes, to add lists.
ARITHMETIC = {"+": "+", "|": "+"} | {symbol: symbol for symbol in "- * / // % ** <<".split()}
NAMED_ARGUMENTS = frozenset(("keyword_argument", "dictionary_splat"))
# The prefixes of strings that are bytes, or have fields.
NOT_PLAIN = frozenset("bftBFT")
INTEGER = lazy_regex(r"\d{1,18}")
FLOAT = lazy_regex(r"[\d.]{1,30}(?:[eE][-+]?\d{1,2})?")
SELF = Name("self")
# A look-up is faster than to make one, and a function's names recur.
_name = functools.lru_cache(2**14)(Name)


@functools.lru_cache(2**10)
def _number(text: str) -> Expression:
    if INTEGER.fullmatch(text):
        return Literal(int(text))
    return Literal(float(text)) if FLOAT.fullmatch(text) and not text.isdigit() else OPAQUE


def _is_on_class(callee: Expression) -> bool:
    owner = callee.owner if isinstance(callee, Member) else None
    return isinstance(owner, Name) and owner.name.lstrip("_")[:1].isupper()


def _membership(pair: tuple[Expression, ...]) -> Expression:
    """To be in a `range` is to be between its ends, however many numbers it has."""
    match pair:
        case value, Call(Name("range"), [_] | [_, _] as ends, ()):
            low, high = (Literal(0), *ends)[-2:]
            return Operation("and", (Operation(">=", (value, low)), Operation("<", (value, high))))
    return Operation("in", pair)


def first_of(node: Node | None) -> Node | None:
    return found[0] if (found := children(node)) else None


def field_of(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


class Expressions(NodeReader):
    def expression(self, node: Node | None, depth: int = 0) -> Expression:
        if node is None or depth > MAX_NESTING:
            return OPAQUE
        kind, depth = node.type, depth + 1
        if kind == "identifier":
            return _name(self.text[node.start_byte : node.end_byte])
        if kind == "attribute":
            field = node.child_by_field_name
            return Member(self.expression(field("object"), depth), self.text_of(field("attribute")))
        if kind == "call":
            return self._call(node, depth)
        if kind == "string":
            return self._string(node)
        if kind in ("integer", "float"):
            return _number(self.text_of(node))
        if kind == "parenthesized_expression":
            return self.expression(first_of(node), depth)
        return LITERALS.get(kind) or self._operation(node, depth)

    def _expressions(self, nodes: Iterable[Node | None], depth: int) -> tuple[Expression, ...]:
        return tuple([self.expression(node, depth) for node in nodes])

    def _string(self, node: Node) -> Expression:
        start, *parts, end = node.named_children
        is_plain = NOT_PLAIN.isdisjoint(self.text_of(start))
        if is_plain and not any(part.named_child_count for part in parts):
            return Literal(self.text[start.end_byte : end.start_byte])
        return OPAQUE

    def _call(self, node: Node, depth: int) -> Expression:
        listed = node.child_by_field_name("arguments")
        # A generator expression may stand in place of the list.
        arguments = [listed] if listed and listed.type != "argument_list" else children(listed)
        positional: list[Expression] = []
        named, keywords, splat = [], [], None
        for argument in arguments:
            if argument.type in NAMED_ARGUMENTS:
                named.append(self.expression(argument.child_by_field_name("value"), depth))
                keywords.append(self.text_of(argument.child_by_field_name("name")))
            else:
                splat = len(positional) if splat is None and self._is_splat(argument) else splat
                positional.append(self.expression(argument, depth))
        callee = self.expression(node.child_by_field_name("function"), depth)
        values = (*positional, *named)
        if splat is not None:
            # Nothing shows where the later arguments land, or which parameters keep their defaults.
            values = (*positional[:splat], *named, OPAQUE)
            keywords.append("")
        if type(callee) is Name:
            if callee.name == "super":
                return callee
            if callee.name == "dict" and named and not positional and all(keywords):
                return Operation("keys", tuple(map(Literal, keywords)))
        elif values and values[0] == SELF and _is_on_class(callee):
            # `Base.method(self, x)` passes what `self.method(x)` does.
            values = values[1:]
        return Call(callee, values, tuple(keywords))

    def _operation(self, node: Node, depth: int) -> Expression:
        kind = node.type
        if kind == "binary_operator":
            return self.arithmetic(node, depth)
        if kind == "boolean_operator":
            return self._chain(node, depth)
        if kind == "named_expression":
            return self.expression(field_of(node, "value"), depth)
        if kind == "slice":
            return self._slice(node, depth)
        subnodes = children(node)
        if kind == "comparison_operator":
            return self._comparison(node, self._expressions(subnodes, depth))
        if kind == "not_operator":
            return Operation("not", self._expressions(subnodes, depth))
        if kind == "conditional_expression":
            then, condition, otherwise = self._expressions(subnodes, depth)
            return Operation("if", (condition, then, otherwise))
        if kind == "subscript":
            owner, *keys = self._expressions(subnodes, depth)
            key = keys[0] if len(keys) == 1 else Operation("list", tuple(keys))
            return Operation("index", (owner, key))
        if kind in SEQUENCES:
            items = Operation("list", self._expressions(subnodes, depth))
            has_splat = any(map(self._is_splat, subnodes))
            return Operation("altered", (items,)) if has_splat else items
        if kind == "unary_operator" and self.text_of(node).startswith("-"):
            operand = self.expression(subnodes[0], depth)
            if isinstance(operand, Literal) and isinstance(operand.value, int | float):
                return Literal(-operand.value)
            return Operation("negative", (operand,))
        if kind in COMPREHENSIONS and len(subnodes) == 2:
            parts = field_of(subnodes[1], "left"), field_of(subnodes[1], "right"), subnodes[0]
            return Operation("each", self._expressions(parts, depth))
        if kind == "dictionary":
            return Operation(
                "keys", self._expressions((field_of(c, "key") for c in subnodes), depth)
            )
        return OPAQUE

    def arithmetic(self, node: Node, depth: int) -> Expression:
        field = node.child_by_field_name
        if not (symbol := ARITHMETIC.get(self.text_of(field("operator")).rstrip("="))):
            return OPAQUE
        left = self.expression(field("left"), depth)
        return Operation(symbol, (left, self.expression(field("right"), depth)))

    def _is_splat(self, node: Node) -> bool:
        """By its text, as the grammar may put the star of `*f(x)` inside the call."""
        return self.text[node.start_byte] == "*"

    def _slice(self, node: Node, depth: int) -> Expression:
        colons = [child for child in node.children if child.type == ":"]
        if len(colons) > 1:
            return OPAQUE
        ends: list[Expression] = [Literal(None), Literal(None)]
        for child in children(node):
            ends[child.start_byte > colons[0].start_byte] = self.expression(child, depth)
        return Operation("slice", tuple(ends))

    def _chain(self, node: Node, depth: int) -> Expression:
        """`a or b or c` is one operation, however long."""
        operator, operands = self.text_of(field_of(node, "operator")), []
        left: Node | None = node
        while left and self.text_of(field_of(left, "operator")) == operator:
            operands.append(field_of(left, "right"))
            left = field_of(left, "left")
        return Operation(operator, self._expressions((left, *reversed(operands)), depth))

    def _comparison(self, node: Node, operands: tuple[Expression, ...]) -> Expression:
        parts: list[Expression] = []
        for number, sign in enumerate(node.children_by_field_name("operators")):
            pair = operands[number : number + 2]
            if sign.type == "not in":
                parts.append(Operation("not", (_membership(pair),)))
            elif sign.type == "in":
                parts.append(_membership(pair))
            else:
                parts.append(Operation(COMPARISONS.get(sign.type, sign.type), pair))
        return Operation("and", tuple(parts))
