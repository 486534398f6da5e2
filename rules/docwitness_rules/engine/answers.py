"""Answers of earlier runs, each kept until something that it read changes."""

from collections.abc import Container, Iterable, Mapping
from typing import Any, cast

from docwitness_rules.engine.catalogs import CatalogState
from docwitness_rules.engine.reads import HISTORY, ITEMS, KEYS, VOLATILE, Node, changed_by
from docwitness_rules.engine.shards import ShardedMap
from docwitness_rules.engine.tree import Tree
from docwitness_rules.engine.workspace import digest
from docwitness_rules.questions import Catalog, question_named


class Answers:
    def __init__(
        self,
        stored: ShardedMap[Node, tuple[Any]],
        dependents: ShardedMap[Node, frozenset[Node]],
        catalogs: dict[str, CatalogState],
        history: str | None,
    ) -> None:
        self.stored = stored
        # For each node, those that have ever read it. One too many only costs a question.
        self.dependents = dependents
        # The catalogs and a digest of the history, as they were when answers read them.
        self.catalogs = catalogs
        self.history = history

    def withdraw(
        self, tree: Tree, changed: Iterable[str], before: Mapping[str, str]
    ) -> dict[Node, Any]:
        """Take out the answers that may differ in the tree, whose `changed` files were `before`."""
        if not (self.dependents.shards or self.dependents.changes):
            return {}
        invalid = changed_by(changed, before, tree.snapshot.files)
        invalid.update([VOLATILE], self._changed_keys(tree), self._changed_tallies(tree))
        if self.history and self.history != (history := _history(tree)):
            self.history = history
            invalid.add(HISTORY)
        pending = list(invalid)
        while pending:
            reached = self.dependents.get(pending.pop(), frozenset()) - invalid
            invalid |= reached
            pending += reached
        return {
            node: self.stored.pop(node)[0]
            for node in invalid
            if isinstance(node[1], tuple) and node in self.stored
        }

    @property
    def may_hide_failures(self) -> bool:
        """A catalog's failure is reported by the runs that read it, which a kept answer spares."""
        return any(state.failures for state in self.catalogs.values())

    def _changed_keys(self, tree: Tree) -> Iterable[Node]:
        def state(name: str) -> CatalogState:
            owner = tree.head if tree.head and self.catalogs[name].from_head else tree
            return cast("CatalogState", owner.nearest_state(name))

        tree.prepare(_catalog(name) for name in self.catalogs if state(name).stale)
        for name, old in self.catalogs.items():
            self.catalogs[name] = new = state(name)
            for key in old.values.differences(new.values):
                yield from ((name, key), (name, ITEMS))
                if (key in old.values) != (key in new.values):
                    yield name, KEYS

    def _changed_tallies(self, tree: Tree) -> Iterable[Node]:
        """The head answers a tally for the base too, and some tallies count the head's files."""
        if head := tree.head:
            paths = tree.snapshot.differences(head.snapshot)
            for node in changed_by(paths, tree.snapshot.files, head.snapshot.files):
                for reader in self.dependents.get(node, ()) if node[1] == KEYS else ():
                    if reader[0] in self.catalogs and self.catalogs[reader[0]].from_head:
                        yield reader

    def learn(self, tree: Tree, wanted: Container[Node]) -> None:
        """Keep those of the tree's answers that are wanted, with all that was read for them."""
        dependents: dict[Node, list[Node]] = {}
        for node, reader in tree.edges:
            dependents.setdefault(node, []).append(reader)
        tree.edges.clear()
        for node, new in dependents.items():
            if not (old := self.dependents.get(node, frozenset())).issuperset(new):
                self.dependents[node] = old.union(new)
        sides = [side for side in (tree, tree.head, tree.base) if side]
        known = {name for side in sides for name in (*side.catalogs, *side.readings)}
        read = known.intersection(name for name, _ in dependents)
        tree.prepare(map(_catalog, read))
        for name in read:
            # If a worker read it, its failures are not yet the tree's.
            tree.catalog(_catalog(name))
            self.catalogs[name] = tree.catalogs[name]
        if HISTORY in dependents and not self.history:
            self.history = _history(tree)
        for node, answer in tree.answers.items():
            if node not in self.stored and node in wanted:
                self.stored[node] = (answer,)


def _catalog(name: str) -> Catalog[Any]:
    return cast("Catalog[Any]", question_named(name))


def _history(tree: Tree) -> str:
    return digest(tree.snapshot.former_paths())
