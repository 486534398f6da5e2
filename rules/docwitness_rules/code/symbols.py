"""What a file defines, in the same records for every language. Offsets point into its text."""

from operator import attrgetter
from typing import Literal, NamedTuple

Kind = Literal[
    "module",
    "namespace",
    "class",
    "enum",
    "enumerator",
    "function",
    "macro",
    "variable",
    # Another name for what `Symbol.type` names: a typedef, an import, or `Old = New`.
    "alias",
    "import",
    # The use of a macro where a declaration may stand. It may define anything.
    "expansion",
]
# How an argument reaches a parameter. The last two collect the rest, as `*args` and `**kwargs`.
Passing = Literal["either", "position", "keyword", "more positions", "more keywords"]
Scope = tuple[str, ...]
Span = tuple[int, int]
# The modifier of a function that C++ gives to Python. Its `type` names the C++ function behind it,
# or its `body` is that of a lambda.
BINDING = "exported"


class Parameter(NamedTuple):
    name: str | None
    start: int
    type: str = ""
    default: str | None = None
    passing: Passing = "either"

    @property
    def variadic(self) -> bool:
        return self.passing in ("more positions", "more keywords")


class Symbol(NamedTuple):
    kind: Kind
    name: str
    # The enclosing namespaces, classes and functions, outermost first, as far as the text shows.
    scope: Scope
    # Where its name stands.
    start: int
    # From its first decorator, template or specifier up to its body; a whole Python assignment.
    head: Span
    # The block of a function or a class, the value of a variable, or the text of a macro.
    body: Span | None = None
    # As written: a function's result, a variable's type, or the target of an alias or an import.
    type: str = ""
    # None if it takes none, as a variable, or if a fragment cuts them off. A Python class has
    # those of its `__init__`.
    parameters: tuple[Parameter, ...] | None = None
    type_parameters: tuple[str, ...] = ()
    bases: tuple[str, ...] = ()
    # Decorators without their arguments, and keywords such as `virtual` and `async`.
    modifiers: tuple[str, ...] = ()
    # The start of the passage that documents it.
    doc: int | None = None
    # Whether it may have members that the text does not show, as through a macro or `__getattr__`.
    open: bool = False

    @property
    def inner_scope(self) -> Scope:
        """The scope of its members."""
        return () if self.kind == "module" else (*self.scope, self.name)


class Outline(NamedTuple):
    """All symbols of one file, documented or not. Those of function bodies are left out, but for
    the functions, classes and imports that Python nests there."""

    # In the order of the text.
    symbols: tuple[Symbol, ...]
    by_name: dict[str, list[Symbol]]
    # Whose names it takes wholesale: `from m import *`, `using namespace m`, `import m.*`.
    wildcards: tuple[str, ...] = ()
    # The headers that it includes, as written.
    includes: tuple[str, ...] = ()
    # Whether it may define names that the text does not show.
    open: bool = False

    def find(self, scope: Scope, name: str) -> list[Symbol]:
        namesakes = self.by_name.get(name)
        return [symbol for symbol in namesakes if symbol.scope == scope] if namesakes else []

    def members(self, scope: Scope) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol.scope == scope]


def outline_of(
    symbols: list[Symbol],
    wildcards: tuple[str, ...] = (),
    includes: tuple[str, ...] = (),
    *,
    open: bool = False,
) -> Outline:
    ordered = tuple(sorted(symbols, key=attrgetter("start")))
    by_name: dict[str, list[Symbol]] = {}
    for symbol in ordered:
        by_name.setdefault(symbol.name, []).append(symbol)
    return Outline(ordered, by_name, wildcards, includes, open)


class Definition(NamedTuple):
    """A symbol, and the file that has it."""

    path: str
    symbol: Symbol
