"""Answers of earlier runs, each kept until something that it read changes."""

import functools
from collections.abc import Container, Iterable, Mapping
from itertools import chain
from typing import Any, cast

from docwitness_rules.engine.catalogs import CatalogState
from docwitness_rules.engine.reads import (
    CHANGE,
    FORMER,
    HISTORY,
    ITEMS,
    KEYS,
    VOLATILE,
    Node,
    changed_by,
)
from docwitness_rules.engine.shards import ShardedMap, stable_hash
from docwitness_rules.engine.tree import Recall, Tree
from docwitness_rules.engine.workspace import digest
from docwitness_rules.questions import CUTOFF, Catalog, question_named
from docwitness_rules.snapshot import differing_paths, versions_of

# A hash of a node, whose arguments may be long. A collision only withdraws an answer too many.
Number = int
HASH_BITS = 32
Readers = dict[Number, list[Number]]  # by the node that they read


def number_of(node: Node) -> Number:
    return stable_hash(node[0]) << HASH_BITS | stable_hash(node[1])


def take_edges(tree: Tree) -> Readers:
    """What its questions have read since the last time."""
    readers: Readers = {}
    numbers = {node: number_of(node) for node in set(chain.from_iterable(tree.edges))}
    for node, reader in tree.edges:
        readers.setdefault(numbers[node], []).append(numbers[reader])
    tree.edges.clear()
    return readers


class Answers:
    def __init__(
        self,
        stored: ShardedMap[Number, dict[Node, Any]],
        dependents: ShardedMap[Number, tuple[Number, ...]],
        former: ShardedMap[str, str],
        catalogs: dict[str, CatalogState],
        history: str | None,
        saw_change: bool,
    ) -> None:
        self.stored = stored
        # For each node, those that have ever read it. One too many only costs a question.
        self.dependents = dependents
        # As they were when answers read them: the former paths, catalogs, and a digest of history.
        self.former = former
        self.catalogs = catalogs
        self.history = history
        # Whether they were last used for anything but a plain scan.
        self.saw_change = saw_change

    def recall_as_now(self) -> Recall:
        """For a tree that the answers are about to leave behind."""
        return functools.partial(_recall, self.stored.copy())

    def recall(self, node: Node) -> tuple[Any] | None:
        return _recall(self.stored, node)

    def forget(self, node: Node) -> None:
        if node in (known := self.stored.get(number := number_of(node), ())):
            self.stored.set(number, {n: known[n] for n in known if n != node} or None)

    def withdraw(
        self, tree: Tree, changed: Iterable[str], before: Mapping[str, str]
    ) -> dict[Node, Any]:
        """Take out the answers that may differ in the tree, whose `changed` files were `before`."""
        saw_change = self.saw_change
        self.saw_change = bool(tree.head or tree.base or tree.past is not None)
        if not (self.dependents.shards or self.dependents.changes):
            return {}
        nodes = changed_by(changed, before, tree.snapshot.files)
        nodes.update([VOLATILE], self._changed_keys(tree))
        if saw_change or self.saw_change:
            nodes.add(CHANGE)
        if self.history:
            nodes.update(self._follow_history(tree))
        readers = set(self._changed_tallies(tree))
        pending, seen = [*map(number_of, nodes), *readers], set(readers)
        while pending:
            reached = set(self.dependents.get(pending.pop(), ())) - seen
            seen |= reached
            reached = {number for number in reached if not self._is_cut_off(number, tree)}
            readers |= reached
            pending += reached
        withdrawn: dict[Node, Any] = {}
        for number in readers:
            withdrawn |= self.stored.pop(number, {})
        return withdrawn

    def _is_cut_off(self, number: Number, tree: Tree) -> bool:
        """Whether it is a `Cutoff` whose answer is the same in the tree."""
        if len(known := self.stored.get(number, {})) != 1:
            return False
        (((name, arguments), answer),) = known.items()
        may_ask = name.endswith(CUTOFF) and not self.may_hide_failures
        return may_ask and tree.ask(question_named(name), arguments) == answer

    @property
    def may_hide_failures(self) -> bool:
        """A catalog's failure is reported by the runs that read it, which a kept answer spares."""
        return any(state.failures for state in self.catalogs.values())

    def _follow_history(self, tree: Tree) -> set[Node]:
        """Gives what has changed in it."""
        former = tree.snapshot.former_paths()
        if self.history == (history := digest(former)):
            return set()
        self.history, versions = history, versions_of(former)
        paths = differing_paths(self.former.whole(), versions)
        for path in paths:
            self.former.set(path, versions.get(path))
        return {HISTORY, *((FORMER, name) for path in paths for name in path.split("/"))}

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

    def _changed_tallies(self, tree: Tree) -> Iterable[Number]:
        """The head answers a tally for the base too, and some tallies count the head's files."""
        if head := tree.head:
            tallies = {stable_hash(name) for name, its in self.catalogs.items() if its.from_head}
            paths = tree.snapshot.differences(head.snapshot)
            for node in changed_by(paths, tree.snapshot.files, head.snapshot.files):
                for reader in self.dependents.get(number_of(node), ()) if node[1] == KEYS else ():
                    if reader >> HASH_BITS in tallies:
                        yield reader

    def learn(self, tree: Tree, wanted: Container[Node], from_workers: Iterable[Readers]) -> None:
        """Keep those of the tree's answers that are wanted, with all that was read for them."""
        dependents = take_edges(tree)
        for readers in from_workers:
            for number, new in readers.items():
                dependents.setdefault(number, []).extend(new)
        for number, new in dependents.items():
            old = self.dependents.get(number, ())
            if len(joined := {*old, *new}) > len(old):
                self.dependents[number] = tuple(joined)
        sides = [side for side in (tree, tree.head, tree.base) if side]
        known = {name for side in sides for name in (*side.catalogs, *side.readings)}
        hashes = {number >> HASH_BITS for number in dependents}
        read = [name for name in known if stable_hash(name) in hashes]
        tree.prepare(map(_catalog, read))
        for name in read:
            # If a worker read it, its failures are not yet the tree's.
            tree.catalog(_catalog(name))
            self.catalogs[name] = tree.catalogs[name]
        if stable_hash(FORMER) in hashes and not self.history:
            self._follow_history(tree)
        for node, answer in tree.answers.items():
            known = self.stored.get(key := number_of(node), {})
            if node not in known and (node[0].endswith(CUTOFF) or node in wanted):
                self.stored[key] = {**known, node: answer}


def _recall(stored: ShardedMap[Number, dict[Node, Any]], node: Node) -> tuple[Any] | None:
    known = stored.get(number_of(node), {}) if stored.shards or stored.changes else {}
    return (known[node],) if node in known else None


def _catalog(name: str) -> Catalog[Any]:
    return cast("Catalog[Any]", question_named(name))
