"""Records what each question reads of a snapshot, so that its answer can outlast a change.

A node is a question with its arguments, a derived value, or a part of the snapshot such as
`(FILES, path)` or `(a catalog's name, key)`. An edge says that the second node read the first.
"""

from __future__ import annotations

from collections.abc import (
    Callable,
    Hashable,
    ItemsView,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
    ValuesView,
)
from collections.abc import Set as AbstractSet
from functools import cached_property
from typing import Any, Protocol, TypeVar

from docwitness_rules.config import Config
from docwitness_rules.document import Document
from docwitness_rules.engine.shards import ShardedMap
from docwitness_rules.errors import UnreadableError
from docwitness_rules.languages import language_of
from docwitness_rules.pathnames import Paths, ancestors, below, folder_of, name_of
from docwitness_rules.questions import Catalog, Fact, Question, View
from docwitness_rules.snapshot import SUBMODULE, SYMLINK, Change, Content, Snapshot

T = TypeVar("T")
Node = tuple[str, Any]
Edges = set[tuple[Node, Node]]
FILES, CHILDREN, BY_NAME = "files", "children", "by name"
# Whether one of these has a key, which changes less often than its value.
HAS = {FILES: "listed", CHILDREN: "folder", BY_NAME: "named"}
# In place of a key: which keys a mapping has, and all of its keys and values.
# Not 0, which is the hash of the root folder, the empty string.
KEYS, ITEMS = 1, 2
# Its keys are the names of files and folders.
FORMER = "history"
HISTORY: Node = (FORMER, ITEMS)
SUBMODULES: Node = ("submodules", "")
# What is being linted, or the past that a scan was given. It is the same only in plain scans.
CHANGE: Node = ("change", "")
# May differ in every run: whether a file can be had.
VOLATILE: Node = ("volatile", "")


def changed_by(
    paths: Iterable[str], before: Mapping[str, str], after: Mapping[str, str]
) -> set[Node]:
    """The parts of a snapshot that differ if these files do, without its catalogs."""
    nodes: set[Node] = set()
    relisted = set()
    for path in paths:
        groups = FILES, _group(language_of(path))
        nodes.add((FILES, path))
        nodes.update((group, ITEMS) for group in groups)
        kinds = {_kind(files.get(path)) for files in (before, after)}
        if len(kinds) > 1:
            relisted.add(path)
            nodes.update((name, KEYS) for name in (*groups, CHILDREN, BY_NAME))
            nodes.update([(HAS[FILES], path), (CHILDREN, ITEMS), (BY_NAME, ITEMS)])
            if SUBMODULE in kinds:
                nodes.add(SUBMODULES)
    return nodes.union(_changed_in_folders(relisted, after)) if relisted else nodes


def _changed_in_folders(relisted: set[str], after: Mapping[str, str]) -> Iterator[Node]:
    """A folder comes and goes with its files, unless another file stays in it."""
    staying = sorted([path for path in after if path not in relisted])
    for entry in {above for path in relisted for above in ancestors(path)} - {""}:
        # The order of namesakes depends on the files in them.
        yield BY_NAME, name_of(entry)
        if entry in relisted or not below(entry, staying):
            yield from ((CHILDREN, entry), (CHILDREN, folder_of(entry)))
            yield from ((HAS[CHILDREN], entry), (HAS[BY_NAME], name_of(entry)))


def _kind(blob: str | None) -> str | None:
    return blob if blob in (None, SYMLINK, SUBMODULE) else "file"


def _group(language: str | None) -> str:
    return f"{FILES} in {language}"


class _Tree(View, Protocol):
    """Where reads are recorded: a `Tree`."""

    edges: Edges


