"""The TableGen files of a repository, each evaluated when it is needed.

A name is looked for in all files, and the includes only choose between several definitions. Each
file reads the others through a `View` of its own, so an edit reaches only the files that use it.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from docwitness_rules.errors import UnreadableError
from docwitness_rules.ops.tablegen.evaluator import Evaluator, Scope
from docwitness_rules.ops.tablegen.includes import Includes, closest
from docwitness_rules.ops.tablegen.lexer import COMPUTED, defined_names
from docwitness_rules.ops.tablegen.parser import parse
from docwitness_rules.ops.tablegen.records import Context, FileRecords
from docwitness_rules.ops.tablegen.tree import (
    Binding,
    Class,
    Def,
    Defset,
    Let,
    Multiclass,
    Source,
    Statement,
)
from docwitness_rules.ops.tablegen.values import BudgetError, Record
from docwitness_rules.questions import View, index
from docwitness_rules.shipped import shipped_text

if TYPE_CHECKING:
    from docwitness_rules.document import Document

UPSTREAM = "<upstream>"
# Real files take up to 5 steps for each token, so cost stays linear in what is written.
STEPS_PER_TOKEN = 50
BASE_STEPS = 100_000
EXHAUSTED = (BudgetError, RecursionError)


@index("tablegen")
def may_define(document: Document) -> set[str]:
    return defined_names(document.text)


@functools.cache
def _upstream() -> Source:
    return parse(shipped_text(__file__, "upstream.td"))


def _source(view: View, path: str) -> Source | None:
    if path == UPSTREAM:
        return _upstream()
    try:
        document = view.whole_document(path)
    except UnreadableError:
        return None
    return parse(document.text) if document else None


def _absent_records(_: View) -> dict[str, Record]:
    """One table for each snapshot, so that a name that nothing defines equals itself."""
    return {}


class File:
    """One for each path and snapshot: `view.derived(File, path)`."""

    def __init__(self, view: View, path: str) -> None:
        self._view, self._path = view, path
        self._source = _source(view, path) or Source((), complete=False, tokens=0)
        self._names = set(_names(self._source.statements))
        self._includes = view.derived(Includes)
        self._absent = view.derived(_absent_records)
        self._made: FileRecords | None = None
        self._other = functools.cache(lambda other: view.derived(File, other))
        self._home = functools.cache(self._find_home)

    @property
    def made(self) -> FileRecords:
        """Two files may need each other, so this may not be finished yet."""
        if self._made is None:
            statements, complete, tokens = self._source
            evaluator = Evaluator(self, BASE_STEPS + STEPS_PER_TOKEN * tokens)
            made = self._made = FileRecords(evaluator, self._find_multiclass)
            made.complete = complete and self._path not in self._includes.generating
            context = Context(Scope(self._path, {}), [])
            # What needs no evaluation comes first, so it matters less which file starts.
            in_order = sorted(statements, key=lambda x: not isinstance(x, Class | Multiclass))
            try:
                made.run(in_order, context, top=True)
            except EXHAUSTED:
                made.complete = False
                made.records.clear()
        return self._made

    def find_class(self, name: str, path: str) -> Any:
        return self._find_template(name, path, Class)

    def _find_multiclass(self, name: str, path: str) -> Any:
        return self._find_template(name, path, Multiclass)

    def _find_template(self, name: str, path: str, kind: type) -> Any:
        home = self._other(path)._home(f"class {name}")
        found = home.made.classes.get(name) if home else None
        return found if found and isinstance(found[0], kind) else None

    def find_value(self, name: str, path: str) -> Any:
        asker = self._other(path)
        home = asker._home(name)
        for file in [home] if home else asker._computing:
            if name in file.made.values:
                return file.made.values[name].get()
        if name not in self._absent:
            self._absent[name] = Record(name)
        return self._absent[name]

    def _find_home(self, name: str) -> File | None:
        """The file that has the name, for this one."""
        if name in self._names:
            return self
        listed = (
            x for x in self._view.catalog(may_define).get(name, ()) if x in self._includes.paths
        )
        homes = [x for x in (*listed, UPSTREAM) if name in self._other(x)._names]
        if len(homes) < 2:
            return self._other(homes[0]) if homes else None
        chosen = self._includes.choose(self._path, homes)
        return self._other(
            chosen or (UPSTREAM if UPSTREAM in homes else closest(self._path, homes))
        )

    @functools.cached_property
    def _computing(self) -> list[File]:
        """The files in its sight that compute names."""
        visible = self._includes.visible(self._path) & self._includes.paths
        paths = self._view.catalog(may_define).get(COMPUTED, ())
        return [self._other(path) for path in paths if path in visible]


def _names(statements: Iterable[Statement]) -> Iterator[str]:
    """Those that are not computed. Classes and values may share one."""
    for statement in statements:
        match statement:
            case Class(name) | Multiclass(name):
                yield f"class {name}"
            case Def(str(name), multiple=False) | Binding(name):
                yield name
            case Defset(name, inner):
                yield from (name, *_names(inner))
            case Let(_, inner):
                yield from _names(inner)
