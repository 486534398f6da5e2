"""Calls of Python and its libraries that fail for some samples, though nothing in sight raises."""

from collections.abc import Sequence

from docwitness_rules.code.bodies import Call, Member, Name, Operation, path_of
from docwitness_rules.flow import folding
from docwitness_rules.flow.expressions import Expressions
from docwitness_rules.flow.values import (
    NONE,
    UNKNOWN,
    Constant,
    Items,
    Value,
    alternatives,
    choose,
)
from docwitness_rules.lazy_regex import lazy_regex

# In a pattern of einops, a group in brackets is one axis.
AXIS = lazy_regex(r"\([^()]*+\)|\w++")


def on_value(
    expressions: Expressions, call: Call, name: str, values: Sequence[Value]
) -> Value | None:
    """None for a call that is none of these. A method's receiver is the first of the values."""
    logic, frame = expressions.logic, expressions.frame
    match name, values:
        case "get", [Items(_, True) as table, key]:
            found = logic.contains(table, key)
            return choose(logic.diagrams, [(found.yes, folding.derived([key])), (found.no, NONE)])
        case "get", _:
            return folding.derived(values)
        case "index", [Items(_, False) as table, key]:
            frame.require_listed(logic.contains(table, key))
            return folding.derived([key])
        case "array" | "asarray" | "asanyarray", [value] if _is_sequence(value):
            # The array that is made of a shape has a shape of its own.
            return folding.derived(values)
        case "get_args", [_]:
            return _literals(expressions, path_of(call.arguments[0]) or "")
        case _, [value] if isinstance(call.callee, Name) and value.slots:
            # `Mode(mode)` refuses what is no member's value.
            if members := expressions.program.enumeration(frame.function, name):
                allowed = Items(tuple(map(expressions.value, members.values())))
                frame.require_listed(logic.contains(allowed, value))
                return folding.derived(values)
    return None


def _is_sequence(value: Value) -> bool:
    return bool(value.slots) and any(isinstance(one, Items) for _, one in alternatives(value))


def _literals(expressions: Expressions, alias: str) -> Value:
    match expressions.program.constant(expressions.frame.function, alias):
        case Operation("index", [owner, Operation("list", items)]):
            if (path_of(owner) or "").endswith("Literal"):
                return Items(tuple(map(expressions.value, items)))
    return UNKNOWN


def demand_rank(expressions: Expressions, call: Call, name: str, values: Sequence[Value]) -> None:
    """A call that names each axis of a tensor takes no other rank."""
    rank = None
    is_method = isinstance(call.callee, Member) and len(values) > len(call.arguments)
    match name, values[1:]:
        case "permute", [Items(axes)] | [*axes] if is_method and not call.keywords:
            rank = len(axes) if all(isinstance(axis, Constant) for axis in axes) else None
        case "rearrange", [Constant(str(pattern)), *_] if "..." not in pattern:
            rank = len(AXIS.findall(pattern.partition("->")[0]))
        case "assert_rank" | "assert_has_rank", [Constant(int(count))]:
            rank = count
    _require_rank(expressions, values[0], rank)


def demand_subscripts(expressions: Expressions, values: Sequence[Value]) -> None:
    """`einsum("btd,de->bte", x, w)` has a letter for each axis of each operand."""
    match values:
        case [Constant(str(equation)), *operands]:
            terms = equation.partition("->")[0].replace(" ", "").split(",")
            for term, operand in zip(terms, operands, strict=False):
                _require_rank(expressions, operand, len(term) if term.isalpha() else None)


def _require_rank(expressions: Expressions, tensor: Value, rank: int | None) -> None:
    if rank and tensor.is_tensor:
        logic = expressions.logic
        actual = folding.read_property(logic, "rank", tensor)
        expressions.frame.require(logic.compare("==", actual, Constant(rank)), returns=False)
