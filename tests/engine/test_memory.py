"""What is remembered never changes a report, and a warm run does only what the change reaches."""

import pickle
import random
import sys
from collections import Counter
from functools import partial

import pytest

from docwitness import workspace
from docwitness_rules.config import Config
from docwitness_rules.engine import ledger, memory, shards
from docwitness_rules.engine.run import lint, scan
from docwitness_rules.engine.workspace import Workspace
from docwitness_rules.questions import question_named
from docwitness_rules.registry import all_rules
from docwitness_rules.snapshot import Change, Edited, Snapshot

# The families that ask about other files, or about the repository's conventions.
ASKING = ("reference", "example", "dtype", "option", "markup", "fence", "kernel/op", "spelling")
CONFIGS = [Config()] * 5 + [Config(select=("reference",)), Config(select=("spelling", "fence"))]
CONFIGS += [Config(words=("recieve",))]


class Stored(Workspace):
    """Like the cache on disk, it hands out copies."""

    repository = "repository"

    def __init__(self):
        super().__init__()
        self.loaded_bytes = 0

    def get(self, key):
        self.loaded_bytes += len(data := self._values.get(key, b""))
        return pickle.loads(data) if data else None

    def put(self, key, value):
        if value is None:
            del self._values[key]
        else:
            self._values[key] = pickle.dumps(value)


@pytest.fixture(autouse=True)
def always_saving(monkeypatch):
    monkeypatch.setattr(memory, "SECONDS_WORTH_WRITING", 0)


def edited(snapshot, files):
    return Edited(
        snapshot, {p: None if text is None else text.encode() for p, text in files.items()}
    )


def random_history(rng, length):
    """The rules' own examples, laid over each other, and losing files and lines."""
    family = [rule for rule in all_rules().values() if rule.id.startswith(ASKING)]
    examples = [e for rule in rng.sample(family, 5) for e in rule.examples if len(e.files) > 1]
    examples += [rng.choice(rule.examples) for rule in rng.sample(family, 8)]
    history = [Snapshot(complete=True)]
    for _ in range(length):
        last, example = history[-1], rng.choice(examples)
        files = dict(rng.choice([example.files, example.before or example.files]))
        if len(last.files) > 4 and rng.random() < 0.6:
            path = rng.choice(sorted(last.files))
            lines = last.read(path).decode().splitlines(keepends=True)
            del lines[(start := rng.randrange(len(lines) or 1)) : start + 2]
            files = {path: None if rng.random() < 0.4 else "".join(lines)}
        history.append(edited(last, files))
    return history


@pytest.mark.parametrize("seed", range(8))
def test_any_order_of_runs_gives_the_reports_of_cold_ones(seed, monkeypatch):
    rng, warm, findings = random.Random(seed), Stored(), 0
    for size in ("ROWS", "KEYS", "ANSWERS", "DEPENDENTS", "VALUES", "LISTING"):
        monkeypatch.setattr(memory, size, rng.choice((1, 4, 100)))
    monkeypatch.setattr(ledger, "MIN_FORMER_FILES", rng.choice((0, 2, 100)))
    history, step = random_history(rng, 24), 1
    for _ in range(40):
        step = min(max(step + rng.choice((1, 1, 1, 2, 0, -1, -3, 5)), 1), len(history) - 1)
        config, after = rng.choice(CONFIGS), history[step]
        some = set(rng.sample(sorted(after.files), min(2, len(after.files))))
        run = rng.choice(
            [
                lambda space: lint(Change(history[step - 1], after), config, space),  # noqa: B023
                lambda space: lint(Change(history[step - 1], after), config, space),  # noqa: B023
                lambda space: scan(after, config, space),  # noqa: B023
                lambda space: scan(after, config, space, some.__contains__),  # noqa: B023
            ]
        )
        monkeypatch.setattr(memory, "SECONDS_WORTH_WRITING", rng.choice((0, 0, 0, 1000)))
        cold = run(Workspace())
        assert run(warm) == cold
        findings += len(cold.findings)
    assert findings


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize("seed", range(2))
def test_what_several_workers_leave_in_the_cache_changes_no_report(seed, monkeypatch):
    """Work is shared after one file, so workers and their parent each build catalogs late."""
    monkeypatch.setattr(workspace, "FILES_FOR_AN_ESTIMATE", 1)
    monkeypatch.setattr(workspace, "MIN_SECONDS_TO_FORK", 0)
    monkeypatch.setattr(workspace, "_may_fork", lambda: True)
    monkeypatch.setattr(workspace, "_processes", lambda: 3)
    monkeypatch.setattr(memory, "SECONDS_WORTH_WRITING", 0)
    rng, findings = random.Random(seed), 0
    history = random_history(rng, 24)
    for _ in range(6):
        before, after = rng.sample(history, 2)
        run = rng.choice([partial(lint, Change(before, after)), partial(scan, after)])
        cold = run(Config(), Workspace())
        with workspace.LocalWorkspace("repository") as local:
            assert run(Config(), local) == cold
        findings += len(cold.findings)
    assert findings


