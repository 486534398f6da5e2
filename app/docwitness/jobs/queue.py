"""The DBOS queue, which hands each due delivery to one worker.

The table of deliveries is the record, and the queue is filled from it. So a delivery is stored
in one transaction, a job that waits holds no worker, and a lost queue loses no work.
"""

import contextlib
import logging
import sqlite3
from collections.abc import Callable, Iterable
from typing import NamedTuple

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, WorkflowStatus
from dbos import error as dbos_error
from sqlalchemy import URL

from docwitness_rules.limits import limit

NAME = "deliveries"
# DBOS recovers only the jobs of its own version, and ours hold nothing but a guid.
VERSION = "1"
POLL_SECONDS = 0.25
SWEPT_AT_ONCE = 500


class Claim(NamedTuple):
    workflow_id: str
    worker: str
    guid: str


class JobQueue:
    """DBOS is global, so a process can have one of these open at a time."""

    def __init__(self, database_url: URL, worker_id: str, job: Callable[[str], None]) -> None:
        # With a handler in place DBOS adds none of its own, and its lines reach our log.
        logging.getLogger("dbos").handlers = [logging.NullHandler()]

        def deliver(guid: str) -> None:
            job(guid)

        # Attempts are counted with the delivery, which can say why it gave up.
        self._workflow = DBOS.workflow(name="deliver", max_recovery_attempts=None)(deliver)
        try:
            DBOS(
                config={
                    "name": "docwitness",
                    "system_database_url": _system_database(database_url),
                    "application_version": VERSION,
                    "executor_id": worker_id,
                    "serializer": DBOSPortableJSONSerializer(),
                    "sys_db_pool_size": 5,
                    "log_level": "WARNING",
                }
            )
            DBOS.launch()
            DBOS.register_queue(
                NAME,
                worker_concurrency=limit("MAX_JOBS_PER_WORKER"),
                partition_concurrency=1,
                polling_interval_sec=POLL_SECONDS,
            )
        except Exception:
            self.close()
            raise

    def offer(self, due: Iterable[tuple[str, str]]) -> None:
        """Enqueue those of the guids, each in its lane, that are not queued or running yet."""
        present = {job.deduplication_id for job in _jobs(["ENQUEUED", "PENDING"])}
        for guid, lane in due:
            if guid not in present:
                options = SetEnqueueOptions(deduplication_id=guid, queue_partition_key=lane)
                with contextlib.suppress(dbos_error.DBOSQueueDeduplicatedError), options:
                    DBOS.enqueue_workflow(NAME, self._workflow, guid)
        self.wake()

    def wake(self) -> None:
        DBOS.wake_queue(NAME)

    def claims(self) -> list[Claim]:
        return [
            Claim(job.workflow_id, job.executor_id or "", job.deduplication_id or "")
            for job in _jobs(["PENDING"])
        ]

    def take_over(self, dead: Iterable[str]) -> None:
        DBOS.recover_workflows(list(dead))

    def sweep(self, abandoned: Iterable[Claim]) -> None:
        """Forget the jobs that have ended. A delivery that is still open is offered again."""
        ended: list[Claim | WorkflowStatus] = [
            *abandoned,
            *_jobs(["SUCCESS", "ERROR"], SWEPT_AT_ONCE),
        ]
        if ended:
            DBOS.delete_workflows([job.workflow_id for job in ended])

    def close(self, grace_seconds: int = 0) -> None:
        """Takes no more jobs, and waits so long for the running ones."""
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=grace_seconds)


def _jobs(states: list[str], most: int | None = None) -> list[WorkflowStatus]:
    return DBOS.list_workflows(status=states, limit=most, load_input=False, load_output=False)


def _system_database(url: URL) -> str:
    """On SQLite a file of its own, so that the queue's writes never hold up an acknowledgement."""
    if url.get_backend_name() != "sqlite":
        return url.render_as_string(hide_password=False)
    path = f"{url.database}-jobs"
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
    return url.set(database=path).render_as_string()
