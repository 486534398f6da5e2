"""Puts the statements of a lambda where it runs, so that it sees the variables that it captures."""

from collections.abc import Iterator
from typing import NamedTuple

from docwitness_rules.code import bodies
from docwitness_rules.code.bodies import OPAQUE, Block, Call, Expression, Literal, Name, Statement


class Lambda(NamedTuple):
    parameters: tuple[str, ...]
    body: Block


def inlined(
    function: Lambda, arguments: tuple[Expression, ...], line: int, result: str | None
) -> Iterator[Statement]:
    """Its value goes to the variable `result`. With None, its returns are the function's own.

    The variables that are made up here have a space in their names, and so clash with none.
    """
    names = function.parameters
    values = (*arguments, *[OPAQUE] * len(names))
    yield from (bodies.Assign(line, f"outer {name}", Name(name)) for name in names)
    yield from (bodies.Assign(line, f"given {n}", v) for n, v in zip(names, values, strict=False))
    yield from (bodies.Assign(line, name, Name(f"given {name}")) for name in names)
    if result is None or not _returns(function.body):
        yield from function.body
    else:
        flag = f"returned {line}"
        yield bodies.Assign(line, flag, Literal(False))
        yield bodies.Loop(line, "", OPAQUE, tuple(_breaking(function.body, result, flag)))
    yield from (bodies.Assign(line, name, Name(f"outer {name}")) for name in names)


def runs_callback(call: Expression) -> bool:
    """An algorithm runs its lambda on elements, if on any, and a thread runs it later."""
    return not (
        isinstance(call, Call) and isinstance(call.callee, Name) and "std" in call.callee.qualifier
    )


def _returns(block: Block) -> bool:
    return any(
        isinstance(statement, bodies.Return) or any(map(_returns, _blocks(statement)))
        for statement in block
    )


def _blocks(statement: Statement) -> list[Block]:
    if isinstance(statement, bodies.If):
        return [statement.then, statement.otherwise]
    if isinstance(statement, bodies.Switch):
        return [case.body for case in statement.cases]
    return [statement.body] if isinstance(statement, bodies.Loop) else []


def _breaking(block: Block, result: str, flag: str) -> Iterator[Statement]:
    """Each `return` sets the result and the flag, and breaks out of every loop around it."""

    def rewritten(inner: Block) -> Block:
        return tuple(_breaking(inner, result, flag))

    for statement in block:
        line = statement.line
        match statement:
            case bodies.Return(_, value):
                yield bodies.Assign(line, result, value)
                yield bodies.Assign(line, flag, Literal(True))
                yield bodies.Break(line)
            case bodies.If(_, condition, then, otherwise):
                yield bodies.If(line, condition, rewritten(then), rewritten(otherwise))
            case bodies.Switch(_, subject, cases):
                cases = tuple(case._replace(body=rewritten(case.body)) for case in cases)
                yield bodies.Switch(line, subject, cases)
                yield bodies.If(line, Name(flag), (bodies.Break(line),))
            case bodies.Loop():
                yield statement._replace(body=rewritten(statement.body))
                yield bodies.If(line, Name(flag), (bodies.Break(line),))
            case _:
                yield statement
