"""The documents of one snapshot that stay in memory, with all that was read from them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from docwitness_rules.document import Document, documents_in
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.languages import language_of
from docwitness_rules.snapshot import Snapshot

RECENT_FILES = 64
# All of most repositories. Their text and comments take about as much memory again.
MAX_KEPT_BYTES = 64 * 2**20


class OpenDocuments:
    def __init__(self, snapshot: Snapshot, workspace: Workspace) -> None:
        self._snapshot, self._workspace = snapshot, workspace
        self.of = lru_cache(RECENT_FILES)(self._open)
        self._wanted: Collection[str] = ()
        self._kept: dict[str, list[Document]] = {}
        self._room = 0

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process opens its own."""
        return OpenDocuments, (self._snapshot, self._workspace)

    @contextmanager
    def keeping(self, paths: Collection[str]) -> Iterator[None]:
        """Those of these files that are opened meanwhile stay until they are released.

        So a file that the catalogs have read is not fetched and parsed anew for its checks.
        """
        self._wanted, self._room = paths, MAX_KEPT_BYTES
        try:
            yield
        finally:
            self._wanted = ()

    def release(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._kept.pop(path, None)

    def prefetch(self, paths: Sequence[str]) -> None:
        self._snapshot.prefetch([path for path in paths if path not in self._kept])

    def _open(self, path: str) -> list[Document]:
        if path in self._kept:
            return self._kept[path]
        documents = self._read(path)
        # A worker's memory ends with its pass.
        if path in self._wanted and self._room > 0 and not self._workspace.in_worker:
            self._room -= sum(len(document.data) for document in documents)
            self._kept[path] = documents
        return documents

    def _read(self, path: str) -> list[Document]:
        return documents_in(path, language_of(path) or "text", self._snapshot.read(path))
