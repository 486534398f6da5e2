"""Runs lint work in long-lived child processes, so that a hang or a crash costs only that job."""

import contextlib
import gc
import itertools
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from multiprocessing import get_context
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any, ParamSpec, TypeVar

from docwitness.metrics import JOBS
from docwitness.workspace import ALLOCATIONS_BETWEEN_COLLECTIONS
from docwitness_rules.errors import InputError, TooLargeError
from docwitness_rules.limits import limit
from docwitness_rules.registry import all_checks
from docwitness_rules.rule import Check, resolve

P = ParamSpec("P")
R = TypeVar("R")
# Native parsers and caches hold on to memory, so a child retires after this many jobs.
JOBS_PER_CHILD = 2000
JOBS_BETWEEN_FULL_COLLECTIONS = 200
ANSWERING_SECONDS = 0.003


class JobError(Exception):
    """The job crashed, or its process did."""


class ClosedError(Exception):
    """The service is stopping. The job is not at fault, and can be run again."""


class _Child:
    def __init__(self) -> None:
        # Otherwise the child would import from the current folder, which may be a stranger's.
        os.environ["PYTHONSAFEPATH"] = "1"
        context = get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve_jobs, args=(theirs,))
        self.process.start()
        theirs.close()
        self.jobs = 0

    def stop(self) -> None:
        # The whole group: git, and the workers that a large job forked.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if self.process.pid:
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Isolation:
    """A pool of `size` children, started as they are needed. Safe across threads."""

    def __init__(self, size: int) -> None:
        # Last in, first out: the child with the warmest caches gets the next job.
        self._idle: LifoQueue[_Child | None] = LifoQueue()
        self._children: set[_Child] = set()
        self._lock = threading.Lock()
        self._closed = False
        for _ in range(size):
            self._idle.put(None)

    def run(self, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        """Call a module-level function. Raises its `InputError`, or else a `JobError`."""
        child = self._idle.get()
        keep, outcome, start = False, "failed", time.perf_counter()
        try:
            child = self._usable(child)
            result, error = self._call(child, (function, args, kwargs))
            keep = child.jobs < JOBS_PER_CHILD and not isinstance(error, TooLargeError)
            outcome = "refused" if isinstance(error, InputError) else "failed" if error else "done"
        finally:
            JOBS.labels(outcome).observe(time.perf_counter() - start)
            if child and not keep:
                self._retire(child)
            self._idle.put(child if keep else None)
        if error:
            raise error
        typed: R = result
        return typed

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for child in list(self._children):
            self._retire(child)

    def _usable(self, child: _Child | None) -> _Child:
        if child and not self._closed and child.process.is_alive():
            return child
        if child:
            self._retire(child)
        with self._lock:
            self._refuse_if_closed()
            self._children.add(child := _Child())
        return child

    def _retire(self, child: _Child) -> None:
        with self._lock:
            if child in self._children:
                self._children.remove(child)
                child.stop()

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise ClosedError("the service is stopping")

    def _call(self, child: _Child, job: object) -> tuple[Any, Exception | None]:
        child.jobs += 1
        seconds = limit("MAX_JOB_SECONDS")
        try:
            child.pipe.send(job)
            if not child.pipe.poll(seconds):
                raise TooLargeError(f"the job took over {seconds} s (DOCWITNESS_MAX_JOB_SECONDS)")
            answer: tuple[Any, Exception | None] = child.pipe.recv()
        except (EOFError, OSError) as error:
            self._refuse_if_closed()
            raise JobError("the process that checked this input crashed") from error
        return answer


def _serve_jobs(pipe: Connection) -> None:
    import resource

    # A group of its own keeps Ctrl-C away; the closed pipe ends it when the server is gone.
    os.setpgid(0, 0)
    most = limit("MAX_JOB_MEMORY_BYTES")
    with contextlib.suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    loading = _load_checks()
    with contextlib.suppress(EOFError, ConnectionError):
        for job in itertools.count(1):
            pipe.send(_attempt(*pipe.recv()))
            # Once the answer is on its way to the client, so that nobody waits for it.
            pipe.poll(ANSWERING_SECONDS)
            gc.collect(1 if job % JOBS_BETWEEN_FULL_COLLECTIONS else 2)
            while not pipe.poll() and next(loading, None):
                pass


def _load_checks() -> Iterator[Check]:
    """One in each step, so that later jobs need not. A job meets any fault again."""
    with contextlib.suppress(Exception):
        for check in all_checks():
            resolve(check.run)
            yield check


def _attempt(function: Callable[..., Any], args: Any, kwargs: Any) -> tuple[Any, Exception | None]:
    try:
        return function(*args, **kwargs), None
    except InputError as error:
        return None, error
    except MemoryError:
        return None, TooLargeError("the job ran out of memory (DOCWITNESS_MAX_JOB_MEMORY_BYTES)")
    except Exception as error:  # noqa: BLE001 - the parent reports it
        return None, JobError(f"{type(error).__name__}: {error}")
