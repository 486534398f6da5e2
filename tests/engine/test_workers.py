import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

import docwitness
from docwitness import workers, workspace
from docwitness_rules.engine import ledger
from docwitness_rules.engine import workspace as engine_workspace
from docwitness_rules.errors import InputError
from support import header, source

WAYS = ["forked", "spawned"] if sys.platform == "linux" else ["spawned"]
WAIT = """
import sys, time
from docwitness import workers
def wait(part):
    print("working", file=sys.stderr, flush=True)
    time.sleep(60 if sys.argv[1] == "forked" else 0.2)
list(getattr(workers, sys.argv[1])(wait, 1000, 2))
"""


@pytest.fixture(params=WAYS)
def way(request):
    return request.param


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_their_parent(number, way):
    with subprocess.Popen([sys.executable, "-c", WAIT, way], stderr=subprocess.PIPE) as parent:
        parent.stderr.readline()
        parent.send_signal(number)
        # The pipe stays open for as long as a worker lives.
        assert b"Traceback" not in parent.communicate(timeout=20)[1]
    assert parent.returncode == -number


def test_a_killed_worker_is_an_error_of_one_line(way):
    with pytest.raises(OSError, match="a worker process was killed"):
        list(getattr(workers, way)(lambda _: os.kill(os.getpid(), signal.SIGKILL), 9, 2))


def test_results_come_in_order_and_an_error_as_it_was(way):
    def square(part):
        print("noise")
        if part == 7:
            raise InputError("seven")
        return part * part

    assert list(getattr(workers, way)(square, 6, 2)) == [0, 1, 4, 9, 16, 25]
    with pytest.raises(InputError, match="seven"):
        list(getattr(workers, way)(square, 50, 2))


def test_a_spawned_worker_imports_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "queue.py").write_text("raise SystemExit('linted text was run')\n")
    monkeypatch.chdir(tmp_path)
    assert list(workers.spawned(abs, 2, 1)) == [0, 1]


@pytest.mark.parametrize("call", ["folder", "commit", "commits", "staged", "work tree", "patch"])
def test_spawned_workers_give_the_same_report(call, repo, tmp_path, monkeypatch):
    names = [f"Op{number}" for number in range(3)]
    files = {f"{name}.h": header("F32", name=name) for name in names}
    files |= {f"{name}.cpp": source("F32", name=name) for name in names}
    base = repo.commit(files | {"old.py": "", "use.md": "See [it](old.py). We recieve it.\n"})
    head = repo.commit({"old.py": None} | {f"{n}.cpp": source("U8", name=n) for n in names})
    patch = repo.git("diff", base, head)
    repo.git("reset", "--soft", base)

    def report(home):
        monkeypatch.setenv("DOCWITNESS_HOME", str(tmp_path / home))
        if call in ("folder", "commit"):
            return docwitness.scan(repo.path, rev=head if call == "commit" else None)
        options = {"commits": {"base": base, "head": head}, "staged": {"staged": True}}
        return docwitness.lint(
            patch if call == "patch" else None, repo=repo.path, **options.get(call, {})
        )

    expected, spawned, starts = report("alone"), workers.spawned, []
    for module in ledger, engine_workspace:
        monkeypatch.setattr(module, "BATCH_FILES", 2)
    monkeypatch.setattr(workspace, "MIN_BATCHES_TO_SPAWN", 2)
    monkeypatch.setattr(workspace, "_may_fork", lambda: False)
    monkeypatch.setattr(workspace, "_processes", lambda: 2)
    monkeypatch.setattr(workers, "spawned", lambda *a: starts.append(a) or spawned(*a))
    assert len(expected.findings) > len(names)
    assert report("together") == expected
    assert starts


def test_a_pools_worker_may_call_us():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert not pool.apply(workspace._may_fork)
