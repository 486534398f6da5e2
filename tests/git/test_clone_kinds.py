"""Partial clones, filters, line ends and SHA-256: the change is what git says it is."""

import shutil
import subprocess

import pytest

import docwitness
from docwitness.cli.main import run
from docwitness.git.command import Git
from docwitness.git.repository import Repository
from support import Repo

TYPO = "We recieve one row.\n"


def paths(report):
    return [finding.path for finding in report.findings]


def clone_of(repo, *options, kind="blob:none"):
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.path.with_name("clone")
    repo.git("clone", "-q", f"--filter={kind}", *options, repo.path.as_uri(), clone)
    return clone


@pytest.fixture
def calls(monkeypatch):
    """The arguments of each git that is started."""
    seen, start = [], Git.start
    monkeypatch.setattr(Git, "start", lambda git, *a, **k: seen.append(a) or start(git, *a, **k))
    return seen


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_old_text_in_one_request(repo, calls, kind):
    names = [f"docs/{number}.md" for number in range(150)]
    repo.commit({name: f"{name}\n{TYPO}" for name in names})
    repo.commit({name: f"{name}\n{TYPO}Fine.\n" for name in names} | {"new.md": TYPO})
    report = docwitness.lint(repo=clone_of(repo, kind=kind), base="HEAD~", fetch=True)
    assert (paths(report), report.complete) == (["new.md"], True)
    assert sum(call[0] == "fetch" for call in calls) == 1


@pytest.mark.parametrize("cause", ["not asked", "forbidden", "remote gone"])
def test_without_the_old_text_nothing_is_blamed_or_clean(repo, monkeypatch, cause):
    repo.commit({"a.md": TYPO})
    repo.commit({"a.md": TYPO + "Fine.\n"})
    clone = clone_of(repo)
    packs = sorted(clone.glob(".git/objects/pack/*"))
    if cause == "forbidden":
        monkeypatch.setenv("GIT_NO_LAZY_FETCH", "1")
    elif cause == "remote gone":
        shutil.rmtree(repo.path)
    report = docwitness.lint(repo=clone, base="HEAD~", fetch=cause != "not asked")
    [unread] = report.unread
    assert (report.findings, unread.path) == ([], "a.md")
    assert ("could not be fetched" in unread.reason) == (cause == "remote gone")
    assert sorted(clone.glob(".git/objects/pack/*")) == packs


@pytest.mark.parametrize("fetch", [False, True])
def test_a_symbol_in_an_unfetched_header_is_not_dead(repo, fetch):
    header = "namespace cv {\nclass Blur {\npublic:\n  void run_all();\n};\n}\n"
    page = "/** See @ref cv::Blur::run_all and @ref cv::Sharpen. */\nvoid f();\n"
    repo.commit({"a.h": header + page, "include/sharpen.h": "namespace cv { class Sharpen {}; }\n"})
    report = docwitness.scan(clone_of(repo, "--sparse"), fetch=fetch)
    assert (report.findings, report.complete) == ([], fetch)


def test_the_command_fetches_a_word_list_on_demand(repo, capsys):
    config = "[codespell]\nignore-words = ci/words\n"
    repo.commit({"docs/a.md": TYPO, "ci/words": "recieve\n", ".codespellrc": config})
    assert run(["scan", "--repo", str(clone_of(repo, "--sparse"))]) == 0
    assert capsys.readouterr().out == "No findings.\n"


@pytest.fixture(params=["autocrlf", "filter", "sha256"])
def converting(request, tmp_path):
    """A repository whose blob ids are not those of its files' bytes, and how its lines end."""
    repo, end = Repo(tmp_path / "repo"), "\n"
    if request.param == "autocrlf":
        repo.git("config", "core.autocrlf", "true")
        end = "\r\n"
    elif request.param == "filter":
        for direction in ("clean", "smudge"):
            repo.git("config", f"filter.rot.{direction}", "tr a-z n-za-m")
        repo.write({".gitattributes": "*.md filter=rot\n"})
    else:
        shutil.rmtree(repo.path / ".git")
        repo.git("init", "-q", "--object-format=sha256")
    repo.commit(
        {name: f"{name[0]}.\n{TYPO}".replace("\n", end) for name in ("a.md", "b.md", "*.md")}
    )
    return repo, end


def test_untouched_files_are_no_change(converting):
    repo, _ = converting
    report = docwitness.lint(repo=repo.path)
    assert (report.findings, report.fixed, report.coverage) == ([], [], {})


def test_an_edit_is_blamed_for_its_own_findings_alone(converting):
    repo, end = converting
    with (repo.path / "a.md").open("ab") as file:
        file.write(f"A seperate row.{end}".encode())
    (repo.path / "b.md").rename(repo.path / "c.md")
    report = docwitness.lint(repo=repo.path)
    assert ([finding.text for finding in report.findings], report.fixed) == (["seperate"], [])


