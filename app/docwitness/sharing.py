"""Divides a row of items between this process and its workers.

This process starts at the front and the workers at the back. So in a second pass over the same
files, it meets those that it still has open.
"""

import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TypeVar

from docwitness.workers import Worker
from docwitness_rules.engine.workspace import BATCH_FILES

R = TypeVar("R")
# Batches shrink as the work runs out, so that no process waits long for another's last one.
# Neighbouring files are alike, so a batch may take several times as long as its size suggests.
BATCHES_LEFT_PER_PROCESS = 8
# A thread that feeds a worker waits this long for the interpreter, several times for each batch.
# With the default of 5 ms, a worker idles through most of a quick pass.
SWITCH_SECONDS = 0.0005


class _Remaining:
    def __init__(self, items: range, processes: int) -> None:
        self._items = items
        self._batches = BATCHES_LEFT_PER_PROCESS * processes
        self._lock = threading.Lock()

    def take(self, *, from_back: bool) -> range:
        with self._lock:
            items = self._items
            size = max(1, min(BATCH_FILES, len(items) // self._batches))
            self._items = items[:-size] if from_back else items[size:]
            return items[-size:] if from_back else items[:size]

    def drop(self) -> None:
        with self._lock:
            self._items = range(0)


def share(
    job: Callable[[range], R],
    workers: Sequence[Worker],
    items: range,
    progress: Callable[[int], None],
) -> list[R]:
    """The job's result for each batch, in order. It kills the workers, which hold the same job."""
    remaining = _Remaining(items, len(workers) + 1)
    results: dict[range, R] = {}
    errors: list[BaseException] = []
    threads: list[threading.Thread] = []
    finished = threading.Semaphore(0)

    def feed(worker: Worker, first: range) -> None:
        try:
            sent = deque([first] if first else [])
            if first:
                worker.send(first)
            while sent:
                # One batch ahead, as this thread may have to wait for its turn.
                if batch := remaining.take(from_back=True):
                    worker.send(batch)
                    sent.append(batch)
                results[sent.popleft()] = worker.receive()
        except BaseException as error:  # noqa: BLE001 - raised below, in the caller's thread
            errors.append(error)
            remaining.drop()
        finally:
            finished.release()

    batch = remaining.take(from_back=False)
    with ExitStack() as stack:
        # The interval is the whole process's, so beside other threads it is not ours to change.
        if threading.active_count() == 1:
            stack.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(SWITCH_SECONDS)
        # Before any thread starts, as an interrupt may come while it does.
        stack.callback(_end, workers, threads)
        for worker in workers:
            thread = threading.Thread(target=feed, args=(worker, remaining.take(from_back=True)))
            thread.start()
            threads.append(thread)
        while batch:
            results[batch] = job(batch)
            batch = remaining.take(from_back=False)
            progress(sum(map(len, list(results))))
        for _ in workers:
            finished.acquire()
    if errors:
        raise errors[0]
    progress(len(items))
    return [results[batch] for batch in sorted(results, key=lambda batch: batch.start)]


def _end(workers: Sequence[Worker], threads: list[threading.Thread]) -> None:
    for worker in workers:
        worker.kill()
    for thread in threads:
        thread.join()
    for worker in workers:
        worker.close()
