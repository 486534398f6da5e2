import random

import pytest

from docwitness.git.listings import entries
from docwitness.git.repository import Repository

PATHS = ("a", "a/b", "a/b/c.md", "d e.py", "f\tg/é.h", "z")


@pytest.mark.parametrize("seed", range(3))
def test_a_listing_made_from_another_equals_one_made_afresh(seed, repo):
    rng, commits = random.Random(seed), [repo.commit({"z": "one\n"})]
    blobs = [repo.git("rev-parse", "HEAD:z").decode().strip()]
    blobs.append(repo.git("rev-parse", f"{repo.commit({'z': 'two'})}:z").decode().strip())
    for _ in range(8):
        repo.git("read-tree", "--empty")
        for path in rng.sample(PATHS, 4):
            mode = rng.choice(("100644", "100644", "100755", "120000", "160000"))
            blob = commits[0] if mode == "160000" else rng.choice(blobs)
            repo.git("update-index", "--add", "--replace", "--cacheinfo", mode, blob, path)
        repo.git("commit", "--allow-empty", "-m", "Next")
        commits.append(repo.git("rev-parse", "HEAD").decode().strip())
    with Repository(str(repo.path)) as shared:
        for commit in commits:
            other = shared.snapshot(earlier := rng.choice(commits))
            snapshot = shared.snapshot(commit)
            assert snapshot.differences_from(earlier) == snapshot.differences(other)
            whole = entries(shared.run("ls-tree", "-rz", commit), 2)
            with Repository(str(repo.path)) as from_cache:
                assert shared.snapshot(commit).files == from_cache.snapshot(commit).files == whole


def test_the_cached_listing_may_be_of_a_commit_that_is_gone(repo):
    kept = repo.commit({"a.md": "One.\n"})
    gone = repo.commit({"b.md": "Two.\n"})
    with Repository(str(repo.path)) as first:
        assert set(first.snapshot(gone).files) == {"a.md", "b.md"}
    repo.git("reset", "--hard", kept)
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--prune=now")
    with Repository(str(repo.path)) as second:
        assert set(second.snapshot(kept).files) == {"a.md"}
        assert second.snapshot(kept).differences_from(gone) is None


@pytest.mark.parametrize("how", ["replace", "graft", "grafts file"])
def test_a_replaced_commit_gives_the_same_with_and_without_the_cache(
    how, repo, tmp_path, monkeypatch
):
    other = repo.commit({"a.md": "One.\n", "old.md": "Two.\n"})
    head = repo.commit({"a.md": "Three.\n", "old.md": None})

    def seen():
        with Repository(str(repo.path)) as repository:
            snapshot = repository.snapshot(head)
            return snapshot.files, dict(snapshot.former_paths())

    seen()
    if how == "grafts file":
        repo.write({".git/info/grafts": f"{head}\n"})
    else:
        repo.git("replace", *((head, other) if how == "replace" else ("--graft", head)))
    warm = seen()
    monkeypatch.setenv("DOCWITNESS_HOME", str(tmp_path / "another home"))
    assert seen() == warm
