"""Reads mathematics as people write it: `2x`, `|x|`, `e^-x`, `ln x`, `a if c else b`."""

from collections.abc import Callable

from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.ops.formulas.parser import NUMBER, Parser, is_name
from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.limits import UndecidedError

# Before a bracket, these are factors. Other names are functions.
FACTOR = lazy_regex(r"[a-eA-Ei-zI-Z](?:_\w)?|alpha|beta|gamma|lambd|pi")
NEEDS_NO_BRACKETS = lazy_regex(r"sqrt|cbrt|exp|erf|ln|log(?:2|10)?|(?:sin|cos|tan)h?")
# With a subscript, such a sign takes the whole product that follows it.
REDUCTION = lazy_regex(r"(sum|prod|max|min)_[a-z]")

# A long sum is as deep as it is long, and all that reads a formula recurses into it.
MAX_PARTS = 300


class MathParser(Parser):
    def expression(self) -> tree.Node:
        node = super().expression()
        if not self.take("if"):
            return node
        condition = super().expression()
        self.take(",")
        self.expect("else")
        return tree.Call("?:", (condition, node, self.expression()))

    def sum(self, level: int = 0) -> tree.Node:
        node = self._product()
        while operator := self.take("+", "-"):
            node = tree.Binary(operator, node, self._product())
        return node

    def _product(self) -> tree.Node:
        node, operator = self._power(), ""
        while True:
            if is_name(self.peek()) or self.peek() == "(":
                if operator == "/":
                    raise UndecidedError("it is not clear where the divisor ends")
                operator = "*"
            elif not (operator := self.take("*", "/", "%", "@")):
                return node
            elif operator == "/" and self.take("/"):
                operator = "//"
            node = tree.Binary(operator, node, self._power())

    def _power(self) -> tree.Node:
        if sign := self.take("-", "+", "!"):
            return tree.Unary(sign, self._power())
        node = self._postfix()
        return tree.Binary("**", node, self._power()) if self.take("^", "**") else node

    def _postfix(self) -> tree.Node:
        node = self._atom()
        if isinstance(node, tree.Name):
            node = self._applied(node)
        subscripts: tuple[tree.Node, ...] = ()
        while self.take("["):
            subscripts += self._items("]")
        return tree.Call("[]", (node, *subscripts)) if subscripts else node

    def _applied(self, node: tree.Name) -> tree.Node:
        name = node.name
        if name in ("frac", "dfrac", "tfrac"):
            return tree.Binary("/", self._atom(), self._atom())
        if reduction := REDUCTION.fullmatch(name):
            return tree.Call(reduction[1], (self._product(),))
        if not FACTOR.fullmatch(name) and self.take("("):
            arguments = self._items(")")
            if name == "integral":
                return _integral(arguments)
            return tree.Call(name, arguments)
        if NEEDS_NO_BRACKETS.fullmatch(name):
            argument = self._power()
            if is_name(self.peek()) and NUMBER.fullmatch(str(getattr(argument, "value", ""))):
                raise UndecidedError("it is not clear where the argument ends")
            return tree.Call(name, (argument,))
        return node

    def _atom(self) -> tree.Node:
        if self.take("|"):
            node = self.sum()
            self.expect("|")
            return tree.Call("abs", (node,))
        match node := super()._atom():
            case tree.Call("list", (grouped,)):
                return grouped
        return node


def _integral(arguments: tuple[tree.Node, ...]) -> tree.Node:
    """The variable takes all its values at once, before the integrand is evaluated."""
    if len(arguments) != 4:
        raise UndecidedError("we cannot read the integral")
    variable, low, high, integrand = arguments
    points = tree.Assign(variable, tree.Call("points", (low, high)))
    return tree.Call("integral", (points, integrand))


def parse_mathematics(text: str) -> tree.Node | None:
    """None if we cannot read it. The text is in the notation that `symbols.plain` gives."""
    try:
        parser = MathParser(text.replace("lambda", "lambd"))
        node = parser.expression()
        parser.finish()
        return node if size_of(node) <= MAX_PARTS else None
    except (UndecidedError, RecursionError):
        return None


def size_of(node: tree.Node) -> int:
    return sum(1 for _ in tree.walk(node))


def free_names(node: tree.Node) -> list[str]:
    """In the order of their first use, without the variables of integrals."""
    parts = list(tree.walk(node))
    bound = {getattr(x.target, "name", "") for x in parts if isinstance(x, tree.Assign)}
    return list(
        dict.fromkeys(x.name for x in parts if isinstance(x, tree.Name) and x.name not in bound)
    )


def rewritten(node: tree.Node, replace: Callable[[tree.Node], tree.Node | None]) -> tree.Node:
    """With each part that `replace` knows exchanged, from the top down."""
    if (new := replace(node)) is not None:
        return new
    match node:
        case tree.Call(name, arguments):
            return tree.Call(name, tuple(rewritten(x, replace) for x in arguments))
        case tree.Binary(sign, left, right):
            return tree.Binary(sign, rewritten(left, replace), rewritten(right, replace))
        case tree.Unary(sign, operand):
            return tree.Unary(sign, rewritten(operand, replace))
    return node


def subscripts_in(node: tree.Node) -> list[str]:
    """The names that stand in a subscript."""
    indexed = (x for x in tree.walk(node) if isinstance(x, tree.Call) and x.name == "[]")
    return free_names(tree.ListOf(tuple(i for x in indexed for i in x.arguments[1:])))
