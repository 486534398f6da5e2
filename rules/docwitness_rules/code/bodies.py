"""The body of a function, in one small form for every language.

Lines count from the first line of the function's source, as 0.
"""

from __future__ import annotations

from typing import NamedTuple

# Hand-written code is far shallower. Deeper source is not read, which bounds the recursion.
MAX_NESTING = 40


class Name(NamedTuple):
    """`a::b::c` has the qualifier `("a", "b")`."""

    name: str
    qualifier: tuple[str, ...] = ()


class Literal(NamedTuple):
    value: str | int | float | bool | None


class Member(NamedTuple):
    owner: Expression
    name: str


class Call(NamedTuple):
    callee: Expression
    arguments: tuple[Expression, ...]
    # The names of the last arguments.
    keywords: tuple[str, ...] = ()


class Operation(NamedTuple):
    """The operator is `not`, `and`, `or`, a comparison, `in`, arithmetic, `negative`, or one of:

    `if` (condition, then, otherwise), `index` (owner, key), `list`, `keys` (of a dictionary),
    `new` (a class), `lambda` (the qualified names in its body), `slice` (start, stop),
    `each` (a name, what it runs over, an element), `unpack` (a sequence, how many it must have),
    `altered` (a variable that is changed in place), `spread` (a pack of arguments),
    and `typed` (a call of a method, its template argument as a string, and any number after that).
    """

    operator: str
    operands: tuple[Expression, ...]


Expression = Name | Literal | Member | Call | Operation
# An expression that the form has no place for.
OPAQUE = Operation("opaque", ())
# The condition of an `If` that stands for a `try`: whether its block runs through.
TRY = Operation("try", ())


class Evaluate(NamedTuple):
    line: int
    value: Expression


class Assign(NamedTuple):
    line: int
    target: str  # a variable, or a path such as `self.kernel`
    value: Expression
    declared: str = ""  # the class that a declaration names


class If(NamedTuple):
    line: int
    condition: Expression
    then: Block
    otherwise: Block = ()


class Case(NamedTuple):
    label: Expression | None  # None for the default
    body: Block  # falls through, unless it ends in `Break`


class Switch(NamedTuple):
    line: int
    subject: Expression
    cases: tuple[Case, ...]


class Loop(NamedTuple):
    line: int
    target: str
    over: Expression
    body: Block


class Return(NamedTuple):
    line: int
    value: Expression


class Fail(NamedTuple):
    line: int
    # The class of what it raises.
    exception: Expression = OPAQUE


class Break(NamedTuple):
    """Leaves the innermost switch, or this round of the innermost loop."""

    line: int
    # Whether it also skips the rounds that remain.
    ends_loop: bool = False


class Unreadable(NamedTuple):
    """Source that could not be read, and may do anything."""

    line: int


Statement = Evaluate | Assign | If | Switch | Loop | Return | Fail | Break | Unreadable
Block = tuple[Statement, ...]


def names_in(expression: Expression) -> list[str]:
    """The variables that it reads, and the functions that it calls by their name alone."""
    names, pending = [], [expression]
    while pending:
        part = pending.pop()
        if type(part) is Name:
            names.append(part.name)
        elif type(part) is Member:
            pending.append(part.owner)
        elif type(part) is Call:
            pending.append(part.callee)
            pending += part.arguments
        elif type(part) is Operation:
            pending += part.operands
    return names[::-1]


def statements_in(block: Block) -> list[Statement]:
    """At any depth, in the order of the source."""
    found: list[Statement] = []
    for statement in block:
        found.append(statement)
        if type(statement) is If:
            found += statements_in(statement.then + statement.otherwise)
        elif type(statement) is Loop:
            found += statements_in(statement.body)
        elif type(statement) is Switch:
            for case in statement.cases:
                found += statements_in(case.body)
    return found


def read_by(statement: Statement) -> Expression:
    """What it evaluates itself, apart from its blocks and their labels."""
    if type(statement) is Assign or type(statement) is Evaluate or type(statement) is Return:
        return statement.value
    if type(statement) is If:
        return statement.condition
    if type(statement) is Loop:
        return statement.over
    return statement.subject if type(statement) is Switch else OPAQUE


def assigned_in(block: Block) -> list[str]:
    return [one.target for one in statements_in(block) if isinstance(one, (Assign, Loop))]


def path_of(expression: Expression) -> str | None:
    """`a.b.c` for a variable or a chain of members."""
    if type(expression) is Name:
        return expression.name
    if type(expression) is Member and (owner := path_of(expression.owner)):
        return expression.name if owner == "this" else f"{owner}.{expression.name}"
    return None
