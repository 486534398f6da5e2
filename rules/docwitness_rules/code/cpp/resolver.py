"""Follows C++ names through namespaces, aliases and base classes, without a build.

Without one we do not know which headers a file sees, so all of the repository is in reach.
"""

import functools
import re
from collections.abc import Iterable

from docwitness_rules.code.cpp.heads import without_template_arguments
from docwitness_rules.code.cpp.index import candidates, unread_header, words
from docwitness_rules.code.other_languages import table_rows
from docwitness_rules.code.resolution import (
    FOREIGN,
    FOREIGN_BASE,
    NOT_IN_CODE,
    Origin,
    Resolution,
    Resolver,
    absent,
    any_of,
    found,
    unknown,
)
from docwitness_rules.code.symbols import Definition, Scope, Symbol
from docwitness_rules.lazy_regex import lazy_regex

UNSEEN = "is in the code, but its definition was not found"
# A name that more files define cannot be told apart without a build.
MAX_FILES = 50
SOURCES = ".cc", ".cpp", ".cxx", ".cu"
MADE_OF_A_RECORD = lazy_regex(r"\A(?:create|register)|(?:Adaptor|Options)\Z")
MACRO_ARGUMENT = lazy_regex(r"\((?<=[A-Z]{2}\()(\w{3,}+)[,)]")
TYPES = "class", "enum", "alias"


