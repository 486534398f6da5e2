"""Answers of earlier runs, each kept until something that it read changes."""

from collections.abc import Container, Iterable, Mapping
from typing import Any, cast

from docwitness_rules.engine.catalogs import Contents
from docwitness_rules.engine.reads import CIRCUMSTANCE, HISTORY, ITEMS, KEYS, Node, changed_by
from docwitness_rules.engine.shelves import Shelf
from docwitness_rules.engine.tree import Tree
from docwitness_rules.engine.workspace import digest
from docwitness_rules.questions import Catalog, question_named


class Answers:
    def __init__(
        self,
        stored: Shelf[Node, tuple[Any]],
        readers: Shelf[Node, frozenset[Node]],
        catalogs: dict[str, Contents],
        history: str | None,
    ) -> None:
        self.stored = stored
        # For each node, those that have ever read it. One too many only costs a question.
        self.readers = readers
        # The catalogs and a digest of the history, as they were when answers read them.
        self.catalogs = catalogs
        self.history = history

    def withdraw(
        self, tree: Tree, changed: Iterable[str], before: Mapping[str, str]
    ) -> dict[Node, Any]:
        """Take out the answers that may differ in the tree, whose `changed` files were `before`."""
        if not (self.readers.shards or self.readers.changes):
            return {}
        doubtful = changed_by(changed, before, tree.snapshot.files)
        doubtful.update([CIRCUMSTANCE], self._changed_keys(tree), self._conventions(tree))
        if self.history not in (None, history := self.history and _history(tree)):
            self.history = history
            doubtful.add(HISTORY)
        pending = list(doubtful)
        while pending:
            reached = self.readers.get(pending.pop(), frozenset()) - doubtful
            doubtful |= reached
            pending += reached
        return {
            node: self.stored.pop(node)[0]
            for node in doubtful
            if isinstance(node[1], tuple) and node in self.stored
        }

    def _changed_keys(self, tree: Tree) -> Iterable[Node]:
        def contents(name: str) -> Contents:
            owner = tree.head if tree.head and self.catalogs[name].from_head else tree
            return cast("Contents", owner.nearest_contents(name))

        tree.prepare(_catalog(name) for name in self.catalogs if contents(name).behind)
        for name, old in self.catalogs.items():
            self.catalogs[name] = new = contents(name)
            for key in old.values.differences(new.values):
                yield from ((name, key), (name, ITEMS))
                if (key in old.values) != (key in new.values):
                    yield name, KEYS

    def _conventions(self, tree: Tree) -> Iterable[Node]:
        """The head answers these for the base too, and some count its files."""
        if head := tree.head:
            paths = tree.snapshot.differences(head.snapshot)
            for node in changed_by(paths, tree.snapshot.files, head.snapshot.files):
                for reader in self.readers.get(node, ()) if node[1] == KEYS else ():
                    if reader[0] in self.catalogs and self.catalogs[reader[0]].from_head:
                        yield reader

    def learn(self, tree: Tree, wanted: Container[Node]) -> None:
        """Keep those of the tree's answers that are wanted, with all that was read for them."""
        readers: dict[Node, list[Node]] = {}
        for node, reader in tree.edges:
            readers.setdefault(node, []).append(reader)
        tree.edges.clear()
        for node, new in readers.items():
            if not (old := self.readers.get(node, frozenset())).issuperset(new):
                self.readers[node] = old.union(new)
        sides = [side for side in (tree, tree.head, tree.base) if side]
        known = {name for side in sides for name in (*side.catalogs, *side.readings)}
        read = known.intersection(name for name, _ in readers)
        tree.prepare(map(_catalog, read))
        self.catalogs.update((name, tree.catalogs[name]) for name in read)
        if HISTORY in readers and not self.history:
            self.history = _history(tree)
        for node, answer in tree.answers.items():
            if node not in self.stored and node in wanted:
                self.stored[node] = (answer,)


def _catalog(name: str) -> Catalog[Any]:
    return cast("Catalog[Any]", question_named(name))


def _history(tree: Tree) -> str:
    return digest(tree.snapshot.former_paths())
