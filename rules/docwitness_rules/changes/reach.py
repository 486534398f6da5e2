"""Which files a change, or the history of a repository, may have left with an old name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from docwitness_rules.changes.audience import is_source
from docwitness_rules.changes.declared import DECLARED_ROLES
from docwitness_rules.changes.edits import WITHOUT_CODE, Edit, edits_of, linted_edits, words_in
from docwitness_rules.changes.removal import Removal, cause_of
from docwitness_rules.changes.search import Found, Search
from docwitness_rules.changes.survival import Survivors, code_of, is_module
from docwitness_rules.changes.words import NAME, may_be_a_term, names_of, with_generated, words_of
from docwitness_rules.document import Document
from docwitness_rules.errors import UnreadableError
from docwitness_rules.questions import Question, View
from docwitness_rules.rule import Reach
from docwitness_rules.similarity import similarity

# Low, as the other names of the line may have changed too.
LIKE_ITS_OLD_LINE = 0.65
MAX_EARLIER_LINES = 500
# Years later, what a variable or another project's thing was called says little.
LASTING_ROLES = *DECLARED_ROLES, "setting", "key", "string"


def reach(view: View) -> Reach:
    # Only the history of a branch asks what is settled, and it never has a bare patch.
    settled = frozenset(_returned(view.derived(linted_edits)) if view.snapshot.complete else ())
    return Reach(frozenset(view.derived(_removals)), settled)


@Question
def removals_for(view: View, path: str) -> list[Removal]:
    return view.derived(_removals).get(path, [])


@Question
def written_anew(view: View, path: str) -> frozenset[int]:
    """The lines of the file in which the change's author wrote a removed name, and so meant to.

    A line that was moved, or edited in part, is not among them. One of code that was commented
    out is.
    """
    names = {removal.name for removal in removals_for.answer(view, path)}
    anew: set[int] = set()
    for edit in view.derived(_edits_by_path).get(path, ()):
        before, after = (_lines_naming(side.document, names) for side in edit)
        earlier, code = view.derived(_earlier_lines), set(edit.before.lines)
        for name, lines in after.items():
            kept = {line for _, line in before.get(name, ())}
            known = earlier.get(name, [])[:MAX_EARLIER_LINES]
            for number, line in (pair for pair in lines if pair[1] not in kept):
                if line in code or all(similarity(line, old) < LIKE_ITS_OLD_LINE for old in known):
                    anew.add(number)
    return frozenset(anew)


def _edits_by_path(view: View) -> dict[str, list[Edit]]:
    by_path: dict[str, list[Edit]] = {}
    for edit in view.derived(linted_edits):
        by_path.setdefault(edit.path, []).append(edit)
    return by_path


def _earlier_lines(view: View) -> dict[str, list[str]]:
    names = {removal.name for removals in view.derived(_removals).values() for removal in removals}
    earlier: dict[str, list[str]] = {}
    for edit in view.derived(linted_edits):
        for name, lines in _lines_naming(edit.before.document, names).items():
            earlier.setdefault(name, []).extend(line for _, line in lines)
    return earlier


def _lines_naming(document: Document, names: set[str]) -> dict[str, list[tuple[int, str]]]:
    """Those of its docs, with their numbers."""
    found: dict[str, list[tuple[int, str]]] = {}
    for passage in document.passages if names & words_of(document.data) else ():
        for number, line in enumerate(passage.text.split("\n"), document.line_of(passage.start)):
            for name in names.intersection(NAME.findall(line)):
                found.setdefault(name, []).append((number, line.strip()))
    return found


def _removals(view: View) -> dict[str, list[Removal]]:
    found = _in_history(view)
    if view.change:
        edits = view.derived(linted_edits)
        found = Search(view, view.change, edits, Survivors(view)).in_linted_change()
    removals: dict[str, list[Removal]] = {}
    for path, removal in found:
        removals.setdefault(path, []).append(removal)
    return removals


def _returned(edits: list[Edit]) -> Iterator[str]:
    """The causes that a change ends, as it puts their names into the code."""
    for edit in edits:
        for name in words_in("\n".join(edit.added_lines())):
            yield from (name, cause_of(name, edit.path))


def _in_history(view: View) -> Found:
    """Each name that only docs have today, as of the last commit that took it out of a file."""
    if not view.snapshot.complete:
        return
    survivors, mentioned = Survivors(view), dict[str, set[str]]()
    for path in sorted(view.files_in(None)):
        if code := code_of(view, path):
            survivors.note(code.words)
            mentioned[path] = words_of(code.document.data) - code.words
        elif is_source(path):
            with suppress(UnreadableError):
                survivors.note(name for part in view.documents(path) for name in names_of(part))
    files: dict[str, set[str]] = {}
    for path, names in mentioned.items():
        for name in (n for n in names if n not in survivors and not is_module(view, n)):
            files.setdefault(name, set()).add(path)
    # By the path that a file had at the commit in hand: its path today.
    today = {path: path for path in mentioned}
    for change in view.past or ():
        edits = edits_of(change)
        if any(files.keys() & _words_of_removed_lines(edit) for edit in edits):
            search = Search(view, change, edits, survivors)
            left = search.names()
            for name in sorted(left.keys() & files.keys()):
                own = {today.get(edit.path): edit for edit in left[name]}
                # What the removing commit itself wrote is meant.
                paths = [
                    p for p in files.pop(name) if p not in own or name in own[p].before.doc_words
                ]
                for path, removal in search.from_repository(name, left[name], sorted(paths)):
                    if removal.role in LASTING_ROLES:
                        yield path, removal if path in own else _years_later(removal)
        for before, after in ((e.before.document, e.after.document) for e in edits):
            if path := today.pop(after.path, ""):
                today[before.path] = path
                # A mention that was written after a removal means something else.
                for name in (files.keys() & mentioned[path]) - words_of(before.data):
                    files[name].discard(path)


def _years_later(removal: Removal) -> Removal:
    """By then, a short name such as `CodeGen` has become a word in other files."""
    return removal._replace(needs_markup=True) if may_be_a_term(removal.name) else removal


def _words_of_removed_lines(edit: Edit) -> set[str]:
    """Without reading the language, so also those of comments."""
    before, after = (side.document for side in edit)
    if before.language in WITHOUT_CODE:
        return set()
    lines = set(before.text.split("\n")).difference(after.text.split("\n"))
    return with_generated(words_in("\n".join([*lines, before.path])), before.language)
