"""As files and folders come, go and are renamed in git, a warm run gives a cold one's report."""

import random
import shutil
from itertools import pairwise

import pytest

import docwitness
from docwitness.history import walk
from docwitness_rules.engine import memory

FOLDERS = "", "lib/", "Lib/", "lib/core/", "tools/lib/", "tools/core/", "tools/run.sh/"
NAMES = "pool.py", "Pool.py", "run.sh", "core", "notes.md"
PATHS = [folder + name for folder in FOLDERS for name in NAMES]
PAGES = "README.md", "docs/guide.md", "lib/README.md"
IGNORED = "*.sh\n", "core/\n", "/lib\n", "tools/*\n", None
SELECT = ["reference"]


def page(rng, path):
    up = "../" * path.count("/")
    forms = "See [it](" + up + "{}).", "It is in `{}`.", "Edit {} first.", "Run `./{}` now."
    targets = [*rng.sample(PATHS, 14), *rng.sample(FOLDERS[1:], 3), *rng.sample(NAMES, 2)]
    return "".join(rng.choice(forms).format(target) + "\n\n" for target in targets)


def clear(root, path):
    """Whatever is there, or a file in the place of one of its folders."""
    for each in (root / path, *(root / path).parents):
        if each.is_file():
            each.unlink()
    shutil.rmtree(root / path, ignore_errors=True)


def change(rng, repo):
    root = repo.path
    present = [path for path in (*PATHS, *FOLDERS[1:]) if (root / path).exists()]
    old, new, kind = rng.choice(present or PATHS), rng.choice(PATHS), rng.randrange(7)
    if kind == 0:
        clear(root, old)
    elif kind < 3 and present:
        new = rng.choice(FOLDERS[1:]) if (root / old).is_dir() else new
        aside = (root / old).rename(root.parent / "aside")
        clear(root, new)
        (root / new).parent.mkdir(parents=True, exist_ok=True)
        aside.rename(root / new)
    elif kind == 3:
        repo.write({".gitignore": rng.choice(IGNORED)})
    else:
        clear(root, new)
        repo.write({new: f"# {rng.random()}\n"})


def history(rng, repo, length):
    repo.write({path: page(rng, path) for path in PAGES})
    shas = []
    for step in range(length):
        for _ in range(rng.choice((1, 1, 3)) if step else 25):
            change(rng, repo)
        shas.append(repo.commit({}))
    return shas


@pytest.fixture
def cold(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "SECONDS_WORTH_WRITING", 0)
    homes = (str(tmp_path / f"cold {number}") for number in range(1000))

    def run(function, *arguments, **options):
        with monkeypatch.context() as context:
            context.setenv("DOCWITNESS_HOME", next(homes))
            return function(*arguments, **options)

    return run


@pytest.mark.parametrize("seed", range(3))
def test_lints_and_scans_in_any_order(seed, repo, cold):
    rng, step, findings = random.Random(seed), 0, 0
    shas = history(rng, repo, 12)
    for _ in range(16):
        step = min(max(step + rng.choice((1, 1, 1, 2, -2)), 1), len(shas) - 1)
        function, options = rng.choice(
            [
                (docwitness.lint, {"base": shas[step - 1], "head": shas[step]}),
                (docwitness.scan, {"rev": shas[step]}),
                (rng.choice((docwitness.lint, docwitness.scan)), {}),
            ]
        )
        if not options:
            change(rng, repo)
        options |= {"repo": repo.path, "select": SELECT}
        expected = cold(function, **options)
        assert function(**options) == expected
        findings += len(expected.findings)
    assert findings


@pytest.mark.parametrize("seed", range(2))
def test_commits_that_share_a_workspace(seed, repo, cold):
    shas = history(random.Random(seed), repo, 9)
    steps, folder = list(pairwise(shas)), str(repo.path)
    configuration = walk._lint_some(folder, steps[:1], None)[steps[0]][1]
    for job in steps[1:4], steps[4:]:
        for (base, head), (report, _) in walk._lint_some(folder, job, configuration).items():
            assert report == cold(docwitness.lint, repo=folder, base=base, head=head)
    assert docwitness.scan(folder) == cold(docwitness.scan, folder)
