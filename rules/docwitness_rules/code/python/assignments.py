"""Lowers the targets of a Python assignment to plain variables."""

from collections.abc import Iterator

from docwitness_rules.code import bodies
from docwitness_rules.code.bodies import (
    OPAQUE,
    Block,
    Expression,
    Literal,
    Name,
    Operation,
    Statement,
    path_of,
)

# Holds a sequence while it is unpacked. No variable can have this name.
UNPACKED = "(unpacked)"


def assignments(line: int, target: Expression, value: Expression) -> Block:
    if type(target) is Name:
        return (bodies.Assign(line, target.name, value),)
    match target:
        case Operation("list", targets):
            unpacked = Operation("unpack", (value, Literal(len(targets))))
            return bodies.Assign(line, UNPACKED, unpacked), *unpacked_to(line, target)
        case Operation("altered", _):
            return bodies.Evaluate(line, value), *unpacked_to(line, target)
        case Operation("index", [owner, _]) if path := path_of(owner):
            altered = bodies.Assign(line, path, Operation("altered", (owner,)))
            return bodies.Evaluate(line, value), altered
    return (bodies.Assign(line, path_of(target) or "", value),)


def unpacked_to(line: int, target: Expression) -> Iterator[Statement]:
    """Gives each name of `a, b` its part of `UNPACKED`. Those of `a, *b` get none."""
    is_flat = isinstance(target, Operation) and target.operator == "list"
    for number, one in enumerate(target.operands if isinstance(target, Operation) else ()):
        if path := path_of(one):
            part = Operation("index", (Name(UNPACKED), Literal(number)))
            yield bodies.Assign(line, path, part if is_flat else OPAQUE)
        else:
            yield from (bodies.Assign(line, name, OPAQUE) for name in bodies.names_in(one))
