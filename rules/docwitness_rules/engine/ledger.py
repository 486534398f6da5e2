"""The last result of each check on each file, reused while its blob and its answers stand."""

import functools
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from docwitness_rules.engine.checking import Outcome, check_file
from docwitness_rules.engine.tree import Tree
from docwitness_rules.engine.workspace import BATCH_FILES, digest, versioned
from docwitness_rules.evidence import Asked
from docwitness_rules.questions import Question
from docwitness_rules.rule import Check, resolve

Outcomes = dict[str, dict[Check, Outcome]]  # by path
Entry = tuple[str, Asked | None, Outcome | None]  # blob id first


@functools.cache
def _question(name: str) -> Question[Any]:
    question: Question[Any] = resolve(name)
    return question


class Ledger:
    def __init__(self, check: Check, tree: Tree, *, stored: bool) -> None:
        self.check = check
        self._workspace = tree.workspace
        config = tree.config._replace(select=(), ignore=())
        circumstances = digest((check.rules, config, tree.snapshot.complete))
        self._key = f"{versioned(check.run)} {circumstances} {tree.workspace.repository}"
        self._stored = stored
        self._loaded = (tree.workspace.get_summary(self._key) if stored else None) or {}
        self.entries: dict[str, Entry] = dict(self._loaded)

    def stale(self, tree: Tree, paths: Collection[str]) -> set[str]:
        """Those of the paths that this check reads, and whose entry does not fit the tree."""
        files, entries, ask = tree.files_in(self.check.languages), self.entries, tree.ask
        stale = set()
        for path in files.keys() & paths:
            blob, asked, _ = entries.get(path) or (None, None, None)
            if blob != files[path]:
                stale.add(path)
            elif asked:
                for (name, arguments), answer in asked.items():
                    if ask(_question(name), arguments) != answer:
                        stale.add(path)
                        break
        return stale

    def save(self, tree: Tree) -> None:
        files = tree.snapshot.files
        if self._stored and self.entries != self._loaded:
            kept = {path: entry for path, entry in self.entries.items() if path in files}
            self._workspace.put_summary(self._key, kept)


def refresh(tree: Tree, stale: Mapping[Ledger, Collection[str]]) -> None:
    """Check these files again, each read once for all of its checks."""
    ledgers = [ledger for ledger, paths in stale.items() if paths]
    paths = sorted({path for ledger in ledgers for path in stale[ledger]})
    if len(paths) > BATCH_FILES:
        # Otherwise each worker process would build its own.
        tree.prepare(resolve(name) for ledger in ledgers for name in ledger.check.tables)
        if any(ledger.check.history for ledger in ledgers):
            tree.snapshot.former_paths()

    def work(batch: Sequence[str]) -> list[tuple[int, str, Entry]]:
        tree.snapshot.prefetch(batch)
        entries = []
        for path in batch:
            due = [number for number, ledger in enumerate(ledgers) if path in stale[ledger]]
            results = check_file(tree, path, [ledgers[number].check for number in due])
            for number, (outcome, asked, cacheable) in zip(due, results, strict=True):
                blob = tree.snapshot.files[path] if cacheable else ""
                entries.append((number, path, (blob, asked, outcome)))
        return entries

    for number, path, entry in tree.workspace.map(work, paths):
        ledgers[number].entries[path] = entry


def outcomes(tree: Tree, wanted: Mapping[Ledger, Collection[str]]) -> Outcomes:
    """What the refreshed ledgers say about these files."""
    found: Outcomes = {}
    for ledger, paths in wanted.items():
        for path in tree.files_in(ledger.check.languages).keys() & paths:
            if outcome := ledger.entries[path][2]:
                found.setdefault(path, {})[ledger.check] = outcome
    return found
