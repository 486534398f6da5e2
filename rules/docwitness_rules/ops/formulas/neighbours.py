"""The formulas that are one slip away from a formula.

A slip changes, swaps or loses a part. It seldom adds one: `floor(sqrt(x))` is meant as written.
"""

from collections.abc import Iterator, Sequence

from docwitness_rules.ops.interpreter import tree
from docwitness_rules.ops.interpreter.tree import Binary, Call, Constant, Unary

SIGNS = ("+", "-", "*", "/")
COMPARISONS = ("<", "<=", ">", ">=")
# All that the definitions of the common ops have.
NUMBERS = (0, 1, -1, 2, 3, 6, 0.5, 0.044715)
CONFUSED = (
    ("min", "max"),
    ("exp", "log", "ln", "sqrt"),
    ("log", "log2", "log10"),
    ("sin", "cos", "tan", "sinh", "cosh", "tanh"),
    ("sigmoid", "sigma", "softplus", "tanh"),
    ("floor", "ceil", "round"),
    ("sum", "prod", "mean"),
)
NEUTRAL = {"+": 0, "-": 0, "*": 1, "/": 1}
LOST_FUNCTIONS = ("abs", "exp", "log", "sqrt")


def neighbours(node: tree.Node, names: Sequence[str]) -> Iterator[tree.Node]:
    """`names` are those of the whole formula, of which one may be lost as a factor."""
    yield from _at_top(node)
    if isinstance(node, tree.Name | Call):
        yield from (Binary(sign, node, tree.Name(name)) for name in names for sign in "*/")
    match node:
        case Binary(sign, left, right):
            # To make a factor 1, or a term 0, is to take it away.
            lefts = (x for x in neighbours(left, names) if sign == "/" or not _is_neutral(x, sign))
            yield from (Binary(sign, x, right) for x in lefts)
            rights = (x for x in neighbours(right, names) if not _is_neutral(x, sign))
            yield from (Binary(sign, left, x) for x in rights)
        case Unary(sign, operand):
            yield from (Unary(sign, x) for x in neighbours(operand, names))
        case Call(name, parts):
            # An operand's subscripts are not edited.
            for i, part in enumerate(parts if name != "[]" else ()):
                yield from (
                    Call(name, (*parts[:i], x, *parts[i + 1 :])) for x in neighbours(part, names)
                )


def _is_neutral(node: tree.Node, sign: str) -> bool:
    return isinstance(node, Constant) and node.value == NEUTRAL.get(sign)


def _at_top(node: tree.Node) -> Iterator[tree.Node]:
    match node:
        case Constant([_]):
            yield from (Constant([sign]) for sign in COMPARISONS)
            return
        case Constant(value):
            yield from map(Constant, NUMBERS if isinstance(value, int | float) else ())
            yield Call("sqrt", (node,))
            return
        case Binary(sign, left, right):
            yield from (Binary(other, left, right) for other in SIGNS if other != sign)
            yield Binary(sign, right, left)
            # Brackets were lost, as in `a * exp(x) - 1`, or another sign binds otherwise.
            for other in SIGNS:
                if isinstance(left, Binary):
                    yield Binary(left.operator, left.left, Binary(other, left.right, right))
                    yield Binary(other, left.left, Binary(sign, left.right, right))
                if isinstance(right, Binary):
                    yield Binary(right.operator, Binary(other, left, right.left), right.right)
        case Call(name, parts):
            others = {x for group in CONFUSED if name.lower() in group for x in group}
            yield from (Call(other, parts) for other in sorted(others))
            yield Call(name, (*parts[:-2], *parts[-2:][::-1]))
    yield Unary("-", node)
    yield from (Call(name, (node,)) for name in LOST_FUNCTIONS)
    yield Binary("**", node, Constant(2))
    yield Binary("/", Constant(1), node)
    yield from (Binary(sign, node, Constant(1)) for sign in "+-")
