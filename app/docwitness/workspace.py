"""The engine's workspace on this machine: a cache on disk, and a process for each core."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Self

from docwitness.home import home_folder
from docwitness_rules.engine.workspace import R, T, Workspace, batches
from docwitness_rules.limits import limit

if TYPE_CHECKING:
    from docwitness.cache import Cache

Progress = Callable[[int, int], None]  # files done, and files in all, in the current pass
# A fork costs about as much as checking one batch, and a new interpreter as much as three.
MIN_BATCHES_TO_FORK, MIN_BATCHES_TO_SPAWN = 4, 12
# Checks build many objects and few cycles, so the collector's default pace wastes a fifth of a run.
ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000
MAX_PROCESSES = 8
# Most are shards of some tens of kilobytes.
MAX_REMEMBERED_SUMMARIES = 1024

# Summaries check themselves against the snapshot, so a long-lived process may keep old ones.
_summaries: dict[tuple[str, str], Any] = {}
_summaries_lock = threading.Lock()


class LocalWorkspace(Workspace):
    """With no repository, as for a bare patch, nothing is read from disk or kept."""

    def __init__(self, repository: str | None, progress: Progress | None = None) -> None:
        super().__init__()
        self.repository = repository or ""
        self._home = home_folder()
        self._cache = _open_cache(self._home) if repository else None
        self._progress = progress
        # All cores are then busy, so a pass within a pass starts no more workers.
        self._is_sharing = False

    def __enter__(self) -> Self:
        self._thresholds = gc.get_threshold()
        gc.set_threshold(max(self._thresholds[0], ALLOCATIONS_BETWEEN_COLLECTIONS))
        return self

    def __exit__(self, *_: object) -> None:
        gc.set_threshold(*self._thresholds)
        if self._cache:
            self._cache.close()

    def get(self, key: str) -> Any | None:
        return self._cache.get(key) if self._cache else super().get(key)

    def put(self, key: str, value: Any) -> None:
        if self._cache:
            self._cache.put(key, value)
        else:
            super().put(key, value)

    def get_summary(self, key: str) -> Any | None:
        if (value := _summaries.get((self._home, key))) is None:
            value = self.get(key)
        self._remember(key, value)
        return value

    def put_summary(self, key: str, value: Any) -> None:
        self.put(key, value)
        self._remember(key, value)

    def _remember(self, key: str, value: Any) -> None:
        if self._cache and value is not None:
            with _summaries_lock:
                _summaries.pop((self._home, key), None)
                _summaries[self._home, key] = value
                if len(_summaries) > MAX_REMEMBERED_SUMMARIES:
                    del _summaries[next(iter(_summaries))]

    def map(self, work: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> Iterator[R]:
        parts, done = batches(items), 0
        # Starting workers must take less time than they save.
        is_large = len(parts) >= (MIN_BATCHES_TO_FORK if _may_fork() else MIN_BATCHES_TO_SPAWN)
        if self._is_sharing:
            yield from super().map(work, items)
        elif is_large and _processes() > 1:
            yield from chain.from_iterable(self._shared(work, items, len(parts[0])))
        else:
            for part in parts:
                yield from work(part)
                self._report(done := done + len(part), len(items))

    def _shared(
        self, work: Callable[[Sequence[T]], list[R]], items: Sequence[T], largest_batch: int
    ) -> list[list[R]]:
        from docwitness.sharing import share
        from docwitness.workers import forked, spawned

        parent = os.getpid()

        def job(batch: range) -> list[R]:
            self.in_worker = os.getpid() != parent
            result = work(items[batch.start : batch.stop])
            if self._cache:
                self._cache.flush()
            return result

        def report(done: int) -> None:
            self._report(done, len(items))

        if self._cache:
            self._cache.close()
        self._is_sharing = True
        try:
            workers = (forked if _may_fork() else spawned)(job, _processes() - 1)
            return share(job, workers, len(items), largest_batch, report)
        finally:
            self._is_sharing = False

    def _report(self, done: int, total: int) -> None:
        if self._progress:
            self._progress(done, total)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_progress": None}


def _open_cache(home: str) -> "Cache":
    # A bare patch has no cache, and need not wait for SQLite to load.
    from docwitness.cache import Cache

    return Cache(os.path.join(home, "cache"), limit("MAX_CACHE_BYTES"))


def _may_fork() -> bool:
    """Forking is unsafe on macOS and beside other threads."""
    return sys.platform == "linux" and threading.active_count() == 1


def _processes() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, MAX_PROCESSES)
