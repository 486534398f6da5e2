"""What earlier runs worked out about a repository, and how it is carried to another snapshot.

All of it belongs to one listing of files. A run compares that with its own, so it reads and
writes only what the difference reaches.
"""

import time
from collections.abc import Mapping
from typing import Any

from docwitness_rules.engine.answers import Answers
from docwitness_rules.engine.catalogs import CatalogState
from docwitness_rules.engine.ledger import Ledger
from docwitness_rules.engine.shards import ShardedMap, ShardStore
from docwitness_rules.engine.tree import Tree
from docwitness_rules.engine.workspace import digest
from docwitness_rules.snapshot import Snapshot, differing_paths

# Doing this much work again is cheaper than writing after every small edit.
SECONDS_WORTH_WRITING = 0.05
# A catalog or a check with this many files to catch up on starts afresh when it is next used.
MAX_STALE_FILES = 5000
# When more than this share of the files differs, asking all again beats finding what to ask.
MAX_SHARE_CHANGED, FEW_FILES = 0.2, 200
# Results are kept for this many configurations, as pull requests may each bring their own.
MAX_CONFIGURATIONS = 4
# The record of what questions read only grows. It starts afresh after this many runs added to it.
MAX_ADDITIONS = 500
# Entries to a shard: few for those that are large, and many for those that are loaded whole.
ROWS, KEYS, ANSWERS, DEPENDENTS, VALUES, LISTING = 32, 32, 32, 256, 512, 512
# The ledger has these for each configuration.
LEDGER_MAPS = "rows", "outcomes", "totals", "askers", "former"


class Memory:
    """`first` is the tree that it is moved to first. Unless it `remembers`, it starts empty."""

    def __init__(self, first: Tree, *, remembers: bool) -> None:
        workspace, snapshot = first.workspace, first.snapshot
        key = f"memory {workspace.stamp} {workspace.repository}"
        # In a partial clone only one side may be complete, and no result says which it is from.
        is_uniform = not first.head or first.head.snapshot.complete == snapshot.complete
        self._may_save = is_uniform and bool(workspace.repository)
        self._store = store = ShardStore(workspace, key, empty=not (remembers and is_uniform))
        self._listing: ShardedMap[str, str] = store.open("listing")
        self._tree: Tree | None = None
        self._changed = self._differences(snapshot)
        first.stored_catalogs = {
            name: CatalogState(store.open(name), store.open(f"{name} keys"), *rest)
            for name, rest in store.metadata.get("catalogs", {}).items()
        }
        config = first.config._replace(select=(), ignore=())
        configuration = digest((config, snapshot.complete, sorted(snapshot.missing)))
        earlier = store.metadata.get("configurations", [])
        self._configurations = list(dict.fromkeys([configuration, *earlier]))[:MAX_CONFIGURATIONS]
        is_near = len(self._changed) <= FEW_FILES + MAX_SHARE_CHANGED * len(snapshot.files)
        additions: int = store.metadata.get("additions", 0)
        with_answers = is_near and earlier[:1] == [configuration] and additions < MAX_ADDITIONS
        self._additions = additions if with_answers else 0
        self._ledger = self._open_ledger(first, with_answers)
        self._start = time.perf_counter()

    def _differences(self, snapshot: Snapshot) -> frozenset[str]:
        commit = self._store.metadata.get("commit")
        changed = snapshot.differences_from(commit) if commit else None
        return (
            differing_paths(self._listing.whole(), snapshot.files) if changed is None else changed
        )

    def _open_ledger(self, tree: Tree, with_answers: bool) -> Ledger:
        """Rows check themselves, so without the answers all are merely looked at again."""
        store, backlogs = self._store, {}
        stored, dependents, former = (
            store.open(name) if with_answers else ShardedMap(tree.workspace)
            for name in ("answers", "dependents", "former paths")
        )
        answers = Answers(stored, dependents, former, {}, None, False)
        if with_answers:
            backlogs, read, *rest = store.metadata["ledger"]
            catalogs = {name: tree.stored_catalogs[name] for name in read}
            answers = Answers(stored, dependents, former, catalogs, *rest)
        maps = {name: store.open(f"{name} {self._configurations[0]}") for name in LEDGER_MAPS}
        return Ledger(**maps, backlogs=dict(backlogs), answers=answers)

    def move_to(self, tree: Tree, *, all_files: bool) -> Ledger:
        """The ledger, ready to be refreshed. `all_files` says if that will be for all."""
        before: Mapping[str, str]
        if last := self._tree:
            before, changed = last.snapshot.files, tree.snapshot.differences(last.snapshot)
            last.recall = self._ledger.answers.recall_as_now()
        else:
            before, changed = self._listing, self._changed
            tree.stored_catalogs = _after(tree.stored_catalogs, changed)
            if tree.head:
                between = tree.snapshot.differences(tree.head.snapshot)
                tree.head.stored_catalogs = _after(tree.stored_catalogs, between)
        self._tree, self._changed = tree, self._changed | changed
        answers = self._ledger.answers
        withdrawn = answers.withdraw(tree, changed, before)
        if answers.may_hide_failures:
            answers.stored, self._ledger.backlogs = ShardedMap(tree.workspace), {}
        tree.recall = answers.recall
        self._ledger.invalidate(tree, set(changed), withdrawn, asks_again=all_files)
        return self._ledger

    def save(self, tree: Tree) -> None:
        was_quick = time.perf_counter() - self._start < SECONDS_WORTH_WRITING
        if not self._may_save or (was_quick and self._listing.shards):
            return
        for path in self._changed:
            if (blob := tree.snapshot.files.get(path)) != self._listing.get(path):
                self._listing.set(path, blob)
        ledger, answers, store = self._ledger, self._ledger.answers, self._store
        maps: dict[str, tuple[ShardedMap[Any, Any], int]] = {
            "listing": (self._listing, LISTING),
            "answers": (answers.stored, ANSWERS),
            "dependents": (answers.dependents, DEPENDENTS),
            "former paths": (answers.former, LISTING),
        }
        current, *others = self._configurations
        for name in LEDGER_MAPS:
            maps[f"{name} {current}"] = getattr(ledger, name), ROWS
            maps |= {f"{name} {other}": (store.open(f"{name} {other}"), ROWS) for other in others}
        catalogs = {}
        for name in {*tree.stored_catalogs, *tree.catalogs, *(tree.base or tree).catalogs}:
            state = tree.nearest_state(name)
            if state and (len(state.stale) <= MAX_STALE_FILES or name in answers.catalogs):
                maps |= {name: (state.values, VALUES), f"{name} keys": (state.keys, KEYS)}
                # The rest of the state is small, and goes into the metadata.
                catalogs[name] = state[2:]
        backlogs = {
            name: due for name, due in ledger.backlogs.items() if len(due) <= MAX_STALE_FILES
        }
        store.save(
            maps,
            {
                "additions": self._additions + bool(answers.dependents.changes),
                "catalogs": catalogs,
                "commit": tree.snapshot.commit,
                "configurations": self._configurations,
                "ledger": (backlogs, sorted(answers.catalogs), answers.history, answers.saw_change),
            },
        )


def _after(
    catalogs: Mapping[str, CatalogState], changed: frozenset[str]
) -> dict[str, CatalogState]:
    return {name: state.after(changed) for name, state in catalogs.items()}
