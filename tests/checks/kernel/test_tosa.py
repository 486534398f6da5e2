"""Whole specifications, in both formats, written for these tests."""

import json

import pytest

import docwitness
from docwitness_rules.checks.kernel.rules.tosa_examples import (
    HELPERS,
    LISTING,
    TABLES,
    specification,
)
from support import Repo, scan_files

LIBRARY = f"""\
== TOSA helpers

[source,c++]
----
{HELPERS}
in_t apply_mul<in_t>(in_t a, in_t b) {{
    return a * b;
}}
----
"""
CHAPTER = """\
=== Products

==== MATMUL

|===
|Argument|Type|Name|Shape|Description

|Input|in_t*|A|[N,H,C]|Left
|Input|in_t*|B|[N,C,W]|Right
|Attribute|in_t|A_zp|-|Zero point of A
|Output|out_t*|output|[N,H,W]|Result
|===

[source,c++]
----
ERROR_IF(in_t != int8_t && A_zp != 0);
for_each(0 <= n < N, 0 <= h < H, 0 <= w < W) {
    out_t total = 0;
    for_each(0 <= c < C) {
        out_t left = tensor_read<in_t>(A, [N,H,C], [n,h,c]) - A_zp;
        out_t right = tensor_read<in_t>(B, [N,C,W], [n,c,w]);
        total += apply_mul<out_t>(left, right);
    }
    tensor_write<out_t>(output, [N,H,W], [n,h,w], total);
}
----

*Supported Data Types:*

|===
|Profile|Mode|in_t|out_t

|Any|signed 8|int8_t|int32_t
|Any|floating-point|float_t|float_t
|===
"""


def scan_chapter(right="", wrong="", **others):
    assert right in CHAPTER
    files = {"helpers.adoc": LIBRARY, "ops.adoc": CHAPTER.replace(right, wrong, 1), **others}
    return scan_files(files, "kernel").to_dict()


def rules(report):
    return [finding["rule"].removeprefix("kernel/") for finding in report["findings"]]


def test_a_true_chapter_holds():
    report = scan_chapter()
    assert report["coverage"]["kernel"] == {"holds": 2, "contradicted": 0, "undecided": 1}


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("- A_zp", "+ A_zp", "wrong result"),
        ("out_t left", "in_t left", "wrong result"),
        ("out_t right", "int32_t right", "wrong result"),
        ("[n,c,w]", "[n,c,0]", "wrong result"),
        ("0 <= w < W", "1 <= w < W", "wrong result"),
        ("    tensor_write<out_t>(output, [N,H,W], [n,h,w], total);\n", "", "wrong result"),
        ("c < C", "c <= C", "out of bounds"),
        ("int8_t && A_zp", "int8_t || A_zp", "refuses a valid input"),
        ("total = 0", "total", "before it is set"),
    ],
)
def test_a_falsehood_gets_a_counterexample(right, wrong, message):
    finding = scan_chapter(right, wrong)["findings"][0]
    assert finding["rule"] == "kernel/pseudocode-result" and message in finding["message"]
    witness = json.loads(json.dumps(finding["witness"], allow_nan=False))
    assert witness["expected"] != witness["actual"] and "A" in witness["inputs"]


def test_the_counterexample_is_the_smallest():
    [finding] = scan_files(specification("~value", "value"), "kernel").to_dict()["findings"]
    [value] = finding["witness"]["inputs"]["input"]
    assert (finding["witness"]["expected"], finding["witness"]["actual"]) == ([~value], [value])


@pytest.mark.parametrize(
    ("right", "wrong", "rule", "fix"),
    [
        ("], total)", "], totl)", "pseudocode-name", "total"),
        ("apply_mul", "aply_mul", "pseudocode-name", "apply_mul"),
        ("left, right", "left * right", "pseudocode-arity", "apply_mul<out_t>(left, right)"),
        ("total = 0;", "total = 0", "pseudocode-syntax", "out_t total = 0;"),
        ("total);\n}", "total);", "pseudocode-syntax", None),
    ],
)
def test_a_slip_is_one_finding_and_the_op_still_runs(right, wrong, rule, fix):
    report = scan_chapter(right, wrong)
    assert rules(report) == [rule] and report["findings"][0]["fix"] == fix
    assert report["coverage"]["kernel"]["holds"] == 2


def test_a_name_outside_its_scope():
    [finding] = scan_chapter("], total)", "], total + 0 * left)")["findings"]
    assert finding["text"] == "left" and "outside the scope" in finding["message"]


def test_prose_can_define_a_name_but_not_with_a_word_of_english():
    prose = {"intro.adoc": "In TOSA, `MAX_ROWS` is a limit."}
    assert rules(scan_chapter("ERROR_IF(", "ERROR_IF(H > MAX_ROWS || ", **prose)) == []
    assert rules(scan_chapter("ERROR_IF(", "ERROR_IF(H > limit || ", **prose)) == [
        "pseudocode-name"
    ]


