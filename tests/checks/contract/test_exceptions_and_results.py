import pytest

from docwitness_rules.registry import rules_named
from support import scan_files

HELPER = """
class ShapeError(%s): pass
def check_rank(t, rank):
    if t.ndim != rank:
        raise ShapeError("wrong")
"""
ENTRY = "ValueError: If `x` has the wrong shape."


@pytest.mark.parametrize(
    ("base", "expected"),
    [("Exception", "exception"), ("ValueError", "holds"), ("vendor.Error", "undecided")],
)
def test_a_helper_decides_the_class(judge, base, expected):
    assert judge(ENTRY, "check_rank(x, 2)", HELPER % base, section="Raises") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("assert x.ndim == 2", "exception"),
        ("if other < 0:\n    raise ValueError\nif len(x) != 2:\n    raise TypeError", "exception"),
        ("if other < 0:\n    raise TypeError\nreturn np.dot(x, x)", "undecided"),
        ("assert isinstance(x, Tensor)\nreturn np.dot(x, x)", "undecided"),
        ("if x.ndim != 2:\n    raise make_error()", "undecided"),
        ("try:\n    assert x.ndim == 2\nexcept AssertionError:\n    raise ValueError", "holds"),
    ],
)
def test_an_entry_is_matched_with_its_own_guard(judge, body, expected):
    assert judge(ENTRY, body, section="Raises") == expected


@pytest.mark.parametrize(
    "wording",
    [
        "A tuple ``(mean, spread)``.",
        "tuple: (image, target) where the target is a class.",
        "A 2-tuple of arrays.",
        "A tuple of two uint32 arrays.",
        "tuple[int, dict[str, int]]: The counts.",
        "mean: The centre.\nspread: The width.",
        "mean (float): The centre.\nspread (float): The width.",
    ],
)
def test_the_number_of_results(judge, wording):
    assert judge(wording, "return x, other", section="Returns") == "holds"
    assert judge(wording, "return x, other, 1", section="Returns") == "result"
    assert judge(wording, "return run(x)", section="Returns") == "undecided"


@pytest.mark.parametrize(
    ("wording", "body", "expected"),
    [
        ("The scaled tensor.", "x.mul_(2)", "result"),
        ("The type.", "run(x)\nreturn None if other else x", ""),
        ("A 3-tuple.", "return x, *run(x)", "undecided"),
        ("The values.", "print('not supported')", "undecided"),
        ("None.", "x.mul_(2)", ""),
        ("The scaled tensor.", "raise NotImplementedError", "undecided"),
        ("The scaled tensor.", "pass", "undecided"),
        ("The rows.", "yield x", ""),
        ("(B, C) tensor.", "return x, x, x", ""),
        ("a: One.\nb: Two.\nc: Three, only if asked.", "return x, x", "undecided"),
    ],
)
def test_other_results(judge, wording, body, expected):
    assert judge(wording, body, section="Returns") == expected


@pytest.mark.parametrize(
    ("annotation", "expected"), [("Tensor", "result"), ("Mapping[str, int]", "holds"), ("Out", "")]
)
def test_a_result_against_the_annotation(judge, annotation, expected):
    head = f"def op(x) -> {annotation}:"
    assert judge("dict: The counts.", "return x", head=head, section="Returns") == expected


@pytest.mark.parametrize(
    ("wording", "body", "expected"),
    [
        ("A tuple of:\n    - a: One.\n    - b: Two.", "return x, x", "holds"),
        ("A tuple of:\n    - a: One.\n    - b: Two.", "return x, x, x", "result"),
        ("- **a** (int): One.\n- **b** (int): Two.", "return x, x, x", "result"),
        ("a (int): One.\nb (int): Two.", "a = run(x)\nrun(a)\nreturn a", "result"),
        ("A 2-tuple.", "both = x, x, x\nreturn both", "result"),
        ("tuple[Any, [Tensor]]: Both.", "return x, x", "holds"),
        ("str: The path.", "return x, other", "result"),
        ("str: The path.", "return 'a'", ""),
        ("dict: The counts.", "return [one for one in x]", "result"),
        ("int: The flag.", "return True", ""),
        ("list of int: The rows.", "for one in x:\n    yield one", "result"),
        ("list of int: The rows.", "def rows():\n    yield 1\nreturn list(rows())", ""),
    ],
)
def test_what_the_body_writes_out(judge, wording, body, expected):
    assert judge(wording, body, section="Returns") == expected


def test_the_result_of_a_callback_is_not_the_function_s(judge):
    wording = "x: A step.\n    Returns:\n        a: One.\n        b: Two."
    assert judge(wording, "return x, x, x") == ""


@pytest.mark.parametrize(
    ("comment", "function", "expected"),
    [
        ("@return The count.", "static void fill(int x);", ["contract/result"]),
        ("@return none", "void fill(int x);", []),
        ("@return The buffer.", "void *fill(int x);", []),
        ("@throws std::invalid_argument if x is negative.", "std::invalid_argument", []),
        ("@throws std::logic_error if x is negative.", "std::invalid_argument", []),
        ("@throws std::out_of_range if x is negative.", "std::range_error", ["contract/exception"]),
    ],
)
def test_cpp(comment, function, expected):
    if function.startswith("std"):
        function = f'void fill(int x) {{ if (x < 0) throw {function}("negative"); }}'
    source = f"/** Fill.\n * {comment}\n */\n{function}\n"
    report = scan_files({"fill.cpp": source}, *rules_named("contract"))
    assert [finding.rule for finding in report.findings] == expected
