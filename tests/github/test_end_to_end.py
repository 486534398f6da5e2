"""The real service: the webhook, DBOS, child processes and git, on each database."""

import signal
import threading
from datetime import UTC, datetime, timedelta

import pytest

from docwitness.store.deliveries import get_delivery
from standin.chaos import Experiment
from standin.fleet import Fleet, wait_for
from standin.project import head_of
from standin.server import Fault
from support import header, source


def test_a_signed_delivery_becomes_a_check_and_a_review(database_url, github, project, serve):
    github.private.add(project.name)
    base = project.commit("heads/main", {"Pool.h": header("F32"), "Pool.cpp": source("F32")})
    typos = "".join(f"x = {n}  # We recieve row {n}.\n" for n in range(55))
    event = project.propose(3, base, {"Pool.cpp": source("F16", "F32"), "rows.py": typos})
    with serve() as client:
        assert client.post(**event.request()).json() == {"status": "stored"}
        database = client.app.state.service.database
        wait_for(lambda: get_delivery(database, event.guid).finished_at)
        run = client.get(f"/api/runs/{get_delivery(database, event.guid).run_id}").json()
        assert client.get("/healthz").is_success

    assert (run["pull_request"], run["head"], len(run["findings"])) == (3, head_of(event), 56)
    (check,) = github.checks
    assert (check["conclusion"], check["head_sha"]) == ("neutral", head_of(event))
    assert check["output"]["title"].startswith("56 new, 0 fixed")
    drift, *others = check["annotations"]
    assert (drift["path"], drift["title"]) == ("Pool.h", "dtype/too-narrow")
    assert "witness: Pool.cpp:5" in drift["message"]
    assert [note["start_line"] for note in others] == list(range(1, 56))
    (review,) = github.reviews[3]
    assert {comment["path"] for comment in review["comments"]} == {"rows.py"}
    assert "```suggestion\nx = 0  # We receive row 0.\n```" in review["comments"][0]["body"]


def test_kills_and_faults_lose_and_double_nothing(database_url, github, tmp_path):
    experiment = Experiment(tmp_path, database_url, deliveries=8, kills=2)
    assert experiment.run(seconds=240) == []
    assert experiment.tally["stored runs"] == 8


def test_a_worker_finishes_its_job_before_it_stops(github, project, base, bot, tmp_path):
    reached, go_on = threading.Event(), threading.Event()

    def hold(request):
        reached.set()
        go_on.wait()

    github.interfere = hold
    bot.receive(event := project.propose(1, base, {"a.py": "x = 1\n"}))
    with Fleet(tmp_path, str(bot.database.url), github.settings("app")) as fleet:
        fleet.start("worker")
        assert reached.wait(120)
        fleet.processes["worker"].send_signal(signal.SIGTERM)
        go_on.set()
        assert fleet.processes["worker"].wait(120) == 0
    assert get_delivery(bot.database, event.guid).state == "done"


@pytest.mark.parametrize("fault", [None, Fault(502)])
def test_an_app_asks_for_what_it_missed(github, project, base, bot, serve, fault):
    stored = project.propose(1, base, {"a.py": "x = 1\n"})
    bot.handle(stored)
    log = [
        ("too old", "push", None, 502, 9),
        ("missed", "push", None, 0, 2),
        ("missed", "push", None, 502, 1),
        ("sent again", "push", None, 502, 1),
        ("sent again", "push", None, 202, 1),
        (stored.guid, "pull_request", "opened", 504, 1),
        *[(f"label {n}", "pull_request", "labeled", 502, 1) for n in range(50)],
        ("missed later", "pull_request", "opened", 503, 0),
    ]
    for number, (guid, name, action, status, days) in enumerate(log):
        time = f"{datetime.now(UTC) - timedelta(days=days):%Y-%m-%dT%H:%M:%SZ}"
        sent = {"id": number, "guid": guid, "event": name, "action": action}
        github.hook_log.append(sent | {"status_code": status, "delivered_at": time})
    faults = [fault]
    github.interfere = lambda request: faults.pop() if faults else None
    with serve():
        wait_for(lambda: len(log) - 1 in github.redelivered)
    assert github.redelivered == [2, len(log) - 1]
