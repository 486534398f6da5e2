"""Brings indexes and tallies up to date from the files that changed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from docwitness_rules.document import Document
from docwitness_rules.engine.shards import ShardedMap
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.errors import InputError, UnreadableError
from docwitness_rules.languages import language_of
from docwitness_rules.questions import Catalog
from docwitness_rules.report import Failure
from docwitness_rules.snapshot import Snapshot

# By path: the file's keys, joined by line breaks, or None if it cannot be had.
Reading = dict[str, str | Failure | None]


class Files(Protocol):
    """What catalogs are built from: a `Tree`, which in turn holds them."""

    snapshot: Snapshot
    workspace: Workspace

    def documents(self, path: str) -> list[Document]: ...
    def files_in(self, languages: frozenset[str] | None) -> dict[str, str]: ...
    def is_readable(self, path: str) -> bool: ...


class CatalogState(NamedTuple):
    """A catalog's values, and by path the keys that they were made from."""

    values: ShardedMap[str, Any]
    keys: ShardedMap[str, str]
    # The files that have to be read again before the values fit the snapshot.
    stale: frozenset[str]
    # As the catalog has them, so that one which no change touches need not be imported.
    languages: frozenset[str] | None
    from_head: bool
    # Of the files that it failed on. They stay stale, so each run meets them again.
    failures: frozenset[Failure] = frozenset()

    def after(self, changed: Iterable[str]) -> CatalogState:
        """For a snapshot in which these files differ."""
        paths = [path for path in changed if _covers(self.languages, path)]
        return self._replace(stale=self.stale.union(paths)) if paths else self


def _covers(languages: frozenset[str] | None, path: str) -> bool:
    language = language_of(path)
    return bool(language) and (languages is None or language in languages)


def empty_state(tree: Files, catalog: Catalog[Any]) -> CatalogState:
    everything = frozenset(tree.files_in(catalog.languages))
    values, keys = ShardedMap[str, Any](tree.workspace), ShardedMap[str, str](tree.workspace)
    return CatalogState(values, keys, everything, catalog.languages, catalog.from_head)


def read_keys(
    tree: Files,
    wanted: Mapping[Catalog[Any], Collection[str]],
    *,
    history: bool,
    warm_up: Callable[[], None] | None,
) -> dict[Catalog[Any], Reading]:
    """In one pass over the files, with the history and `warm_up` beside them."""

    def read(paths: Sequence[str]) -> list[tuple[str, str, str | Failure | None]]:
        if history and paths[-1] == unread[-1]:
            # A worker takes the last batch first. It caches the history while others read files.
            tree.snapshot.former_paths()
        if warm_up and paths[0] == unread[0] and tree.workspace.is_forking:
            warm_up()
        tree.snapshot.prefetch(paths)
        return [
            (catalog.name, path, _keys(tree, catalog, path))
            for path in paths
            for catalog, stale in wanted.items()
            if path in stale
        ]

    unread = sorted(filter(tree.is_readable, set[str]().union(*wanted.values())))
    readings: dict[str, Reading] = {catalog.name: {} for catalog in wanted}
    for name, path, keys in tree.workspace.map(read, unread) if unread else ():
        readings[name][path] = keys
    return {catalog: readings[catalog.name] for catalog in wanted}


def _keys(tree: Files, catalog: Catalog[Any], path: str) -> str | Failure | None:
    try:
        documents = [d for d in tree.documents(path) if catalog.takes_unreadable or d.is_readable]
        return "\n".join(filter(None, ("\n".join(catalog.keys(d)) for d in documents)))
    except UnreadableError:
        return None
    except (InputError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - one file must not cost the others their results
        return Failure.of(catalog.family, path, catalog.name, error)


def updated(catalog: Catalog[Any], old: CatalogState, read: Reading) -> CatalogState:
    """With the files that were stale as they have been read. `old` stays as it is."""
    failures = frozenset(keys for keys in read.values() if isinstance(keys, Failure))
    unread = frozenset(path for path, keys in read.items() if not isinstance(keys, str))
    removed, added = {}, {}
    for path in old.stale:
        was, now = old.keys.get(path, ""), read.get(path)
        now = now if isinstance(now, str) else ""
        # Most edits leave a file's keys as they were.
        if was != now:
            if was:
                removed[path] = was
            if now:
                added[path] = now
    if not (removed or added):
        return old._replace(stale=unread, failures=failures)
    values, keys = old.values.copy(), old.keys.copy()
    # A plain dictionary fills several times faster.
    catalog.update(values if values.shards else values.changes, removed, added)
    for path in removed:
        del keys[path]
    keys.changes.update(added)
    return old._replace(values=values, keys=keys, stale=unread, failures=failures)
