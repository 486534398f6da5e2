import re

import pytest

from docwitness_rules.engine.run import check_example
from docwitness_rules.registry import all_rules
from docwitness_rules.rule import Check, Example

RULES = all_rules()
EXAMPLES = {
    f"{rule.id}-{number}": (rule.id, example)
    for rule in RULES.values()
    for number, example in enumerate(rule.examples)
}
with_each_example = pytest.mark.parametrize(("rule", "example"), EXAMPLES.values(), ids=EXAMPLES)


def checked(rule, example, files):
    report = check_example(rule, example._replace(files=files))
    assert report.failures == []
    return report


@pytest.mark.parametrize("name", RULES)
def test_a_rule_explains_itself_with_a_failing_and_a_passing_example(name):
    rule = RULES[name]
    assert rule.id == name and rule.summary
    assert {bool(example.findings) for example in rule.examples} == {True, False}


@with_each_example
def test_an_example_gives_exactly_its_findings(rule, example):
    findings = checked(rule, example, example.files).findings
    assert tuple((finding.text, finding.fix) for finding in findings) == example.findings


@with_each_example
def test_line_ends_and_a_bom_change_nothing(rule, example):
    saved = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in example.files.items()}
    assert (
        checked(rule, example, saved).to_dict() == checked(rule, example, example.files).to_dict()
    )


@with_each_example
@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: text.rstrip("\n"), id="no final newline"),
        # After a backslash, a space does mean something.
        pytest.param(lambda text: re.sub(r"(?<!\\)\n", " \n", text), id="trailing spaces"),
    ],
)
def test_white_space_at_the_end_changes_nothing(rule, example, save):
    saved = {path: save(text) for path, text in example.files.items()}
    found = [finding.text.split() for finding in checked(rule, example, saved).findings]
    assert found == [text.split() for text, _ in example.findings]


@with_each_example
def test_a_huge_number_fails_no_check(rule, example):
    for path, text in example.files.items():
        for number in list(re.finditer(r"\d+", text))[:4]:
            huge = text[: number.start()] + "9" * 5000 + text[number.end() :]
            checked(rule, example, {**example.files, path: huge})


@with_each_example
def test_a_fix_mends_its_finding(rule, example):
    findings = checked(rule, example, example.files).findings
    for finding in (finding for finding in findings if finding.fix is not None):
        lines = example.files[finding.path].split("\n")
        before = lines[finding.line - 1][: finding.column - 1]
        after = lines[finding.end_line - 1][finding.end_column - 1 :]
        lines[finding.line - 1 : finding.end_line] = [before + finding.fix + after]
        mended = checked(rule, example, {**example.files, finding.path: "\n".join(lines)})
        assert len(mended.findings) < len(findings)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'def f(a, a):\n    """Do.\n\n    Raises:\n        KeyError: If `a`.\n    """\n'),
        ("a.cpp", "/** @throws std::out_of_range If it is late. */\nvoid f(int, int) {}\n"),
    ],
)
def test_parameters_may_share_a_name_or_have_none(path, text):
    checked("contract/exception", Example({}), {path: text})


def test_a_formula_of_a_thousand_factors_fails_no_check():
    formula = "dst = \\max(src, 0)" + " a" * 1100
    page = f"Relu\n===\n\n## General\n\nThe operation applies\n\n\\f[ {formula} \\f]\n"
    assert checked("kernel/formula-value", Example({}), {"relu.md": page}).findings == []


def test_an_opt_in_rule_is_no_default():
    check = Check("mod:check", "mod.rules", ("a/one", "a/two"), opt_in=("a/two",))
    assert check.default_rules == ("a/one",)
