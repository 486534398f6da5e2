"""Which functions run: the implementations of a declaration, and the callees of a call."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from docwitness_rules.code.adapters import ADAPTERS
from docwitness_rules.code.resolution import Resolver, resolver_for
from docwitness_rules.code.symbols import Definition, Outline, Parameter, Scope, outline_of
from docwitness_rules.rule import resolve

if TYPE_CHECKING:
    from docwitness_rules.code.bodies import Block, Expression
    from docwitness_rules.code.declarations import Declaration
    from docwitness_rules.evidence import Evidence

NO_SYMBOLS = outline_of([])


class Function(NamedTuple):
    """A definition, with its body left as text until a check reaches it."""

    path: str
    # Of the first line of `source`.
    line: int
    name: str
    scope: Scope
    # Those that a call passes, so without Python's `self`.
    parameters: tuple[Parameter, ...]
    # The class of each parameter, where its declaration says whose methods it has; else empty.
    classes: tuple[str, ...]
    source: str
    # The lines of `source`, counted from 0, that some builds leave out.
    optional_lines: frozenset[int] = frozenset()
    # The type of its result, as written.
    result: str = ""
    decorators: tuple[str, ...] = ()
    language: str = "cpp"


class Wrapper(NamedTuple):
    """The function that a decorator puts in place of the one that it decorates."""

    function: Function
    # The positions of the arguments that it changes on the way; None if it may change any.
    changed: frozenset[int] | None

    def passes_on(self, position: int) -> bool:
        return self.changed is not None and position not in self.changed


class Preference(Hashable, Protocol):
    """Equal ones must score alike, as a choice among overloads is kept for all files."""

    def __call__(self, wanted: Sequence[str], /) -> int:
        """How well parameters of these classes suit the caller's arguments; more is better."""


# What the caller knows of a macro: a pack describes it, its name suggests a meaning, or nothing.
Knowledge = Literal["given", "guessed", ""]


class Program(ABC):
    """The functions of one language. Make one for each check of a file, as it keeps answers."""

    language: str
    # Plain functions, which keep their results between files.
    lower_function: Callable[[str], Block]
    lower_expression: Callable[[str], Expression]

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence

    @cached_property
    def resolver(self) -> Resolver:
        return resolver_for(self.language, self.evidence)

    @cached_property
    def native(self) -> Program:
        """That of the C++ code behind a Python package."""
        return program_for("cpp", self.evidence)

    def exported(self, name: str) -> list[Function]:
        """What runs when Python calls this name of an extension: one function for each device."""
        return []

    @abstractmethod
    def implementations(self, path: str, declaration: Declaration) -> list[Function]:
        """The definitions of a documented function; several if builds or subclasses differ."""

    @abstractmethod
    def documented_names(self, declaration: Declaration, function: Function) -> list[str]:
        """What the declaration calls each parameter of its implementation."""

    @abstractmethod
    def callees(
        self,
        caller: Function,
        owner: Sequence[str],
        name: str,
        classes: Sequence[str],
        prefer: Preference,
    ) -> list[Function]:
        """What `owner::name(...)` may run. `classes` has each argument's, or "" if unknown."""

    @abstractmethod
    def owner_of(self, caller: Function, path: str) -> str | None:
        """The `owner` for a call on a path such as `self`, `checks` or `_impl.kernel`."""

    @abstractmethod
    def constant(self, caller: Function, name: str) -> Expression | None:
        """The value of a variable outside any function, if it has only one."""

    def expanded(
        self, function: Function, known: Callable[[str], Knowledge], defines: tuple[str, ...] = ()
    ) -> str:
        """Its source with the macros expanded, but for those whose meaning is given.

        The `#define` lines in `defines` win over the repository's.
        """
        return function.source

    def member_class(self, caller: Function, owner: str, path: str) -> str | None:
        """The class of a chain of members, such as `impl.kernel`, of an instance of `owner`."""
        return None

    def enumerators(self, caller: Function, written: str) -> dict[str, int | None]:
        """The members of the enum that a type names, with their numbers where these are plain."""
        return {}

    def may_fail(self, function: Function) -> bool:
        """Whether it has a way that never returns."""
        return False

    def parameters_of(self, path: str, declaration: Declaration) -> list[str]:
        """The names that its documentation may give to parameters."""
        return [parameter.name for parameter in declaration.parameters or () if parameter.name]

    def later_methods(self, path: str, declaration: Declaration) -> list[Function]:
        """For a class, the methods that run after its constructor when it is used as usual."""
        return []

    def wrappers(self, function: Function) -> list[Wrapper]:
        """What the repository's own decorators put around it, outermost first."""
        return []

    def enumeration(self, caller: Function, name: str) -> dict[str, Expression]:
        """The value of each member, if the name is that of an enumeration that can be called."""
        return {}

    def ancestors(self, caller: Function, name: str) -> list[str] | None:
        """The names of a class and of all its bases; None if they cannot all be seen."""
        return None

    def case_labels_beside(self, function: Function) -> list[str]:
        """The `case` labels of the other functions that share its file and its scope."""
        return []

    def outline(self, path: str) -> Outline:
        return self.resolver.outline(path) or NO_SYMBOLS

    def text(self, definition: Definition) -> str:
        """Its body, or its value."""
        return self.resolver.source(definition.path, definition.symbol.body)


def program_for(language: str, evidence: Evidence) -> Program:
    """For a language whose adapter names a program."""
    program: Program = resolve(ADAPTERS[language].program)(evidence)
    return program
