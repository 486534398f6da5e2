"""Triage, age and id belong to a finding's text."""

import pytest

import docwitness
from docwitness.history import walk
from docwitness.history.statistics import repository_details
from docwitness.store.runs import Origin, dismissed_in_run, save_run
from docwitness.store.triage import decide
from docwitness_rules.report import Transition

QUOTE = "The old manual said that we recieve a buffer.\n"
OTHER = "Kernels recieve their weights from the host.\n"
FILLER = "".join(f"\nParagraph {number} says nothing wrong.\n\n" for number in range(4))


def propose(repo, stored, files):
    """The lines of a pull request's findings that the bot reports."""
    repo.git("checkout", "-qB", "topic", "main")
    repo.commit(files)
    repo.git("checkout", "-q", "main")
    report = docwitness.lint(repo=repo.path, base="main", head="topic")
    run_id = save_run(stored.database, report, Origin("pull_request", stored.repository.id))
    quiet = dismissed_in_run(stored.database, run_id)
    return [finding.line for finding in report.findings if finding.fingerprint not in quiet]


def dismiss(stored, **asked):
    [finding] = stored.findings(**asked)
    decide(stored.database, [finding["id"]], "false_alarm")
    return finding["id"]


@pytest.mark.parametrize("text", [OTHER + FILLER + QUOTE, QUOTE + FILLER + QUOTE, OTHER + FILLER])
def test_a_dismissal_does_not_silence_a_new_finding_in_a_pull_request(repo, stored, text):
    repo.commit({"a.md": FILLER + QUOTE})
    stored.sync()
    dismiss(stored)
    assert propose(repo, stored, {"a.md": text}) == [1]


def test_a_dismissal_in_a_pull_request_stays_with_its_sentence(database_url, repo, stored):
    repo.commit({"a.md": FILLER})
    stored.sync()
    propose(repo, stored, {"a.md": FILLER + QUOTE})
    quoted = dismiss(stored)
    assert propose(repo, stored, {"a.md": OTHER + FILLER + QUOTE.replace("old", "first")}) == [1]
    repo.git("merge", "-q", "topic")
    stored.sync()
    found = stored.findings(sort="path")
    assert [(f["state"], f["id"] == quoted) for f in found] == [
        ("open", False),
        ("dismissed", True),
    ]


def test_a_later_sentence_with_a_fixed_typo_is_a_new_finding(repo, stored):
    first, fixed, new = (repo.commit({"a.md": text}) for text in (QUOTE, FILLER, OTHER))
    stored.sync(since=first)
    lives = [[(e["event"], e["sha"]) for e in f["life"]] for f in stored.findings(sort="oldest")]
    assert lives == [[("introduced", first), ("fixed", fixed)], [("introduced", new)]]


def test_a_copy_of_a_standing_line_is_not_its_deleted_twin_come_back(repo, stored):
    def page(*titles):
        return {"a.md": "".join(f"# {title}\n\n{QUOTE}\n" for title in titles)}

    first = repo.commit(page("Pool", "Blur"))
    repo.commit(page("Pool"))
    copied = repo.commit(page("Pool", "Sum"))
    stored.sync(since=first)
    [event] = stored.findings(state="open", sort="path")[1]["life"]
    assert (event["event"], event["sha"]) == ("introduced", copied)


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": f"<!-- docwitness: ignore-next-line -->\n{QUOTE}"},
        {"docwitness.toml": 'exclude = ["a.md"]'},
        {"docwitness.toml": 'words = ["recieve"]'},
        {"docwitness.toml": '[per-path-ignore]\n"*.md" = ["spelling"]'},
        {".gitattributes": "a.md linguist-generated\n"},
        {"a.md": None, "node_modules/a.md": QUOTE},
    ],
    ids=str,
)
def test_silencing_is_no_fix_and_can_be_undone(repo, stored, files):
    first, _, silencing = repo.commit({"a.md": QUOTE}), repo.commit({}), repo.commit(files)
    repo.commit({"b.md": FILLER})
    stored.sync(since=first)
    assert [finding["state"] for finding in stored.findings()] == ["silenced"]
    back = repo.commit(dict.fromkeys(files) | {"a.md": QUOTE})
    stored.sync()
    events = [("introduced", first), ("silenced", silencing), ("returned", back)]
    assert stored.events() == {("a.md", "recieve"): events}


def test_the_time_to_fix_runs_across_a_rename(repo, stored, monkeypatch):
    days = {
        "01-01": {"a.md": QUOTE, "b.md": OTHER, "c.md": "A seperate row.\n"},
        "01-11": {"a.md": ""},
        "01-20": {"b.md": None, "d.md": OTHER},
        "03-01": {"d.md": ""},
        "03-10": {"c.md": ""},
    }
    for day, files in days.items():
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2021-{day}T12:00:00Z")
        repo.commit(files)
    stored.sync(since="main~4")
    with stored.database.connect() as connection:
        details = repository_details(connection, stored.repository.id, None)
    assert (details["days_to_fix"], details["median_days_to_fix"]) == ({10: 1, 59: 1, 68: 1}, 59)


def test_a_finding_that_rests_on_a_change_is_open_until_its_mention_goes(repo, stored, monkeypatch):
    """A rule that reports only in one commit stands for one that sees a rename."""
    lint, scan = walk._lint, walk._scan
    first, reported = repo.commit({"b.md": FILLER}), repo.commit({"a.md": QUOTE})

    def lint_once(git_dir, base, head, workspace):
        report, configuration = lint(git_dir, base, head, workspace)
        found = [f._replace(from_change=True) for f in report.findings if head == reported]
        transitions = tuple(Transition(None, finding) for finding in found)
        return report._replace(findings=found, fixed=[], transitions=transitions), configuration

    monkeypatch.setattr(walk, "_lint", lint_once)
    monkeypatch.setattr(walk, "_scan", lambda *where: scan(*where)._replace(findings=[]))
    repo.commit({"a.md": FILLER + QUOTE.replace("old", "first")})
    moved = repo.commit({"a.md": "", "b.md": QUOTE + FILLER})
    repo.commit({})
    stored.sync(since=first)
    assert [(f["state"], f["path"], f["line"]) for f in stored.findings()] == [("open", "b.md", 1)]
    fixed, _ = repo.commit({"b.md": FILLER}), repo.commit({})
    stored.sync()
    events = [("introduced", reported), ("moved", moved), ("fixed", fixed)]
    assert stored.events() == {("b.md", "recieve"): events}


def test_a_finding_returns_beside_another_on_its_line(repo, stored):
    page, link = {"a.md": "See [one](b.md) and [two](gone.md).\n"}, {"b.md": "One.\n"}
    shas = [repo.commit(files) for files in (page, link, {"b.md": None})]
    stored.sync(since=shas[0])
    lives = {f["text"]: [event["event"] for event in f["life"]] for f in stored.findings()}
    assert lives == {"b.md": ["introduced", "fixed", "returned"], "gone.md": ["introduced"]}
    assert len(stored.findings()) == 2
