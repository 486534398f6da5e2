"""Follows Python's names through imports, re-exports, stubs and base classes."""

import builtins
import collections
import functools
import pathlib
import posixpath
import types
import typing
from collections.abc import Iterator

from docwitness_rules.code import adapters
from docwitness_rules.code.cpp.index import unread_header, words
from docwitness_rules.code.other_languages import other_words, table_rows
from docwitness_rules.code.python.hooks import serves_listed_names
from docwitness_rules.code.python.index import (
    MAX_NAMESAKES,
    candidates,
    imported,
    is_member,
    unread_module,
)
from docwitness_rules.code.python.modules import module_files, packages, stem_of
from docwitness_rules.code.python.unseen import why_unseen
from docwitness_rules.code.resolution import (
    FOREIGN,
    NOT_IN_CODE,
    Origin,
    Resolution,
    Resolver,
    absent,
    any_of,
    found,
    unknown,
)
from docwitness_rules.code.symbols import Definition, Outline, Scope, Symbol
from docwitness_rules.evidence import Evidence
from docwitness_rules.pathnames import folder_of

DYNAMIC = "may be made at run time"
# These add no member that documentation would name.
PLAIN_BASES = frozenset(("object", "ABC", "Generic", "Protocol"))
# And these none in capitals.
ENUM_BASES = frozenset(("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag", "str", "int"))
PLAIN_DECORATORS = "dataclass", "final", "runtime_checkable", "total_ordering", "unique"
# Other projects have decorators of the same names, and those do add members.
PLAIN_MODULES = "", "dataclasses", "enum", "functools", "typing", "typing_extensions"
# Docs name the types of these without their module.
OFTEN_NAMED = collections, pathlib, types, typing
# With more, nobody could say where a name comes from.
MAX_WILDCARDS = 200


