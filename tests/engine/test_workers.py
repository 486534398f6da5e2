import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time

import pytest

import docwitness
from docwitness import sharing, workers, workspace
from docwitness_rules.engine import ledger
from docwitness_rules.errors import InputError
from docwitness_rules.ops.tablegen.records import FileRecords
from docwitness_rules.ops.tablegen.tree import Foreach
from support import header, source

WAYS = ["forked", "spawned"] if sys.platform == "linux" else ["spawned"]
WAIT = """
import os, signal, sys, time
from docwitness import sharing, workers
# A shell's background jobs ignore it.
signal.signal(signal.SIGINT, signal.default_int_handler)
def wait(batch, parent=os.getpid()):
    if os.getpid() != parent:
        print("working", file=sys.stderr, flush=True)
    time.sleep(0.2 if os.getpid() == parent else 600)
sharing.share(wait, getattr(workers, sys.argv[1])(wait, 2), range(10**4), int)
"""
INTERRUPT_EARLY = """
import sys
from docwitness import sharing, workspace
def interrupt(*_):
    raise KeyboardInterrupt
sharing.share = interrupt
workspace._processes, workspace._may_fork = lambda: 3, lambda: sys.argv[1] == "forked"
try:
    with workspace.LocalWorkspace(None) as local:
        list(local.map(list, range(workspace.MIN_FILES_TO_SPAWN)))
except KeyboardInterrupt:
    print("interrupted")
"""


def share(way, job, items, progress=int):
    started = getattr(workers, way)(job, 2)
    try:
        return sharing.share(job, started, range(items), progress)
    finally:
        for worker in started:
            worker.wait()


@pytest.fixture(params=WAYS)
def way(request):
    return request.param


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_their_parent(number, way):
    with subprocess.Popen([sys.executable, "-c", WAIT, way], stderr=subprocess.PIPE) as parent:
        # One that is still starting would finish its batch first.
        lines = b""
        while lines.count(b"working") < 2:
            lines += parent.stderr.readline()
        parent.send_signal(number)
        # The pipe stays open for as long as a worker lives.
        assert b"Traceback" not in parent.communicate(timeout=20)[1]
    assert parent.returncode == -number


def test_a_killed_worker_is_an_error_of_one_line(way):
    parent = os.getpid()
    with pytest.raises(OSError, match="a worker process was killed"):
        share(way, lambda _: os.getpid() == parent or os.kill(os.getpid(), signal.SIGKILL), 9)


@pytest.mark.parametrize("items", [0, 1, 2, 3, 2000])
def test_each_item_is_done_once_and_results_come_in_order(way, items):
    def listed(batch):
        print("noise")
        return list(batch), bytes(3 * workers.PIPE_BYTES * (items - 1 in batch))

    done = []
    batches = [batch for batch, _ in share(way, listed, items, done.append)]
    assert [item for batch in batches for item in batch] == list(range(items))
    assert all(0 < len(batch) <= sharing.BATCH_FILES for batch in batches)
    assert done == sorted(done)
    assert done[-1] == items


def test_this_process_starts_at_the_front_and_workers_at_the_back(way):
    first, *_, last = share(way, lambda _: os.getpid(), 20)
    assert first == os.getpid() != last


@pytest.mark.parametrize("failing", [0, 49])
def test_an_error_comes_as_it_was_and_leaves_no_worker_or_thread(way, failing):
    def fail(batch):
        if failing in batch:
            raise InputError("bad item")

    threads, started = threading.active_count(), getattr(workers, way)(fail, 2)
    with pytest.raises(InputError, match="bad item"):
        sharing.share(fail, started, range(50), int)
    assert threading.active_count() == threads
    for worker in started:
        with pytest.raises(ValueError, match="closed file"):
            worker.receive()


def test_an_interrupt_while_a_thread_starts_ends_every_worker(way, monkeypatch):
    def interrupted(thread, start=threading.Thread.start):
        start(thread)
        raise KeyboardInterrupt

    started = getattr(workers, way)(lambda _: time.sleep(5), 2)
    monkeypatch.setattr(threading.Thread, "start", interrupted)
    with pytest.raises(KeyboardInterrupt):
        sharing.share(len, started, range(50), int)
    for worker in started:
        with pytest.raises(ValueError, match="closed file"):
            worker.receive()


