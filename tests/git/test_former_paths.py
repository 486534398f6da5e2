import random

import pytest

import docwitness
from docwitness.git import former_paths as module
from docwitness.git.repository import Repository
from docwitness_rules.engine import memory

BODY = "".join(f"line {number}\n" for number in range(20))


def former(path, commit):
    with Repository(str(path)) as repository:
        return dict(module.former_paths(repository, commit))


def test_deletions_and_renames(repo):
    repo.commit({"a.txt": BODY, "odd name\n.txt": "b", "D": "c"})
    repo.commit({"a.txt": None, "b.txt": BODY + "more\n"})
    head = repo.commit({"odd name\n.txt": None, "D": "d"})
    assert former(repo.path, head) == {"a.txt": "b.txt", "odd name\n.txt": None}


@pytest.mark.parametrize("horizon", [3, 100])
def test_the_cache_changes_nothing_whatever_the_order_and_the_branch(repo, monkeypatch, horizon):
    monkeypatch.setattr(module, "HORIZON", horizon)
    monkeypatch.setattr(module, "SPARE_COMMITS", 1)
    monkeypatch.setattr(module, "COMMITS_BETWEEN_CHECKPOINTS", 1)
    rng = random.Random(0)
    deleted = {repo.commit({f"{number}.txt": str(number) for number in range(16)}): []}
    for number in range(16):
        parent = rng.choice(list(deleted)[-3:])
        repo.git("checkout", "-q", parent)
        deleted[repo.commit({f"{number}.txt": None})] = [*deleted[parent], f"{number}.txt"]
    with Repository(str(repo.path)) as repository:
        for commit in [*deleted, *rng.choices(list(deleted), k=30)]:
            assert list(module.former_paths(repository, commit)) == deleted[commit][-horizon:]


def test_a_merge_brings_the_deletions_of_its_branch(repo):
    base = repo.commit({"a.txt": "a"})
    side = repo.commit({"a.txt": None})
    repo.git("checkout", "-q", base)
    repo.commit({"b.txt": "b"})
    repo.git("merge", "-qm", "Merge", side)
    assert former(repo.path, repo.commit({})) == {"a.txt": None}


def test_a_shallow_clone_learns_more_when_it_is_deepened(repo, tmp_path):
    repo.commit({"a.txt": "a", "b.txt": "b"})
    head, clone = repo.commit({"a.txt": None}), tmp_path / "clone"
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(clone))
    assert former(clone, head) == {}
    repo.git("-C", str(clone), "fetch", "-q", "--unshallow")
    assert former(clone, head) == {"a.txt": None}


def test_a_clone_without_blobs_knows_deletions_and_exact_renames(repo, tmp_path):
    repo.commit({"a.txt": BODY, "b.txt": "b"})
    head = repo.commit({"a.txt": None, "b.txt": None, "c.txt": BODY + "more\n", "d.txt": "b"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--bare", "--filter=blob:none", repo.path.as_uri(), str(tmp_path / "c"))
    assert former(tmp_path / "c", head) == {"a.txt": None, "b.txt": "d.txt"}


def test_a_rename_is_reported_once_its_blobs_have_arrived(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "SECONDS_WORTH_WRITING", 0)
    repo.commit({"docs/old.md": BODY, "README.md": "See [the guide](docs/old.md).\n"})
    repo.commit({"docs/old.md": None, "docs/guide.md": BODY + "more\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.path.as_uri(), clone := tmp_path / "c")

    def findings(path):
        return docwitness.scan(path, select=["reference"]).findings

    assert findings(clone) != findings(repo.path)
    repo.git("-C", clone, "show", "HEAD^:docs/old.md")
    assert findings(clone) == findings(repo.path)


@pytest.mark.parametrize("seed", range(2))
def test_a_warm_scan_follows_deletions_and_renames(seed, repo, monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "SECONDS_WORTH_WRITING", 0)
    rng = random.Random(seed)
    paths = [f"src/{folder}/{name}_rows.h" for folder in ("io", "net") for name in ("all", "few")]
    page = "".join(f"See `{path}`.\n" for path in [*paths, "src/io/", "src/net/"])
    commits, present = [repo.commit({"README.md": page, paths[0]: BODY})], paths[0]
    for _ in range(7):
        moved, present = present, rng.choice([path for path in paths if path != present])
        commits.append(repo.commit({moved: None, present: rng.choice([BODY, BODY, "other"])}))
    said = set()
    for number, commit in enumerate(rng.choices(commits, k=10)):
        warm = docwitness.scan(repo.path, rev=commit, select=["reference"])
        with monkeypatch.context() as fresh:
            fresh.setenv("DOCWITNESS_HOME", str(tmp_path / str(number)))
            assert docwitness.scan(repo.path, rev=commit, select=["reference"]) == warm
        said |= {finding.message for finding in warm.findings}
    assert any("renamed" in message for message in said)
