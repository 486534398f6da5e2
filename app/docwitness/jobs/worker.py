"""A worker: it feeds the queue, runs jobs from it, and takes over from workers that died."""

from __future__ import annotations

import logging
import socket
import threading
import uuid
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from docwitness.jobs.attempt import Attempt, due_deliveries
from docwitness.jobs.heartbeat import Heartbeat
from docwitness.jobs.retrying import Handler, carry_out
from docwitness.jobs.routine import Routine
from docwitness_rules.limits import limit

if TYPE_CHECKING:
    from docwitness.jobs.queue import Claim, JobQueue

log = logging.getLogger(__name__)
FEED_SECONDS = 0.5
# The queue holds only the front of a backlog, so that a round's cost does not grow with it.
QUEUED_AT_ONCE = 128
BEATS_PER_SILENCE = 5
GRACE_SECONDS = 20


class Worker:
    """DBOS and the handler are slow to import, so they wait until a delivery is first due."""

    def __init__(self, database: Engine, make_handler: Callable[[], Handler]) -> None:
        self._id = f"{socket.gethostname()}-{uuid.uuid4().hex[:12]}"
        self._database = database
        self._make_handler = make_handler
        silence = limit("MAX_WORKER_SILENCE_SECONDS")
        self._heartbeat = Heartbeat(database, self._id, silence)
        self._queue: JobQueue | None = None
        self._running: list[str] = []
        self._idle_claims: set[Claim] = set()
        self._stopped = threading.Event()
        self._feeder = Routine("feed the queue", self._feed, FEED_SECONDS)
        self._watcher = Routine("watch its peers", self._watch, silence / BEATS_PER_SILENCE)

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
        self._running.append(guid)
        try:
            if attempt := Attempt.begin(self._database, guid, self._stopped.is_set):
                carry_out(handler, attempt)
        except Exception:
            # The delivery is still open, so it comes round again.
            log.exception("the job's state was not recorded", extra={"delivery_id": guid})
            self._stopped.wait(FEED_SECONDS)
        finally:
            self._running.remove(guid)
            self.wake()

    def _watch(self) -> None:
        queue = self._queue
        try:
            if queue or self._running:
                self._heartbeat.beat()
            if queue:
                self._release_claims(queue)
        except SQLAlchemyError:
            self._heartbeat.start_over()
            raise

    def _release_claims(self, queue: JobQueue) -> None:
        # Claims first: a worker beats before it makes one.
        claims = queue.claims()
        if dead := {claim.worker for claim in claims} - self._heartbeat.living() - {self._id}:
            log.warning("taking over the jobs of %s", ", ".join(sorted(dead)))
            queue.take_over(dead)
        # If DBOS cannot record a job's end, as on a full disk, our claim would block its lane.
        idle = {c for c in claims if c.worker == self._id and c.guid not in self._running}
        queue.sweep(abandoned=idle & self._idle_claims)
        self._idle_claims = idle
