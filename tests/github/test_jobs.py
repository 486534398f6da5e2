from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

from docwitness.jobs.attempt import Attempt, due_deliveries
from docwitness.jobs.heartbeat import Heartbeat
from docwitness.jobs.retrying import Ending, pause_after
from docwitness.jobs.worker import Worker
from docwitness.store import deliveries
from docwitness.store.deliveries import NewDelivery, add_delivery
from docwitness.store.tables import now
from standin.fleet import wait_for


def new(guid):
    return NewDelivery(guid, "push", lane="lane", task={"any": "thing"})


def test_a_delivery_sent_many_times_at_once_is_stored_once(database_url, database):
    with ThreadPoolExecutor(8) as pool:
        stored = list(pool.map(lambda _: add_delivery(database, new("a")), range(16)))
    assert (stored.count(True), due_deliveries(database, 9)) == (1, [("a", "lane")])


def test_only_failed_deliveries_restart_and_only_finished_ones_are_pruned(database_url, database):
    for guid in ("done", "failed", "queued"):
        add_delivery(database, new(guid))
    for state in ("done", "failed"):
        Attempt.begin(database, state, lambda: False).finish(state, "a NUL \0")
    assert [d.guid for d in deliveries.list_deliveries(database, offset=1)] == ["failed", "done"]
    retried = [deliveries.retry_delivery(database, g) for g in ("done", "failed", "queued", "none")]
    assert retried == [False, True, False, False]
    assert deliveries.prune_deliveries(database, now() + timedelta(days=1)) == 1
    assert deliveries.count_deliveries(database) == {"queued": 2}


def test_a_worker_is_dead_once_it_is_silent_or_has_left(database_url, database, monkeypatch):
    clock = [0]
    monkeypatch.setattr("docwitness.jobs.heartbeat.monotonic", lambda: clock[0])
    watcher, silent, leaving = (Heartbeat(database, name, 15) for name in "abc")
    for heartbeat in (watcher, silent, leaving):
        heartbeat.beat()
    assert watcher.living() == {"a", "b", "c"}
    leaving.leave()
    clock[0] = 14
    assert watcher.living() == {"a", "b"}
    clock[0] = 16
    watcher.beat()
    assert watcher.living() == {"a"}
    silent.beat()
    assert watcher.living() == {"a", "b"}


def test_a_job_whose_end_dbos_cannot_record_frees_its_lane(database, monkeypatch):
    from dbos._sys_db import SystemDatabase

    def disk_is_full(*_, **__):
        raise OSError("no space left")

    monkeypatch.setattr(SystemDatabase, "update_workflow_outcome", disk_is_full)
    monkeypatch.setenv("DOCWITNESS_MAX_WORKER_SILENCE_SECONDS", "1")
    for guid in "ab":
        add_delivery(database, new(guid))
    with Worker(database, lambda: SimpleNamespace(run=lambda attempt: Ending("done"))):
        wait_for(lambda: deliveries.count_deliveries(database) == {"done": 2})
    assert [delivery.attempts for delivery in deliveries.list_deliveries(database)] == [1, 1]


def test_pauses_double_up_to_a_quarter_of_an_hour():
    assert 1 <= pause_after(1) < 2 <= pause_after(2) < 4 <= pause_after(3) < 8
    assert 900 <= pause_after(5000) <= 1125