class CppResolver(Resolver):
    def mention(self, written: str, origin: Origin) -> Resolution:
        result = self._in_what_was_read(re.findall(r"\w+", written))
        if result.state == "absent" and (header := self.evidence.ask(unread_header)):
            return unknown(result.missing, f"may be in {header}, which could not be read")
        # TableGen makes classes and functions of a record, such as a pass's `createFuse`.
        record = MADE_OF_A_RECORD.sub("", result.missing)
        is_free = result.state == "absent" and result.reason == NOT_IN_CODE
        if is_free and (self._is_scope(record, "generated") or self._is_a_row(result.missing)):
            return unknown(result.missing, "may be generated")
        return result

    def anchored_mention(self, written: str, origin: Origin) -> Resolution | None:
        *owners, name = written.split("::")
        member = self._class_member(owners[-1], name) if owners else None
        if not member or member.state == "unknown":
            return None
        # A class that another source file keeps to itself is not the one that is meant here.
        paths = {definition.path for definition in member.definitions}
        is_hidden = origin.path not in paths and all(path.endswith(SOURCES) for path in paths)
        if member.state == "absent" and is_hidden and self.evidence.ask(words, name):
            return None
        return self.mention(written, origin)

    def _in_what_was_read(self, parts: list[str]) -> Resolution:
        """Macros define more than an outline shows, so only a class's members are held to one."""
        names = (part for part in parts if not part[0].isdigit())
        missing = next((name for name in names if not self.evidence.ask(words, name)), None)
        has_owner = len(parts) > 1 and missing in (None, parts[-1])
        member = self._class_member(*parts[-2:]) if has_owner else None
        if missing is None:
            if member and member.state == "absent":
                return member._replace(reason=f"is not a member of {parts[-2]} or its bases")
            return found(member.definitions if member else ())
        if member and member.reason == FOREIGN_BASE:
            return member
        if not member and self._is_foreign(parts):
            return unknown(missing, FOREIGN)
        return absent(missing)._replace(reason=NOT_IN_CODE)

    def _class_member(self, owner: str, name: str) -> Resolution | None:
        """In all classes named `owner`, as docs do not say which. None if there is none."""
        paths = self.evidence.ask(candidates, f"class {owner}")
        if len(paths) > MAX_FILES:
            return unknown(name, FOREIGN_BASE)
        types = [d for d in self._named(paths, owner) if d.symbol.kind in TYPES]
        if all(definition.symbol.kind == "alias" for definition in types):
            return None
        results = [self.member(definition, name) for definition in types]
        if self._is_scope(owner, "namespace", "generated"):
            results.append(unknown(name, FOREIGN_BASE))
        return any_of(name, results)

    def _is_foreign(self, parts: list[str]) -> bool:
        """Whether the name lies in a namespace that the repository never opens."""
        # If we do have the last name, an inner namespace is more likely ours, and out of date.
        outer = parts[:-1][:1] if self.evidence.ask(words, parts[-1]) else parts[:-1]
        # A class that the code uses and never defines is another project's too.
        unopened = (name for name in outer if not self._is_scope(name, "namespace", "class"))
        return any(name.islower() or self.evidence.ask(words, name) for name in unopened)

    def _is_a_row(self, name: str) -> bool:
        return name.islower() and bool(self.evidence.ask(table_rows, name))

    def _is_scope(self, name: str, *kinds: str) -> bool:
        return any(self.evidence.ask(candidates, f"{kind} {name}") for kind in kinds)

    def anywhere(self, name: str) -> Resolution:
        if not self.evidence.ask(words, name.lstrip("~")):
            return absent(name) if self.evidence.complete else unknown(name, UNSEEN)
        keys = f"class {name}", name, f"macro {name}"
        paths = [path for key in keys for path in self.evidence.ask(candidates, key)]
        hits = self._named(paths, name) if len(paths) <= MAX_FILES else []
        if homes := self.evidence.ask(candidates, f"namespace {name}"):
            # Hundreds of files may open it, so one stands for all.
            hits.append(Definition(homes[0], Symbol("namespace", name, (), 0, (0, 0), open=True)))
        return found(hits) if hits else unknown(name, UNSEEN)

    def _named(self, paths: Iterable[str], name: str) -> list[Definition]:
        outlines = ((path, self.outline(path)) for path in dict.fromkeys(paths))
        return [
            Definition(path, symbol)
            for path, outline in outlines
            for symbol in (outline.by_name.get(name, ()) if outline else ())
            if symbol.kind not in ("expansion", "namespace") and symbol.scope[-1:] != (name,)
        ]

    def _look_up(self, name: str, origin: Origin) -> Resolution:
        everywhere = self.anywhere(name)
        hits = [*self._named([origin.path], name), *everywhere.definitions]
        for depth in range(len(origin.scope), 0, -1):
            if near := [d for d in hits if origin.scope[:depth] in _scopes_of(d.symbol)]:
                return found(near)
        return found(hits) if hits else everywhere

    def _member(self, owner: Definition, name: str) -> Resolution:
        symbol, origin = owner.symbol, Origin(owner.path, owner.symbol.scope)
        if symbol.kind == "namespace":
            result = self.anywhere(name)
            inside = [d for d in result.definitions if _may_lie_in(d.symbol, symbol.name)]
            if result.state == "absent":
                return absent(name, owner)
            # `using` and macros bring names in from other namespaces.
            return found(inside) if inside else unknown(name, UNSEEN)
        if symbol.kind == "alias":
            return self._inside(self.resolve(without_template_arguments(symbol.type), origin), name)
        if symbol.kind not in ("class", "enum"):
            return unknown(name, UNSEEN)
        outline = self.outline(owner.path)
        namesakes = outline.by_name.get(name, ()) if outline else ()
        if own := [s for s in namesakes if symbol.inner_scope in _scopes_of(s)]:
            return found(Definition(owner.path, member) for member in own)
        results = [absent(name, owner), *(self._inside(base, name) for base in self.bases(owner))]
        # A base that is a template's parameter may be any class, whatever else has its name.
        if not set(symbol.bases).isdisjoint(symbol.type_parameters):
            results.append(unknown(name, FOREIGN_BASE))
        body = self.source(owner.path, symbol.body)
        # The rows of a `.def` file, or what TableGen writes, may have any name.
        # And `DECLARE_RELEASE(Session)` may paste `ReleaseSession` together.
        stems = _macro_arguments(body) if symbol.open else frozenset()
        ends = {name[cut:] for cut in range(len(name))} - {symbol.name} if stems else set()
        if "#include" in body or not stems.isdisjoint(ends):
            results.append(unknown(name, FOREIGN_BASE))
        # The compiler makes constructors, destructors and some operators.
        if symbol.open or name.lstrip("~") in (symbol.name, "operator"):
            results.append(unknown(name, "may be made by a macro or by the compiler"))
        return any_of(name, results)

    def _inside(self, owner: Resolution, name: str) -> Resolution:
        types = [d for d in owner.definitions if owner.state == "found" and d.symbol.kind in TYPES]
        return self.descend(found(types), [name]) if types else unknown(name, FOREIGN_BASE)


# Docs name many members of one class in turn.
@functools.lru_cache(maxsize=4)
def _macro_arguments(body: str) -> frozenset[str]:
    return frozenset(MACRO_ARGUMENT.findall(body))


def _scopes_of(symbol: Symbol) -> tuple[Scope, ...]:
    """The members of an enumeration are also named without it."""
    return (symbol.scope, symbol.scope[:-1]) if symbol.kind == "enumerator" else (symbol.scope,)


def _may_lie_in(symbol: Symbol, namespace: str) -> bool:
    # A macro may open the namespace, and `using namespace` lets a definition leave it out.
    return namespace in symbol.scope or not symbol.scope


RESOLVER = CppResolver
