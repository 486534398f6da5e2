"""Ways in which Python code refuses a value or a shape."""

import pytest

from docwitness_rules.registry import rules_named
from support import scan_files

ENUM = 'from enum import Enum\nclass Mode(Enum):\n    A = "sum"\n    B = "WORD"'


@pytest.mark.parametrize(
    ("body", "top"),
    [
        ('if x == "sum":\n    return 1\nif x == "WORD":\n    return 2\nraise Unknown', ""),
        ("run = RUNS.get(x)\nif run is None:\n    raise Unknown", 'RUNS = {"sum": 1, "WORD": 2}'),
        ("return RUNS[x]", "RUNS = dict(sum=1, WORD=2)"),
        ("assert x in get_args(Mode)", 'Mode = Literal["sum", "WORD"]'),
        ("assert x in [mode.value for mode in Mode]", ENUM),
        ("assert x in (Mode.A, Mode.B)", 'class Mode:\n    A = "sum"\n    B = "WORD"'),
        ("return MODES.index(x)", 'MODES = ["sum", "WORD"]'),
    ],
)
@pytest.mark.parametrize(("word", "expected"), [("mean", "holds"), ("avg", "choice")])
def test_choices(judge, body, top, word, expected):
    body, top = body.replace("WORD", word), top.replace("WORD", word)
    assert judge("x: Either 'sum' or 'mean'.", body, top) == expected


CLASS = '''class Pool:
    """Pool.

    Args:
        mode: Either "sum" or "mean".
    """
    MODES = ("sum", "avg")
    def __init__(self, mode):
        %s
        assert mode in self.MODES
'''


@pytest.mark.parametrize(("first", "count"), [("pass", 1), ("self.MODES = load()", 0)])
def test_a_constant_of_the_class(first, count):
    report = scan_files({"pool.py": CLASS % first}, *rules_named("contract/choice"))
    assert len(report.findings) == count


@pytest.mark.parametrize(
    ("default", "expected"), [('"avg"', "choice"), ('"sum"', "undecided"), ('"warn"', "undecided")]
)
def test_the_default_is_one_of_the_choices(judge, default, expected):
    assert judge("x: Either 'sum' or 'mean'.", "run(x)", head=f"x={default}") == expected


@pytest.mark.parametrize(
    ("fitting", "refusing"),
    [
        ("x.permute(0, 2, 1)", "x.permute(0, 2, 1, 3)"),
        ('rearrange(x, "b (h w) c -> b h w c")', 'rearrange(x, "b h w c -> b c h w")'),
        ("chex.assert_rank(x, 3)", "chex.assert_rank(x, 2)"),
        ("run(x.shape[2])", "run(x.shape[3])"),
        ("assert x.shape[-1] % 3 == 0", "assert x.shape[-1] % 2 == 0"),
        ("assert x.shape[2] == 3", "assert x.shape[1] == 3"),
    ],
)
def test_shapes(judge, fitting, refusing):
    assert judge("x: Of shape (B, N, 3).", fitting) in ("holds", "undecided")
    assert judge("x: Of shape (B, N, 3).", refusing) == "shape"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("n, c, h, w = x.shape", "holds"),
        ("n, h, w, c = x.size()", "axis-order"),
        ("rows = x.shape[1]\nchannels = x.size(3)", "axis-order"),
        ("_, h, w, _ = x.shape", "axis-order"),
        ("n, c, w, h = x.shape", "holds"),
        ("x = to_last(x)\nn, h, w, c = x.shape", "undecided"),
        ("if other:\n    n, h, w, c = x.shape", "holds"),
    ],
)
def test_the_order_of_axes(judge, body, expected):
    assert judge("x: Of shape [batch, in_channel, in_height, in_width].", body) == expected


SHAPES = "- x: (*, 3, H, W)\n- other: (H, W)\n- Output: (N, 3, 3)\n\n"


@pytest.mark.parametrize(
    ("example", "body", "is_found"),
    [
        (">>> a = torch.rand(2, 3, 4, 4)\n>>> op(a)  # 2x3x3", "return x  # Nx3x3", False),
        (">>> a = np.zeros((2, 1, 4, 4))\n>>> op(x=a)", "pass", True),
        (">>> a = np.zeros((2, 1, 4, 4))\n>>> a = grow(a)\n>>> op(a)", "pass", False),
        (">>> a = np.zeros((2, 1, 4, 4))\n>>> op(a)\nValueError: no", "pass", False),
        (">>> a = np.ones((3, 5, 5))\n>>> b = np.ones((2, 2))\n>>> op(a, b)", "pass", True),
        (">>> op(a)  # Nx4x4", "pass", True),
        ("", "return x  # Nx4x4", True),
    ],
)
def test_a_docstring_against_itself(judge, example, body, is_found):
    assert (judge(SHAPES + example, body, section="Shape") == "shapes-disagree") == is_found


@pytest.mark.parametrize(("word", "expected"), [("mean", "holds"), ("avg", "choice")])
def test_a_table_of_constraints(judge, word, expected):
    top = '@validate_params({"x": [StrOptions({"sum", "WORD"}), None]})'.replace("WORD", word)
    assert judge("x: Either 'sum' or 'mean'.", "run(x)", top) == expected


@pytest.mark.parametrize(("annotation", "expected"), [("Mode", "holds"), ("str", "choice")])
def test_a_quoted_word_may_name_a_member(judge, annotation, expected):
    body = 'assert x in ("sum", "mean")'
    assert judge("x: Either 'SUM' or 'MEAN'.", body, head=f"x: {annotation}") == expected


def test_a_default_that_the_guard_has_lost(judge):
    body = 'assert x in ("total", "mean")\nrun(x == "sum")'
    assert judge("x: Either 'sum' or 'mean'.", body, head='x="sum"') == "choice"


def test_an_array_of_extents_is_not_the_tensor(judge):
    body = "widths = np.asarray(x.shape)\nassert widths.ndim == 1"
    assert judge("x: Of shape (M, N).", body) == "undecided"


def test_one_item_for_several_inputs(judge):
    assert judge("- Input: (B, 2), (B) and (B)", "assert x.ndim == 2", section="Shape") == ""


CHOICES = '''%s pool(mode):
    """Pool.

    Args:
        mode: One of "max", "mean" or "sum".
    """
    assert mode in ("max", "mean")
'''


@pytest.mark.parametrize("path", ["pool.py", "pool.pyx", "SConstruct"])
def test_python_is_read_as_python_whatever_its_file_is_called(path):
    report = scan_files({path: CHOICES % "def"}, "contract")
    assert [finding.text for finding in report.findings] == ['"sum"']


def test_a_body_that_cannot_be_read_is_not_said_to_lack_a_guard():
    report = scan_files({"pool.pyx": CHOICES % "cdef int"}, "contract")
    assert [claim.reason for claim in report.undecided] == ["part of pool cannot be read"]
