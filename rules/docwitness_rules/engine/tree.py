"""A snapshot with everything that has been worked out about it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from functools import cached_property
from typing import Any, TypeVar

from docwitness_rules.config import Config
from docwitness_rules.document import Document
from docwitness_rules.engine.catalogs import CatalogState, Reading, empty_state, read_keys, updated
from docwitness_rules.engine.open_documents import OpenDocuments
from docwitness_rules.engine.reads import Edges, Node, RecordingView, derived_node
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.languages import language_of
from docwitness_rules.pathnames import Paths
from docwitness_rules.questions import Catalog, Fact, Question
from docwitness_rules.report import Failure
from docwitness_rules.snapshot import SUBMODULE, SYMLINK, Change, Snapshot

T = TypeVar("T")
Recall = Callable[[Node], tuple[Any] | None]


class Tree:
    """Questions see it as a `View`, and checks reach it only through `Evidence`."""

    def __init__(
        self, snapshot: Snapshot, config: Config, workspace: Workspace, head: Tree | None = None
    ) -> None:
        self.snapshot = snapshot
        self.config = config
        self.workspace = workspace
        self.head = head
        # The tree before a change. It may word a message or a fix, but never decide a verdict.
        self.base: Tree | None = None
        if head:
            head.base = self
        self.change: Change | None = None
        self.past: Iterable[Change] | None = None
        # Of the catalogs that were read. One that was only prepared fails no run.
        self.failures: set[Failure] = set()
        self.open = OpenDocuments(snapshot, workspace)
        self.answers: dict[Node, Any] = {}
        # Gives the answer of an earlier run if it still stands, in a tuple as it may be None.
        self.recall: Recall | None = None
        # What questions have read since the ledger last looked.
        self.edges: Edges = head.edges if head else set()
        # Catalogs as earlier runs left them, and those that fit this snapshot.
        self.stored_catalogs: dict[str, CatalogState] = {}
        self.catalogs: dict[str, CatalogState] = {}
        # What a worker has read for a catalog, so that its parent need not read it again.
        self.readings: dict[str, Reading] = {}
        self._derived: dict[Hashable, Any] = {}
        self._facts: dict[str, Any] = head._facts if head else {}
        self._files_in: dict[frozenset[str] | None, dict[str, str]] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A worker process derives its own values, which need not be picklable."""
        return self.__dict__ | {"_derived": {}, "_facts": {}}

    def documents(self, path: str) -> list[Document]:
        return self.open.of(path)

    @cached_property
    def paths(self) -> Paths:
        files = self.snapshot.files
        # Most changes only edit files.
        if self.base and self.base.snapshot.files.keys() == files.keys():
            return self.base.paths
        return Paths.of(files)

    @property
    def folders(self) -> AbstractSet[str]:
        return self.paths.children.keys()

    @cached_property
    def submodules(self) -> tuple[str, ...]:
        return tuple(sorted(p for p, blob in self.snapshot.files.items() if blob == SUBMODULE))

    @cached_property
    def _former_by_name(self) -> dict[str, set[str]]:
        by_name: dict[str, set[str]] = {}
        for path in self.snapshot.former_paths():
            for name in path.split("/"):
                by_name.setdefault(name, set()).add(path)
        return by_name

    def former_with(self, name: str) -> AbstractSet[str]:
        return self._former_by_name.get(name, frozenset())

    def renamed_to(self, path: str) -> str | None:
        return self.snapshot.former_paths().get(path)

    @cached_property
    def _by_language(self) -> dict[str, dict[str, str]]:
        groups: dict[str, dict[str, str]] = {}
        for path, blob in self.snapshot.files.items():
            if blob not in (SYMLINK, SUBMODULE) and (language := language_of(path)):
                groups.setdefault(language, {})[path] = blob
        return groups

    def files_in(self, languages: frozenset[str] | None) -> dict[str, str]:
        """Path -> blob id for the files in these languages, or in any that has a reader."""
        if languages not in self._files_in:
            files = self._files_in[languages] = {}
            for language in sorted(languages or self._by_language):
                files.update(self._by_language.get(language, {}))
        return self._files_in[languages]

    def has_text(self, path: str) -> bool:
        return self.snapshot.files.get(path, SYMLINK) not in (SYMLINK, SUBMODULE)

    def is_readable(self, path: str) -> bool:
        """Whether it is a file in a language that has a reader."""
        return self.has_text(path) and bool(language_of(path))

    def is_checked(self, path: str) -> bool:
        return self.is_readable(path) and not self.config.excludes(path)

    def whole_document(self, path: str) -> Document | None:
        for document in self.documents(path) if self.has_text(path) else ():
            if not document.fragment and document.is_readable:
                return document
        return None

    def fact(self, fact: Fact[T], path: str) -> T | None:
        if path in self.snapshot.missing:
            # Another clone may have left it in the cache, but a cold run could not know it.
            self.whole_document(path)
        key = f"{self.workspace.stamp} {fact.name} {language_of(path)} {self.snapshot.files[path]}"
        value: T | None = self._facts[key] if key in self._facts else self.workspace.get(key)
        if value is None and (document := self.whole_document(path)):
            value = fact.read(document)
            self.workspace.put(key, value)
        self._facts[key] = value
        return value

    def derived(self, function: Callable[..., T], *arguments: Hashable) -> T:
        key = function, arguments
        if key not in self._derived:
            self._derived[key] = function(RecordingView(self, derived_node(*key)), *arguments)
        value: T = self._derived[key]
        return value

    def catalog(self, catalog: Catalog[Any]) -> Mapping[str, Any]:
        if catalog.name not in self.catalogs:
            self.prepare([catalog])
        if failures := self.catalogs[catalog.name].failures:
            (self.head if catalog.from_head and self.head else self).failures.update(failures)
        return self.catalogs[catalog.name].values

    def prepare(
        self,
        catalogs: Iterable[Catalog[Any]],
        *,
        history: bool = False,
        warm_up: Callable[[], None] | None = None,
    ) -> None:
        """Bring catalogs up to date in one pass over the files, and read history beside them."""
        missing = [catalog for catalog in set(catalogs) if catalog.name not in self.catalogs]
        if self.head and (shared := [catalog for catalog in missing if catalog.from_head]):
            self.head.prepare(shared)
            self.catalogs.update((each.name, self.head.catalogs[each.name]) for each in shared)
        starts = {
            catalog: self.nearest_state(catalog.name) or empty_state(self, catalog)
            for catalog in missing
            if catalog.name not in self.catalogs
        }
        known = {catalog: self.readings.pop(catalog.name, {}) for catalog in starts}
        unread = {c: start.stale.difference(known[c]) for c, start in starts.items()}
        for catalog, read in read_keys(self, unread, history=history, warm_up=warm_up).items():
            state = updated(catalog, starts[catalog], known[catalog] | read)
            self.catalogs[catalog.name] = state
            if self.workspace.in_worker:
                self.readings[catalog.name] = read
        if history:
            self.snapshot.former_paths()

    def nearest_state(self, name: str) -> CatalogState | None:
        """What is known of a catalog without reading a file."""
        if name in self.catalogs:
            return self.catalogs[name]
        other = self.head or self.base
        if other and name in other.catalogs:
            return other.catalogs[name].after(self.snapshot.differences(other.snapshot))
        return self.stored_catalogs.get(name)

    def ask(self, question: Question[T], arguments: tuple[Hashable, ...]) -> T:
        key = question.name, arguments
        if key not in self.answers:
            if self.recall and (recalled := self.recall(key)):
                self.answers[key] = recalled[0]
            elif question.from_head and self.head:
                self.answers[key] = self.head.ask(question, arguments)
            else:
                self.answers[key] = question.answer(RecordingView(self, key), *arguments)
        answer: T = self.answers[key]
        return answer
