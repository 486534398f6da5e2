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
MIN_BATCHES_TO_FORK = 4
# Checks build many objects and few cycles, so the collector's default pace wastes a fifth of a run.
ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000
MAX_PROCESSES = 8
# Most are shards of some tens of kilobytes.
MAX_REMEMBERED_SUMMARIES = 1024

# Summaries check themselves against the snapshot, so a long-lived process may keep old ones.
_summaries: dict[tuple[str, str], Any] = {}
_summaries_lock = threading.Lock()
_inherited_job: Callable[[int], list[Any]]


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
        forks = len(parts) >= MIN_BATCHES_TO_FORK and _processes() > 1
        results = self._forked(work, parts) if forks else map(work, parts)
        for result, part in zip(results, parts, strict=True):
            yield from result
            if self._progress:
                self._progress(done := done + len(part), len(items))

    def _forked(
        self, work: Callable[[Sequence[T]], list[R]], parts: list[Sequence[T]]
    ) -> Iterable[list[R]]:
        """Forked workers inherit the snapshot and its tables, so only results are copied."""
        import signal
        from concurrent.futures import ProcessPoolExecutor
        from concurrent.futures.process import BrokenProcessPool
        from multiprocessing import get_context

        def job(number: int) -> list[R]:
            result = work(parts[number])
            if self._cache:
                self._cache.flush()
            return result

        def inherit() -> None:
            global _inherited_job
            _inherited_job, self.in_worker = job, True
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            threading.Thread(target=_end_with_parent, daemon=True).start()
            gc.freeze()

        if self._cache:
            self._cache.close()
        pool = ProcessPoolExecutor(_processes(), get_context("fork"), initializer=inherit)
        try:
            yield from pool.map(_run_inherited, range(len(parts)))
        except BrokenProcessPool as error:
            raise ChildProcessError(
                "a worker process was killed, perhaps for want of memory; nothing is reported"
            ) from error
        finally:
            pool.shutdown(cancel_futures=True)


def _open_cache(home: str) -> "Cache":
    # A bare patch has no cache, and need not wait for SQLite to load.
    from docwitness.cache import Cache

    return Cache(os.path.join(home, "cache"), limit("MAX_CACHE_BYTES"))


def _end_with_parent() -> None:
    """A parent that is terminated or killed cannot stop its workers, so they watch it."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run_inherited(number: int) -> list[Any]:
    return _inherited_job(number)


def _processes() -> int:
    # Forking is unsafe beside other threads, and on macOS.
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), MAX_PROCESSES)