def library(modules):
    files = {"lib/__init__.py": ""}
    for n in range(modules):
        files[f"lib/m{n}.py"] = f"def read_{n}(path):\n    return path\n"
        files[f"docs/p{n}.rst"] = f"See :func:`lib.m{n}.read_{n}` in lib/m{n}.py.\n"
    return edited(Snapshot(complete=True), files)


def test_a_warm_change_reads_and_asks_only_what_it_reaches(monkeypatch):
    # A catalog is built on first need, and one is needed only by a dead name.
    before, warm = edited(library(300), {"docs/old.rst": "See :func:`lib.m1.gone`.\n"}), Stored()
    scan(before, Config(), warm)
    reads, asked, read = Counter(), [], before.read
    before.read = lambda path: reads.update([path]) or read(path)
    question = question_named("docwitness_rules.code.python.modules:module_files")
    answer = question.answer
    monkeypatch.setattr(question, "answer", lambda *a: asked.append(a[1]) or answer(*a))
    after = edited(before, {"lib/m7.py": "def load(path):\n    return path\n"})
    report = lint(Change(before, after), Config(ignore=("reference/removed-name",)), warm)
    assert [(f.rule, f.path) for f in report.findings] == [("reference/dead-symbol", "docs/p7.rst")]
    assert set(reads) <= {"lib/m7.py", "docs/p7.rst", "lib/__init__.py"}
    assert set(asked) <= {"lib/m7"}


def test_linting_the_same_work_again_checks_only_what_was_edited_since(monkeypatch):
    base, warm, checked = library(5), Stored(), set()
    first = edited(base, {"lib/m1.py": "def load(path):\n    return path\n"})
    second = edited(first, {"notes.md": "We recieve one row.\n"})
    expected = lint(Change(base, second), Config(), Workspace())
    assert {finding.path for finding in expected.findings} == {"docs/p1.rst", "notes.md"}
    lint(Change(base, first), Config(), warm)
    check = ledger.check_files
    monkeypatch.setattr(ledger, "check_files", lambda *a: checked.update(a[1]) or check(*a))
    assert lint(Change(base, second), Config(), warm) == expected
    assert checked == {"notes.md"}


def test_going_back_to_the_last_snapshot_checks_nothing(monkeypatch):
    first, warm = library(10), Stored()
    expected = scan(first, Config(), warm)
    scan(edited(first, {f"docs/p{n}.rst": "We recieve it.\n" for n in range(10)}), Config(), warm)
    check, checked = ledger.check_files, set()
    monkeypatch.setattr(ledger, "check_files", lambda *a: checked.update(a[1]) or check(*a))
    assert (scan(first, Config(), warm), checked) == (expected, set())


def test_a_lost_shard_costs_only_time():
    snapshot, warm = edited(library(3), {"lib/m1.py": "x = 1\n"}), Stored()
    expected = scan(snapshot, Config(), warm)
    assert expected.findings
    saved = dict(warm._values)
    for key in saved:
        warm._values = {other: data for other, data in saved.items() if other != key}
        assert scan(snapshot, Config(), warm) == expected


def test_replaced_shards_are_removed():
    snapshot, warm, sizes = library(3), Stored(), []
    for n in range(3 * shards.KEPT_GENERATIONS):
        scan(edited(snapshot, {"notes.md": f"Step {n}.\n"}), Config(), warm)
        sizes.append(len(warm._values))
    assert sizes[-1] == sizes[2 * shards.KEPT_GENERATIONS]
