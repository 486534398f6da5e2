"""Drops the ways through a Python function that say nothing about what it accepts."""

import functools
from collections.abc import Callable, Collection
from typing import NamedTuple

from docwitness_rules.code import bodies
from docwitness_rules.code.bodies import Block, Literal, Statement, names_in
from docwitness_rules.lazy_regex import lazy_regex

LONG_STRING = lazy_regex("|".join(rf"{q * 3}(?>[^{q}]++|{q}(?!{q * 2}))*+{q * 3}" for q in "\"'"))
WORD = lazy_regex(r"\w++")


class Focus(NamedTuple):
    body: Block
    # For each name in use, the last of the body's statements that has it.
    last_uses: dict[str, int]
    # The last that may return a constant; -1 if none does.
    last_fixed_return: int


@functools.lru_cache(2**10)
def as_callee(lower: Callable[[str], Block], source: str, parameters: tuple[str, ...]) -> Focus:
    return _focus(without_switches(lower(source), parameters))


@functools.lru_cache(2**6)
def as_root(lower: Callable[[str], Block], source: str, parameter: str | None) -> Focus:
    if not parameter:
        return _focus(lower(source))
    whole, body = as_root(lower, source, None), _using_name(lower(source), source, parameter)
    return whole if body == whole.body else _focus(body)


def _focus(body: Block) -> Focus:
    last_uses: dict[str, int] = {}
    last_fixed_return = -1
    for number, outer in enumerate(body):
        names = []
        for statement in bodies.statements_in((outer,)):
            names += names_in(bodies.read_by(statement))
            if type(statement) is bodies.Assign:
                names.append(statement.target.partition(".")[0])
            elif type(statement) is bodies.Return and type(statement.value) is Literal:
                last_fixed_return = number
        last_uses |= dict.fromkeys([*names, "self"] if "super" in names else names, number)
    return Focus(body, last_uses, last_fixed_return)


def without_switches(body: Block, parameters: Collection[str]) -> Block:
    """A check helper may begin with `if not CHECKS_ENABLED: return`. Its checks count as on."""

    def is_switch(statement: Statement) -> bool:
        match statement:
            case bodies.If(_, condition, [inner], []):
                if any(name in parameters or name == "self" for name in names_in(condition)):
                    return False
                leaves = isinstance(inner, bodies.Return) and isinstance(inner.value, Literal)
                return leaves or is_switch(inner)
        return False

    # The first statement may be the docstring.
    head = tuple(statement for statement in body[:2] if not is_switch(statement))
    return head + body[2:]


def _using_name(body: Block, source: str, name: str) -> Block:
    """Without the branches that finish before they look at a parameter, which they only ignore."""
    if bodies.If not in map(type, body):
        return body
    # The source is searched, as a lambda or a nested function is not lowered.
    lines = [
        n
        for n, line in enumerate(_code_lines(source))
        if name in line and name in WORD.findall(line)
    ]
    lines = [line for line in lines if line >= body[0].line]
    return _using(body, lines, max(lines) + 1) if lines else body


@functools.lru_cache(2**4)
def _code_lines(source: str) -> list[str]:
    return LONG_STRING.sub(lambda match: "\n" * match[0].count("\n"), source).split("\n")


def _using(block: Block, lines: list[int], end: int) -> Block:
    """`lines` mention the parameter, in order. The statement after the block is at `end`."""
    kept: list[Statement] = []
    for number, statement in enumerate(block):
        stop = block[number + 1].line if number + 1 < len(block) else end
        is_branch = isinstance(statement, bodies.If) and statement.condition != bodies.TRY
        if not (is_branch and isinstance(statement, bodies.If) and statement.then):
            kept.append(statement)
        elif lines[0] < statement.then[0].line:
            return (*kept, *block[number:])
        else:
            kept += _branch(statement, lines, stop)
    return tuple(kept)


def _branch(statement: bodies.If, lines: list[int], stop: int) -> Block:
    then, otherwise = statement.then, statement.otherwise
    middle = otherwise[0].line if otherwise else stop

    def is_idle(block: Block, start: int, end: int) -> bool:
        leaves = bool(block) and isinstance(block[-1], bodies.Return)
        return not any(start <= line < end or (line >= stop and not leaves) for line in lines)

    if is_idle(then, statement.line, middle):
        return _using(otherwise, lines, stop)
    return _using(then, lines, middle) if is_idle(otherwise, middle, stop) else (statement,)
