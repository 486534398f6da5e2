import random

import pytest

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
            with Repository(str(repo.path)) as fresh:
                assert shared.snapshot(commit).files == fresh.snapshot(commit).files
