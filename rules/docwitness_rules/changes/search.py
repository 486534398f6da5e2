"""The names that a change took out of the code, and the files whose docs may still have them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from docwitness_rules.changes.audience import Audience, is_private, is_source
from docwitness_rules.changes.declared import DECLARED_ROLES, ROLES, Declared, declaration_of
from docwitness_rules.changes.edits import WITHOUT_CODE, Code, Edit, words_in
from docwitness_rules.changes.removal import Removal
from docwitness_rules.changes.renames import Swaps, are_alike, are_unlike_in_kind, has_longer_form
from docwitness_rules.changes.survival import Generators, Survivors, code_of, is_module, module_of
from docwitness_rules.changes.within_file import VARIABLES, EditedFile
from docwitness_rules.changes.words import files_with, is_coined, is_distinct, parts_of
from docwitness_rules.code.adapters import CODE_LANGUAGES
from docwitness_rules.errors import UnreadableError
from docwitness_rules.languages import language_of
from docwitness_rules.lazy_regex import lazy_regex
from docwitness_rules.pathnames import bare_name_of, folder_of, name_of
from docwitness_rules.provenance import why_not_ours
from docwitness_rules.questions import View
from docwitness_rules.records import is_record
from docwitness_rules.snapshot import SUBMODULE, SYMLINK, Change

# Each with the path of a file that may mention it.
Found = Iterator[tuple[str, Removal]]
# Bounds what a common member of a common class costs.
MAX_FILES_OF_MEMBER = 200
# So many uses that all change alike show a rename, however unlike the names are.
MANY_SWAPS = 3
QUALIFIED = lazy_regex(r"(?<!\w)(\w++)(?:::|\.)(?=(\w++))")


class Search:
    """Holds one change against `view`, which is its result or a later state."""

    def __init__(
        self, view: View, change: Change, edits: Sequence[Edit], survivors: Survivors
    ) -> None:
        self._view, self._change, self._survivors = view, change, survivors
        self._all_edits = edits
        self._edits = [e for e in edits if e.before.document.language not in WITHOUT_CODE]
        self._swaps, self._generators = Swaps(), Generators(view, self._edits)
        self._files = {e: EditedFile(e, self._swaps) for e in self._edits if self._removes_code(e)}

    def _removes_code(self, edit: Edit) -> bool:
        """The project's own, that is."""
        before, after = edit.before.document, edit.after.document
        has_every_line = set(after.text.split("\n")).issuperset(before.text.split("\n"))
        if (before.path == after.path and has_every_line) or (
            not after.data and self._adds_submodule
        ):
            return False
        return not why_not_ours(before, self._view.config)

    @cached_property
    def _adds_submodule(self) -> bool:
        """Deleted files may then have moved there."""
        before, after = self._change.before.files, self._change.after.files
        added = (path for path in self._change.changed_paths() if path not in before)
        return any(after[path] == SUBMODULE for path in added)

    @cached_property
    def _writes_unread_source(self) -> bool:
        """One that is too large, or that a clone lacks. Any name may have moved there."""
        after = self._change.after
        for path in self._change.changed_paths() - {edit.path for edit in self._all_edits}:
            is_file = after.files.get(path, SYMLINK) not in (SYMLINK, SUBMODULE)
            if is_file and language_of(path) in CODE_LANGUAGES:
                try:
                    after.read(path)
                except UnreadableError:
                    return True
        return False

    def names(self) -> dict[str, list[Edit]]:
        """Those that left the code of a file, each with the edits that took it out."""
        left: dict[str, list[Edit]] = {}
        for edit in self._files:
            for name in (edit.lost_words() | {self._lost_module(edit)}) - {""}:
                left.setdefault(name, []).append(edit)
        return left

    def _lost_module(self, edit: Edit) -> str:
        path = edit.before.document.path
        return "" if path in self._change.after.files else module_of(path)

    def in_linted_change(self) -> Found:
        gone, is_complete = set[str](), self._view.snapshot.complete
        # A bare patch can leave a name behind only within a hunk, and few do.
        if not (is_complete or any(any(file.removals(gone)) for file in self._files.values())):
            return
        left = self.names()
        if left:
            self._survivors.note(self._words_of_result())
        lost = sorted(name for name in left if name not in self._survivors) if is_complete else []
        # Most small changes lose only locals, for which no other file need be looked at.
        for name in lost if any(self._may_be_mentioned(n, left[n]) for n in lost) else ():
            if any(files_with(self._view, name)) and not self._survivors.has(name):
                gone.add(name)
                yield from self.from_repository(name, left[name], files_with(self._view, name))
        for edit, file in self._files.items():
            for removal in file.removals(gone):
                if removal.role == "definition" and removal.name in self._arrivals:
                    continue
                # A bare patch shows a rename if it has the declaration, and no hunk keeps the name.
                is_shown = removal.role in DECLARED_ROLES and removal.name not in self._survivors
                if is_complete or is_shown:
                    yield edit.path, removal
        if is_complete:
            living = {name: left[name] for name in sorted(left.keys() - gone)}
            yield from self._from_users(living)
            yield from self._from_owners(living)

    @cached_property
    def _arrivals(self) -> set[str]:
        """The names that leave one file, and that another newly defines: often as a wrapper."""
        left = self.names().keys()
        return {
            name
            for edit in self._edits
            if (new := left & edit.after.words - edit.before.words)
            for symbol in edit.after.document.outline.symbols
            if (name := symbol.name) in new
            and symbol.kind in ("function", "class")
            and not symbol.scope
        }

    def _words_of_result(self) -> Iterator[str]:
        """Of the changed files, also those in no language that we read: a name may go to JSON."""
        for edit in self._edits:
            yield from edit.after.words
        after = self._change.after
        for path in self._change.changed_paths():
            # A patch is to another project's code.
            if path.endswith((".patch", ".diff")):
                continue
            if language_of(path) or after.files.get(path, SYMLINK) in (SYMLINK, SUBMODULE):
                continue
            try:
                content = after.read(path)
            except UnreadableError:
                continue
            if isinstance(content, bytes) and b"\0" not in content:
                yield from words_in(content.decode(errors="replace"))

    def _may_be_mentioned(self, name: str, edits: list[Edit]) -> bool:
        is_in_own_docs = any(name in edit.after.doc_words for edit in edits)
        return is_in_own_docs or bool(self._removal(name, edits)[1].in_pages)

    def _removal(self, name: str, edits: list[Edit]) -> tuple[Removal, Audience]:
        declared, edit = min(
            ((self._declared(name, edit), edit) for edit in edits),
            key=lambda pair: (ROLES.index(pair[0].role), is_private(pair[1].path)),
        )
        new = self._successor(name, declared, edit, edits)
        # A member that goes with its owner: who names that means another, or is told so.
        if declared.role != "key" and not new and edit.after.words.isdisjoint(declared.owners[-1:]):
            declared = declared._replace(owners=())
        removal = Removal.of(name, new, declared, edit)
        return removal, Audience(removal, declared, len(edits), self._view)

    def _declared(self, name: str, edit: Edit) -> Declared:
        declared = self._files[edit].roles.of(name)
        if declared.role != "definition" and name == self._lost_module(edit):
            return Declared("module", 0)
        return declared

    def _successor(
        self, name: str, declared: Declared, edit: Edit, edits: list[Edit]
    ) -> str | None:
        """The name that took its place, if the change shows that it is the same thing."""
        if name == self._lost_module(edit) and (moved := module_of(edit.path)) not in ("", name):
            # Git takes any two short files with one licence header for a rename.
            stays = folder_of(edit.path) == folder_of(edit.before.document.path)
            is_package = name_of(edit.path) == "__init__.py"
            return moved if stays or is_package or are_alike(name, moved) else None
        new = self._swaps.successor(name, edits, declaration_of(declared, edit))
        if not new or are_unlike_in_kind(name, new):
            return None
        if declared.role == "definition" and self._files[edit].has_other_heir(name, new):
            return None
        if declared.role in VARIABLES and self._swaps.is_merged(name, new, edit):
            return None
        if self._files[edit].is_another_thing(name, new, declared):
            return None
        if declared.role == "module":
            return new if is_module(self._view, new) else None
        # As when `ScatterInDimOp` is merged into `ScatterOp`.
        if declared.role == "definition" and set(parts_of(new)) < set(parts_of(name)):
            return None if self._files[edit].is_in_other_class(new, declared) else new
        if declared.role in DECLARED_ROLES:
            # Callers may have gone over to another thing, so the new name needs a declaration.
            gained = (e for e in self._edits if new in e.after.words and new not in e.before.words)
            files = (self._files.get(e) or EditedFile(e, self._swaps) for e in (*gained, edit))
            is_declared = any(file.newly_declares(new, declared) for file in files)
            return new if is_declared else None
        swaps = sum(len(self._swaps.of(name, edit)) for edit in edits)
        is_clear = (
            declared.role != "used"
            or are_alike(name, new)
            or (swaps >= MANY_SWAPS and is_coined(new))
        )
        return new if is_clear and self._swaps.is_plain(name, new, edits) else None

    def from_repository(self, name: str, edits: list[Edit], paths: Iterable[str]) -> Found:
        """For a name that no code has any more. `paths` have it in their docs."""
        removal, audience = self._removal(name, edits)
        new, users = removal.new, {edit.path: edit for edit in edits}
        # `DenseNet` is still the name of what `densenet.py` has.
        if not new and (is_module(self._view, name.lower()) or self._generators.may_make(name)):
            return
        if not new and self._writes_unread_source:
            return
        if removal.role not in DECLARED_ROLES and self._is_still_written(name, new):
            return
        is_variable = removal.role in (*VARIABLES, "field", "global")
        is_notion = is_variable and any(has_longer_form(e, name) for e in edits)
        paths = list(paths)
        sources = sum(map(is_source, paths))
        # A header and its source speak of the same things.
        stems = set(map(bare_name_of, users)) if new and removal.role == "field" else set()
        for path in paths:
            if (path in users or bare_name_of(path) in stems) and (found := audience.in_users()):
                if removal.role in VARIABLES and not new:
                    found = found._replace(spans=self._files[users[path]].scopes_left_by(name))
                elif removal.role == "used" and new and not is_distinct(name):
                    # It may still exist elsewhere, and only the code that gave it up is changed.
                    spans = self._files[users[path]].around_rename(name, new, Declared("used", 0))
                    found = found._replace(spans=spans)
            elif (
                found := audience.in_source(path, sources) if is_source(path) else audience.in_pages
            ):
                found = found._replace(is_far=path not in users)
            if found:
                yield path, found._replace(needs_markup=found.needs_markup or is_notion)

    def _is_still_written(self, name: str, new: str | None) -> bool:
        """Whether the change adds mentions of it, other than those that tell of the rename."""

        def mentions(code: Code) -> int:
            lines = (line for p in code.document.passages for line in p.text.split("\n"))
            named = (words_in(line) for line in lines if name in line)
            return sum(name in words and new not in words for words in named)

        return any(
            name in after.document.text
            and mentions(after) > mentions(before) > 0
            and not is_record(after.document)
            for before, after in self._all_edits
        )

    def _from_users(self, names: dict[str, list[Edit]]) -> Found:
        """A file that follows the rename of a definition meant that one, and not its namesakes."""
        for name, edits in names.items():
            users = [e for e in edits if name in e.before.doc_words and name in e.after.doc_words]
            if not users or len(edits) == 1 or not is_coined(name) or name in self._arrivals:
                continue
            removal = self._removal(name, edits)[0]
            # What gains a word, as a base class does, leaves the old name true enough.
            if removal.role == "definition" and removal.new and name not in removal.new:
                for edit in users:
                    if any(swap.new == removal.new for swap in self._swaps.of(name, edit)):
                        yield edit.path, removal._replace(left=edit.path)

    def _from_owners(self, names: dict[str, list[Edit]]) -> Found:
        """Members and functions whose names live on elsewhere, as `run` does after `Pool::run`."""
        by_path: dict[str, list[tuple[str, Edit, tuple[str, ...], Declared]]] = {}
        for name, edit in [(n, e) for n in names for e in names[n]]:
            is_public = edit.before.document.language in CODE_LANGUAGES and not is_private(
                edit.path
            )
            if is_public and (declared := self._files[edit].roles.in_outline(name)):
                if not declared.owners and name in self._arrivals:
                    continue
                owners = declared.owners or _packages(edit.before.document.path)
                paths = (path for owner in owners for path in files_with(self._view, name, owner))
                for path in set(islice(paths, MAX_FILES_OF_MEMBER)):
                    by_path.setdefault(path, []).append((name, edit, owners, declared))
        for path, members in sorted(by_path.items()):
            code = code_of(self._view, path)
            written = set(QUALIFIED.findall(code.document.text)) if code else set()
            for name, edit, owners, declared in members:
                if any((owner, name) in written for owner in owners):
                    new = self._successor(name, declared, edit, [edit])
                    removal = Removal.of(name, new, declared, edit)
                    language = edit.before.document.language
                    yield (
                        path,
                        removal._replace(left=edit.path, owners=owners, qualified_in=language),
                    )


def _packages(path: str) -> tuple[str, ...]:
    """What may stand before a name of a Python module: the module, or its package."""
    return (*path.split("/")[-2:-1], module_of(path)) if module_of(path) else ()
