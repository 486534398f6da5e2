"""The syntax of a TableGen file."""

from __future__ import annotations

from typing import NamedTuple


class Quoted(NamedTuple):
    """A string or a code block. The span is that of its content."""

    text: str
    start: int
    end: int


class Instance(NamedTuple):
    """A class with its template arguments: a parent, or an anonymous record."""

    name: str
    arguments: tuple[Expression, ...] = ()
    named: tuple[tuple[str, Expression], ...] = ()


class Operator(NamedTuple):
    """A bang operator. `[`, `..`, `#`, `.` and `[]` are lists, ranges, pastes, fields, slices."""

    name: str
    operands: tuple[Expression, ...]
    # As in `!cast<string>`.
    type: str = ""


class DagLiteral(NamedTuple):
    operator: Expression
    arguments: tuple[tuple[Expression, str], ...]


# A `str` is a name, and None is `?`.
Expression = Quoted | Instance | Operator | DagLiteral | str | int | None


class Binding(NamedTuple):
    """A field, a `let`, a template parameter, or with `local` a `defvar`."""

    name: str
    value: Expression
    local: bool = False


class Class(NamedTuple):
    name: str
    parameters: tuple[Binding, ...]
    parents: tuple[Instance, ...]
    body: tuple[Binding, ...]


class Def(NamedTuple):
    name: Expression
    parents: tuple[Instance, ...]
    body: tuple[Binding, ...]
    start: int
    end: int
    # True for `defm`, whose parents are multiclasses.
    multiple: bool = False


class Multiclass(NamedTuple):
    name: str
    parameters: tuple[Binding, ...]
    parents: tuple[Instance, ...]
    statements: tuple[Statement, ...]


class Let(NamedTuple):
    bindings: tuple[Binding, ...]
    statements: tuple[Statement, ...]


class Foreach(NamedTuple):
    variable: str
    values: Expression
    statements: tuple[Statement, ...]


class If(NamedTuple):
    condition: Expression
    then: tuple[Statement, ...]
    otherwise: tuple[Statement, ...]


class Defset(NamedTuple):
    name: str
    statements: tuple[Statement, ...]


Statement = Class | Def | Multiclass | Let | Foreach | If | Defset | Binding


class Source(NamedTuple):
    statements: tuple[Statement, ...]
    # False if a statement could not be read, and may have defined more.
    complete: bool
    tokens: int