def test_a_spawned_worker_imports_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit('linted text was run')\n")
    monkeypatch.chdir(tmp_path)
    assert share("spawned", len, 3) == [1, 1, 1]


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
    monkeypatch.setattr(ledger, "BATCH_FILES", 2)
    monkeypatch.setattr(workspace, "MIN_FILES_TO_SPAWN", 3)
    monkeypatch.setattr(workspace, "_may_fork", lambda: False)
    monkeypatch.setattr(workspace, "_processes", lambda: 2)
    monkeypatch.setattr(workers, "spawned", lambda *a: starts.append(a) or spawned(*a))
    assert len(expected.findings) > len(names)
    assert report("together") == expected
    assert starts


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize(("seconds", "processes"), [(0, 2), (10**6, 1)])
def test_a_few_files_are_shared_once_they_prove_slow(monkeypatch, seconds, processes):
    monkeypatch.setattr(workspace, "MIN_SECONDS_TO_FORK", seconds)
    monkeypatch.setattr(workspace, "_may_fork", lambda: True)
    monkeypatch.setattr(workspace, "_processes", lambda: 2)
    shown = []
    local = workspace.LocalWorkspace(None, lambda done, total: shown.append((done, total)))
    results = list(local.map(lambda batch: [(item, os.getpid()) for item in batch], range(40)))
    assert [item for item, _ in results] == list(range(40))
    assert len({process for _, process in results}) == processes
    assert shown == sorted(shown)
    assert shown[-1] == (40, 40)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_rehearsal_leaves_no_trace_in_the_report(repo, tmp_path, monkeypatch):
    # Apart from the others, each page would have a dead link and a typo.
    pages = {f"{n}.md": f"See [it]({(n + 1) % 99}.md) for the pendng rows.\n" for n in range(99)}
    repo.commit(pages | {"bad.md": "We recieve it.\n"})
    monkeypatch.setattr(workspace, "_processes", lambda: 1)
    expected, rehearse, rehearsals = docwitness.scan(repo.path), ledger.rehearse, []
    monkeypatch.setenv("DOCWITNESS_HOME", str(tmp_path / "other"))
    monkeypatch.setattr(workspace, "MIN_FILES_TO_FORK", 50)
    monkeypatch.setattr(workspace, "_may_fork", lambda: True)
    monkeypatch.setattr(workspace, "_processes", lambda: 2)
    monkeypatch.setattr(ledger, "rehearse", lambda *a: rehearsals.append(rehearse(*a)))
    assert docwitness.scan(repo.path) == expected
    assert "bad.md" in [finding.path for finding in expected.findings]
    assert len(rehearsals) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_what_was_asked_ahead_is_asked_again_after_a_change(repo, monkeypatch):
    dialect = 'include "mlir/IR/OpBase.td"\ndef N : Dialect { let name = "nn"; }\n'
    ops = dialect + 'def Pad : Op<N, "pad">;\n'
    repo.commit({f"{n}.md": "The `nn.padd` op.\n" for n in range(99)} | {"Ops.td": ops})
    monkeypatch.setattr(workspace, "MIN_FILES_TO_FORK", 50)
    monkeypatch.setattr(workspace, "_may_fork", lambda: True)
    monkeypatch.setattr(workspace, "_processes", lambda: 2)
    assert [x.rule for x in docwitness.scan(repo.path).findings] == ["kernel/op-name"] * 99
    repo.commit({"Ops.td": ops.replace('"pad"', '"padd"')})
    assert not docwitness.scan(repo.path).findings


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_fault_in_what_was_asked_ahead_fails_the_run(repo, monkeypatch):
    def faulty(self, statements, *arguments, run=FileRecords.run, **options):
        statements = list(statements)
        if any(isinstance(statement, Foreach) for statement in statements):
            raise ZeroDivisionError
        return run(self, statements, *arguments, **options)

    dialect = 'include "mlir/IR/OpBase.td"\ndef N : Dialect { let name = "nn"; }\n'
    ops = dialect + 'def Pad : Op<N, "pad">;\nforeach n = ["pads"] in def : Op<N, n>;\n'
    repo.commit({f"{n}.md": "The `nn.pads` op.\n" for n in range(99)} | {"Ops.td": ops})
    monkeypatch.setattr(FileRecords, "run", faulty)
    monkeypatch.setattr(workspace, "MIN_FILES_TO_FORK", 50)
    monkeypatch.setattr(workspace, "_may_fork", lambda: True)
    monkeypatch.setattr(workspace, "_processes", lambda: 2)
    report = docwitness.scan(repo.path)
    assert (report.findings, bool(report.failures)) == ([], True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_closed_workspace_leaves_no_process_behind(monkeypatch):
    monkeypatch.setattr(workspace, "_may_fork", lambda: True)
    monkeypatch.setattr(workspace, "_processes", lambda: 2)
    items = range(workspace.MIN_FILES_TO_FORK)
    with workspace.LocalWorkspace(None) as local:
        seen = {pid for _ in range(2) for pid in local.map(lambda _: [os.getpid()], items)}
    assert len(seen) == 3
    assert [pid for pid in seen if os.path.exists(f"/proc/{pid}")] == [os.getpid()]


def test_an_interrupt_before_the_work_is_shared_ends_the_run(way):
    run = [sys.executable, "-c", INTERRUPT_EARLY, way]
    assert subprocess.run(run, capture_output=True, timeout=30).stdout == b"interrupted\n"


def test_runs_in_two_threads_leave_the_switch_interval_as_it_was():
    before, both_inside = sys.getswitchinterval(), threading.Barrier(2, timeout=30)

    def job(_):
        second.start()
        both_inside.wait()

    def later_job(_):
        both_inside.wait()
        first.join()

    first, second = (
        threading.Thread(target=sharing.share, args=(each, [], range(1), int))
        for each in (job, later_job)
    )
    first.start()
    first.join()
    second.join()
    assert sys.getswitchinterval() == before


def test_a_pools_worker_may_call_us(tmp_path):
    for number in range(workspace.MIN_FILES_TO_FORK):
        (tmp_path / f"{number}.txt").write_text("We recieve it.\n" * (number == 7))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        report = pool.apply(docwitness.scan, [tmp_path], {"select": ["spelling"]})
    assert [finding.path for finding in report.findings] == ["7.txt"]


def test_an_interrupt_ends_the_workers_at_once(way):
    with subprocess.Popen([sys.executable, "-c", WAIT, way], stderr=subprocess.PIPE) as parent:
        parent.stderr.readline()
        parent.send_signal(signal.SIGINT)
        assert parent.communicate(timeout=20)[1].count(b"Traceback") == 1
    assert parent.returncode == -signal.SIGINT