class RecordingView:
    """The `View` of one question or derived value.

    A derived value may keep it and read on later, whoever is asking by then.
    """

    def __init__(self, tree: _Tree, reader: Node) -> None:
        self._tree, self._reader = tree, reader

    def record(self, node: Node) -> None:
        self._tree.edges.add((node, self._reader))

    @cached_property
    def snapshot(self) -> Snapshot:
        return _RecordingSnapshot(self, self._tree.snapshot)

    @property
    def config(self) -> Config:
        return self._tree.config

    @property
    def paths(self) -> Paths:
        paths = self._tree.paths
        return Paths(
            _RecordingMapping(self, CHILDREN, paths.children),
            _RecordingMapping(self, BY_NAME, paths.by_name),
        )

    @property
    def folders(self) -> AbstractSet[str]:
        return _RecordingMapping(self, CHILDREN, self._tree.paths.children).keys()

    @property
    def submodules(self) -> tuple[str, ...]:
        self.record(SUBMODULES)
        return self._tree.submodules

    @property
    def base(self) -> View | None:
        self.record(CHANGE)
        return self._tree.base

    @property
    def change(self) -> Change | None:
        self.record(CHANGE)
        return self._tree.change

    @property
    def past(self) -> Iterable[Change] | None:
        self.record(CHANGE)
        return self._tree.past

    def files_in(self, languages: frozenset[str] | None) -> Mapping[str, str]:
        groups = tuple(map(_group, languages or ()))
        return _RecordingMapping(self, FILES, self._tree.files_in(languages), groups)

    def former_with(self, name: str) -> AbstractSet[str]:
        self.record((FORMER, name))
        return self._tree.former_with(name)

    def renamed_to(self, path: str) -> str | None:
        self.record((FORMER, name_of(path)))
        return self._tree.renamed_to(path)

    def documents(self, path: str) -> list[Document]:
        return self.read(path, lambda: self._tree.documents(path))

    def whole_document(self, path: str) -> Document | None:
        return self.read(path, lambda: self._tree.whole_document(path))

    def fact(self, fact: Fact[T], path: str) -> T | None:
        return self.read(path, lambda: self._tree.fact(fact, path))

    def read(self, path: str, read: Callable[[], T]) -> T:
        self.record((FILES, path))
        try:
            return read()
        except UnreadableError:
            self.record(VOLATILE)
            raise

    def ask(self, question: Question[T], arguments: tuple[Hashable, ...]) -> T:
        self.record((question.name, arguments))
        return self._tree.ask(question, arguments)

    def catalog(self, catalog: Catalog[Any]) -> Mapping[str, Any]:
        return _RecordingMapping(self, catalog.name, self._tree.catalog(catalog))

    def derived(self, function: Callable[..., T], *arguments: Hashable) -> T:
        self.record(derived_node(function, arguments))
        return self._tree.derived(function, *arguments)


def derived_node(function: Callable[..., Any], arguments: tuple[Hashable, ...]) -> Node:
    """Arguments need not be storable. Values that share a node are only worked out too often."""
    strings = " ".join(argument for argument in arguments if isinstance(argument, str))
    return f"derived {function.__module__}:{function.__qualname__}", strings


class _RecordingMapping(Mapping[str, Any]):
    def __init__(
        self,
        view: RecordingView,
        name: str,
        entries: Mapping[str, Any],
        groups: tuple[str, ...] = (),
    ) -> None:
        self._view, self._name, self._entries = view, name, entries
        self._groups = groups or (name,)

    def get(self, key: str, default: Any = None) -> Any:
        self._view.record((self._name, key))
        return self._entries.get(key, default)

    def __getitem__(self, key: str) -> Any:
        self._view.record((self._name, key))
        return self._entries[key]

    def __contains__(self, key: Any) -> bool:
        self._view.record((HAS.get(self._name, self._name), key))
        return key in self._entries

    def _all(self, part: int) -> Mapping[str, Any]:
        for group in self._groups:
            self._view.record((group, part))
        entries = self._entries
        entries = entries.whole() if isinstance(entries, ShardedMap) else entries
        # Their own order depends on what was cached, and on where a listing came from.
        return {key: entries[key] for key in sorted(entries)}

    def __iter__(self) -> Iterator[str]:
        return iter(self._all(KEYS))

    def __len__(self) -> int:
        for group in self._groups:
            self._view.record((group, KEYS))
        return len(self._entries)

    def items(self) -> ItemsView[str, Any]:
        return self._all(ITEMS).items()

    def values(self) -> ValuesView[Any]:
        return self._all(ITEMS).values()


class _RecordingSnapshot(Snapshot):
    def __init__(self, view: RecordingView, snapshot: Snapshot) -> None:
        self._view, self._snapshot = view, snapshot
        self.files = _RecordingMapping(view, FILES, snapshot.files)
        # Answers are stored apart for each value of these two.
        self.complete, self.missing = snapshot.complete, snapshot.missing

    def read(self, path: str) -> Content:
        return self._view.read(path, lambda: self._snapshot.read(path))

    def prefetch(self, paths: Sequence[str]) -> None:
        self._snapshot.prefetch(paths)

    def former_paths(self) -> Mapping[str, str | None]:
        self._view.record(HISTORY)
        return self._snapshot.former_paths()
