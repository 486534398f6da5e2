"""The engine's workspace on this machine: a cache on disk, and a process for each core."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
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
# Batches shrink as the work runs out, so that no process waits long for another's last one.
# Neighbouring files are alike, so a batch may take several times as long as its size suggests.
BATCHES_LEFT_PER_PROCESS = 4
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
        if is_large and not self.in_worker and _processes() > 1:
            parts = batches(items, BATCHES_LEFT_PER_PROCESS * _processes())
            results = self._in_workers(work, parts)
        else:
            results = map(work, parts)
        for result, part in zip(results, parts, strict=True):
            yield from result
            if self._progress and not self.in_worker:
                self._progress(done := done + len(part), len(items))

    def _in_workers(
        self, work: Callable[[Sequence[T]], list[R]], parts: list[Sequence[T]]
    ) -> Iterable[list[R]]:
        from docwitness.workers import forked, spawned

        def job(number: int) -> list[R]:
            self.in_worker = True
            result = work(parts[number])
            if self._cache:
                self._cache.flush()
            return result

        if self._cache:
            self._cache.close()
        return (forked if _may_fork() else spawned)(job, len(parts), _processes())

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_progress": None}


def _open_cache(home: str) -> "Cache":
    # A bare patch has no cache, and need not wait for SQLite to load.
    from docwitness.cache import Cache

    return Cache(os.path.join(home, "cache"), limit("MAX_CACHE_BYTES"))


def _may_fork() -> bool:
    """Forking is unsafe on macOS and beside other threads, and refused in a `Pool`'s worker."""
    library = sys.modules.get("multiprocessing")
    is_daemon = library and library.current_process().daemon
    return sys.platform == "linux" and threading.active_count() == 1 and not is_daemon


def _processes() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, MAX_PROCESSES)
