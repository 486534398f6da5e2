"""Brings repository-wide tables up to date from the blobs that changed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from docwitness_rules.engine.workspace import versioned
from docwitness_rules.errors import InputError, UnreadableError
from docwitness_rules.languages import why_unreadable
from docwitness_rules.questions import Table
from docwitness_rules.report import Failure

if TYPE_CHECKING:
    from docwitness_rules.engine.tree import Tree

# Replaying this many files is cheaper than writing the whole table again.
FILES_BETWEEN_CHECKPOINTS = 24


class _Update:
    """The difference between a table's stored checkpoint and one tree."""

    def __init__(self, tree: Tree, table: Table[Any]) -> None:
        self.tree, self.table = tree, table
        self.key = f"{versioned(table.name)} {tree.workspace.repository}"
        self.files = dict(tree.files_in(table.languages))
        known: dict[str, str]
        self.entries: dict[str, Any]
        known, self.entries = tree.workspace.get_summary(self.key) or ({}, {})
        gone = dict(known.items() - self.files.items())
        self.removed = self._cached(gone) if 2 * len(gone) < len(known) else {}
        if len(self.removed) < len(gone):
            known, self.entries, self.removed = {}, {}, {}
        new = dict(self.files.items() - known.items())
        self.added = self._cached(new)
        self.unread = new.keys() - self.added.keys()

    def _cached(self, files: dict[str, str]) -> dict[str, str]:
        get, key_of = self.tree.workspace.get, self.tree.cache_key
        found = {path: get(key_of(self.table.name, path, blob)) for path, blob in files.items()}
        return {path: keys for path, keys in found.items() if keys is not None}

    def read(self, path: str) -> str | Failure | None:
        try:
            documents = [d for d in self.tree.documents(path) if not why_unreadable(d.data)]
            keys = "\n".join(filter(None, ("\n".join(self.table.keys(d)) for d in documents)))
        except UnreadableError:
            return None
        except (InputError, MemoryError):
            raise
        except Exception as error:  # noqa: BLE001 - one file must not cost the others their results
            return Failure.of(self.table.family, path, self.table.name, error)
        self.tree.workspace.put(self.tree.cache_key(self.table.name, path, self.files[path]), keys)
        return keys

    def finish(self) -> dict[str, Any]:
        if not (self.added or self.removed):
            return self.entries
        entries = dict(self.entries)
        self.table.update(entries, self.removed, self.added)
        if len(self.added) > FILES_BETWEEN_CHECKPOINTS or not self.entries:
            for path in self.unread - self.added.keys():
                del self.files[path]
            self.tree.workspace.put_summary(self.key, (self.files, entries))
        return entries


def build_tables(
    tree: Tree, tables: Sequence[Table[Any]], *, history: bool
) -> dict[str, dict[str, Any]]:
    updates = [_Update(tree, table) for table in tables]

    def read(paths: Sequence[str]) -> list[tuple[int, str, str | Failure | None]]:
        if history and paths[0] == unread[0]:
            # One worker leaves it in the cache while the others read files.
            tree.snapshot.former_paths()
        tree.snapshot.prefetch(paths)
        return [
            (number, path, update.read(path))
            for path in paths
            for number, update in enumerate(updates)
            if path in update.unread
        ]

    unread = sorted({path for update in updates for path in update.unread})
    for number, path, keys in tree.workspace.map(read, unread):
        if isinstance(keys, Failure):
            tree.failures.add(keys)
        elif keys is not None:
            updates[number].added[path] = keys
    return {update.table.name: update.finish() for update in updates}
