"""A worker: it feeds the queue, runs jobs from it, and takes over from workers that died."""

from __future__ import annotations

import logging
import socket
import threading
import time
import uuid
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from docwitness.jobs.attempt import Attempt, due_deliveries
from docwitness.jobs.heartbeat import Heartbeat
from docwitness.jobs.retrying import Handler, carry_out
from docwitness_rules.limits import limit

if TYPE_CHECKING:
    from docwitness.jobs.queue import JobQueue

log = logging.getLogger(__name__)
FEED_SECONDS = 0.5
# Gathers a burst of deliveries into one round, and lets DBOS free the place of a finished job.
SETTLE_SECONDS = 0.02
# The queue holds only the front of a backlog, so that a round's cost does not grow with it.
QUEUED_AT_ONCE = 128
BEATS_PER_SILENCE = 5
GRACE_SECONDS = 20
STALLED_SECONDS = 120


class Worker:
    """DBOS and the handler are slow to import, so they wait until a delivery is first due."""

    def __init__(self, database: Engine, make_handler: Callable[[], Handler]) -> None:
        self._id = f"{socket.gethostname()}-{uuid.uuid4().hex[:12]}"
        self._database = database
        self._make_handler = make_handler
        silence = limit("MAX_WORKER_SILENCE_SECONDS")
        self._heartbeat = Heartbeat(database, self._id, silence)
        self._queue: JobQueue | None = None
        self._running: set[threading.Thread] = set()
        self._stopped = threading.Event()
        self._feeder = _Routine("feed the queue", self._feed, FEED_SECONDS)
        self._watcher = _Routine("watch its peers", self._watch, silence / BEATS_PER_SILENCE)

    def __enter__(self) -> Self:
        self._feeder.start()
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Jobs that outlast the grace are left to the next worker."""
        self._feeder.stop()
        queue, self._queue = self._queue, None
        if queue:
            queue.close(GRACE_SECONDS if self._running else 0)
        self._stopped.set()
        self._watcher.stop()
        try:
            if queue:
                self._heartbeat.leave()
        except SQLAlchemyError:
            log.exception("the worker could not sign off")

    def wake(self) -> None:
        self._feeder.wake()

    def fault(self) -> str | None:
        return self._feeder.fault() or self._watcher.fault()

    def _feed(self) -> None:
        if due := due_deliveries(self._database, QUEUED_AT_ONCE):
            self._queue = self._queue or self._open_queue()
            self._queue.offer(due)

    def _open_queue(self) -> JobQueue:
        from docwitness.jobs.queue import JobQueue

        handler = self._make_handler()
        # Before DBOS hands us a job, or a peer would take that for a dead worker's.
        self._heartbeat.beat()
        return JobQueue(self._database.url, self._id, lambda guid: self._run_job(handler, guid))

    def _run_job(self, handler: Handler, guid: str) -> None:
        self._running.add(threading.current_thread())
        try:
            if attempt := Attempt.begin(self._database, guid, self._stopped.is_set):
                carry_out(handler, attempt)
        except Exception:
            # The delivery is still open, so it comes round again.
            log.exception("the job's state was not recorded", extra={"delivery_id": guid})
            self._stopped.wait(FEED_SECONDS)
        finally:
            self._running.discard(threading.current_thread())
            self.wake()

    def _watch(self) -> None:
        queue = self._queue
        try:
            if queue or self._running:
                self._heartbeat.beat()
            if queue:
                # In this order: a worker beats before it takes its first job.
                if dead := queue.busy_workers() - self._heartbeat.living() - {self._id}:
                    log.warning("taking over the jobs of %s", ", ".join(sorted(dead)))
                    queue.take_over(dead)
                queue.sweep()
        except SQLAlchemyError:
            self._heartbeat.start_over()
            raise


class _Routine:
    """A thread that does a chore every so often, or when woken, and outlives its errors."""

    def __init__(self, purpose: str, chore: Callable[[], None], seconds: float) -> None:
        self._purpose, self._chore, self._seconds = purpose, chore, seconds
        self._thread = threading.Thread(target=self._repeat, name=purpose, daemon=True)
        self._woken = threading.Event()
        self._stopping = self._failing = False
        self._last_round = time.monotonic()

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        self._thread.join(GRACE_SECONDS)

    def fault(self) -> str | None:
        stalled = time.monotonic() - self._last_round > self._seconds + STALLED_SECONDS
        is_down = self._failing or stalled or not self._thread.is_alive()
        return f"the worker cannot {self._purpose}" if is_down else None

    def _repeat(self) -> None:
        while not self._stopping:
            try:
                self._chore()
                self._failing = False
            except Exception:
                if not self._failing and not self._stopping:
                    log.exception("the worker cannot %s", self._purpose)
                self._failing = True
            self._last_round = time.monotonic()
            if self._woken.wait(self._seconds) and not self._stopping:
                time.sleep(SETTLE_SECONDS)
                self._woken.clear()
