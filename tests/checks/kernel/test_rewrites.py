import pytest

from support import scan_files


def scan(comment):
    return scan_files(
        {"Folds.cpp": f"void fold() {{\n  // {comment}\n}}\n"}, "kernel/formula-value"
    )


@pytest.mark.parametrize(
    ("left", "wrong", "right"),
    [
        ("mux(!c, a, b)", "mux(c, b, b)", "mux(c, b, a)"),
        ("select(c, f(c), g(c))", "select(c, f(0), g(0))", "select(c, f(1), g(0))"),
        ("Fold (A & B) | (A & C)", "A & (B & C)", "A & (B | C)"),
        ("x - (y - z)", "(x - y) - z", "(x - y) + z"),
        ("not(and(a, b))", "and(~a, ~b)", "or(~a, ~b)"),
    ],
)
def test_one_wrong_token_is_reported(left, wrong, right):
    assert scan(f"{left} -> {right}").coverage["kernel"]["holds"] == 1
    assert [(x.text, x.fix) for x in scan(f"{left} --> {wrong}").findings] == [(wrong, right)]


@pytest.mark.parametrize(
    "comment",
    [
        "mux(a, b, 0) -> and(a, b)",
        "add(x, y) -> or(x, y)",
        "add(x, y) -> or(y, x)",
        "and(x, y) -> 0",
        "add(add(x, c1), c2) -> add(x, c3)",
        "zext(a) & zext(b) -> zext(a | b)",
        "(x & y) + (x | y) -> x | y\n  // This needs x and y to be known disjoint.",
        "f(a, b) -> f(b, a)",
        "f(x) -> g(x)",
        "(i, j) -> (j, i)",
        "mux(c, undef, x) -> x",
    ],
)
def test_what_may_be_true_is_spared(comment):
    report = scan(comment)
    assert (report.findings, report.failures) == ([], [])