class PythonResolver(Resolver):
    def mention(self, written: str, origin: Origin) -> Resolution:
        first, *rest = written.strip(".").split(".")
        evidence = self.evidence
        is_foreign = hasattr(builtins, first) or first.startswith(("test_", "__"))
        is_defined = not is_foreign and bool(evidence.ask(candidates, first))
        if is_defined and not rest:
            return found(())
        if anchored := self.anchored_mention(written, origin):
            return anchored
        if is_foreign:
            return unknown(first, FOREIGN)
        if is_defined:
            return self._in_namesakes(first, rest, origin)
        # A compiled extension or a generator may define it.
        is_used = any(evidence.ask(names, first) for names in (words, imported, table_rows))
        is_used = is_used or any(hasattr(module, first) for module in OFTEN_NAMED)
        if rest or is_used or evidence.ask(is_member, first) or evidence.ask(other_words, first):
            return unknown(first, FOREIGN)
        if unread := evidence.ask(unread_module) or evidence.ask(unread_header):
            return unknown(first, f"may be in {unread}, which could not be read")
        return absent(first)._replace(reason=NOT_IN_CODE)

    def anchored_mention(self, written: str, origin: Origin) -> Resolution | None:
        first, *rest = written.strip(".").split(".")
        # The module may import something else under the name of a package, so both count.
        folders = self.evidence.ask(packages, first)
        starts = [self.module(first, "")] if rest and folders else []
        results = [self.descend(start, rest) for start in starts if start.state == "found"]
        if origin.path.endswith(".py") and not any(r.state == "found" for r in results):
            own = self.member(_module_at(origin.path), first)
            results += [self.descend(own, rest)] if own.state == "found" else []
        if not results:
            return None
        result = _furthest(results, rest, "is not in that module or class")
        return self.confirmed(result, written, origin)

    def confirmed(self, result: Resolution, written: str, origin: Origin) -> Resolution:
        """An absent name becomes unknown if the repository shows how it may get there."""
        reason = result.state == "absent" and why_unseen(self, result, written, origin.path)
        return unknown(result.missing, reason) if reason else result

    def _in_namesakes(self, first: str, rest: list[str], origin: Origin) -> Resolution:
        result = self.descend(self.anywhere(first), rest)
        # A lower-case first name is more likely a module, which may be anybody's.
        if result.state == "absent" and first.islower():
            return unknown(first, FOREIGN)
        names = [first, *rest]
        return self.confirmed(_furthest([result], names, NOT_IN_CODE), ".".join(names), origin)

    def anywhere(self, name: str) -> Resolution:
        paths = self.evidence.ask(candidates, name)
        outlines = ((path, self.outline(path)) for path in paths[:MAX_NAMESAKES])
        hits = [
            Definition(path, symbol)
            for path, outline in outlines
            for symbol in (outline.by_name.get(name, ()) if outline else ())
            if symbol.kind != "import"
        ]
        if hits and len(paths) <= MAX_NAMESAKES:
            return found(hits)
        return unknown(name, DYNAMIC) if paths or not self.evidence.complete else absent(name)

    def module(self, dotted: str, importer: str) -> Resolution:
        """What `import dotted` gives in the file `importer`. Leading dots make it relative."""
        nearest, names = self.evidence.shared(_imported_module, dotted, folder_of(importer))
        return self.descend(nearest, names)

    def _look_up(self, name: str, origin: Origin) -> Resolution:
        own = absent(name)
        if self.evidence.ask(module_files, stem_of(origin.path)).count(origin.path):
            # Docstrings name the members of their class too, which its code could not.
            for depth in range(len(origin.scope), 0, -1):
                if hits := self._bound(origin.path, origin.scope[:depth], name):
                    return found(hits)
            own = self._in_module(_module_at(origin.path), name)
        if own.state == "found":
            return own
        if self.evidence.ask(packages, name):
            return self.module(name, origin.path)
        return unknown(name, "is built in") if hasattr(builtins, name) else own

    def _member(self, owner: Definition, name: str) -> Resolution:
        if owner.symbol.kind == "module":
            folder, _, file = stem_of(owner.path).rpartition("/")
            is_package = file == "__init__"
            inner = _modules(self.evidence, posixpath.join(folder, name)) if is_package else []
            bound = self._in_module(owner, name)
            if not inner:
                return bound
            # `from . import name` in the package itself is the submodule again.
            others = (d for d in bound.definitions if d.symbol.type.rpartition(":")[2] != name)
            return found([*inner, *others] if bound.state == "found" else inner)
        if owner.symbol.kind != "class":
            return unknown(name, FOREIGN if owner.symbol.kind == "import" else DYNAMIC)
        if hits := self._bound(owner.path, owner.symbol.inner_scope, name):
            return found(hits)
        return any_of(name, [absent(name, owner), *self._inherited(owner, name)])

    def _bound(self, path: str, scope: Scope, name: str) -> list[Definition]:
        return [
            definition
            for twin, outline in self.evidence.shared(_outlines, path)
            if outline
            for number, symbol in enumerate(outline.find(scope, name))
            # A later `name = None` stands in for an import that failed.
            if not (number and symbol.kind == "variable" and self._value(twin, symbol) == "None")
            for definition in self._followed(Definition(twin, symbol))
        ]

    def _value(self, path: str, symbol: Symbol) -> str:
        return self.source(path, symbol.body)

    def _followed(self, definition: Definition) -> tuple[Definition, ...]:
        """What an import or an alias stands for. One that leads out of sight stands for itself."""
        path, symbol = definition
        if symbol.kind == "import":
            module, _, name = symbol.type.partition(":")
            target = self.descend(self.module(module, path), filter(None, [name]))
        elif symbol.kind == "alias" and symbol.type.replace(".", "").isidentifier():
            target = self.resolve(symbol.type, Origin(path, symbol.scope))
        else:
            return (definition,)
        return target.definitions if target.state == "found" else (definition,)

    def _in_module(self, module: Definition, name: str) -> Resolution:
        if hits := self._bound(module.path, (), name):
            return found(hits)
        # Other distributions may add to a package that has no `__init__.py`.
        if name.startswith("__") or not self.evidence.ask(module_files, stem_of(module.path)):
            return unknown(name, DYNAMIC)
        results = [absent(name, module)]
        for path, outline in self.evidence.shared(_outlines, module.path):
            if outline is None or len(outline.wildcards) > MAX_WILDCARDS:
                results.append(unknown(name, "may be in a module that cannot be read"))
                continue
            for wildcard in outline.wildcards:
                source = self.module(wildcard, path)
                # What is imported but is not in the repository must be generated or compiled.
                seen = source.state == "found"
                results.append(self.descend(source, [name]) if seen else unknown(name, DYNAMIC))
            if outline.open or self._loads_lazily(path, outline, name):
                results.append(unknown(name, DYNAMIC))
        return any_of(name, results)

    def _loads_lazily(self, path: str, outline: Outline, name: str) -> bool:
        for hook in outline.find((), "__getattr__"):
            # All that `attach_stub` of the package lazy_loader loads is in the stub.
            if "attach_stub(" in self.source(path, hook.head):
                continue
            document = self.evidence.document(path)
            if not document or name in document.text or not serves_listed_names(document, hook):
                return True
        return False

    def is_plain_decorator(self, written: str, path: str) -> bool:
        """Whether it is one of the standard library's that add no member to a class."""
        first, *rest = written.split(".")
        if bound := self._bound(path, (), first):
            if bound[0].symbol.kind != "import":
                return False
            written = ".".join([bound[0].symbol.type.replace(":", "."), *rest])
        module, _, name = written.rpartition(".")
        return module in PLAIN_MODULES and name in PLAIN_DECORATORS

    def _inherited(self, owner: Definition, name: str) -> Iterator[Resolution]:
        symbol, outline = owner.symbol, self.outline(owner.path)
        if (
            name.startswith("__")
            or not outline
            or outline.open
            or symbol.open
            or any(self.evidence.ask(candidates, f"{symbol.name}.{key}") for key in (name, "*"))
            or outline.find(symbol.inner_scope, "__getattr__")
            or not all(self.is_plain_decorator(d, owner.path) for d in symbol.modifiers)
        ):
            yield unknown(name, DYNAMIC)
        for written, base in zip(symbol.bases, self.bases(owner), strict=True):
            last = written.rpartition(".")[2]
            is_own = base.state == "found" and base.definitions[0].symbol.kind == "class"
            if last not in PLAIN_BASES and (is_own or not name.isupper() or last not in ENUM_BASES):
                seen = base.state == "found" and "(" not in written
                yield self.descend(base, [name]) if seen else unknown(name, FOREIGN)