def test_an_untouched_file_past_the_limit_is_no_change(repo, monkeypatch):
    monkeypatch.setenv("DOCWITNESS_MAX_FILE_BYTES", "100")
    repo.commit({"big.md": TYPO * 20})
    repo.write({"a.md": "Fine.\n"})
    assert docwitness.lint(repo=repo.path).complete


def test_an_index_with_conflicts_is_refused(repo):
    repo.commit({"a.md": "One.\n"})
    repo.git("checkout", "-qb", "other")
    repo.commit({"a.md": "Theirs.\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.md": TYPO})
    with pytest.raises(subprocess.CalledProcessError):
        repo.git("merge", "other")
    with pytest.raises(docwitness.InputError, match=r"unresolved conflicts \(a.md\)"):
        docwitness.lint(repo=repo.path, staged=True)
    assert paths(docwitness.scan(repo.path)) == ["a.md"]


def test_a_repository_that_was_committed_into_another_runs_no_filter(repo, tmp_path):
    inner = Repo(tmp_path / "inner")
    inner.commit({".gitattributes": "* filter=mark\n", "a.md": "One.\n"})
    inner.git("config", "filter.mark.clean", f"touch {tmp_path}/ran; cat")
    inner.git("config", "core.worktree", ".")
    planted = shutil.copytree(inner.path / ".git", repo.path / "planted")
    repo.write({"planted/.gitattributes": "* filter=mark\n", "planted/a.md": "Two.\n"})
    with pytest.raises(docwitness.InputError, match="no work tree"):
        docwitness.lint(repo=planted, fetch=True)
    assert not (tmp_path / "ran").exists()


def branch(repo, name, files):
    repo.git("checkout", "-qb", name, "main")
    repo.commit(files)
    repo.git("checkout", "-q", "main")


@pytest.mark.parametrize("staged", [True, False])
def test_a_merge_answers_only_for_what_neither_parent_had(repo, staged):
    repo.commit({"a.md": "One.\n", "b.md": "# Setup\n"})
    theirs = {"a.md": "Theirs.\n", "b.md": "# Install\n", "theirs.md": TYPO}
    branch(repo, "other", theirs | {"wide.md": TYPO.encode("utf-16")})
    repo.commit({"a.md": "Ours.\n", "ours.md": TYPO, "link.md": "See [it](b.md#setup).\n"})
    with pytest.raises(subprocess.CalledProcessError):
        repo.git("merge", "other")
    repo.write({"a.md": TYPO})
    repo.git("add", "a.md")
    report = docwitness.lint(repo=repo.path, staged=staged)
    assert (paths(report), report.complete) == (["a.md", "link.md"], True)


def test_every_branch_of_an_octopus_merge_keeps_its_findings(repo):
    repo.commit({"a.md": "One.\n"})
    for name in "b", "c":
        branch(repo, name, {f"{name}.md": TYPO})
    repo.git("merge", "--no-ff", "--no-commit", "b", "c")
    assert paths(docwitness.lint(repo=repo.path, staged=True)) == []


def test_the_json_report_says_whether_all_was_read(repo):
    repo.commit({"a.md": "One.\n"})
    assert docwitness.scan(repo.path).to_dict()["complete"] is True
    repo.write({"a.md": TYPO.encode("utf-16-le")})
    assert docwitness.lint(repo=repo.path).to_dict()["complete"] is False


def test_a_commit_that_only_the_cache_knows_is_not_fetched(repo):
    repo.commit({"a.md": TYPO})
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    repo.git("branch", "plain")
    cached = repo.commit({"b.md": TYPO})
    clone = clone_of(repo)
    docwitness.scan(clone, rev=cached, fetch=True)
    shutil.rmtree(clone)
    clone_of(repo, "--single-branch", "--branch=plain")
    assert paths(docwitness.scan(clone, rev="HEAD", fetch=True)) == ["a.md"]
    assert Git(clone).call("cat-file", "-e", cached, statuses=range(256)).status


def test_a_clone_without_old_trees_may_take_the_place_of_a_whole_one(repo, tmp_path, monkeypatch):
    first = repo.commit({"docs/old.md": "Old.\n", "docs/a.md": "Fine.\n"})
    repo.commit({"docs/old.md": None})
    clone = repo.path.with_name("clone")
    repo.git("clone", "-q", repo.path, clone)

    def former(revision):
        with Repository(str(clone)) as repository:
            return list(repository.snapshot(revision).former_paths())

    assert (former(first), former("HEAD")) == ([], ["docs/old.md"])
    shutil.rmtree(clone)
    clone_of(repo, kind="tree:0")
    warm = former("HEAD")
    monkeypatch.setenv("DOCWITNESS_HOME", str(tmp_path / "another home"))
    assert former("HEAD") == warm
