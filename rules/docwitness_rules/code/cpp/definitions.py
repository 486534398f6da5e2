"""Looks up C++ functions and classes by name, without a build, and chooses among namesakes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from posixpath import basename, splitext

from docwitness_rules.code.adapters import outline
from docwitness_rules.code.cpp.builds import optional_lines
from docwitness_rules.code.cpp.classes import class_named
from docwitness_rules.code.cpp.index import candidates
from docwitness_rules.code.cpp.resolver import CppResolver
from docwitness_rules.code.program import NO_SYMBOLS, Function
from docwitness_rules.code.symbols import Definition, Outline, Scope, Symbol
from docwitness_rules.evidence import Evidence

# A name that more files, or more functions of one file, define cannot be told apart.
MAX_FILES = 8
MAX_OVERLOADS = 64
# Real hierarchies are shallower, and aliases may go round in a circle.
MAX_ANCESTORS = 8


class Definitions:
    """Each `path` is the file that uses the name, and is searched first."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self._resolver = CppResolver(evidence)

    def outline(self, path: str) -> Outline:
        return self._resolver.outline(path) or NO_SYMBOLS

    def text(self, path: str, symbol: Symbol) -> str:
        """Its body, or its value."""
        return self._resolver.source(path, symbol.body)

    def functions(self, definitions: list[Definition]) -> list[Function]:
        read = (self.evidence.shared(_read_function, definition) for definition in definitions)
        return [function for function in read if function]

    def files(self, key: str) -> tuple[str, ...]:
        paths = self.evidence.ask(candidates, key)
        return paths if len(paths) <= MAX_FILES else ()

    def named(self, paths: Sequence[str], name: str) -> list[Definition]:
        tables = (self.evidence.shared(_functions_by_name, path) for path in dict.fromkeys(paths))
        return [definition for table in tables for definition in table.get(name, ())]

    def free(self, path: str, scope: Scope, name: str) -> list[Definition]:
        qualified = self.files(f"{scope[-1]}::{name}") if scope else ()
        found = self.named((path, *qualified, *self.files(name)), name)
        return [d for d in found if not self._is_method(d)]

    def _is_method(self, definition: Definition) -> bool:
        owner = "".join(definition.symbol.scope[-1:])
        if not owner or self.symbol_in(definition.path, owner, "namespace"):
            return False
        return bool(self.evidence.ask(candidates, f"class {owner}"))

    def defined(self, path: str, owner: str, name: str) -> list[Definition]:
        paths = (
            path,
            *self.files(f"{owner}::{name.removesuffix('()')}"),
            *self.files(f"class {owner}"),
        )
        return self.named(paths, f"{owner}::{name}")

    def methods(self, path: str, owner: str, name: str) -> list[Definition]:
        found = self.defined(path, owner, name) if owner else []
        for _, ancestor in () if found else self.ancestors(path, owner):
            if found := self.defined(path, ancestor.name, name):
                break
        return found

    def overrides(self, base: str, name: str) -> Iterator[Definition]:
        for path in self.files(f"extends {base}"):
            symbols = self.outline(path).symbols
            for owner in dict.fromkeys(
                s.name for s in symbols if base in map(class_named, s.bases)
            ):
                yield from self.defined(path, owner, name)

    def symbol_in(self, path: str, name: str, kind: str = "class") -> Symbol | None:
        namesakes = self.outline(path).by_name.get(name, ())
        return next((symbol for symbol in reversed(namesakes) if symbol.kind == kind), None)

    def ancestors(self, path: str, name: str, scope: Scope = ()) -> Iterator[Definition]:
        """The class, or what its alias stands for, and then its bases."""
        pending = [name] if name else []
        for _ in range(MAX_ANCESTORS):
            if not pending:
                return
            name = pending.pop(0)
            homes = [path, *self.files(f"class {name}")]
            if len(homes) > 2 and scope[-1:] == (name,):
                # A public class and the one that implements it often share a name.
                homes.sort(key=lambda home: not self.outline(home).find(scope[:-1], name))
            for home in homes:
                if symbol := self.symbol_in(home, name):
                    yield Definition(home, symbol)
                    pending += map(class_named, symbol.bases)
                    break
                alias = self.symbol_in(home, name, "alias")
                if alias and (target := class_named(alias.type)) != name:
                    pending.append(target)
                    break


def _functions_by_name(evidence: Evidence, path: str) -> dict[str, list[Definition]]:
    """Those with a body, by `name` and by `Owner::name`."""
    table: dict[str, list[Definition]] = {}
    for symbol in (evidence.fact(outline, path) or NO_SYMBOLS).symbols:
        if symbol.kind == "function" and symbol.body and symbol.parameters is not None:
            for key in {symbol.name, "::".join((*symbol.scope[-1:], symbol.name))}:
                table.setdefault(key, []).append(Definition(path, symbol))
    return {key: found for key, found in table.items() if len(found) <= MAX_OVERLOADS}


def _read_function(evidence: Evidence, definition: Definition) -> Function | None:
    path, symbol = definition
    if not (symbol.body and (document := evidence.document(path))):
        return None
    source, line = document.text[slice(*symbol.body)], document.line_of(symbol.body[0])
    signature = symbol.name, symbol.scope, symbol.parameters or (), classes_of(symbol)
    return Function(path, line, *signature, source, optional_lines(source), symbol.type)


def shared_folders(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one.split("/"), other.split("/"))))


def classes_of(symbol: Symbol) -> tuple[str, ...]:
    return tuple(class_named(parameter.type) for parameter in symbol.parameters or ())


def nearest(definitions: list[Definition], path: str, scope: Sequence[str]) -> list[Definition]:
    """Of namesakes, those in the same file, else in the likeliest namespace and folder."""

    def nearness(definition: Definition) -> tuple[bool, int, bool, int]:
        foreign_scopes = len(set(definition.symbol.scope) - set(scope))
        same_stem = splitext(basename(definition.path))[0] == splitext(basename(path))[0]
        folders = shared_folders(definition.path, path)
        return definition.path == path, -foreign_scopes, same_stem, folders

    return best(definitions, nearness)


def best(
    definitions: list[Definition], score: Callable[[Definition], int | tuple[int, ...]]
) -> list[Definition]:
    if len(definitions) < 2:
        return definitions
    scores = [score(definition) for definition in definitions]
    top = max(scores)
    return [one for one, own in zip(definitions, scores, strict=True) if own == top]
