"""Each way of reading a repository, under every kind of change: a warm run equals a cold one.

The repository has one page for each probe, and the page's finding is the probe's answer.
"""

import itertools
import random
import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest

from docwitness import cache
from docwitness import workspace as local
from docwitness_rules import registry
from docwitness_rules.config import Config
from docwitness_rules.engine import ledger, memory, reads, run, workspace
from docwitness_rules.engine.answers import number_of
from docwitness_rules.engine.shards import ShardStore
from docwitness_rules.errors import UnreadableError
from docwitness_rules.pathnames import Paths
from docwitness_rules.questions import Fact, Question, exists, index, presence, tally
from docwitness_rules.registry import Selection
from docwitness_rules.rule import Check, Reach
from docwitness_rules.snapshot import SUBMODULE, SYMLINK, Change, Snapshot, blob_id
from docwitness_rules.verdicts import Contradicted

PYTHON = frozenset({"python"})
PATHS = "a/x.py", "a/b/y.py", "a/b/x.py", "c/x.py", "c/z.txt", "c/z.cc", "d/e/b", "a/b"
WORDS = "one", "two", "three"
LISTINGS = itertools.count()


def words(document):
    return document.text.split()


@index("python")
def files_with(document):
    return words(document)


@presence("python")
def occurs(document):
    return words(document)


@tally("python")
def uses(document):
    return words(document)


@Fact
def text(document):
    return document.text


def readable(read):
    try:
        return read()
    except UnreadableError:
        return "unreadable"


def lazy_files(view):
    return view.snapshot.files


READS = {
    "get": lambda view: view.snapshot.files.get("a/b"),
    "item": lambda view: view.snapshot.files["edited.py"],
    "contains": lambda view: "c/x.py" in view.snapshot.files,
    "keys": lambda view: list(view.snapshot.files),
    "length": lambda view: len(view.snapshot.files),
    "values": lambda view: list(view.snapshot.files.values()),
    "language": lambda view: list(view.files_in(PYTHON)),
    "blobs": lambda view: list(view.files_in(PYTHON).items()),
    "languages": lambda view: len(view.files_in(None)),
    "folder": lambda view: "d" in view.folders,
    "folders": lambda view: sorted(view.folders),
    "children": lambda view: view.paths.children.get("a"),
    "listings": lambda view: list(view.paths.children.values()),
    "named": lambda view: view.paths.ending_with("b"),
    "names": lambda view: list(view.paths.by_name),
    "submodules": lambda view: view.submodules,
    "history": lambda view: dict(view.snapshot.former_paths()),
    "former": lambda view: sorted(view.former_with("b")),
    "renamed": lambda view: [view.renamed_to(path) for path in PATHS],
    "document": lambda view: readable(lambda: getattr(view.whole_document("c/x.py"), "text", 0)),
    "fact": lambda view: readable(lambda: view.fact(text, "edited.py")),
    "bytes": lambda view: readable(lambda: view.snapshot.read("edited.py")),
    "nested": lambda view: view.ask(exists, ("a/b",)),
    "derived": lambda view: view.derived(READS["contains"]),
    "kept-view": lambda view: view.derived(lazy_files).get("a/b/y.py"),
    "index": lambda view: view.ask(files_with, ("one",)),
    "presence": lambda view: view.ask(occurs, ("two",)),
    "tally": lambda view: view.ask(uses, ("three",)),
    "catalog-keys": lambda view: list(view.catalog(files_with)),
    "catalog-items": lambda view: list(view.catalog(occurs).items()),
    "base": lambda view: view.base and view.base.ask(files_with, ("two",)),
    "change": lambda view: view.change is None,
    "past": lambda view: view.past is None,
    "config": lambda view: view.config.words,
}


@Question
def probe(view, name):
    return READS[name](view)


class Share(type(uses)):
    def _look_up(self, view, key):
        return view.catalog(self).get(key, 0), len(view.files_in(PYTHON))


share = Share(words, PYTHON, cap=1)


def gives_up(evidence):
    raise RecursionError(evidence.ask(exists, "c/x.py"))


def caught(evidence):
    try:
        return evidence.shared(gives_up)
    except RecursionError as error:
        return str(error)


@Question
def unguarded(view):
    return view.fact(text, "edited.py")


ASKS = {
    "share": lambda evidence: evidence.ask(share, "none"),
    "shared": lambda evidence: evidence.shared(ASKS["other-file"]),
    "other-file": lambda evidence: evidence.fact(text, "edited.py"),
    "direct": lambda evidence: evidence.ask(files_with, "one"),
    "caught": caught,
    "caught-unreadable": lambda evidence: readable(lambda: evidence.ask(unguarded)),
    "complete": lambda evidence: (evidence.complete, evidence.ask(exists, "nowhere")),
}


