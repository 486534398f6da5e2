"""What the examples that share their names define and use. `walker.py` fills it in."""

import ast
import functools
from typing import NamedTuple

from docwitness_rules.checks.example.python.parsing import Parsed
from docwitness_rules.checks.example.python.values import Value
from docwitness_rules.code.python.resolver import PythonResolver
from docwitness_rules.code.resolution import Resolution
from docwitness_rules.code.symbols import Definition, Symbol
from docwitness_rules.document import Document


class Use(NamedTuple):
    """An import or an attribute."""

    parsed: Parsed
    start: int
    name: str
    # As written, up to the name.
    written: str
    result: Resolution
    owner: Value | None
    is_import: bool = False
    # The method that an unknown name plainly misspells.
    meant: Definition | None = None
    # Whether it stands in a definition that a decorator may compile instead of running it.
    is_compiled: bool = False
    # Where the variable that it starts from got its value.
    bound_at: int | None = None


class Call(NamedTuple):
    parsed: Parsed
    node: ast.Call
    callee: Value
    # The names that its result is taken apart into.
    unpacked: ast.Tuple | None = None


class Name(NamedTuple):
    parsed: Parsed
    start: int
    name: str
    # What stands after it: `.`, `(` or nothing.
    use: str = ""


class Session:
    def __init__(self, resolver: PythonResolver, document: Document, *, in_module: bool) -> None:
        """With `in_module`, the examples see the names of their file, as doctests do."""
        self.resolver, self.document, self.in_module = resolver, document, in_module
        self.path = document.path
        self.examples: list[Parsed] = []
        self.uses: list[Use] = []
        self.calls: list[Call] = []
        # Those that no example above defines.
        self.unbound: list[Name] = []
        self.bound: dict[str, Name] = {}
        # By an example's start, those that it binds first. A span has those of the block above.
        self.bound_near: dict[int, list[Name]] = {}
        self.read: set[str] = set()
        self.attributes_set: set[str] = set()
        # Whether `import *` may have brought any name.
        self.open = False

    @functools.cached_property
    def fragments(self) -> set[int]:
        """The starts of the examples that leave a variable for the reader to supply."""
        return {name.parsed.snippet.start for name in self.unbound if not name.use}

    @functools.cached_property
    def documented(self) -> Definition | None:
        """The definition whose docstring has the examples."""
        passage = self.examples[0].snippet.passage
        if not passage or not self.in_module:
            return None
        symbol = self.document.derived(_by_doc).get(passage.start)
        return symbol and Definition(self.path, symbol)


def _by_doc(document: Document) -> dict[int | None, Symbol]:
    return {symbol.doc: symbol for symbol in document.outline.symbols}