def _imported_module(evidence: Evidence, dotted: str, folder: str) -> tuple[Resolution, list[str]]:
    """The module, or else its package with the names that lead from there to it."""
    names = [name for name in dotted.split(".") if name]
    if dots := len(dotted) - len(dotted.lstrip(".")):
        for _ in range(dots - 1):
            folder = folder_of(folder)
        roots = [folder]
    else:
        roots = list(evidence.ask(packages, names[0]))
        # A package needs no `__init__.py`, so a folder above the importer may be one.
        above = folder.split("/")
        if not roots and names[1:] and names[0] in above:
            stem = posixpath.join(*above[: above.index(names[0])], *names)
            if modules := _modules(evidence, stem):
                return found(modules), []
        # A script also sees its neighbours.
        if not roots and not evidence.ask(module_files, f"{folder}/__init__".lstrip("/")):
            roots = [posixpath.join(folder, names[0])]
        names = names[1:]
    if modules := [m for root in roots for m in _modules(evidence, posixpath.join(root, *names))]:
        return found(modules), []
    # Packages also put modules in place as they are imported.
    outer = [module for root in roots for module in _modules(evidence, root)]
    return found(outer) if outer else unknown(dotted, FOREIGN), names


def _modules(evidence: Evidence, stem: str) -> list[Definition]:
    files = evidence.ask(module_files, stem.rstrip("/"))
    return [_module_at(files[0])] if files else []


def _outlines(evidence: Evidence, path: str) -> list[tuple[str, Outline | None]]:
    """Those of a module's source and of its stub."""
    twins = evidence.ask(module_files, stem := stem_of(path))
    return [
        (twin, evidence.fact(adapters.outline, twin)) for twin in twins if stem_of(twin) == stem
    ]


def _furthest(results: list[Resolution], names: list[str], reason: str) -> Resolution:
    """Where all searches failed, the one that got furthest tells which name is missing."""
    if any(result.state != "absent" for result in results):
        return any_of("".join(names[-1:]), results)
    result = max(results, key=lambda result: names.index(result.missing))
    if result.missing.startswith("_") and result.missing != names[-1]:
        return unknown(result.missing, "may be a compiled extension")
    return result._replace(reason=reason)


@functools.lru_cache(2**12)
def _module_at(path: str) -> Definition:
    name = posixpath.basename(stem_of(path).removesuffix("/__init__"))
    return Definition(path, Symbol("module", name, (), 0, (0, 0)))


RESOLVER = PythonResolver