def test_an_appendix_may_name_its_sections_after_ops():
    appendix = "== TOSA tests\n\n==== MATMUL\n\n[source,c++]\n----\nA[i] = data(S, i);\n----\n"
    assert rules(scan_chapter(**{"appendix.adoc": appendix})) == []


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ("total = 0;", "total = 0; while (true) {}", "too many steps"),
        ("total = 0;", "total = 0; carry on as usual;", "do not understand"),
        ("==== MATMUL", "==== MY_OP", "no reference kernel"),
        ("|Output", "|Attribute|int|spin|-|New\n|Output", "no inputs for"),
    ],
)
def test_what_we_cannot_run_is_undecided(right, wrong, reason):
    report = scan_chapter(right, wrong)
    assert rules(report) == [] and reason in report["undecided"][-1]["reason"]


def test_a_guard_that_we_cannot_read_is_noted_and_the_rest_is_run():
    report = scan_chapter("ERROR_IF(", "ERROR_IF(A is odd or ")
    assert report["coverage"]["kernel"] == {"holds": 2, "contradicted": 0, "undecided": 2}


def test_a_guessed_repair_gives_no_counterexample():
    report = scan_chapter("= tensor_read<in_t>(A", "= -(tensor_read<in_t>(A")
    assert (
        rules(report) == ["pseudocode-syntax"] and "repaired" in report["undecided"][-1]["reason"]
    )


def test_without_the_library_only_syntax_is_decided():
    report = scan_files({"ops.adoc": CHAPTER.replace("total = 0;", "sum = 0")}, "kernel").to_dict()
    assert rules(report) == ["pseudocode-syntax"] and report["undecided"]


def test_other_asciidoc_is_left_alone():
    page = "We export to TOSA.\n\n[source,c++]\n----\nint main() {\n  run(\n}\n----\n"
    assert scan_files({"page.adoc": page}, "kernel").findings == []


def test_each_version_in_a_repository_has_its_own_helpers():
    files = {f"{name}/{path}": text for name in "ab" for path, text in specification().items()}
    files["b/helpers.tosac"] = HELPERS.replace("= value", "= 0")
    assert [f.path for f in scan_files(files, "kernel").findings] == ["b/BITWISE_NOT.tosac"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('in_t="i8_t" weight_t="i8_t"', "gives `weight_t`"),
        ("", "does not say what `in_t` is"),
        ('in_t="i16_t"', "no integer type of 8 bits"),
    ],
)
def test_a_row_that_does_not_fit_its_op(row, message):
    tables = TABLES.replace('in_t="i8_t"', row).replace("<typesupport", "<!-- é --><typesupport")
    [finding] = scan_files({"tosa.xml": tables}, "kernel").findings
    assert message in finding.message and finding.text == f'<typesupport mode="signed 8" {row}/>'


def test_a_change_to_a_helper_checks_the_ops_that_call_it(tmp_path):
    repo = Repo(tmp_path / "repo")
    base = repo.commit({"helpers.adoc": LIBRARY, "ops.adoc": CHAPTER})
    assert docwitness.scan(repo.path, rev=base, select=["kernel"]).findings == []
    head = repo.commit({"helpers.adoc": LIBRARY.replace("a * b", "a + b")})
    report = docwitness.lint(repo=repo.path, base=base, head=head, select=["kernel"])
    assert [(f.path, f.subject) for f in report.findings] == [("ops.adoc", "MATMUL")]


def test_a_bare_patch_decides_only_the_listings_that_it_shows_whole():
    cut = "--- a/ADD.tosac\n+++ b/ADD.tosac\n@@ -9,1 +9,2 @@\n x = 1;\n+if (unknown) {\n"
    report = docwitness.lint(cut, select=["kernel"])
    assert report.findings == [] and report.to_dict()["undecided"]
    added = "".join(f"+{line}\n" for line in LISTING.splitlines()[:-1])
    whole = f"--- /dev/null\n+++ b/ADD.tosac\n@@ -0,0 +1,3 @@\n{added}"
    assert rules(docwitness.lint(whole, select=["kernel"]).to_dict()) == ["pseudocode-syntax"]


def test_a_table_without_shapes_declares_no_word_of_its_descriptions():
    chapter = (
        "==== LOOP\n\n|===\n|Argument|Type|Name|Description\n\n"
        "|Input|list_t|inputs|List of tensors\n|Output|list_t|outputs|Results\n|===\n\n"
        "[source,c++]\n----\noutputs = list[0];\n----\n"
    )
    report = scan_files({"helpers.adoc": LIBRARY, "ops.adoc": CHAPTER + chapter}, "kernel")
    assert [(finding.text, finding.fix) for finding in report.findings] == [("list", None)]
