"""The TableGen files of a repository, each evaluated when it is needed.

A name is looked for in all files, and the includes only choose between several definitions. Each
file reads the others through a `View` of its own, so an edit reaches only the files that use it.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import TYPE_CHECKING, Any

from docwitness_rules.errors import UnreadableError
from docwitness_rules.ops.tablegen.evaluator import Evaluator, Scope
from docwitness_rules.ops.tablegen.includes import (
    Includes,
    chosen,
    closest,
    includes_generated,
    is_tied,
)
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
from docwitness_rules.questions import Cutoff, View, index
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


@Cutoff
def computing(view: View, path: str) -> tuple[str, ...]:
    """The files that compute names, of this one and those that it includes.

    One that includes it may need it whole, so the result would depend on which is asked first.
    """
    includes = view.derived(Includes)
    included = includes.included(path) & includes.paths
    return tuple(filter(included.__contains__, view.catalog(may_define).get(COMPUTED, ())))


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
        self._absent = view.derived(_absent_records)
        self._has_begun = False
        self._other = functools.cache(lambda other: view.derived(File, other))
        self._home = functools.cache(self._find_home)

    @functools.cached_property
    def _declared(self) -> FileRecords:
        """With at least what needs no evaluation, and so no other file."""
        statements, complete, tokens = self._source
        evaluator = Evaluator(self, BASE_STEPS + STEPS_PER_TOKEN * tokens)
        declared = FileRecords(evaluator, self._find_multiclass)
        declared.complete = complete and not self._view.ask(includes_generated, (self._path,))
        self._run(filter(_is_plain, statements), declared)
        return declared

    @property
    def made(self) -> FileRecords:
        """Where the loops of two files need what the other's make, this may not be finished yet."""
        if not self._has_begun:
            self._has_begun = True
            try:
                self._run(filterfalse(_is_plain, self._source.statements), self._declared)
            except Exception:
                # Whoever asks next meets the fault too, and takes no half-made records for all.
                self._has_begun = False
                raise
            self._declared.records.sort(key=lambda record: record.origin.start)
        return self._declared

    def _run(self, statements: Iterable[Statement], made: FileRecords) -> None:
        try:
            made.run(statements, Context(Scope(self._path, {}), []), top=True)
        except EXHAUSTED:
            made.complete = False
            made.records.clear()

    def find_class(self, name: str, path: str) -> Any:
        return self._find_template(name, path, Class)

    def _find_multiclass(self, name: str, path: str) -> Any:
        return self._find_template(name, path, Multiclass)

    def _find_template(self, name: str, path: str, kind: type) -> Any:
        home = self._other(path)._home(f"class {name}")
        found = home and (home._declared.classes.get(name) or home.made.classes.get(name))
        return found if found and isinstance(found[0], kind) else None

    def find_value(self, name: str, path: str) -> Any:
        asker = self._other(path)
        home = asker._home(name)
        for file in [home] if home else asker._computing:
            if value := file._declared.values.get(name) or file.made.values.get(name):
                return value.get()
        if name not in self._absent:
            self._absent[name] = Record(name)
        return self._absent[name]

    def _find_home(self, name: str) -> File | None:
        """The file that has the name, for this one."""
        if name in self._names:
            return self
        view = self._view
        listed = (x for x in view.catalog(may_define).get(name, ()) if view.ask(is_tied, (x,)))
        homes = [x for x in (*listed, UPSTREAM) if name in self._other(x)._names]
        if len(homes) < 2:
            return self._other(homes[0]) if homes else None
        seen = view.ask(chosen, (self._path, tuple(homes)))
        return self._other(seen or (UPSTREAM if UPSTREAM in homes else closest(self._path, homes)))

    @functools.cached_property
    def _computing(self) -> list[File]:
        return list(map(self._other, self._view.ask(computing, (self._path,))))


def _is_plain(statement: Statement) -> bool:
    """Whether it defines its names without evaluating anything."""
    match statement:
        case Class() | Multiclass() | Binding() | Def(str() | None, multiple=False):
            return True
        case Let(_, inner) | Defset(_, inner):
            return all(map(_is_plain, inner))
    return False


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
