import random

import pytest

import docwitness
from docwitness.history import walk
from docwitness.history.record import OvertakenError, Record
from docwitness.history.sync import Synced
from docwitness.isolation import JobError
from docwitness.store.runs import Origin, save_run
from docwitness.store.triage import decide, undo
from support import header, source

FILLER = "".join(f"value_{n} = {n}\n" for n in range(20))
TYPO = f"# We recieve one row.\n{FILLER}"
RIGHT = TYPO.replace("recieve", "receive")


def test_a_finding_is_introduced_fixed_and_returns(database_url, repo, stored):
    first, *shas = [repo.commit({"io.py": text}) for text in (RIGHT, TYPO, RIGHT, TYPO)]
    assert stored.sync(since=first) == Synced(added=4, dropped=0, unchecked=0)
    events = list(zip(["introduced", "fixed", "returned"], shas, strict=True))
    assert stored.events() == {("io.py", "recieve"): events}
    rows = stored.rows()
    assert stored.sync(since=first) == Synced(0, 0, 0)
    assert stored.rows() == rows


def test_the_record_starts_at_the_tip_and_can_be_extended_backwards(repo, stored):
    first, last = repo.commit({"io.py": TYPO}), repo.commit({"other.py": "x = 1\n"})
    stored.sync()
    assert stored.events() == {("io.py", "recieve"): [("found", last)]}
    decide(stored.database, [stored.findings()[0]["id"]], "confirmed")
    stored.sync(since=first)
    assert stored.events() == {("io.py", "recieve"): [("introduced", first)]}
    assert stored.findings()[0]["verdict"] == "confirmed"


def test_a_change_to_code_is_blamed_for_the_doc_that_it_falsifies(repo, stored):
    repo.commit({"Pool.h": header("F32"), "Pool.cpp": source("F32")})
    stored.sync()
    drift = repo.commit({"Pool.cpp": source("F16", "F32")})
    stored.sync()
    assert stored.events() == {("Pool.h", "F32"): [("introduced", drift)]}


def test_a_force_push_takes_back_what_the_lost_commits_did(database_url, repo, stored):
    first = repo.commit({"io.py": TYPO})
    repo.commit({"io.py": RIGHT, "new.py": "# A seperate row.\n"})
    stored.sync(since=first)
    repo.git("reset", "-q", "--hard", first)
    repo.commit({"other.py": "x = 1\n"})
    assert stored.sync() == Synced(added=1, dropped=1, unchecked=0)
    assert stored.events() == {("io.py", "recieve"): [("introduced", first)]}
    assert stored.rows()["runs"] == []


def test_triage_and_life_follow_a_rename_and_its_undoing(database_url, repo, stored):
    first = repo.commit({"io.py": TYPO})
    stored.sync()
    [old] = stored.findings()
    decision = decide(stored.database, [old["id"]], "wont_fix", "a quotation")
    renaming = repo.commit({"io.py": None, "rows.py": f"\n{TYPO}"})
    stored.sync()
    [new] = stored.findings()
    assert stored.events() == {("rows.py", "recieve"): [("introduced", first), ("moved", renaming)]}
    assert (new["state"], new["line"], new["triage"][0]["note"]) == ("dismissed", 2, "a quotation")
    assert new["id"] == old["id"] and new["fingerprint"] != old["fingerprint"]

    undo(stored.database, decision)
    decide(stored.database, [new["id"]], "false_alarm")
    repo.git("reset", "-q", "--hard", first)
    stored.sync()
    [back] = stored.findings()
    assert (back["path"], back["state"]) == ("io.py", "dismissed")


def test_a_pull_request_does_not_change_the_branch(repo, stored):
    repo.commit({"io.py": TYPO})
    stored.sync()
    repo.git("checkout", "-qb", "topic")
    repo.commit({"io.py": RIGHT, "new.py": "# A seperate row.\n"})
    report = docwitness.lint(repo=repo.path, base="main", head="topic")
    save_run(stored.database, report, Origin("pull_request", stored.repository.id))
    states = {f["text"]: f["state"] for f in stored.findings()}
    assert states == {"recieve": "open", "seperate": "proposed"}

    decide(stored.database, [stored.findings(q="seperate")[0]["id"]], "false_alarm")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
    assert stored.sync().added == 1
    states = {f["text"]: f["state"] for f in stored.findings()}
    assert states == {"recieve": "fixed", "seperate": "dismissed"}


