"""The engine's workspace on this machine: a cache on disk, and a process for each core."""

import gc
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Self

from docwitness.home import home_folder
from docwitness_rules.engine.workspace import BATCH_FILES, R, T, Workspace
from docwitness_rules.limits import limit

if TYPE_CHECKING:
    from docwitness.cache import Cache
    from docwitness.workers import Worker

Progress = Callable[[int, int], None]  # files done, and files in all, in the current pass
# A fork costs about as much as checking 50 common files, and a new interpreter as much as 200.
MIN_FILES_TO_FORK, MIN_FILES_TO_SPAWN = 200, 750
# Fewer files may be slow too, such as pseudocode to run or guards to follow.
MIN_SECONDS_TO_FORK = 0.15
FILES_FOR_AN_ESTIMATE = 16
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
        # Summaries, until it is closed: a run's are often replaced by the next one's.
        self._unwritten: dict[str, Any] = {}
        # All cores are then busy, so a pass within a pass starts no more workers.
        self._is_sharing = False
        self._ended: list[Worker] = []

    def __enter__(self) -> Self:
        self._thresholds = gc.get_threshold()
        gc.set_threshold(max(self._thresholds[0], ALLOCATIONS_BETWEEN_COLLECTIONS))
        return self

    def __exit__(self, *_: object) -> None:
        gc.set_threshold(*self._thresholds)
        self._wait_for_workers()
        if self._cache:
            for key, value in self._unwritten.items():
                self._cache.put(key, value)
                self._remember(key, value)
            self._unwritten = {}
            self._cache.close()

    def get(self, key: str) -> Any | None:
        if key in self._unwritten:
            return self._unwritten[key]
        return self._cache.get(key) if self._cache else super().get(key)

    def put(self, key: str, value: Any) -> None:
        if self._cache:
            self._cache.put(key, value)
        else:
            super().put(key, value)

    def get_summary(self, key: str) -> Any | None:
        if key in self._unwritten:
            return self._unwritten[key]
        if (value := _summaries.get((self._home, key))) is None:
            value = self.get(key)
        self._remember(key, value)
        return value

    def put_summary(self, key: str, value: Any) -> None:
        self._unwritten.pop(key, None)
        self._unwritten[key] = value

    def is_private(self, key: str) -> bool:
        return key in self._unwritten

    def _remember(self, key: str, value: Any) -> None:
        if self._cache and value is not None:
            with _summaries_lock:
                _summaries.pop((self._home, key), None)
                _summaries[self._home, key] = value
                if len(_summaries) > MAX_REMEMBERED_SUMMARIES:
                    del _summaries[next(iter(_summaries))]

    def map(self, work: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> Iterator[R]:
        if self._is_sharing:
            yield from super().map(work, items)
            return
        done, start = 0, time.perf_counter()
        while done < len(items):
            if _is_worth_sharing(done, len(items) - done, time.perf_counter() - start):
                yield from chain.from_iterable(self._shared(work, items, done))
                return
            part = items[done : done + min(max(done, FILES_FOR_AN_ESTIMATE), BATCH_FILES)]
            yield from work(part)
            self._report(done := done + len(part), len(items))

    def _shared(
        self, work: Callable[[Sequence[T]], list[R]], items: Sequence[T], first: int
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
            self._report(first + done, len(items))

        if self._cache:
            self._cache.close()
        self._wait_for_workers()
        self._is_sharing, self.is_forking = True, _may_fork()
        try:
            others = min(_processes(), len(items) - first) - 1
            workers = (forked if self.is_forking else spawned)(job, others)
            self._ended += workers
            return share(job, workers, range(first, len(items)), report)
        finally:
            self._is_sharing = self.is_forking = False

    def _wait_for_workers(self) -> None:
        while self._ended:
            # After an early interrupt it was not killed, and ends only as its pipe closes.
            (worker := self._ended.pop()).close()
            worker.wait()

    def _report(self, done: int, total: int) -> None:
        if self._progress:
            self._progress(done, total)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_progress": None}


def _open_cache(home: str) -> "Cache":
    # A bare patch has no cache, and need not wait for SQLite to load.
    from docwitness.cache import Cache

    return Cache(os.path.join(home, "cache"), limit("MAX_CACHE_BYTES"))


def _is_worth_sharing(done: int, left: int, seconds: float) -> bool:
    """Starting workers must take less time than they save."""
    if left < 2 or _processes() < 2:
        return False
    if not _may_fork():
        return left >= MIN_FILES_TO_SPAWN
    return left >= MIN_FILES_TO_FORK or (done > 0 and seconds / done * left > MIN_SECONDS_TO_FORK)


def _may_fork() -> bool:
    """Forking is unsafe on macOS and beside other threads."""
    return sys.platform == "linux" and threading.active_count() == 1


def _processes() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, MAX_PROCESSES)