def finding(rule, answer):
    return Contradicted(rule, 0, 1, repr(answer), claim=repr(answer), severity="warning")


def check_page(document, evidence):
    name = document.text
    yield finding("probe/page", ASKS[name](evidence) if name in ASKS else evidence.ask(probe, name))


def check_code(document, evidence):
    yield finding("probe/code", [evidence.ask(uses, word) for word in words(document)])


PAGES = Check(f"{__name__}:check_page", "", ("probe/page",), frozenset({"markdown"}), drifts=True)
CODE = Check(f"{__name__}:check_code", "", ("probe/code",), PYTHON, tables=(f"{__name__}:uses",))


def use_checks(monkeypatch, *checks):
    def select(rules, _):
        chosen = tuple(check for check in checks if not rules or check.rules[0] in rules)
        return Selection(frozenset(check.rules[0] for check in chosen), chosen)

    monkeypatch.setattr(run, "select_rules", select)
    monkeypatch.setattr(memory, "SECONDS_WORTH_WRITING", 0)


class Files(Snapshot):
    """Listed in a new order each time. `absent` holds the texts that cannot be had yet."""

    def __init__(self, texts, former=(), absent=(), complete=True):
        special = SYMLINK, SUBMODULE
        ids = [(p, t if t in special else blob_id(t.encode())) for p, t in texts.items()]
        random.Random(next(LISTINGS)).shuffle(ids)
        super().__init__(dict(ids), complete=complete, history=lambda: dict(former))
        self.texts, self.absent = texts, absent

    def read(self, path):
        if self.texts[path] in self.absent:
            raise UnreadableError("it has not arrived")
        return self.texts[path].encode()


def states(rng):
    """Each differs from the last in one file, so that one change cannot hide another."""
    texts = {f"{name}.md": name for name in (*READS, *ASKS)} | {"edited.py": "one"}
    former = {}
    while True:
        yield texts, former
        texts, path = dict(texts), rng.choice([*PATHS, "edited.py"])
        prose = " ".join(rng.sample(WORDS, rng.randrange(3)))
        if path in texts and path != "edited.py" and rng.random() < 0.5:
            del texts[path]
            former = former | {path: rng.choice([None, *PATHS])}
        elif not any(p.startswith(f"{path}/") or path.startswith(f"{p}/") for p in texts):
            is_special = path != "edited.py" and rng.random() < 0.3
            texts[path] = rng.choice([SYMLINK, SUBMODULE]) if is_special else prose


def compare_runs(seed, steps, monkeypatch, warm_workspace):
    rng, step = random.Random(seed), 1
    use_checks(monkeypatch, PAGES, CODE)
    for size in ("ROWS", "KEYS", "ANSWERS", "DEPENDENTS", "VALUES", "LISTING"):
        monkeypatch.setattr(memory, size, rng.choice((2, 16, 100)))
    history = [state for state, _ in zip(states(rng), range(2 * steps), strict=False)]
    absent = {"one", "two", "three", "one two", "two three"}
    for _ in range(steps):
        step = min(max(step + rng.choice((1, 1, 1, 1, 2, 0, -1, -3, 5)), 1), len(history) - 1)
        if absent and rng.random() < 0.2:
            absent.remove(min(absent))
        before, after = (
            Files(*history[n], absent, complete=rng.random() < 0.97) for n in (step - 1, step)
        )
        config = Config(
            select=rng.choice([(), (), (), ("probe/page",), ("probe/code",)]),
            words=("word",) * (rng.random() < 0.03),
        )
        some = set(rng.sample(sorted(after.files), 9))
        function, *arguments = rng.choice(
            [
                (run.lint, Change(before, after)),
                (run.lint, Change(before, after)),
                (run.scan, after),
                (run.scan, after, None, rng.choice([None, []])),
                (run.scan, after, some.__contains__),
            ]
        )
        monkeypatch.setattr(memory, "SECONDS_WORTH_WRITING", rng.choice((0, 0, 0, 0, 1000)))
        cold = function(arguments[0], config, workspace.Workspace(), *arguments[1:])
        with warm_workspace() as warm:
            assert function(arguments[0], config, warm, *arguments[1:]) == cold
        assert not cold.failures


@pytest.fixture
def on_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCWITNESS_HOME", str(tmp_path))
    return lambda: local.LocalWorkspace("repository")


