"""Names that leave one file or one function, while other code keeps them.

Only a rename shows that the docs there are behind: without one, they may mean the other thing.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from docwitness_rules.changes.audience import TEST
from docwitness_rules.changes.declared import DECLARED_ROLES, Declared, Roles, declaration_of
from docwitness_rules.changes.edits import Code, Edit, words_in
from docwitness_rules.changes.removal import Removal, merged, overlaps
from docwitness_rules.changes.renames import Swaps, are_alike, has_longer_form, most_common
from docwitness_rules.changes.words import is_coined, parts_of, share_a_word
from docwitness_rules.code.symbols import Span, Symbol
from docwitness_rules.similarity import similarity

# Where no outline shows its scope, a comment up to this many lines above a variable is about it.
NEARBY_LINES = 12
# As `rows` is to `row`, or `rowCount` to `row_count`.
RESPELLED = 0.8
# A body with no more words than this shows too little.
SHORT_BODY_WORDS = 3
VARIABLES = "parameter", "local"


class EditedFile:
    def __init__(self, edit: Edit, swaps: Swaps) -> None:
        self._edit, self._swaps = edit, swaps
        self.roles, self._roles_after = Roles(edit.before), Roles(edit.after)

    def removals(self, gone: set[str]) -> Iterator[Removal]:
        """`gone` has the names that left the whole repository."""
        # A test's comments speak of what it tests, which still has the name.
        if TEST.search(self._edit.path):
            return
        before, after = self._edit
        # What the author writes anew is meant as it stands, so the docs must have had it before.
        removed = words_in("\n".join(set(before.lines).difference(after.lines))) - gone
        for name in sorted(removed & before.doc_words & after.doc_words):
            is_plain_word = name in after.words and not is_coined(name)
            if name not in before.words or is_plain_word or not self._swaps.of(name, self._edit):
                continue
            declared = self.roles.of(name)
            is_scoped = declared.role in VARIABLES and name in self._scopes
            if is_scoped:
                yield from self._from_functions(name, declared)
            # A parameter is also told of in its class's doc, and in those of its callers.
            if name not in after.words and (declared.role == "parameter" or not is_scoped):
                yield from self._from_file(name, declared)

    def newly_declares(self, new: str, old: Declared) -> bool:
        """As the same sort of thing as `old`. Another function may have had such a parameter."""
        is_known = old.role == "definition" and self.roles.declares(new, old.role)
        is_declared = self._roles_after.declares(new, old.role)
        return is_declared and not is_known and not self.is_in_other_class(new, old)

    def has_other_heir(self, name: str, new: str) -> bool:
        """Whether another new name keeps all its words, and has as good a claim as `new`.

        A neighbour may merely line up with the old name, and `getValue` may be split into
        `getIntValue` and `getFloatValue`.
        """
        before, after = self._edit
        words, taken = set(parts_of(name)), set(parts_of(new))
        body = _words_of_bodies(before, name)
        if words <= taken and len(body) > SHORT_BODY_WORDS and body == _words_of_bodies(after, new):
            return False
        rivals = (
            set(parts_of(other))
            for other in after.words - before.words - {new}
            if words <= set(parts_of(other)) and self._roles_after.in_outline(other)
        )
        return any(
            not words <= taken or (len(rival) == len(taken) and rival != taken) for rival in rivals
        )

    def is_another_thing(self, name: str, new: str, declared: Declared) -> bool:
        """Whether `new` only took its place: in a list that was redone, or with another body."""
        before, after = self._edit
        if declared.role == "parameter" and self._is_anothers_parameter(name, new):
            return True
        if declared.role in ("field", "parameter"):
            row = before.document.line_of(declared.start) - before.document.first_line
            is_respelled = similarity(*("".join(parts_of(n)) for n in (name, new))) >= RESPELLED
            return not is_respelled and self._swaps.is_reshaped(name, new, self._edit, row)
        if declared.role != "definition" or share_a_word(name, new):
            return False
        was, now = _words_of_bodies(before, name), _words_of_bodies(after, new)
        return min(len(was), len(now)) > SHORT_BODY_WORDS and 2 * len(was & now) < len(was | now)

    def _is_anothers_parameter(self, name: str, new: str) -> bool:
        """A function that is added beside the old one may line up with it."""
        before, after = self._edit
        heads = [
            words_in(after.text[slice(*now.head)])
            for old, now in self._scopes.get(name, ())
            if name in words_in(before.text[slice(*old.head)])
        ]
        return bool(heads) and not any(new in head for head in heads)

    def is_in_other_class(self, new: str, old: Declared) -> bool:
        """For `createPool`, it does not do to write the `create` of `Pool::create`."""
        names = self._edit.after.document.outline.by_name
        owners = {symbol.scope[-1] if symbol.scope else "" for symbol in names.get(new, ())}
        classes = {o for o in owners if any(s.kind == "class" for s in names.get(o, ()))}
        if old.role not in ("definition", "field") or not owners or owners != classes:
            return False
        # Its own class may have been renamed with it.
        was_renamed = old.owners and old.owners[-1][0].isupper() and old.owners[-1] not in names
        return owners.isdisjoint(old.owners) and not was_renamed

    def scopes_left_by(self, name: str) -> tuple[Span, ...]:
        """The functions that had the name and no longer do, with their docs."""
        return merged(self._with_doc(function) for _, function in self._scopes.get(name, ()))

    def around_rename(self, name: str, new: str, declared: Declared) -> tuple[Span, ...]:
        """The lines, functions and classes where `new` took its place, with their docs."""
        after, spans = self._edit.after.document, list[Span]()
        for swap in self._swaps.of(name, self._edit):
            line = after.first_line + swap.row_after
            end = after.offset_of(line + 1)
            spans.append((after.offset_of(line - NEARBY_LINES), after.offset_of(line + 2)))
            at = bisect_left(self._functions_now, end, key=lambda function: function.head[0])
            if at and _extent(self._functions_now[at - 1])[1] >= after.offset_of(line):
                spans.append(self._with_doc(self._functions_now[at - 1]))
        for owner in (*declared.owners, new) if declared.role in DECLARED_ROLES else ():
            spans += map(self._with_doc, after.outline.by_name.get(owner, ()))
        # Each function may have given its parameter another name.
        others = merged(
            self._with_doc(function)
            for _, function in (self._scopes.get(name, ()) if declared.role == "parameter" else ())
            if new not in words_in(after.text[slice(*_extent(function))])
        )
        return merged(span for span in spans if not overlaps(span, others))

    @cached_property
    def _functions_now(self) -> list[Symbol]:
        return list(_outermost_functions(self._edit.after))

    def _from_file(self, name: str, declared: Declared) -> Iterator[Removal]:
        # What the file only used is still there to be spoken of.
        if declared.role not in (*DECLARED_ROLES, "global", "local"):
            return
        new = self._swaps.successor(name, [self._edit], declaration_of(declared, self._edit))
        if not new or not self._is_renamed(name, new, declared):
            return
        # What goes private leaves its name to a wrapper.
        if new == f"_{name}" and declared.role == "definition":
            return
        yield self._removal(name, new, declared, self.around_rename(name, new, declared))

    def _from_functions(self, name: str, declared: Declared) -> Iterator[Removal]:
        """A parameter or a local, which the next function of the file may have too."""
        before = self._edit.before.document
        for old, function in self._scopes[name]:
            start, end = _extent(old)
            rows = range(before.line_of(start) - 1, before.line_of(end))
            swaps = [swap for swap in self._swaps.of(name, self._edit) if swap.row_before in rows]
            new = most_common(swap.new for swap in swaps)
            now = words_in(self._edit.after.text[slice(*_extent(function))])
            if not new or new not in now - words_in(self._edit.before.text[start:end]):
                continue
            if self._is_renamed(name, new, declared):
                here = declared._replace(start=before.offset_of(swaps[0].row_before + 1))
                yield self._removal(name, new, here, (self._with_doc(function),))

    def _is_renamed(self, name: str, new: str, declared: Declared) -> bool:
        if declared.role in VARIABLES and self._swaps.is_merged(name, new, self._edit):
            return False
        if declared.role in DECLARED_ROLES:
            return self.newly_declares(new, declared)
        # A local's name is often that of a notion, which outlives the variable.
        swaps = sum(swap.new == new for swap in self._swaps.of(name, self._edit))
        return swaps > 1 or are_alike(name, new)

    def _removal(
        self, name: str, new: str, declared: Declared, spans: tuple[Span, ...] | None
    ) -> Removal:
        removal = Removal.of(name, new, declared, self._edit)
        # The name lives on elsewhere, so prose may mean that, unless the new one is much the same.
        is_unlike = not share_a_word(name, new)
        is_kept = name in new or has_longer_form(self._edit, name)
        is_notion = is_unlike or is_kept or declared.role == "field"
        return removal._replace(left=self._edit.path, spans=spans, needs_markup=is_notion)

    def _with_doc(self, symbol: Symbol) -> Span:
        """Also with a plain comment right above it."""
        document, (start, end) = self._edit.after.document, _extent(symbol)
        at = bisect_left(document.passages, start, key=lambda passage: passage.start)
        if at and document.line_of(document.passages[at - 1].end) >= document.line_of(start) - 1:
            start = document.passages[at - 1].start
        return start if symbol.doc is None else min(start, symbol.doc), end

    @cached_property
    def _scopes(self) -> dict[str, list[tuple[Symbol, Symbol]]]:
        """For each word, the functions that lost it, before and after."""
        before, after = self._edit
        scopes: dict[str, list[tuple[Symbol, Symbol]]] = {}
        now = {} if after.document.fragment else _functions(after)
        for key, overloads in _functions(before).items():
            if len(overloads) != len(now.get(key, ())):
                continue
            for old, new in zip(overloads, now[key], strict=True):
                was, left = before.text[slice(*_extent(old))], after.text[slice(*_extent(new))]
                for word in words_in(was) - words_in(left) if was != left else ():
                    scopes.setdefault(word, []).append((old, new))
        return scopes


def _words_of_bodies(code: Code, name: str) -> set[str]:
    symbols = code.document.outline.by_name.get(name, ())
    bodies = (symbol.body for symbol in symbols if symbol.body and symbol.kind == "function")
    return words_in(" ".join(code.text[start:end] for start, end in bodies))


def _functions(code: Code) -> dict[tuple[str, ...], list[Symbol]]:
    """By their full names."""
    found: dict[tuple[str, ...], list[Symbol]] = {}
    for symbol in _outermost_functions(code):
        found.setdefault(symbol.inner_scope, []).append(symbol)
    return found


def _outermost_functions(code: Code) -> Iterator[Symbol]:
    end = 0
    for symbol in code.document.outline.symbols:
        if symbol.kind == "function" and symbol.head[0] >= end:
            end = _extent(symbol)[1]
            yield symbol


def _extent(symbol: Symbol) -> Span:
    return symbol.head[0], (symbol.body or symbol.head)[1]
