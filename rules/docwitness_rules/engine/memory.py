"""What earlier runs worked out about a repository, and how it is carried to another snapshot.

All of it belongs to one listing of files. A run compares that with its own, so it reads and
writes only what the difference reaches.
"""

import time
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from docwitness_rules.engine.answers import Answers
from docwitness_rules.engine.catalogs import Contents
from docwitness_rules.engine.ledger import Ledger
from docwitness_rules.engine.shelves import Cabinet, Shelf
from docwitness_rules.engine.tree import Tree
from docwitness_rules.engine.workspace import digest
from docwitness_rules.snapshot import differing_paths

# Doing this much work again is cheaper than writing after every small edit.
SECONDS_WORTH_WRITING = 0.05
# A catalog or a check that has fallen this many files behind starts afresh when it is next used.
MAX_BEHIND = 5000
# When more than this share of the files differs, asking all again beats finding what to ask.
MAX_SHARE_CHANGED, FEW_FILES = 0.2, 200
# Results are kept for this many configurations, as pull requests may each bring their own.
MAX_CONFIGURATIONS = 4
# Entries to a shard: few for those that are large, and many for those that are loaded whole.
ROWS, KEYS, ANSWERS, READERS, VALUES, LISTING = 48, 32, 64, 256, 512, 2048


class Memory:
    """`first` is the tree that it is moved to first. Unless it `remembers`, it starts empty."""

    def __init__(self, first: Tree, *, remembers: bool) -> None:
        workspace, snapshot = first.workspace, first.snapshot
        key = f"memory {workspace.stamp} {workspace.repository}"
        self._cabinet = cabinet = Cabinet(workspace, key, empty=not remembers)
        self._listing: Shelf[str, str] = cabinet.shelf("listing")
        self._stored_files = self._listing.whole()
        self._tree: Tree | None = None
        self._changed = differing_paths(self._stored_files, snapshot.files)
        first.stored_catalogs = {
            name: Contents(cabinet.shelf(name), cabinet.shelf(f"{name} keys"), *rest)
            for name, rest in cabinet.notes.get("catalogs", {}).items()
        }
        config = first.config._replace(select=(), ignore=())
        circumstances = digest((config, snapshot.complete, sorted(snapshot.missing)))
        earlier = cabinet.notes.get("circumstances", [])
        self._circumstances = list(dict.fromkeys([circumstances, *earlier]))[:MAX_CONFIGURATIONS]
        is_near = len(self._changed) <= FEW_FILES + MAX_SHARE_CHANGED * len(snapshot.files)
        self._ledger = self._open_ledger(first, is_near and earlier[:1] == [circumstances])
        self._start = time.perf_counter()

    def _open_ledger(self, tree: Tree, with_answers: bool) -> Ledger:
        """Rows check themselves, so without the answers all are merely looked at again."""
        cabinet, backlogs = self._cabinet, {}
        answers = Answers(Shelf(tree.workspace), Shelf(tree.workspace), {}, None)
        if with_answers:
            backlogs, read, history = cabinet.notes["ledger"]
            catalogs = {name: tree.stored_catalogs[name] for name in read}
            answers = Answers(cabinet.shelf("answers"), cabinet.shelf("readers"), catalogs, history)
        rows, said, askers = map(cabinet.shelf, _ledger_shelves(self._circumstances[0]))
        return Ledger(rows, said, askers, dict(backlogs), answers)

    def move_to(self, tree: Tree, *, thoroughly: bool) -> Ledger:
        """The ledger, ready to be refreshed. Go `thoroughly` if that will be for all files."""
        if last := self._tree:
            before, changed = last.snapshot.files, tree.snapshot.differences(last.snapshot)
            last.recalled = {}
        else:
            before, changed = self._stored_files, self._changed
            tree.stored_catalogs = _after(tree.stored_catalogs, changed)
            if tree.head:
                between = tree.snapshot.differences(tree.head.snapshot)
                tree.head.stored_catalogs = _after(tree.stored_catalogs, between)
        self._tree, self._changed = tree, self._changed | changed
        answers = self._ledger.answers
        withdrawn = answers.withdraw(tree, changed, before)
        tree.recalled = answers.stored
        self._ledger.doubt(tree, set(changed), withdrawn, asks_again=thoroughly)
        return self._ledger

    def save(self, tree: Tree) -> None:
        was_quick = time.perf_counter() - self._start < SECONDS_WORTH_WRITING
        if not tree.workspace.repository or (was_quick and self._listing.shards):
            return
        for path in self._changed:
            if (blob := tree.snapshot.files.get(path)) != self._stored_files.get(path):
                self._listing.set(path, blob)
        ledger, answers, cabinet = self._ledger, self._ledger.answers, self._cabinet
        shelves: dict[str, tuple[Shelf[Any, Any], int]] = {
            "listing": (self._listing, LISTING),
            "answers": (answers.stored, ANSWERS),
            "readers": (answers.readers, READERS),
        }
        ours: list[Shelf[Any, Any]] = [ledger.rows, ledger.said, ledger.askers]
        names = [name for each in self._circumstances for name in _ledger_shelves(each)]
        for name, shelf in zip_longest(names, ours):
            shelves[name] = cabinet.shelf(name) if shelf is None else shelf, ROWS
        catalogs = {}
        for name in {*tree.stored_catalogs, *tree.catalogs, *(tree.base or tree).catalogs}:
            contents = tree.nearest_contents(name)
            if contents and (len(contents.behind) <= MAX_BEHIND or name in answers.catalogs):
                shelves |= {name: (contents.values, VALUES), f"{name} keys": (contents.keys, KEYS)}
                catalogs[name] = contents[2:]
        backlogs = {name: due for name, due in ledger.backlogs.items() if len(due) <= MAX_BEHIND}
        cabinet.save(
            shelves,
            {
                "catalogs": catalogs,
                "circumstances": self._circumstances,
                "ledger": (backlogs, sorted(answers.catalogs), answers.history),
            },
        )


def _ledger_shelves(circumstances: str) -> list[str]:
    return [f"{name} {circumstances}" for name in ("rows", "said", "askers")]


def _after(catalogs: Mapping[str, Contents], changed: frozenset[str]) -> dict[str, Contents]:
    return {name: contents.after(changed) for name, contents in catalogs.items()}