@pytest.fixture
def forking(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("only Linux forks workers")
    monkeypatch.setattr(workspace, "BATCH_FILES", 2)
    monkeypatch.setattr(ledger, "BATCH_FILES", 2)
    monkeypatch.setattr(local, "MIN_FILES_TO_FORK", 3)
    monkeypatch.setattr(local, "_processes", lambda: 2)
    # The idle thread of pytest-xdist would rule it out.
    monkeypatch.setattr(local, "_may_fork", lambda: True)


@pytest.mark.parametrize("seed", range(4))
def test_a_warm_run_equals_a_cold_one(seed, monkeypatch, on_disk):
    compare_runs(seed, 50, monkeypatch, on_disk)


DAMAGE = {
    "locked": "BEGIN EXCLUSIVE",
    "lost": "DELETE FROM entries WHERE rowid % 23 = 0",
    "corrupted": "UPDATE entries SET value = substr(value, 2) WHERE rowid % 23 = 0",
}


@pytest.mark.parametrize("fault", [*DAMAGE, "full", "read-only", "evicted", "written late"])
def test_a_faulty_cache_costs_only_time(fault, monkeypatch, on_disk, tmp_path):
    monkeypatch.setattr(cache, "LOCK_WAIT_SECONDS", 0)
    monkeypatch.setattr(local, "MAX_REMEMBERED_SUMMARIES", 0)
    if fault == "evicted":
        monkeypatch.setenv("DOCWITNESS_MAX_CACHE_BYTES", "60000")
    rng, slow, path = random.Random(0), [], tmp_path / "cache/cache.sqlite"
    pragmas = {"full": "max_page_count = 1", "read-only": "query_only = ON"}

    @contextmanager
    def faulty():
        warm, is_struck = on_disk(), rng.random() < 0.4
        connection = warm._cache._open()
        with closing(sqlite3.connect(path, isolation_level=None)) as other:
            if is_struck and fault in DAMAGE:
                other.execute(DAMAGE[fault])
            elif is_struck and fault in pragmas:
                connection.execute(f"PRAGMA {pragmas[fault]}")
            if is_struck and fault != "locked":
                # What does not fit in memory is written before the run ends.
                monkeypatch.setattr(cache, "PENDING_BYTES", rng.choice((500, 2**24)))
            yield warm
            # As when processes run side by side, the first to start may be the last to write.
            slow.append(warm._cache)
            while slow and not (is_struck and fault == "written late"):
                slow.pop().close()

    compare_runs(5, 20, monkeypatch, faulty)
    for left in slow:
        left.close()


def test_the_head_never_gets_the_answer_that_the_base_had_about_a_change(monkeypatch):
    use_checks(monkeypatch, PAGES)
    texts = {"base.md": "base", "change.md": "change", "a.py": "two"}
    change = Change(Files(texts), Files(texts | {"a.py": "one"}))
    transitions = run.lint(change, Config(), workspace.Workspace()).transitions
    assert sorted(each.after.message for each in transitions) == ["('a.py',)", "False"]


def reach(view):
    assert view.base.ask(files_with, ("one",)) == ()
    return Reach(frozenset(), frozenset())


def test_the_base_never_gets_an_answer_of_the_head(monkeypatch):
    use_checks(monkeypatch, PAGES, CODE._replace(reach=f"{__name__}:reach"))
    change = Change(Files({}), Files({"index.md": "direct", "a.py": "one"}))
    assert not run.lint(change, Config(), workspace.Workspace()).failures


def test_what_workers_read_is_remembered(monkeypatch, on_disk, forking):
    compare_runs(4, 20, monkeypatch, on_disk)


def test_a_shard_that_a_worker_misses_costs_only_time(monkeypatch, on_disk, forking):
    use_checks(monkeypatch, PAGES)
    texts, _ = next(states(random.Random(0)))
    with on_disk() as warm:
        run.scan(Files(texts), Config(), warm)
    copies = Files(texts | {f"new{n}.md": "index" for n in range(8)} | {"last.md": "shared"})
    with on_disk() as warm:
        load, attempts = warm.get_summary, []
        warm.get_summary = lambda key: None if warm.in_worker else load(key)
        scan = run._scan
        monkeypatch.setattr(run, "_scan", lambda *a: attempts.append(a[-1]) or scan(*a))
        report = run.scan(copies, Config(), warm)
    assert attempts == [True, False]
    assert report == run.scan(copies, Config(), workspace.Workspace())


@index("python")
def fragile(document):
    return [str(1 / len(words(document)))]


def check_fragile(document, evidence):
    yield finding("probe/fragile", evidence.ask(fragile, "1.0"))


FRAGILE = PAGES._replace(
    run=f"{__name__}:check_fragile", rules=("probe/fragile",), tables=(f"{__name__}:fragile",)
)


@pytest.mark.parametrize("pages", [0, 1])
def test_a_catalog_that_fails_on_a_file_fails_the_same_runs(pages, monkeypatch, on_disk):
    use_checks(monkeypatch, CODE, FRAGILE)
    monkeypatch.setattr(ledger, "BATCH_FILES", 1)
    files = Files({"a.py": "", "b.py": "one"} | dict.fromkeys(["page.md"] * pages, "text"))
    for select in (), ("probe/code",), (), ("probe/fragile",):
        cold = run.scan(files, Config(select=select), workspace.Workspace())
        with on_disk() as warm:
            assert run.scan(files, Config(select=select), warm) == cold
        is_used = pages and select != ("probe/code",)
        assert [failure.path for failure in cold.failures] == ["a.py"] * is_used


def test_a_catalog_that_only_workers_build_reports_its_failure(monkeypatch, on_disk, forking):
    use_checks(monkeypatch, FRAGILE._replace(tables=()))
    files = Files({"a.py": ""} | {f"{n}.md": "text" for n in range(8)})
    with on_disk() as warm:
        assert [failure.path for failure in run.scan(files, Config(), warm).failures] == ["a.py"]


def test_a_file_that_a_clone_lacks_is_not_known_from_another(monkeypatch, on_disk):
    use_checks(monkeypatch, PAGES)
    texts = {"page.md": "other-file", "edited.py": "one"}
    partial = Files(texts, absent={"one"}, complete=False)
    partial.missing = frozenset({"edited.py"})
    with on_disk() as warm:
        run.scan(Files(texts), Config(), warm)
    with local.LocalWorkspace("another") as warm:
        assert run.scan(partial, Config(), warm) == run.scan(
            partial, Config(), workspace.Workspace()
        )


def test_checks_that_share_a_function_report_each_finding_once(monkeypatch, on_disk):
    twins = CODE, CODE._replace(languages=frozenset({"cpp"}))
    monkeypatch.setattr(registry, "plugins", lambda _: [twins])
    use_checks(monkeypatch, *registry.all_checks.__wrapped__()[-2:])
    for _ in range(2):
        with on_disk() as warm:
            report = run.scan(Files({"a.cc": "one", "a.py": "two"}), Config(), warm)
        assert [finding.path for finding in report.findings] == ["a.cc", "a.py"]


def test_what_is_no_longer_read_is_forgotten_in_time(monkeypatch, on_disk):
    use_checks(monkeypatch, CODE)
    monkeypatch.setattr(memory, "MAX_ADDITIONS", 5)
    for n in range(20):
        with on_disk() as warm:
            run.scan(Files({"a.py": f"word{n}"}), Config(), warm)
            store = ShardStore(warm, f"memory {warm.stamp} repository")
            assert 0 < len(store.open("dependents")) <= 5


@pytest.mark.parametrize("complete", [False, True])
def test_a_change_with_one_complete_side_misleads_no_scan(complete, monkeypatch, on_disk):
    use_checks(monkeypatch, PAGES)
    before = Files({"a.md": "complete"}, complete=complete)
    after = Files({"a.md": "complete", "b.md": "complete"}, complete=not complete)
    later = Files(after.texts, complete=complete)
    with on_disk() as warm:
        run.lint(Change(before, after), Config(), warm)
        assert run.scan(later, Config(), warm) == run.scan(later, Config(), workspace.Workspace())


@pytest.mark.parametrize("seed", range(5))
def test_every_folder_that_differs_counts_as_changed(seed):
    rng = random.Random(seed)
    names = ["/".join(parts) for n in (1, 2, 3) for parts in itertools.product("ab", repeat=n)]
    for _ in range(200):
        before, after = (dict.fromkeys(rng.sample(names, rng.randrange(5)), "blob") for _ in "12")
        nodes = reads.changed_by(before.keys() ^ after.keys(), before, after)
        sides = zip((reads.CHILDREN, reads.BY_NAME), Paths.of(before), Paths.of(after), strict=True)
        for name, old, new in sides:
            assert {(reads.HAS[name], key) for key in old.keys() ^ new.keys()} <= nodes
            assert {(name, key) for key in {*old, *new} if old.get(key) != new.get(key)} <= nodes


def test_a_new_file_changes_no_folder_above_its_own():
    nodes = reads.changed_by(["a/b/new"], {"a/b/old": "1"}, {"a/b/old": "1", "a/b/new": "2"})
    above = [(name, key) for name in (reads.FILES, reads.CHILDREN) for key in ("", "a")]
    above += [(reads.HAS[name], "a") for name in (reads.CHILDREN, reads.BY_NAME)]
    assert set(map(number_of, nodes)).isdisjoint(map(number_of, above))
