import json
import re

import pytest

import docwitness
from docwitness.review.gate import judge

OLD, NEW = {"nn.py": "def max_pool(x): ...\n"}, {"nn.py": "def pool_max(x): ...\n"}
DOCS = {"a.md": "Call max_pool on each row.\n", "b.md": "Then `max_pool` halves it.\n"}
IGNORE = "<!-- docwitness: ignore-next-line[reference/removed-name] -->\n"


@pytest.fixture(autouse=True)
def start(repo):
    return repo.commit(OLD | DOCS)


def test_the_terminal_says_it_once_and_lists_every_place(repo, cli, monkeypatch):
    repo.commit({"docs/api.rst": "See :func:`max_pool`.\n"})
    repo.write(NEW)
    monkeypatch.chdir(repo.path / "docs")
    out = cli("lint").out
    assert out.count("was renamed") == out.count("fix (unsafe): pool_max") == 1
    assert "max_pool was renamed to pool_max; 3 places still name it" in out
    places = "../a.md:1:6", "../b.md:1:7", "--> api.rst:1:12", "../nn.py:1, before the change"
    assert all(place in out for place in places)


def test_fix_writes_the_new_name_in_files_that_the_change_does_not_touch(repo, cli):
    repo.write(NEW)
    assert cli("lint", "--fix").status == 1
    assert cli("lint", "--fix", "--unsafe-fixes").status == 0
    assert (repo.path / "b.md").read_text() == "Then `pool_max` halves it.\n"


def test_a_scan_finds_them_only_in_history(repo, cli):
    repo.commit(NEW)
    repo.commit({"nn.py": None, "ops.py": NEW["nn.py"], "a.md": "\n" + DOCS["a.md"]})
    assert cli("scan").status == 0
    findings = json.loads(cli("scan", "--history", "--format", "json").out)["findings"]
    assert [(f["path"], f["line"], f["fix"]) for f in findings] == [
        ("a.md", 2, "pool_max"),
        ("b.md", 1, "pool_max"),
    ]
    assert len(docwitness.scan(repo.path, rev="HEAD", paths=["b.md"], history=True).findings) == 1
    assert cli("scan", "--history", "--fix", "--unsafe-fixes").status == 0
    assert (repo.path / "a.md").read_text() == "\nCall pool_max on each row.\n"


def test_history_spares_a_page_that_was_written_after_the_removal(repo):
    repo.commit(NEW)
    repo.commit({"c.md": "NumPy has no such max_pool for a tile.\n"})
    findings = docwitness.scan(repo.path, history=True).findings
    assert [finding.path for finding in findings] == ["a.md", "b.md"]


def test_history_wants_markup_for_a_name_that_may_have_become_a_word(repo):
    repo.commit({"gen.h": "class CodeGen {};\n", "c.md": "CodeGen comes last.\nUse `CodeGen`.\n"})
    repo.commit({"gen.h": "class Emitter {};\n"})
    assert [finding.line for finding in docwitness.scan(repo.path, history=True).findings] == [2]


def test_history_spares_what_the_removing_commit_wrote(repo):
    repo.commit({"b.py": "def check_row_shape(x): ...\ncheck_row_shape(1)\n"})
    repo.commit({"b.py": "# check_row_shape\nassert 1\n"})
    assert docwitness.scan(repo.path, history=True, select=["reference"]).findings == []


def test_history_has_the_uncommitted_work_and_not_a_name_that_returned(repo, cli):
    repo.write(NEW)
    assert cli("scan", "--history").status == 1
    repo.commit({})
    repo.commit(OLD)
    assert cli("scan", "--history").status == 0


def test_the_baseline_keeps_them_while_their_lines_stand(repo, cli):
    repo.commit(NEW)
    assert "2 findings" in cli("baseline", "--history").out
    assert cli("scan", "--history").status == cli("lint", "--base", "HEAD~").status - 1 == 0
    repo.commit({"a.md": ""})
    assert cli("unused").out.count("max_pool") == 1
    assert "1 finding " in cli("baseline", "--prune").out
    assert cli("lint", "--base", "HEAD~2").status == 0


def test_a_comment_silences_it_and_the_gate_says_so(repo, cli, start):
    head = repo.commit(NEW | {"a.md": IGNORE + DOCS["a.md"]})
    judgement = judge(repo=repo.path, base=start, head=head)
    assert [finding.path for finding in judgement.failing] == ["b.md"]
    assert [item.finding.path for item in judgement.silenced] == ["a.md"]
    assert cli("unused").status == 0


@pytest.mark.parametrize("namesake", ["", "def min_pools(x): ...\n"])
def test_history_fixes_the_places_that_other_rules_report(repo, cli, namesake):
    files = {
        "kit/__init__.py": "def min_pool(x): ...\n" + namesake,
        "CMakeLists.txt": 'project(kit)\noption(KIT_WERROR "Stop" OFF)\n',
        "c.rst": "See :func:`kit.min_pool`.\n",
        "c.md": "`cmake -DKIT_WERROR=ON`\n\n```python\nimport kit\nkit.min_pool(1)\n```\n",
    }
    renamed = {
        path: re.sub(r"min_pool\b", "shrink", text).replace("WERROR", "STRICT")
        for path, text in files.items()
    }
    repo.commit(files)
    repo.commit({path: renamed[path] for path in ("kit/__init__.py", "CMakeLists.txt")})
    rules = {finding.rule for finding in docwitness.scan(repo.path, history=True).findings}
    assert rules == {"example/unknown-api", "option/unknown-setting", "reference/dead-symbol"}
    assert cli("scan", "--history", "--fix", "--unsafe-fixes").status == 0
    assert {path: (repo.path / path).read_text() for path in files} == renamed


def test_a_reported_name_gets_no_note_that_it_is_no_longer_checked(repo):
    reads = 'import os\nCACHE = os.environ.get("{}")\n'
    page = "```sh\nexport KIT_CACHE_DIR=/data\n```\n"
    build = {"CMakeLists.txt": "project(kit)\n"}
    repo.commit({"kit/__init__.py": reads.format("KIT_CACHE_DIR"), "c.md": page} | build)
    repo.write({"kit/__init__.py": reads.format("KIT_CACHE_PATH")})
    assert docwitness.lint(repo=repo.path, select=["option"]).notes
    report = docwitness.lint(repo=repo.path)
    assert ([finding.fix for finding in report.findings], report.notes) == (["KIT_CACHE_PATH"], [])


def test_a_name_that_moved_to_utf16_is_not_removed_in_history(repo):
    (repo.path / "ops.py").write_text(OLD["nn.py"], encoding="utf-16")
    repo.commit({"nn.py": "\n"})
    assert docwitness.scan(repo.path, history=True).findings == []


@pytest.mark.parametrize(("edit", "count"), [({"nn.py": "\n"}, 0), (NEW, 2)])
def test_only_renames_count_beside_a_source_that_is_too_large(repo, monkeypatch, edit, count):
    monkeypatch.setenv("DOCWITNESS_MAX_FILE_BYTES", "1000")
    base = repo.commit({"c.md": "Text.\n"})
    head = repo.commit(edit | {"ops.py": "x = 1\n" * 200})
    assert len(docwitness.lint(repo=repo.path, base=base, head=head).findings) == count
