import difflib
import subprocess
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docwitness
from docwitness.sources.patch_apply import apply_patch
from docwitness.sources.patch_parse import parse_patch
from docwitness_rules.snapshot import Snapshot, snapshot_of
from support import TYPO_PATCH

TYPO = "# We recieve one row.\n"
LINES = st.lists(
    st.sampled_from(["a\n", "b\n", "\n", "- \n", "-- x\n", "+\n", "@@ y\n", "\x0c\n"]), max_size=25
)


def places(report):
    return [(finding.path, finding.line) for finding in report.findings]


@given(st.lists(LINES, min_size=2, max_size=4), st.integers(0, 3))
def test_a_series_gives_the_last_version_and_only_true_fragments(versions, context):
    pairs = pairwise(versions)
    diffs = ["".join(difflib.unified_diff(a, b, "a/f", "b/f", n=context)) for a, b in pairs]
    commits = parse_patch("".join(diffs))
    whole = apply_patch(commits, snapshot_of({"f": "".join(versions[0])}))
    assert whole.after.read("f").decode() == "".join(versions[-1])
    bare = apply_patch(commits, Snapshot())
    for snapshot, lines in ((bare.before, versions[0]), (bare.after, versions[-1])):
        for first_line, data in snapshot.read("f") if snapshot.files else ():
            assert "".join(lines[first_line - 1 :]).startswith(data.decode())


@given(st.integers(0, len(TYPO_PATCH)), st.integers(0, 8), st.text('-+@ \n\\01,"', max_size=4))
def test_a_damaged_patch_is_read_or_refused_in_one_line(start, length, text):
    try:
        assert (
            docwitness.lint(TYPO_PATCH[:start] + text + TYPO_PATCH[start + length :]).failures == []
        )
    except docwitness.InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        (TYPO_PATCH.replace("\n", " "), "--data-binary"),
        (TYPO_PATCH.replace("\n", ""), "line breaks"),
        (TYPO_PATCH.replace("\n", "\r"), "carriage returns"),
        (TYPO_PATCH.encode("utf-16"), "UTF-16"),
        (TYPO_PATCH.partition("@@")[0], "cut short"),
        (TYPO_PATCH + "+more\n", "more lines"),
        (TYPO_PATCH.replace("/io", "/../io"), "outside"),
        (TYPO_PATCH.replace("a/io", "/io").replace("b/io", "/io"), "outside"),
        ("@@" + TYPO_PATCH.partition("@@")[2], "name their file"),
        ("".join(difflib.unified_diff(["a\n"], ["b\n"])), "name their file"),
        ("diff --git a/f b/f\nindex 1234567..89abcde 100644\n", "cut short"),
        ("diff --cc f\n--- a/f\n+++ b/f\n@@@ -1 -1 +1 @@@\n++x\n", "combined"),
        ("*** a\n--- b\n***************\n*** 1 ****\n", "context diff"),
        ("> " + TYPO_PATCH.replace("\n", "\n> "), "quoted"),
        ('diff --git a/f b/g\nrename from f\nrename to "g\\"\n', "broken escape"),
        (TYPO_PATCH + "Only in new: notes.md\n", "-ruN"),
        (TYPO_PATCH.replace("-1 +1,2", f"-{10**20} +{10**20},2"), "that many lines"),
        ("<html>\nNot found\n", "not a patch"),
    ],
)
def test_a_refusal_names_its_cause(patch, cause):
    with pytest.raises(docwitness.InputError, match=cause):
        docwitness.lint(patch)


def test_changed_lines_that_look_like_a_header_without_names_stay_in_their_hunk():
    patch = "--- a/a.md\n+++ b/a.md\n@@ -1 +1,2 @@\n--- \n+++ We\n+recieve it.\n"
    [[edit]] = parse_patch(patch)
    assert [(hunk.old, hunk.new) for hunk in edit.hunks] == [
        ([b"-- \n"], [b"++ We\n", b"recieve it.\n"])
    ]


@pytest.mark.parametrize(("old", "new"), [("\n", " \n"), ("\n+#", "\n\x1b[32m+#"), ("\n", "\r\n")])
def test_a_patch_as_editors_and_terminals_leave_it(old, new):
    assert places(docwitness.lint(TYPO_PATCH.replace(old, new))) == [("io.py", 2)]


