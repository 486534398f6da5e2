"""Names that leave one file or one function, while other code keeps them.

Only a rename shows that the docs there are behind: without one, they may mean the other thing.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from docwitness_rules.changes.audience import TEST
from docwitness_rules.changes.declared import DECLARED_ROLES, Declared, Roles, declaration_of
from docwitness_rules.changes.edits import Edit, words_in
from docwitness_rules.changes.removal import Removal, merged
from docwitness_rules.changes.renames import Swap, Swaps, are_alike, most_common
from docwitness_rules.changes.words import is_coined
from docwitness_rules.code.symbols import Span, Symbol
from docwitness_rules.document import Document

# A comment up to this many lines above a line is about it.
NEARBY_LINES = 12
SCOPES = {"field": "class", "local": "function"}
VARIABLES = "parameter", "global", "local"


class EditedFile:
    def __init__(self, edit: Edit, swaps: Swaps) -> None:
        self._edit, self._swaps = edit, swaps
        self.roles = Roles(edit.before)

    def removals(self, gone: set[str]) -> Iterator[Removal]:
        """`gone` has the names that left the whole repository."""
        # A test's comments speak of what it tests, which still has the name.
        if TEST.search(self._edit.path):
            return
        before, after = self._edit
        # What the author writes anew is meant as it stands, so the docs must have had it before.
        named = (before.doc_words & after.doc_words & before.words) - gone
        for name in sorted(named - after.words):
            yield from self._from_file(name)
        if not after.document.fragment:
            removed = words_in("\n".join(set(before.lines).difference(after.lines)))
            for name in sorted(filter(is_coined, named & after.words & removed)):
                yield from self._from_functions(name)

    def _from_file(self, name: str) -> Iterator[Removal]:
        if not self._swaps.of(name, self._edit):
            return
        declared = self.roles.of(name)
        new = self._swaps.successor(name, [self._edit], declaration_of(declared, self._edit))
        # What the file only used is still there to be spoken of.
        if not new or declared.role in ("used", "text"):
            return
        # What goes private leaves its name to a wrapper.
        if new == f"_{name}" and declared.role == "definition":
            return
        swaps = [swap for swap in self._swaps.of(name, self._edit) if swap.new == new]
        # A local's name is often that of a notion, which outlives the variable, or is split in two.
        is_unlike = len(swaps) == 1 and not are_alike(name, new)
        if declared.role in ("global", "local") and (is_unlike or new.startswith(f"{name}_")):
            return
        spans = None
        if declared.role not in ("definition", "parameter"):
            scope = SCOPES.get(declared.role)
            spans = merged([*map(self._around, swaps), *self._enclosing(scope, swaps)])
        if declared.role not in DECLARED_ROLES:
            declared = declared._replace(start=self._start_of(swaps[0]))
        removal = Removal.of(name, new, declared, self._edit)
        yield removal._replace(left=self._edit.path, spans=spans)

    def _from_functions(self, name: str) -> Iterator[Removal]:
        """A parameter or a local, which the next function of the file may have too."""
        by_function: dict[Symbol, list[Swap]] = {}
        document = self._edit.after.document
        for swap in self._swaps.of(name, self._edit):
            start, end = (document.offset_of(swap.row_after + row) for row in (1, 2))
            if function := self._functions.around(start, end):
                by_function.setdefault(function, []).append(swap)
        if not by_function or (role := self.roles.of(name).role) not in VARIABLES:
            return
        for function, swaps in by_function.items():
            start, end = _extent(function)
            new = most_common(swap.new for swap in swaps)
            if new and name not in words_in(self._edit.after.text[start:end]):
                declared = Declared(role, self._start_of(swaps[0]))
                removal = Removal.of(name, new, declared, self._edit)
                yield removal._replace(left=self._edit.path, spans=(_with_doc(function),))

    def _enclosing(self, kind: str | None, swaps: list[Swap]) -> Iterator[Span]:
        """The symbols of this kind in which the swaps lie, with their docs."""
        document = self._edit.after.document
        starts = sorted(document.offset_of(document.first_line + s.row_after + 1) for s in swaps)
        for symbol in document.outline.symbols if kind else ():
            first, last = span = _with_doc(symbol)
            if symbol.kind == kind and bisect_left(starts, first) < bisect_left(starts, last + 2):
                yield span

    @cached_property
    def _functions(self) -> _Functions:
        return _Functions(self._edit.after.document)

    def _start_of(self, swap: Swap) -> int:
        document = self._edit.before.document
        return document.offset_of(document.first_line + swap.row_before)

    def _around(self, swap: Swap) -> Span:
        document = self._edit.after.document
        line = document.first_line + swap.row_after
        return document.offset_of(line - NEARBY_LINES), document.offset_of(line + 2)


class _Functions:
    """Those of a file that lie in no other."""

    def __init__(self, document: Document) -> None:
        self._outer: list[Symbol] = []
        for symbol in document.outline.symbols:
            is_nested = self._outer and symbol.head[0] < _extent(self._outer[-1])[1]
            if symbol.kind == "function" and not is_nested:
                self._outer.append(symbol)

    def around(self, start: int, end: int) -> Symbol | None:
        at = bisect_left(self._outer, end, key=lambda function: function.head[0])
        return self._outer[at - 1] if at and start < _extent(self._outer[at - 1])[1] else None


def _with_doc(symbol: Symbol) -> Span:
    start, end = _extent(symbol)
    return start if symbol.doc is None else min(start, symbol.doc), end


def _extent(symbol: Symbol) -> Span:
    return symbol.head[0], (symbol.body or symbol.head)[1]