def test_what_configuration_silences_is_silenced_and_not_fixed(repo, stored):
    first = repo.commit({"io.py": TYPO})
    last = repo.commit({"docwitness.toml": 'ignore = ["spelling"]\n'})
    stored.sync(since=first)
    assert stored.events() == {("io.py", "recieve"): [("introduced", first), ("silenced", last)]}


def test_a_commit_that_cannot_be_checked_does_not_hold_up_the_rest(repo, stored):
    first = repo.commit({"io.py": RIGHT})
    repo.commit({"io.py": TYPO, "docwitness.toml": "[broken"})
    repaired = repo.commit({"docwitness.toml": None})
    repo.commit({"other.py": "x = 1\n"})
    assert stored.sync(since=first).unchecked == 1
    assert stored.events() == {("io.py", "recieve"): [("found", repaired)]}


def test_a_crash_in_a_job_of_several_commits_costs_only_its_commit(repo, stored, monkeypatch):
    first, *shas = [repo.commit({"io.py": f"x = {n}\n"}) for n in range(5)]
    last, lint = repo.commit({"io.py": TYPO}), walk._lint

    def crashing(git_dir, base, head, workspace):
        if head == shas[2]:
            raise JobError("crashed")
        return lint(git_dir, base, head, workspace)

    monkeypatch.setattr(walk, "_lint", crashing)
    assert stored.sync(since=first) == Synced(added=6, dropped=0, unchecked=1)
    assert stored.events() == {("io.py", "recieve"): [("introduced", last)]}


def test_a_file_that_was_skipped_keeps_its_findings(repo, stored, monkeypatch):
    repo.commit({"io.py": TYPO})
    stored.sync()
    repo.commit({"io.py": TYPO + FILLER * 20})
    monkeypatch.setenv("DOCWITNESS_MAX_FILE_BYTES", "1000")
    stored.sync()
    assert [finding["state"] for finding in stored.findings()] == ["open"]


def test_a_sync_that_another_overtakes_leaves_the_newer_record(repo, stored):
    shas = [repo.commit({"io.py": text}) for text in (RIGHT, TYPO, RIGHT)]
    stored.sync(shas[0])
    stale = Record(stored.database, stored.repository.id)
    stored.sync(shas[1], progress=lambda *_: stored.sync(shas[2]))
    assert Record(stored.database, stored.repository.id).shas == shas
    with pytest.raises(OvertakenError):
        stale.rewind(1, None)


@pytest.mark.parametrize("seed", range(3))
def test_after_any_history_the_open_findings_equal_a_scan(repo, stored, seed):
    chance = random.Random(seed)
    comments = ["# We recieve one row.\n", "# A seperate row.\n", "# All is well.\n"]
    files, shas = {}, [repo.commit({})]
    stored.sync()
    for _ in range(12):
        name, other = chance.sample(["a.py", "b.py", "c.py"], 2)
        files = {path.name: path.read_text() for path in repo.path.glob("*.py")}
        if len(shas) > 2 and chance.random() < 0.2:
            del shas[chance.randrange(1, len(shas)) :]
            repo.git("reset", "-q", "--hard", shas[-1])
        elif name in files and chance.random() < 0.5:
            shas.append(repo.commit({name: None, other: files[name]}))
        else:
            text = "".join(chance.choices(comments, k=chance.randrange(4)))
            shas.append(repo.commit({name: text + FILLER}))
        stored.sync()
        stored.check_totals()
        scanned = [finding.to_dict() for finding in docwitness.scan(repo.path).findings]
        open_ = stored.findings(state="open", sort="path")
        assert [{key: f[key] for key in scanned[0]} for f in open_] == scanned
        events = {event for life in stored.events().values() for event in life}
        assert {sha for _, sha in events} <= set(shas)
        assert not {"found", "gone"} & {name for name, _ in events}


def test_triage_outlasts_the_commit_that_a_force_push_takes_away(repo, stored):
    first, lost = repo.commit({"io.py": RIGHT}), repo.commit({"io.py": TYPO})
    stored.sync(since=first)
    decide(stored.database, [stored.findings()[0]["id"]], "wont_fix")
    stored.sync(first)
    assert stored.findings() == []
    report = docwitness.lint(repo=repo.path, base=first, head=lost)
    save_run(stored.database, report, Origin("pull_request", stored.repository.id))
    assert [finding["state"] for finding in stored.findings()] == ["dismissed"]