def test_plain_diff_between_folders(tmp_path):
    for side, text in (("old", "x = 1\n"), ("new", "x = 1\n" + TYPO)):
        (tmp_path / side / "src").mkdir(parents=True)
        (tmp_path / side / "src/io.py").write_text(text)
    (tmp_path / "new/added.py").write_text(TYPO)
    patch = subprocess.run(["diff", "-ruN", "old", "new"], cwd=tmp_path, capture_output=True).stdout
    assert places(docwitness.lint(patch)) == [("added.py", 1), ("src/io.py", 2)]


def test_git_log_lists_a_series_backwards(repo):
    for text in ("x = 1\n", "x = 1\n" + TYPO, "import os\nx = 1\n" + TYPO):
        repo.commit({"io.py": text})
    assert places(docwitness.lint(repo.git("log", "-p", "-2"))) == [("io.py", 3)]


def test_files_without_text_of_their_own(repo):
    repo.commit({"empty.py": "", "run.py": "x = 1\n", "logo.md": b"\0a"})
    (repo.path / "link.md").symlink_to("We recieve one row")
    (repo.path / "run.py").chmod(0o755)
    repo.commit({"empty.py": None, "new.py": "", "logo.md": b"\0b"})
    for options in ((), ("--binary",)):
        patch = repo.git("diff", *options, "HEAD~", "HEAD")
        assert places(docwitness.lint(patch)) == []
        assert places(docwitness.lint(patch, repo=repo.path, base="HEAD~")) == []


def test_a_copy_introduces_what_a_rename_does_not(repo):
    text = "".join(f"x{number} = 1\n" for number in range(9)) + TYPO
    repo.commit({"a.py": text})
    repo.commit({"a.py": None, "b.py": text, "c.py": text + "y = 2\n"})
    patch = repo.git("diff", "-C", "HEAD~", "HEAD")
    assert len(docwitness.lint(patch, repo=repo.path, base="HEAD~").findings) == 1


def test_a_patch_is_applied_where_it_fits_or_refused():
    assert places(docwitness.lint(TYPO_PATCH, files={"io.py": "\r\nx = 1\r\n"})) == [("io.py", 3)]
    with pytest.raises(docwitness.InputError, match="does not apply"):
        docwitness.lint(TYPO_PATCH, files={"io.py": "y = 1\n"})


@pytest.mark.parametrize("order", [(), ("--reverse",)])
def test_a_log_with_a_rename_in_either_order(repo, order):
    start = repo.commit({"a.py": "x = 1\n"})
    repo.commit({"a.py": None, "b.py": "x = 1\n"})
    repo.commit({"b.py": "x = 1\n" + TYPO})
    patch = repo.git("log", "-p", *order, f"{start}..")
    assert places(docwitness.lint(patch, repo=repo.path, base=start)) == [("b.py", 2)]


def test_messages_and_cover_letters_are_not_diffs(repo):
    repo.commit({"a.py": "x = 1\n"})
    repo.commit(
        {"a.py": "x = 2\n"}, f"Fix\n\ncommit abcdef1234 upstream.\n@@@ -1,2\n\n{TYPO_PATCH}"
    )
    letter = f"From 0 Mon Sep 17 00:00:00 2001\nSubject: [PATCH 0/1] Fix\n\n{TYPO_PATCH}\n"
    assert (
        places(docwitness.lint(letter.encode() + repo.git("format-patch", "-1", "--stdout"))) == []
    )


def test_an_empty_commit_and_a_deletion_without_its_text(repo):
    repo.commit({"a.py": TYPO})
    repo.commit({"a.py": None})
    assert docwitness.lint(repo.git("show", "-D"), repo=repo.path, base="HEAD~").fixed
    repo.commit({})
    assert places(docwitness.lint(repo.git("show"))) == []


def test_a_copy_with_a_suffix_is_read_as_the_original():
    patch = TYPO_PATCH.replace("a/io.py", "io.py").replace("b/io.py", "io.py.new")
    assert places(docwitness.lint(patch)) == [("io.py", 2)]


def test_text_that_a_patch_calls_binary_is_skipped_aloud_and_not_fixed(repo):
    repo.commit({".gitattributes": "*.py -diff\n", "io.py": TYPO})
    repo.commit({"io.py": TYPO * 2})
    report = docwitness.lint(repo.git("show"), repo=repo.path, base="HEAD~")
    assert (report.fixed, [file.routine for file in report.skipped]) == ([], [False])


def test_a_missing_line_end_may_be_noted_in_any_language():
    patch = "--- a/a.md\n+++ b/a.md\n@@ -1 +1 @@\n-old\n\\ Kein Umbruch\n+new\n\\ Kein Umbruch\n"
    [[edit]] = parse_patch(patch)
    assert edit.hunks == [(0, [b"old"], 0, [b"new"])]
