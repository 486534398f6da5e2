import os
import shutil

import pytest

import docwitness

TYPO = "# We recieve one row.\n"


def paths(report):
    return [finding.path for finding in report.findings]


def test_the_index_and_the_work_tree(repo):
    repo.commit({"old.py": TYPO, ".gitignore": "build/\n"})
    repo.write({"staged.py": TYPO})
    repo.git("add", "staged.py")
    repo.write({"untracked.py": "\n" + TYPO, "build/out.py": TYPO})
    assert paths(docwitness.lint(repo=repo.path, staged=True)) == ["staged.py"]
    assert paths(docwitness.lint(repo=repo.path)) == ["staged.py", "untracked.py"]


def test_before_the_first_commit(repo):
    repo.write({"io.py": TYPO})
    assert paths(docwitness.lint(repo=repo.path)) == ["io.py"]


def test_a_branch_is_compared_with_its_merge_base(repo):
    repo.commit({"old.py": TYPO})
    repo.git("branch", "topic")
    repo.commit({"old.py": "x = 1\n"})
    repo.git("checkout", "-q", "topic")
    repo.commit({"new.py": "\n" + TYPO})
    assert paths(docwitness.lint(repo=repo.path, base="main", head="topic")) == ["new.py"]


def test_a_revision_is_never_an_option(repo, tmp_path):
    repo.commit({"io.py": TYPO})
    with pytest.raises(docwitness.InputError, match="no commit"):
        docwitness.lint(repo=repo.path, base=f"--output={tmp_path}/written")
    assert os.listdir(tmp_path) == ["repo"]


def test_a_latin_1_name_and_a_no_diff_attribute(repo):
    repo.commit({".gitattributes": "* -diff\n"})
    repo.commit({os.fsdecode(b"caf\xe9.py"): TYPO})
    report = docwitness.lint(repo=repo.path, base="HEAD~").to_dict()
    assert [finding["path"] for finding in report["findings"]] == ["caf\ufffd.py"]


def test_a_partial_clone_reports_the_blobs_that_it_lacks(repo, tmp_path):
    repo.commit({"a.py": TYPO, "big.py": "x = 1\n" * 999, "c.py": "\n" + TYPO})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git(
        "clone", "-q", "--bare", "--filter=blob:limit=1k", f"file://{repo.path}", tmp_path / "part"
    )
    report = docwitness.scan(tmp_path / "part")
    assert (paths(report), [file.path for file in report.skipped]) == (["a.py", "c.py"], ["big.py"])


def test_a_plain_folder_honours_gitignore_and_follows_no_link(tmp_path):
    (tmp_path / "tree/sub").mkdir(parents=True)
    for name in ("outside.py", "tree/a.py", "tree/sub/b.py", "tree/sub/keep.py"):
        (tmp_path / name).write_text(TYPO)
    (tmp_path / "tree/sub/.gitignore").write_text("*.py\n!keep.py\n")
    (tmp_path / "tree/link.py").symlink_to(tmp_path / "outside.py")
    assert paths(docwitness.scan(tmp_path / "tree")) == ["a.py", "sub/keep.py"]
    assert paths(docwitness.scan(tmp_path / "tree", paths=["sub"])) == ["sub/keep.py"]


@pytest.mark.parametrize("rev", [None, "HEAD"])
def test_a_file_past_the_limit_is_reported_as_skipped(repo, monkeypatch, rev):
    monkeypatch.setenv("DOCWITNESS_MAX_FILE_BYTES", "100")
    repo.commit({"a.py": TYPO * 20, "b.py": TYPO})
    report = docwitness.scan(repo.path, rev=rev)
    assert paths(report) == ["b.py"]
    assert "larger than 100 bytes" in report.skipped[0].reason


def test_a_bare_repository_needs_no_config_file(repo, tmp_path):
    repo.commit({"io.py": TYPO})
    repo.git("clone", "-q", "--bare", ".", tmp_path / "bare")
    (tmp_path / "bare/config").unlink()
    assert paths(docwitness.scan(tmp_path / "bare")) == ["io.py"]


def test_an_edit_that_keeps_size_and_modification_time_is_seen(repo, monkeypatch):
    monkeypatch.setattr("docwitness.sources.folder.SETTLED_NANOSECONDS", 0)
    repo.write({f"{number}.py": TYPO.replace("recieve", "receive") for number in range(40)})
    assert paths(docwitness.scan(repo.path)) == []
    before = os.stat(repo.path / "7.py")
    repo.write({"7.py": TYPO})
    os.utime(repo.path / "7.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert paths(docwitness.scan(repo.path)) == ["7.py"]


def test_a_sparse_checkout_deletes_nothing(repo):
    repo.commit({"in/a.md": "See [it](../out/b.md).\n", "out/b.md": "We recieve one row.\n"})
    repo.git("sparse-checkout", "set", "in")
    report = docwitness.lint(repo=repo.path)
    assert report.findings == report.fixed == []


@pytest.mark.parametrize("rev", [None, "HEAD"])
def test_the_name_of_a_repository_may_have_line_breaks(repo, tmp_path_factory, rev):
    repo.commit({"a.py": "# We recieve one row.\n"})
    moved = tmp_path_factory.mktemp("parent") / "two\nlines\n"
    shutil.copytree(repo.path, moved)
    assert [finding.text for finding in docwitness.scan(moved, rev=rev).findings] == ["recieve"]
